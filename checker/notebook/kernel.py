"""What a running kernel holds now, as a notebook: functions by their source, and data by value.

A few things have neither, such as a class, a closure or a huge table. Each of those is made again
by the statements that made it.
"""

import ast
import contextlib
import functools
import linecache
import math
import pickle
import sys
import zlib
from dataclasses import replace
from itertools import chain
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from checker.course import Course, Exercise, cells
from checker.course.cells import Program, Statement
from checker.course.notebooks import Notebook
from checker.course.source import UNPARSABLE, parse

NAME = "this notebook"
MAX_ITEMS = 200  # A longer list or array is packed, and not written out.
MAX_PICKLED, MAX_PACKED = 10_000_000, 50_000  # Bytes.

_statements = functools.lru_cache(maxsize=4096)(cells.statements)


_cell_ids: dict[str, str] = {}  # By the number of each run, such as "[7]".


def remember_cells(shell: Any) -> None:
    """Note which runs were of the same cell, where the front end says so."""

    def remember(run: Any) -> None:
        number = len(shell.history_manager.input_hist_raw)
        if number == 1:  # The history has been cleared.
            _cell_ids.clear()
        if run.store_history and (id := getattr(run, "cell_id", None)):
            _cell_ids[f"[{number}]"] = id

    shell.events.register("pre_run_cell", remember)


class Kernel:
    def __init__(self, shell: Any, course: Course, checked: str = "") -> None:
        """The exercise that is to be `checked` can't import from its own saved version."""
        self._own_module = f"exercises.{checked}"
        hidden = shell.user_ns_hidden  # IPython's own names, such as `In` and `exit`.
        self._values = {n: v for n, v in shell.user_ns.items() if hidden.get(n, self) is not v}
        history = enumerate(shell.history_manager.input_hist_raw)
        self._ran = [s for number, text in history for s in _statements(f"[{number}]", text)]
        self._graded = {name for exercise in course.exercises for name in exercise.functions}
        self._makers = Program(filter(_may_run_again, self._ran), self._graded)
        self._taken: dict[str, list[Statement]] = {}
        self._seen: set[str] = set()
        self._made_again: set[str] = set()

        for name in self._values:
            if name in self._graded or name.startswith("test_"):
                self._take(name)
        made, _ = self._makers.needed_by(self._made_again)
        taken = sorted(chain(*self._taken.values()), key=lambda s: not s.is_import)
        self.notebook = Notebook(NAME, made + taken, course)

    def notes(self, exercise: Exercise) -> list[str]:
        """Where the kernel does not hold what the learner may think."""
        notes = []
        for name in exercise.functions:
            last = next((s for s in reversed(self._ran) if name in s.sets), None)
            if last and not last.node:
                notes.append(
                    f"Cell {last.cell} has a SyntaxError, so the {name} in it was not checked."
                )
            elif self._was_overwritten(name) and self._defs(name):
                notes.append(
                    f"{name} now holds a value or an import, and not your function, which was "
                    "checked as you last wrote it. Run its cell again to get it back."
                )
            elif last and name in self._values and _was_run_again(last.cell):
                notes.append(
                    f"The cell that defined {name} no longer does. The kernel still holds the old "
                    f"{name}, and that was checked. A restart will lose it."
                )
        return notes

    def _take(self, name: str) -> None:
        """Write down a name, after what its definition uses and before what it calls."""
        if name in self._seen or name not in self._values:
            return
        self._seen.add(name)
        found = self._definition(name, self._values[name])
        if not found:
            self._made_again.add(name)
            made, undefined = self._makers.needed_by([name])
            for used in sorted(undefined.union(*(s.uses_later for s in made))):
                self._take(used)
        for used in sorted({used for s in found for used in s.uses_now}):
            self._take(used)
            if used not in self._values:  # It has been deleted since.
                self._made_again.add(used)
        self._taken[name] = found
        for used in sorted({used for s in found for used in s.uses_later}):
            self._take(used)

    def _definition(self, name: str, value: Any) -> list[Statement]:
        if self._was_overwritten(name):
            return self._defs(name)[-1:]
        if isinstance(value, FunctionType) and value.__module__ == "__main__":
            return self._function(name, value)
        with contextlib.suppress(Exception):  # Not everything can be pickled.
            return _written(self._import(name, value) or f"{name} = {_expression(value)}")
        return []

    def _defs(self, name: str) -> list[Statement]:
        return [s for s in self._ran if isinstance(s.node, ast.FunctionDef) and name in s.sets]

    def _was_overwritten(self, name: str) -> bool:
        value = self._values.get(name)
        if isinstance(value, FunctionType):
            return value.__module__ == self._own_module
        is_value = name in self._values and not callable(value)
        return is_value and name in self._graded and bool(self._defs(name))

    def _function(self, name: str, function: FunctionType) -> list[Statement]:
        """A plain function's source, under this name and with the defaults that it has."""
        if "<" in function.__qualname__ or "." in function.__qualname__ or vars(function):
            return []
        defs, source = self._defs(function.__name__), _source(function)
        same = [s for s in defs if not source or s.text == source.text]  # %%time keeps no source.
        found = same[-1] if same else source
        if not (found and isinstance(found.node, ast.FunctionDef)):
            return []
        # A default such as `tol=TOL` keeps the value that TOL had then.
        nodes = [*found.node.args.defaults, *found.node.args.kw_defaults]
        uses_defaults = any(node and not isinstance(node, ast.Constant) for node in nodes)
        if name != function.__name__:
            text = found.text.replace(f"def {function.__name__}", f"def {name}", 1)
            found = replace(found, text=text, sets={name})
        result = [found]
        for attribute in ("__defaults__", "__kwdefaults__") if uses_defaults else ():
            with contextlib.suppress(Exception):
                if defaults := getattr(function, attribute):
                    result += _written(f"{name}.{attribute} = {_expression(defaults)}")
        return result

    def _import(self, name: str, value: Any) -> str:
        """The import that gives a name this value, if there is one."""
        imports = [s for s in self._ran if s.is_import and name in s.sets | s.changes]
        if isinstance(value, ModuleType):
            if value.__name__ != name:
                return f"import {value.__name__} as {name}"
            inner = {s.text for s in imports if s.text.removeprefix("import ") in sys.modules}
            return "\n".join(sorted({f"import {name}", *inner}))
        if isinstance(value, FunctionType) and value.__module__.startswith("exercises."):
            return f"from {value.__module__} import {value.__name__} as {name}".removesuffix(
                f" as {value.__name__}"
            )
        homes = [(getattr(value, "__module__", ""), getattr(value, "__name__", ""))]
        for statement in imports:
            if isinstance(node := statement.node, ast.ImportFrom):
                homes.insert(0, (node.module or "", node.names[0].name))
        for module, own in homes:
            is_there = getattr(sys.modules.get(module), own, self) is value
            if module != "__main__" and is_there:
                return f"from {module} import {own}" + (f" as {name}" if own != name else "")
        return ""


