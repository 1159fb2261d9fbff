"""Turns notebooks into exercise modules, for checking, watching and grading alike.

A module holds an exercise's functions and the statements that they depend on, and nothing else of
the notebook. A comment above each statement names its cell, so the module is its own map.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from checker.course import Course, CourseError, Exercise, cells
from checker.course.cells import Program, Statement
from checker.course.source import holds_work, is_stub

MAX_BYTES = 30_000_000  # With its plots.
MAX_CODE, MAX_STATEMENTS = 500_000, 3_000

HEADER = "# This module is made from a notebook:\n#\n# "
PLACE = re.compile(rb"# cell (\S*), line ([0-9]{1,9})")
UNPLACED = "# not in any cell"


class UnreadableNotebook(CourseError):
    """The message follows the file's name: "... is not a notebook"."""


@dataclass(frozen=True)
class Origin:
    """Where a line of a module came from. `cell` is empty if it is in none."""

    notebook: str
    cell: str = ""
    line: int | None = None

    def __str__(self) -> str:
        name = PurePath(self.notebook).name
        return f"{name}, cell {self.cell}, line {self.line}" if self.cell else name


class Notebook:
    def __init__(self, name: str, statements: Iterable[Statement], course: Course) -> None:
        self.name, self.course = name, course
        graded = {function for exercise in course.exercises for function in exercise.functions}
        self.program = Program(statements, graded)

    @classmethod
    def read(cls, name: str, data: bytes, course: Course) -> "Notebook":
        """A saved .ipynb file, as if it were run from the top. Its cells count from 1."""
        code = [(n, c.source) for n, c in enumerate(read(data).cells, 1) if c.cell_type == "code"]
        found = [s for number, source in code for s in cells.statements(str(number), source)]
        if len(found) > MAX_STATEMENTS:
            raise UnreadableNotebook(f"has over {MAX_STATEMENTS:,} statements")
        # An answer may be in a new cell above its stub.
        written = {n for s in found if s.node and not is_stub(s.node) for n in s.sets}
        return cls(name, (s for s in found if not (is_stub(s.node) and s.sets <= written)), course)

    @classmethod
    def from_script(cls, name: str, data: bytes, course: Course) -> "Notebook":
        """A .py file as one long cell, or as the notebook that it is if it was only renamed."""
        text = data.decode("utf-8-sig", "replace")
        if text.lstrip().startswith("{") and '"nbformat"' in text:
            return cls.read(name, data, course)
        return cls(name, cells.statements("", text), course)

    def versions(self, exercise: Exercise) -> list[bytes]:
        """The different modules that this notebook offers for an exercise, the preferred first."""
        if not self.definitions(exercise):
            return []
        written = [e.id for e in self.course.exercises if self.work(e)]
        return list(dict.fromkeys([self.module(exercise, written), self.module(exercise)]))

    def remarks(self, exercise: Exercise) -> list[str]:
        """What the learner should know about how this notebook was read."""
        return []

    @classmethod
    def failing(cls, name: str, reason: str, exercise: Exercise, course: Course) -> "Notebook":
        """Stands for an exercise's notebook that can't be read, so that its verdict says why."""
        text = f"raise OSError({reason!r})"
        return cls(name, [Statement("", 0, text, sets=set(exercise.functions))], course)

    def definitions(self, exercise: Exercise) -> list[Statement]:
        """Those of the exercise's functions that are defined here, and not just imported."""
        found = map(self.program.last, self.functions(exercise))
        return [statement for statement in found if statement and not statement.is_import]

    def work(self, exercise: Exercise) -> list[str]:
        """The text of those that are no longer stubs."""
        return [s.text for s in self.definitions(exercise) if not is_stub(s.node)]

    def module(self, exercise: Exercise, supplied: Collection[str] = ()) -> bytes:
        """`supplied` names the exercises whose modules also come from this notebook.

        The earlier ones' functions are imported, not copied, so a mistake is blamed on its own.
        """
        earlier = self.course.exercises[: self.course.exercises.index(exercise)]
        homes = {f: e.id for e in earlier if e.id in supplied for f in e.functions}
        homes = {f: id for f, id in homes.items() if self._only_defines(f, exercise)}
        needed, undefined = self.program.needed_by(self.functions(exercise), homes)
        if broken := self._broken(needed, undefined - homes.keys()):
            needed, undefined = [broken], set()
        needed.sort(key=lambda s: getattr(s.node, "module", "") != "__future__")

        parts = [HEADER + "".join(c if c.isprintable() else "?" for c in self.name)]
        for statement in needed:
            place = f"# cell {statement.cell}, line {statement.line}"
            parts += [place if statement.line else UNPLACED, statement.text]
        parts.append(UNPLACED)
        for name in sorted(undefined):
            if name in homes:
                parts.append(f"from .{homes[name]} import {name}")
            elif name in exercise.functions and not _has_star(needed):
                parts.append(f"def {name}(*args, **kwargs):\n    raise NotImplementedError")
            elif name == "display":  # IPython provides it without an import.
                parts.append("display = print")
        return "\n".join([*parts, ""]).encode(errors="replace")

    def functions(self, exercise: Exercise) -> list[str]:
        """Where the learner writes tests, they may write as many as they like."""
        if not any(name.startswith("test_") for name in exercise.functions):
            return list(exercise.functions)
        others = {f for e in self.course.exercises if e != exercise for f in e.functions}
        names = {name for statement in self.program.statements for name in statement.sets}
        tests = {name for name in names - others if name.startswith("test_")}
        return sorted({*exercise.functions, *tests})

    def _only_defines(self, function: str, exercise: Exercise) -> bool:
        last = self.program.last(function)
        return bool(last and not last.is_import and function not in exercise.functions)

    def _broken(self, needed: Sequence[Statement], undefined: set[str]) -> Statement | None:
        """A cell that is not Python matters if it defines, or may define, something needed."""
        for statement in needed:
            if statement.node is None:
                return statement
        for statement in [] if _has_star(needed) else reversed(self.program.statements):
            if statement.node is None and undefined & set(re.findall(r"\w+", statement.text)):
                return statement
        return None


