"""Questions to work by hand. An exercise's are in its quiz.py: see docs/quiz.md."""

from checker.engine.report import Table
from checker.quiz.questions import Problem, question

__all__ = ["Problem", "Table", "question"]
