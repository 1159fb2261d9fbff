"""Grades a class. `classroom` runs it: roster, submission, marking in a sandbox, then outputs."""
