"""Counts a class's mistakes. The table is shown in lectures, so all its words are the course's."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.course import Course, Exercise
from checker.engine.diagnosis import catalogue_of
from checker.grade.marks import Mark
from checker.mistakes.table import table

NUMBER = re.compile(r"\{:[^}]*\}")  # Where advice has a number from one student's answers.
GIVEN_BY_A_CHECK = re.compile(r"""\bmistake *= *["']([\w-]+)["']""")

# The table has no advice for these, since the failure's own message says all that a learner needs.
SYMPTOMS = {
    "no-return": "The function returns None. Is `return` missing?",
    "wrong-type": "The result is not of the type that the docstring asks for.",
    "wrong-shape": "The result does not have the shape that the docstring asks for.",
    "not-finite": "The result holds an infinity or a NaN.",
    "illegal-action-taken": "The policy takes an action that is not legal in its state.",
    "changed-argument": "The function changes one of its arguments. Work on a copy.",
    "changed-earlier-result": "A call changes the result of an earlier one. Return a new object.",
}


@dataclass
class Misconception:
    name: str
    advice: str
    students: int = 0
    exercises: set[str] = field(default_factory=set)


class Misconceptions:
    """A failure's name may come from the student's process, so only known names are counted."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.advice: dict[str, dict[str, str]] = {}  # By exercise, and then by name.
        self.found: dict[str, Misconception] = {}
        self.unnamed = 0  # Students who have a failure with no known name.

    def add(self, marks: Sequence[Mark]) -> set[str]:
        """Count one student once for each of their mistakes, and give the names of those."""
        made: set[str] = set()
        has_unnamed = False
        for mark in marks:
            for failure in mark.failures:
                if mark.id not in self.advice:
                    self.advice[mark.id] = known_advice(self.course[mark.id])
                advice = self.advice[mark.id]
                names = advice.keys() & {failure.mistake, *failure.mistakes}
                for name in names:
                    self.found.setdefault(name, Misconception(name, advice[name]))
                    self.found[name].exercises.add(mark.id)
                made |= names
                if not names:
                    has_unnamed = True
        for name in made:
            self.found[name].students += 1
        if has_unnamed:
            self.unnamed += 1
        return made

    def ranked(self) -> list[Misconception]:
        return sorted(self.found.values(), key=lambda found: (-found.students, found.name))


def known_advice(exercise: Exercise) -> dict[str, str]:
    """The advice for each name that the course has. An instructor's check may give none."""
    named = GIVEN_BY_A_CHECK.findall(exercise.checks.read_text("utf-8", errors="replace"))
    entries = list(table().values())
    # A broken catalogue names nothing. The diagnosis warns of it, and the marks still stand.
    with contextlib.suppress(Exception):
        for function in exercise.functions:
            if catalogue := catalogue_of(exercise, function):
                entries += [mistake.entry for mistake in catalogue.mistakes]
                entries += [entry for entry, _ in catalogue.signs]
    advice = {entry.name: NUMBER.sub("…", entry.advice) for entry in entries}
    return dict.fromkeys(named, "") | SYMPTOMS | advice
