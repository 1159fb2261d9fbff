"""Turns notebooks into exercise modules, for checking, watching and grading alike.

A module holds an exercise's functions and the statements that they depend on, and nothing else of
the notebook. A comment above each statement names its cell, so the module is its own map.
`check` leaves such a module in its cell's output: a record of what the kernel held.
"""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from checker.course import Course, CourseError, Exercise, cells
from checker.course.cells import Program, Statement
from checker.course.source import is_stub

MAX_BYTES = 30_000_000  # With its plots.
MAX_CODE, MAX_STATEMENTS = 500_000, 3_000
MAX_RECORDS = 3  # Of one exercise.

RECORD = "application/vnd.bellman-katas.record+json"
HEADER = "# This module is made from a notebook:\n#\n# "
CAPTION = "# This is "
PLACE = re.compile(rb"# cell (\S*), line ([0-9]{1,9})")
UNPLACED = "# not in any cell"


class UnreadableNotebook(CourseError):
    """The message follows the file's name: "... is not a notebook"."""


@dataclass(frozen=True)
class Origin:
    """Where a line of a module came from. `cell` is empty in a script, or if it is in none."""

    notebook: str
    cell: str = ""
    line: int | None = None

    @property
    def place(self) -> str:
        return PurePath(self.notebook).name + (f", cell {self.cell}" if self.cell else "")

    def __str__(self) -> str:
        return f"{self.place}, line {self.line}" if self.line else self.place


class Notebook:
    def __init__(self, name: str, statements: Sequence[Statement], course: Course) -> None:
        if len(statements) > MAX_STATEMENTS:
            raise UnreadableNotebook(f"has over {MAX_STATEMENTS:,} statements")
        self.name, self.course = name, course
        graded = {function for exercise in course.exercises for function in exercise.functions}
        self.program = Program(cells.without_scratch(statements, graded), graded)
        self.cells: list[Any] = []  # As they were saved, with their outputs.

    @classmethod
    def read(cls, name: str, data: bytes, course: Course) -> "Notebook":
        """A saved .ipynb file, as if it were run from the top. Its cells count from 1."""
        saved = read(data).cells
        code = [(str(n), c.source) for n, c in enumerate(saved, 1) if c.cell_type == "code"]
        notebook = cls(name, [s for cell in code for s in cells.statements(*cell)], course)
        notebook.cells = saved
        return notebook

    @classmethod
    def from_script(cls, name: str, data: bytes, course: Course) -> "Notebook":
        """A .py file as one long cell, or as the notebook that it is if it was only renamed."""
        if is_renamed(data):
            return cls.read(name, data, course)
        if len(data) > MAX_CODE:
            raise UnreadableNotebook(f"has over {MAX_CODE:,} characters of code")
        return cls(name, cells.script_statements(data.decode("utf-8-sig", "replace")), course)

    @classmethod
    def failing(cls, name: str, reason: str, exercise: Exercise, course: Course) -> "Notebook":
        """Stands for an exercise's notebook that can't be read, so that its verdict says why."""
        text = f"raise OSError({reason!r})"
        return cls(name, [Statement("", 0, text, sets=set(exercise.functions))], course)

    def versions(self, exercise: Exercise) -> list[bytes]:
        """The different modules that this notebook offers for an exercise, the preferred first."""
        found = self._from_the_top(exercise)
        found[1:1] = self._records(exercise)  # After the first, which is what the learner sees.
        for text, statements in self._other_readings(exercise) if found else []:
            other = Notebook(self.name, statements, self.course)
            if other.work(exercise):
                found.append(other.module(exercise, caption=text))
        distinct: dict[bytes, bytes] = {}
        for module in found:
            distinct.setdefault(re.sub(rb"(?m)^#.*\n", b"", module), module)
        return list(distinct.values())

    def remarks(self, exercise: Exercise) -> list[str]:
        """What the learner should know about how this notebook was read."""
        name, found = PurePath(self.name).name, []
        if self.cells and name.lower().endswith(".py") and self.work(exercise):
            found.append(f"{name} is a notebook that was renamed. Its name should end in .ipynb.")
        written = {f for s in self.definitions(exercise) if not is_stub(s.node) for f in s.sets}
        for number, cell in enumerate(self.cells, 1):
            text, where = str(cell.get("source")), f"cell {number} of {name}"
            defined = set(re.findall(r"def +(\w+) *\(", text)).intersection(exercise.functions)
            if cell.cell_type != "code" and (lost := sorted(defined - written)):
                found.append(
                    f"Your {lost[0]} is in a text cell, {where}, so it is not run. "
                    "Make that a code cell."
                )
            elif defined and _has_conflict(text.encode(errors="replace")):
                found.append(f"There are merge conflict markers in {where}. Keep one version.")
        return found[:3]

    def definitions(self, exercise: Exercise) -> list[Statement]:
        """Those of the exercise's functions that are defined here, and not just imported."""
        found = map(self.program.last, self.functions(exercise))
        return [statement for statement in found if statement and not statement.is_import]

    def work(self, exercise: Exercise) -> list[str]:
        """The text of those that are no longer stubs."""
        return [s.text for s in self.definitions(exercise) if not is_stub(s.node)]

    def module(
        self, exercise: Exercise, supplied: Collection[str] = (), caption: str = ""
    ) -> bytes:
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

        parts = [self._header(caption)]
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

    def _header(self, caption: str) -> str:
        name = "".join(c if c.isprintable() else "?" for c in self.name)
        return HEADER + name + (f"\n{CAPTION}{caption}." if caption else "")

    def _from_the_top(self, exercise: Exercise) -> list[bytes]:
        """With this notebook's earlier exercises imported, and then with copies of them."""
        is_imported = any(map(self.program.last, [*exercise.functions, cells.EVERYTHING]))
        is_own = is_imported and named_after(self.name, self.course) == exercise
        if not (is_own or self.definitions(exercise)):
            return []
        written = [other.id for other in self.course.exercises if self.work(other)]
        return [self.module(exercise, written), self.module(exercise)]

    def _other_readings(self, exercise: Exercise) -> Iterator[tuple[str, list[Statement]]]:
        """What else a kernel may have held, for a notebook that has no record of it."""
        statements = self.program.statements
        if any(s.is_doubtful for s in statements):
            yield "the code without its experiments", [s for s in statements if not s.is_doubtful]
        checks = [i for i, s in enumerate(statements) if self._checks(s, exercise)]
        for end in checks[-1:] + checks[:1]:
            yield "the code above the call of check()", statements[:end]
        counts = {str(n): cell.get("execution_count") for n, cell in enumerate(self.cells, 1)}
        if ran := [s for s in statements if isinstance(counts.get(s.cell), int)]:
            ran.sort(key=lambda s: counts[s.cell])
            yield "the code in the order in which its cells were run", ran

    def _records(self, exercise: Exercise) -> list[bytes]:
        """Those that claim the most passes, and the lowest first. A claim earns nothing itself."""
        found: dict[str, tuple[int, int]] = {}
        for number, cell in enumerate(self.cells, 1):
            outputs = cell.get("outputs")
            for output in outputs if isinstance(outputs, list) else []:
                with contextlib.suppress(LookupError, TypeError):  # It is not a record.
                    record = output["data"][RECORD]
                    code = "".join(record["code"])
                    if record["exercise"] == exercise.id and len(code) <= MAX_CODE:
                        found[code] = len(record["passed"]), number
        best = sorted(found, key=found.__getitem__, reverse=True)[:MAX_RECORDS]
        caption = "the code that check() saved in the output of cell {1}".format
        return [f"{self._header(caption(*found[c]))}\n{c}".encode(errors="replace") for c in best]

    def _checks(self, statement: Statement, exercise: Exercise) -> bool:
        """Whether a statement calls `check` on this exercise."""
        call = re.search(r"""\bcheck\(["']?(\w+)""", statement.text)
        with contextlib.suppress(CourseError):
            return bool(call and self.course.find(call[1]) == exercise)
        return False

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


