"""Whose version of a function is run, and what the checks say of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from checker.course import Course, CourseError, Exercise
from checker.course.notebooks import origin
from checker.engine.cache import Verdicts, digest
from checker.engine.report import Failure, Result
from checker.runtime.child.code import Code


@dataclass
class Broken(CourseError):
    """Why there is nothing to draw. The texts are for the learner."""

    problem: str
    file: str = ""
    line: int | None = None
    source: str = ""  # The text of that line.
    printed: str = ""
    error: str = ""  # The class of the exception, or "timeout".

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}: {self.source}" if self.line else self.file

    def traced(self, code: Code) -> "Broken":
        """At the notebook's cell, if the module was made from one."""
        found = origin(code.modules.get(self.file.removesuffix(".py"), b""), self.line)
        return replace(self, file=found.place, line=found.line) if found else self

    def __str__(self) -> str:
        return f"{self.problem}\nLook in {self.place}" if self.file else self.problem


@dataclass(frozen=True)
class Version:
    """One function in one snapshot of code. Without a `result`, it is the reference."""

    function: str
    module: str
    code: Code
    result: Result | None = None

    @property
    def name(self) -> str:
        return f"{'Your' if self.result else 'The reference'} {self.function}"

    @property
    def failure(self) -> Failure | None:
        failures = self.result.failures if self.result else []
        return next((f for f in failures if f.function in (self.function, "")), None)

    @property
    def verdict(self) -> Literal["passes", "fails", "unwritten"]:
        if self.result is None or self.function in self.result.passed:
            return "passes"
        return "fails" if self.failure else "unwritten"

    @property
    def stamp(self) -> str:
        """Changes whenever the function might give other answers."""
        if self.result is None:
            return "reference"
        return digest(*map(self.code.modules.get, [self.module, *self.result.imports]))

    @property
    def doubt(self) -> str:
        """The exercise to fix, in words, if the function fails its checks."""
        if not (self.result and self.failure):
            return ""
        culprit = self.result.blocked_by[0] if self.result.blocked_by else self.module
        return f"{culprit} fails its checks. Check that exercise to see why."


Versions = Callable[[str], Version]  # From a function's name.


def references(course: Course) -> Versions:
    code = Code.reference(course.exercises)
    return lambda function: Version(function, home_of(course, function).id, code)


def checked(verdicts: Verdicts, code: Code) -> Versions:
    """A learner's functions. Each exercise is checked when it is first needed."""

    def version(function: str) -> Version:
        exercise = home_of(verdicts.course, function)
        found = Version(function, exercise.id, code, *verdicts.check(code, [exercise]))
        if (failure := found.failure) and failure.kind != "wrong":
            problem = f"{found.doubt}\n{failure.problem}"
            raise Broken(problem, failure.file, failure.line, failure.source).traced(code)
        return found

    return version


def home_of(course: Course, function: str) -> Exercise:
    for exercise in course.exercises:
        if function in exercise.functions:
            return exercise
    raise Broken(f"{function} is not part of this course.")
