"""A student's mark for one exercise, and the feedback that may go with it."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from checker.course import Course
from checker.engine.report import Failure, Result
from checker.engine.stand_ins import RIGHT
from checker.grade.choice import Version
from checker.mistakes.table import table
from checker.terminal import render
from checker.workspace.notebooks.places import placed

HAPPENED = {"wrong": "gave a wrong answer", "timeout": "ran out of time", "crash": "crashed"}
LEFT_OUT = (
    "The details are left out, because your code ran beside your instructor's own solution. "
    "To see them, finish the exercises that this one imports, and run `kata check`."
)


@dataclass
class Feedback:
    """A failure, with what the gradebook and the report need of it."""

    function: str
    kind: str
    problem: str
    mistake: str
    advice: str
    text: str  # The whole explanation, as `kata check` would print it.
    line: int | None = None  # In the exercise's own module.
    check: str = ""
    hidden: bool = False  # One of the instructor's hidden checks found it.
    mistakes: list[str] = field(default_factory=list)  # Every name that fits, `mistake` first.


@dataclass
class Mark:
    id: str
    status: str  # A result's, or "ungraded".
    score: float
    failures: list[Feedback] = field(default_factory=list)
    todo: list[str] = field(default_factory=list)
    swapped: list[str] = field(default_factory=list)  # References that stood in: "id.function".
    trouble: str = ""  # Why the grader could not finish.
    missing_packages: list[str] = field(default_factory=list)  # Imported, but not installed here.
    version: int = 0  # Which of the student's versions of the exercise earned it.

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Mark":
        return cls(**{**data, "failures": [Feedback(**failure) for failure in data["failures"]]})


def stand_ins(marks: Iterable[Mark]) -> str:
    """The functions whose references stood in for any of these marks."""
    return ", ".join(dict.fromkeys(name.partition(".")[2] for m in marks for name in m.swapped))


def feedback_on(found: Failure, id: str, code: Version) -> Feedback:
    """It points into the file that was handed in, and never quotes a reference."""
    file = f"{id}.py"
    if found.file.startswith(RIGHT):
        found = replace(found, file=file, line=None, source="")
    problem = re.sub(rf"{RIGHT}(\w+)\.py:[0-9]+", r"the reference \1", found.problem)
    found = replace(found, problem=problem, printed="")
    [shown] = placed(Result(id, "failed", 0, 0, [found]), code).failures
    shown.problem = re.sub(r"\w+\.py(?=:[0-9])", lambda name: code.path(name[0]), shown.problem)
    return Feedback(
        found.function,
        found.kind,
        shown.problem,
        found.mistake or "",
        shown.advice,
        _text(shown, code),
        found.line if found.file == file else None,
        found.check,
        found.hidden,
        mistakes=found.mistakes,
    )


def without_its_text(found: Feedback, safe: list[Feedback], id: str, code: Version) -> Feedback:
    """Only what the grader knows by itself, unless some `safe` feedback is on the same failure."""
    for other in safe:
        if (other.check, other.kind, other.mistake) == (found.check, found.kind, found.mistake):
            return other
    happened = HAPPENED.get(found.kind, "raised an error")
    problem = f"{found.function} {happened} in {found.check}."
    if not found.function:
        problem = f"The file {happened} as it was imported."
    # A name can come from the code too, but then it has no advice, unless that is for an error.
    is_diagnosed = found.advice and (found.kind == "wrong" or found.mistake in table())
    name, advice = (found.mistake, found.advice) if is_diagnosed else ("", "")
    if name in table() and "{" in table()[name].advice:  # The code gave a number for it.
        advice = ""
    shown = Failure(found.check, found.function, "wrong", f"{problem} {LEFT_OUT}", name)
    text = _text(replace(shown, advice=advice, file=f"{id}.py"), code)
    names = [name] if name else []
    return replace(
        found, problem=problem, mistake=name, mistakes=names, advice=advice, text=text, line=None
    )


def known_stubs(todo: list[str], course: Course) -> list[str]:
    """What is left to do, in no words but the course's own."""
    stubs = [f"{name} in {e.file}" for e in course.exercises for name in e.steps + e.functions]
    known = {*stubs, *(exercise.file for exercise in course.exercises)}
    return [stub if stub in known else "A function in it" for stub in todo]


def _text(failure: Failure, code: Version) -> str:
    fix = failure.fix and replace(failure.fix, file=code.path(failure.fix.file))
    shown = replace(failure, file=code.path(failure.file), fix=fix)
    return render.plain(render.failure(shown, Path(), edit=True))
