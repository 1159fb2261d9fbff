"""What a running kernel defines, as a notebook that a worker can be given."""

import ast
import contextlib
import functools
import inspect
import pickle
import sys
from types import ModuleType
from typing import Any

from checker.course import Course, Exercise, cells
from checker.course.cells import Statement
from checker.course.notebooks import Notebook

NAME = "this notebook"
MAX_VALUE = 100_000  # Bytes. The worker makes a larger value again, from the cells that made it.

_statements = functools.lru_cache(maxsize=4096)(cells.statements)


def current(shell: Any, exercises: list[Exercise], course: Course) -> Notebook:
    """The cells that have been run, in that order, each under the number that is shown beside it.

    A name that they leave undefined or out of date gets the kernel's own value after them.
    """
    history = enumerate(shell.history_manager.input_hist_raw)
    ran = [s for n, source in history for s in _statements(f"[{n}]", source) if not _failed(s)]
    texts, asked = {statement.text for statement in ran}, set[str]()
    while True:
        notebook = Notebook(NAME, ran, course)
        functions = [name for exercise in exercises for name in notebook.functions(exercise)]
        needed, undefined = notebook.program.needed_by(functions)
        names = undefined.union(functions, *(s.uses_later for s in needed)) - asked
        if not names:
            return notebook
        asked |= names
        for name in sorted(names & shell.user_ns.keys()):
            source = _source(name, shell.user_ns[name], notebook.program.last(name))
            ran += [s for s in cells.statements("", source) if s.text not in texts]


def _failed(statement: Statement) -> bool:
    """Whether an import failed. No later cell replaces it, so it would fail every check."""
    match statement.node:
        case ast.Import(names):
            return any(name.name not in sys.modules for name in names)
        case ast.ImportFrom(module, [ast.alias("*")]):
            return module not in sys.modules
    return False


def _source(name: str, value: Any, last: Statement | None) -> str:
    """Code that gives a name its value, or nothing if that is best left to the cells."""
    if name in ("display", "get_ipython") or (last and (last.is_import or last.node is None)):
        return ""
    with contextlib.suppress(Exception):  # Not everything has a source, or can be pickled.
        if isinstance(value, ModuleType):
            return f"import {value.__name__} as {name}"
        if not callable(value):
            return "" if last and _assigns(last, value) else _pickled(name, value)
        if value.__module__ != "__main__" and hasattr(sys.modules[value.__module__], name):
            return "" if last else f"from {value.__module__} import {name}"
        if value.__qualname__ == name and not (source := inspect.getsource(value))[0].isspace():
            return source
    return ""


def _assigns(statement: Statement, value: Any) -> bool:
    """Whether a line such as `TOL = 1e-9` still holds."""
    match statement.node:
        case ast.Assign([ast.Name()], literal):
            with contextlib.suppress(ValueError):
                return repr(ast.literal_eval(literal)) == repr(value)
    return False


def _pickled(name: str, value: Any) -> str:
    data = pickle.dumps(value)
    if len(data) > MAX_VALUE or b"__main__" in data:  # A worker has none of the notebook's classes.
        return ""
    return f"{name} = __import__('pickle').loads({data!r})"
