"""One student's marks. They are those of `kata check`, except that one mistake costs only once."""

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
    status: str  # A result's, or "ungraded".
    score: float
    slips: list[Slip] = field(default_factory=list)
    todo: list[str] = field(default_factory=list)
    swapped: list[str] = field(default_factory=list)  # Set exercises whose references stood in.
    trouble: str = ""  # Why the grader could not finish.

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
    judge = Judge(course, code)
    marks = {exercise: Mark(exercise.id, "ungraded", 0.0) for exercise in exercises}
    # References enter the sandbox only in the second round, and never before their own exercise.
    for grade in (_as_handed_in, _fairest):
        for exercise in [exercise for exercise in exercises if not marks[exercise].trouble]:
            try:
                marks[exercise] = grade(exercise, judge, worker)
            except Cancelled:
                marks[exercise].trouble = "time ran out"
            except Exception as error:  # A fault of the grader's must not cost other exercises.
                marks[exercise].trouble = printable(repr(error), 200)
    return list(marks.values())


def _as_handed_in(exercise: Exercise, judge: Judge, worker: Worker) -> Mark:
    return _mark_of(judge.check(exercise, worker), [])


def _fairest(exercise: Exercise, judge: Judge, worker: Worker) -> Mark:
    """Grade again while the exercise is held back by an earlier one. The best mark counts."""
    course, result = judge.course, judge.check(exercise, worker)
    earlier = course.exercises[: course.exercises.index(exercise)]
    best, swapped = _mark_of(result, []), list[Exercise]()
    while result.failures or not all(todo.endswith(exercise.file) for todo in result.todo):
        broken = [
            other
            for other in earlier
            if _reached_for(other, result)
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
            best = _mark_of(result, swapped)
    return best


def _reached_for(other: Exercise, result: Result) -> bool:
    """Without its dot, an import of a missing exercise is an error like any other."""
    absent = any(f"No module named '{other.id}'" in found.problem for found in result.failures)
    return absent or other.id in result.imports or other.file in result.todo


def _with_references(code: Code, exercises: list[Exercise]) -> Code:
    modules = {}
    for exercise in exercises:
        modules[exercise.id] = exercise.solution.read_bytes()
        if exercise.id in code.modules:
            modules[exercise.id] += OWN_HELPERS.format(id=exercise.id).encode()
            modules[f"_own_{exercise.id}"] = code.modules[exercise.id]
    return code.replacing(modules)


def _mark_of(result: Result, references: list[Exercise]) -> Mark:
    slips = []
    for found in result.failures:
        if any(found.file == other.file for other in references):  # Those are never quoted.
            found = replace(found, file=f"{result.id}.py", line=None, source="")
        shown = replace(found, file=found.file.removeprefix("_own_"), printed="")
        text = plain(failure(shown, FOLDER))
        function, name = found.function, found.mistake or ""
        slips.append(Slip(function, found.kind, found.problem, name, found.advice, text))
    swapped = sorted(other.id for other in references if not other.given)
    return Mark(result.id, result.status, result.score, slips, result.todo, swapped)


def _load_checks(exercise: Exercise) -> None:
    """A fault in the checks stops the grading, and is not held against any student."""
    try:
        checks_of(exercise)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"{exercise.checks} can't be loaded: {error!r}") from error
