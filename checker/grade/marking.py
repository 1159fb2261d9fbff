"""One student's marks. They are those of `kata check`, except that one mistake costs only once."""

import contextlib
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from checker.code import Code
from checker.course import Course, CourseError, Exercise
from checker.engine import Judge
from checker.engine.checks import checks_of
from checker.grade.pick import FOLDER
from checker.render import failure, plain
from checker.report import Result
from checker.runner import Cancelled, Worker
from checker.watchdog import Limits
from checker.worker.accidents import printable

# More than `kata check` allows, so that what only just passed there passes here.
LIMITS = Limits(Limits.seconds * 4 / 3, Limits.total_seconds * 4 / 3, Limits.megabytes + 256)

# Goes after a reference, so that a student's later exercises still find their own helpers.
OWN_HELPERS = """

def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    from . import _own_{id}
    return getattr(_own_{id}, name)
"""


@dataclass
class Slip:
    """A failure, with what the gradebook and the report need of it."""

    function: str
    kind: str
    problem: str
    mistake: str
    advice: str
    text: str  # The whole explanation, as `kata check` would print it.


@dataclass
class Mark:
    id: str
    status: str  # A result's, or "ungraded" if the grader itself failed.
    score: float
    slips: list[Slip] = field(default_factory=list)
    todo: list[str] = field(default_factory=list)
    swapped: list[str] = field(default_factory=list)  # The references that it was graded with.
    trouble: str = ""  # Why it is ungraded.

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Mark":
        return cls(**{**data, "slips": [Slip(**slip) for slip in data["slips"]]})


def mark(course: Course, code: Code, worker: Worker) -> list[Mark]:
    """The marks of the exercises that are set. Close the worker to leave the rest ungraded."""
    exercises = course.select(())
    for exercise in exercises:
        _load_checks(exercise)
    judge, marks, results = Judge(course, code), {}, {}
    for exercise in exercises:
        try:
            results[exercise] = judge.check(exercise, worker)
            marks[exercise] = _mark_of(results[exercise], [])
        except (Cancelled, Exception) as error:  # It must not cost the other exercises.
            cause = "time ran out" if isinstance(error, Cancelled) else printable(repr(error), 200)
            marks[exercise] = Mark(exercise.id, "ungraded", 0.0, trouble=cause)

    # References enter the sandbox only now, in course order: never before their own exercise.
    for exercise, result in results.items():
        with contextlib.suppress(Cancelled):
            marks[exercise] = _fairest(exercise, result, judge, worker)
    return list(marks.values())


def _fairest(exercise: Exercise, result: Result, judge: Judge, worker: Worker) -> Mark:
    """Grade again while the exercise is held back by an earlier one. The best mark counts."""
    course = judge.course
    earlier = course.exercises[: course.exercises.index(exercise)]
    best, swapped = _mark_of(result, []), list[Exercise]()
    while result.failures or not all(todo.endswith(exercise.file) for todo in result.todo):
        broken = [
            other
            for other in earlier
            if (other.id in result.imports or other.file in result.todo)
            and other not in swapped
            and judge.check(other, worker).status != "passed"
        ]
        if not broken:
            break
        swapped += broken
        again = Judge(course, _with_references(judge.code, swapped))
        again.results = {other.id: Result(other.id, "passed", 0, 0) for other in earlier}
        result = again.check(exercise, worker)
        if result.score >= best.score:
            best = _mark_of(result, sorted(other.id for other in swapped))
    return best


def _with_references(code: Code, exercises: list[Exercise]) -> Code:
    modules = {}
    for exercise in exercises:
        modules[exercise.id] = exercise.solution.read_bytes()
        if exercise.id in code.modules:
            modules[exercise.id] += OWN_HELPERS.format(id=exercise.id).encode()
            modules[f"_own_{exercise.id}"] = code.modules[exercise.id]
    return code.replacing(modules)


def _mark_of(result: Result, swapped: list[str]) -> Mark:
    slips = []
    for found in result.failures:
        if found.file.removesuffix(".py") in swapped:  # Feedback never quotes a reference.
            found = replace(found, file=f"{result.id}.py", line=None, source="")
        shown = replace(found, file=found.file.removeprefix("_own_"), printed="")
        text = plain(failure(shown, FOLDER))
        function, name = found.function, found.mistake or ""
        slips.append(Slip(function, found.kind, found.problem, name, found.advice, text))
    return Mark(result.id, result.status, result.score, slips, result.todo, swapped)


def _load_checks(exercise: Exercise) -> None:
    """A fault in the checks stops the grading, and is not held against any student."""
    try:
        checks_of(exercise)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"{exercise.checks} can't be loaded: {error!r}") from error