def _was_run_again(cell: str) -> bool:
    runs = [number for number, id in _cell_ids.items() if id == _cell_ids.get(cell)]
    return bool(runs) and runs[-1] != cell


def _may_run_again(statement: Statement) -> bool:
    """What an import gave is taken from the kernel, so one that failed does no harm."""
    match statement.node:
        case ast.ImportFrom(module="__future__"):
            return True
        case None | ast.Import() | ast.ImportFrom() | ast.Delete([ast.Name(), *_]):
            return False
    return True


def _written(code: str) -> list[Statement]:
    return [replace(statement, line=0) for statement in cells.statements("", code)]


def _source(function: FunctionType) -> Statement | None:
    """The very `def` that made a function, whatever has been run since."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename))
    with contextlib.suppress(*UNPARSABLE):
        for node in ast.walk(parse(text)):
            if isinstance(node, ast.FunctionDef):
                first = (node.decorator_list[0] if node.decorator_list else node).lineno
                if (node.name, first) == (code.co_name, code.co_firstlineno):
                    return replace(cells.statement("", node, text.encode().split(b"\n")), line=0)
    return None


def _expression(value: Any) -> str:
    """Code that gives an equal value. It is written out if it is small, and else packed."""
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or kind in (bool, int, float, range) or (kind is str and len(value) < 1000):
        return repr(value)
    if kind in (list, tuple, dict) and len(value) <= MAX_ITEMS and len(_pickled(value)) < 5000:
        if kind is dict:
            return (
                "{"
                + ", ".join(f"{_expression(k)}: {_expression(v)}" for k, v in value.items())
                + "}"
            )
        items = ", ".join(map(_expression, value))
        return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, np.number | np.bool_):
        return f'__import__("numpy").{value.dtype}({_expression(value.item())})'
    if kind is np.ndarray and 0 < value.size <= MAX_ITEMS and value.dtype.kind in "biuf":
        return f'__import__("numpy").array({_expression(value.tolist())}, "{value.dtype}")'
    if len(packed := zlib.compress(_pickled(value))) > MAX_PACKED:
        raise ValueError("the value is too large")
    data = f'__import__("zlib").decompress(bytes.fromhex("{packed.hex()}"))'
    return f'__import__("pickle").loads({data})'


def _pickled(value: Any) -> bytes:
    data = pickle.dumps(value)
    if len(data) > MAX_PICKLED or b"__main__" in data:
        raise ValueError("the value is too large, or holds a class or function of the notebook")
    return data
