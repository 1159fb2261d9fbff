"""Runs the checks, diagnoses and scores. Every front end gets its verdicts here, as plain data."""

from checker.engine.judge import Judge

__all__ = ["Judge"]