def _has_conflict(data: bytes) -> bool:
    return bool(re.search(rb"(?m)^<{7} ", data))


def is_renamed(data: bytes) -> bool:
    """Whether a .py file starts as the JSON of a notebook does."""
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*{\s*"(cells|metadata|nbformat\w*)"\s*:', data))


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
        if _has_conflict(data):
            raise UnreadableNotebook(
                "has merge conflict markers (<<<<<<<), so it is not a notebook now. "
                "Open it in a text editor, and keep one side of each conflict"
            ) from None
        reason = "".join(filter(str.isprintable, f"{error.__cause__ or error!s:.100}"))
        raise UnreadableNotebook(f"is damaged, or is not a notebook ({reason})") from None
    if len(code) > MAX_CODE:
        raise UnreadableNotebook(f"has over {MAX_CODE:,} characters of code")
    return found


def named_after(name: str, course: Course) -> Exercise | None:
    """The exercise in a file's name, such as "Copy of e04_evaluation (1).ipynb"."""
    words = re.sub(r"\W", "_", PurePath(name).name.lower())
    return max((e for e in course.exercises if e.id in words), key=lambda e: e.id, default=None)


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


def record(module: bytes, exercise: Exercise, passed: list[str]) -> dict[str, Any]:
    """What `check` saves in its output. The reader puts the notebook's own name above the code."""
    code = module.decode().splitlines(keepends=True)[3:]
    return {"exercise": exercise.id, "passed": passed, "code": code}


def caption(source: bytes) -> str:
    """A sentence on what a module is, if that is not simply its notebook's cells from the top."""
    line = source.split(b"\n", 4)[3].decode(errors="replace") if origin(source) else ""
    return line.removeprefix("# ") if line.startswith(CAPTION) else ""


def without_places(source: bytes) -> bytes:
    """A module as its learner would like to read it. One from a file is as it was."""
    if not origin(source):
        return source
    body = source.split(b"\n", 3)[-1].replace(UNPLACED.encode(), b"")
    body = re.sub(rb'(?<=fromhex\(")[0-9a-f]{40,}', b"...", body)  # A value that is packed.
    return PLACE.sub(b"", body).strip() + b"\n"
