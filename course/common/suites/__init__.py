"""Judges tests that a learner wrote: they must accept right versions, and catch wrong ones."""