def _has_star(statements: Iterable[Statement]) -> bool:
    return any(s.is_import and s.text.endswith("*") for s in statements)


def read(data: bytes) -> Any:
    """An .ipynb file, in format 4. It is not validated: what hosts add to it is no fault."""
    import nbformat

    if len(data) > MAX_BYTES:
        raise UnreadableNotebook(f"is over {MAX_BYTES // 10**6} MB with its outputs")
    try:
        found = nbformat.reader.reads(data.decode("utf-8-sig"))  # type: ignore[no-untyped-call]
        found = nbformat.convert(found, 4)  # type: ignore[no-untyped-call]
        code = "".join(cell.source for cell in found.cells if cell.cell_type == "code")
    except Exception as error:  # nbformat raises many kinds.
        reason = "".join(filter(str.isprintable, f"{error.__cause__ or error!s:.100}"))
        raise UnreadableNotebook(f"is damaged, or is not a notebook ({reason})") from None
    if len(code) > MAX_CODE:
        raise UnreadableNotebook(f"has over {MAX_CODE:,} characters of code")
    return found


def named_after(name: str, course: Course) -> Exercise | None:
    """The exercise in a file's name, such as "Copy of e04_evaluation (1).ipynb"."""
    words = re.sub(r"\W", "_", PurePath(name).name.lower())
    return max((e for e in course.exercises if e.id in words), key=lambda e: e.id, default=None)


def combine(
    course: Course, files: Mapping[str, bytes], notebooks: Sequence[Notebook]
) -> tuple[dict[str, bytes], dict[str, list[str]]]:
    """The modules that notebooks supply and, by exercise, the notebooks whose work was passed over.

    A Python file that holds work counts. Failing that, a notebook that does: the exercise's own
    before any other, then the one with more of its functions written, then the first given.
    """
    chosen: dict[str, Notebook] = {}
    passed_over: dict[str, list[str]] = {}
    titles = {notebook: named_after(notebook.name, course) for notebook in notebooks}
    for exercise in course.exercises:
        found = [n for n in notebooks if n.definitions(exercise) or titles[n] == exercise]
        if not found:
            continue
        found.sort(
            key=lambda n: (not n.work(exercise), titles[n] != exercise, -len(n.work(exercise)))
        )
        counted: list[str] = []
        if not holds_work(files.get(exercise.id, b""), exercise):
            chosen[exercise.id], counted = found[0], found[0].work(exercise)
        # In the notebook of another exercise, a function of the same name is only a helper.
        rivals = [n for n in found if titles[n] in (exercise, None)]
        if names := [n.name for n in rivals if n.work(exercise) not in ([], counted)]:
            passed_over[exercise.id] = names
    modules = {
        id: notebook.module(course[id], [other for other in chosen if chosen[other] is notebook])
        for id, notebook in chosen.items()
    }
    return modules, passed_over


def origin(source: bytes, line: int | None = None) -> Origin | None:
    """Where a module, or one line of it, came from. None if that was no notebook."""
    if not source.startswith(HEADER.encode()):
        return None
    lines = source.split(b"\n")
    notebook = "".join(filter(str.isprintable, lines[2][2:300].decode(errors="replace")))
    for distance, text in enumerate(reversed(lines[: (line or 1) - 1])):
        if text == UNPLACED.encode():
            break
        if place := PLACE.fullmatch(text):
            return Origin(notebook, ascii(place[1])[2:-1], int(place[2]) + distance)
    return Origin(notebook)


def without_places(source: bytes) -> bytes:
    """A module as its learner would like to read it. One from a file is as it was."""
    if not origin(source):
        return source
    body = source.split(b"\n", 3)[-1].replace(UNPLACED.encode(), b"")
    return PLACE.sub(b"", body).strip() + b"\n"
