"""What the engine finds, as plain data."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Status = Literal["passed", "failed", "todo", "blocked"]
Kind = Literal["wrong", "error", "syntax", "timeout", "crash"]


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]
    marked: list[int] = field(default_factory=list)  # The rows that are wrong.
    note: str = ""


@dataclass
class Fix:
    """A small edit of the learner's code that makes a function pass every check.

    `before` is one or more whole lines, from `line` on, and `after` takes their place.
    """

    file: str
    line: int
    before: str
    after: str
    cell: str = ""  # In a notebook, the cell that `line` counts from.


@dataclass
class Failure:
    check: str
    function: str  # Empty if the whole module could not be imported.
    kind: Kind
    problem: str  # What went wrong.
    mistake: str | None = None
    mistakes: list[str] = field(default_factory=list)  # Every name that fits, `mistake` first.
    advice: str = ""  # What was misunderstood, if that is known.
    call: str = ""
    inputs: list[Table] = field(default_factory=list)
    comparison: Table | None = None  # Yours beside expected.
    working: str = ""  # The sum that gives the expected number, for the first wrong entry.
    file: str = ""
    line: int | None = None
    source: str = ""  # The text of that line.
    printed: str = ""
    fix: Fix | None = None
    clue: str = ""  # Where there is no fix: how far the search for one narrowed it down.
    cause: str = ""  # Another of the learner's functions, if that is the one to change.
    hidden: bool = False  # A hidden check found it.
    cell: str = ""  # In a notebook, the cell that `line` counts from.

    @property
    def place(self) -> str:
        return f"{self.file}{position(self.line, self.cell)}"

    @property
    def message(self) -> str:
        cell = f", cell {self.cell}" if self.cell else ""
        where = f"({self.file}{cell}, line {self.line})" if self.line else ""
        return " ".join(filter(None, [self.problem, self.advice, where]))


@dataclass
class Result:
    id: str
    status: Status
    score: float
    max_score: float
    failures: list[Failure] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)  # The functions that pass all their checks.
    todo: list[str] = field(default_factory=list)  # The stubs or files still to be written.
    imports: list[str] = field(default_factory=list)  # The folder's other modules that it loaded.
    blocked_by: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # On code that passes. They cost nothing.


def position(line: int | None, cell: str = "") -> str:
    """What follows a file's name to say where in it."""
    if not line:
        return ""
    return f", cell {cell}, line {line}" if cell else f":{line}"


def as_json(results: Sequence[Result]) -> dict[str, Any]:
    """The object that `--json` prints. The learner's own prints are left out."""
    exercises = [asdict(result) for result in results]
    for result, exercise in zip(results, exercises):
        for failure, data in zip(result.failures, exercise["failures"]):
            data["message"] = failure.message
            del data["printed"]
    return {
        "score": round(sum((result.score for result in results), 0.0), 6),
        "max_score": round(sum((result.max_score for result in results), 0.0), 6),
        "exercises": exercises,
    }
