"""Finds the learner's saved work from a kernel, in a workspace or on a host that has none."""

import __future__

import importlib
import linecache
import re
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from checker.course import HOME, assignment, built_in
from checker.course.imports import reached
from checker.course.notebooks import origin, without_places
from checker.runtime.child.code import Code
from checker.runtime.child.loader import PACKAGE, Loader
from checker.workspace.folder import Folder
from checker.workspace.notebooks import BUNDLE
from checker.workspace.notebooks.reading import helper_modules
from checker.workspace.root import Workspace

EXERCISE = re.compile(rf"\b({PACKAGE}\b|[a-z][0-9][0-9]_)")


def current_folder() -> Folder:
    """That of the workspace around the notebook. Without one, the notebook's folder serves."""
    workspace, here = Workspace.find(), Path.cwd()
    if not (here.is_relative_to(workspace.root) and workspace.exercises.is_dir()):
        bundled = HOME / BUNDLE / assignment.NAME
        workspace = Workspace(here, assignment.read(bundled) if bundled.is_file() else built_in())
    return Folder(workspace.course, workspace.exercises, workspace.state)


def saved_code(folder: Folder, source: bytes) -> Code:
    """The folder's modules, and any beside the notebook that this source imports."""
    given = {} if folder.path.is_dir() else Code.read(HOME / BUNDLE / PACKAGE).modules
    helpers = helper_modules([Path.cwd()], [source])
    return Code(folder.path, {**helpers, **folder.read().modules, **given})


class CellLoader(Loader):
    """Runs a notebook's module cell by cell, so that a traceback names the cell and its line."""

    def exec_module(self, module: ModuleType) -> None:
        source = self.code.modules.get(module.__name__.partition(".")[2], b"")
        if not origin(source):
            return super().exec_module(module)
        flags, line, shown = 0, 1, dict[str, list[str]]()
        for piece in re.split(rb"(?m)^(?=# cell \S*, line \d+$|# not in any cell$)", source):
            text = piece.decode(errors="replace").splitlines(keepends=True)
            found, line = origin(source, line + 1), line + len(text)
            assert found
            name, above = found.place, (found.line or 1) - 1
            lines = shown.setdefault(name, [])
            lines += ["\n"] * (above - len(lines))
            lines[above : above + len(text) - 1] = text[1:]
            linecache.cache[name] = (0, None, lines, name)
            code = compile("\n" * above + "".join(text[1:]), name, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, vars(module))


class WorkFinder:
    """Imports an exercise from wherever the work on it is now."""

    def __init__(self) -> None:
        self._loader: Loader | None = None

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if EXERCISE.match(name):
            folder, id = current_folder(), name.removeprefix(f"{PACKAGE}.")
            code = saved_code(folder, f"import {id}".encode())
            if id in folder.course and id not in code.modules:
                raise ModuleNotFoundError(missing(id), name=name)
            self._loader = CellLoader(code)
            for file, module in self._loader.files.items():  # For tracebacks.
                lines = self._loader.text(module).splitlines(keepends=True)
                linecache.cache[file] = (0, None, lines, file)
        return self._loader.find_spec(name) if self._loader else None


def missing(id: str) -> str:
    return f"Your {id} is not here. Put your {id}.ipynb in {Path.cwd()}, and run this again."


def install(shell: Any) -> None:
    sys.meta_path.insert(0, WorkFinder())
    shell.events.register("pre_run_cell", lambda _: _refresh(shell.user_ns))


def _refresh(names: dict[str, Any]) -> None:
    """Before each cell, import again what has changed, so that cells run what `check` judges."""
    modules = {name: value for name, value in list(sys.modules.items()) if _loader(value)}
    imported = {name: value for name, value in names.items() if _loader(value) and name[0] != "_"}
    if not (modules or imported):
        return
    folder = current_folder()
    now = Code.read(Path.cwd()).replacing(saved_code(folder, b"").modules).modules

    def is_old(value: Any) -> bool:
        old, module = _loader(value).code.modules, _home(value).partition(".")[2]
        pairs = [(old.get(name, b""), now.get(name, b"")) for name in reached(old, module)]
        return any(without_places(before) != without_places(after) for before, after in pairs)

    if any(map(is_old, modules.values())):
        for name in modules:
            del sys.modules[name]
    for name, value in imported.items():
        try:
            if is_old(value):
                new = importlib.import_module(_home(value))
                names[name] = new if isinstance(value, ModuleType) else getattr(new, value.__name__)
                print(f"Your earlier work has changed, so {name} is now the new version.")
            elif _home(value) == PACKAGE:  # As after `import exercises.e05_q_values`.
                for module in modules:
                    importlib.import_module(module)
                names[name] = importlib.import_module(PACKAGE)
        except Exception as error:
            print(f"{name} is still the old version, as the new one fails: {error!r}")


def _loader(value: Any) -> Any:
    """The loader of a module of earlier work, or of a function from one. None for all else."""
    if type(value) is FunctionType and "<" not in value.__qualname__:
        found = value.__globals__.get("__loader__")
    else:
        found = vars(value).get("__loader__") if type(value) is ModuleType else None
    return found if isinstance(found, CellLoader) else None


def _home(value: Any) -> str:
    return str(value.__name__ if isinstance(value, ModuleType) else value.__module__)
