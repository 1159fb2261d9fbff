"""Finds the learner's saved work from a kernel, in a workspace or on a host that has none."""

import linecache
import re
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from checker.course import HOME, assignment, built_in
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
            self._loader = Loader(code)
            for file, module in self._loader.files.items():  # For tracebacks.
                lines = self._loader.text(module).splitlines(keepends=True)
                linecache.cache[file] = (0, None, lines, file)
        return self._loader.find_spec(name) if self._loader else None


def missing(id: str) -> str:
    return f"Your {id} is not here. Put your {id}.ipynb in {Path.cwd()}, and run this again."


def install(shell: Any) -> None:
    sys.meta_path.insert(0, WorkFinder())
    shell.events.register("pre_run_cell", _forget_modules)


def _forget_modules(cell: Any) -> None:
    """So that running an import again brings the latest work, with no restart."""
    if "import" in cell.raw_cell and EXERCISE.search(cell.raw_cell):
        for name, module in list(sys.modules.items()):
            if EXERCISE.match(name) and isinstance(getattr(module, "__loader__", None), Loader):
                del sys.modules[name]
