"""A learner's code, whether it is in Python files or in notebooks."""

import functools
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from checker.course import Course, Exercise
from checker.course.imports import imports_of, reached
from checker.course.notebooks import (
    MAX_BYTES,
    Notebook,
    UnreadableNotebook,
    combine,
    named_after,
    origin,
)
from checker.course.source import holds_work
from checker.runtime.child.code import Code
from checker.workspace.notebooks import FOLDER


@dataclass(frozen=True)
class Work(Code):
    """Code, with a note on each exercise where it may not be plain which version counts."""

    notes: Mapping[str, str] = field(default_factory=dict)


def notebook_folders(folder: Path) -> list[Path]:
    """Where the notebooks that go with a folder of modules may be."""
    return list(dict.fromkeys([_root(folder) / FOLDER, _root(folder), folder]))


def unsaved_file(folder: Path, exercise: Exercise) -> Path:
    """A module that passed in a kernel. It stands in for its notebook until that is saved."""
    return _root(folder) / ".kata" / "unsaved" / exercise.file


def read_code(folder: Path, course: Course) -> Work:
    """A folder's modules, with those that its notebooks supply."""
    folder = folder.absolute()
    files = Code.read(folder).modules
    times, unreadable = _notebooks(folder, course)
    supplied, passed_over = _combined(course, tuple(files.items()), tuple(times))
    modules, notes = dict(supplied), {}
    for exercise in course.exercises:
        id, unsaved = exercise.id, unsaved_file(folder, exercise)
        if _is_latest(unsaved, exercise, times) and not holds_work(files.get(id, b""), exercise):
            modules[id] = unsaved.read_bytes()
            notes[id] = f"This is the {id} that last passed in a notebook. Save that notebook."
        elif id in passed_over:
            notes[id] = _choice(exercise, modules.get(id, b""), passed_over[id])
        elif unreadable and not holds_work(modules.get(id) or files.get(id, b""), exercise):
            notes[id] = unreadable[0]
    helpers = helper_modules(notebook_folders(folder), modules.values())
    return Work(folder, {**helpers, **files, **modules}, notes)


def helper_modules(folders: list[Path], sources: Collection[bytes]) -> dict[str, bytes]:
    """The Python files in these folders that the sources import, and that those do in turn."""
    if not sources:
        return {}
    beside = {n: text for f in reversed(folders) for n, text in Code.read(f).modules.items()}
    imported = {name for source in sources for name in imports_of(source) if name in beside}
    return {n: beside[n] for name in imported for n in reached(beside, name) if n != "__init__"}


@functools.lru_cache(maxsize=4)
def _combined(
    course: Course, files: tuple[tuple[str, bytes], ...], notebooks: tuple[Notebook, ...]
) -> tuple[Mapping[str, bytes], Mapping[str, list[str]]]:
    return combine(course, dict(files), notebooks)


def _is_latest(unsaved: Path, exercise: Exercise, times: Mapping[Notebook, int]) -> bool:
    saves = (time for notebook, time in times.items() if notebook.definitions(exercise))
    return unsaved.is_file() and unsaved.stat().st_mtime_ns > max(saves, default=0)


def _root(folder: Path) -> Path:
    return folder.parent if folder.name == "exercises" else folder


def _choice(exercise: Exercise, module: bytes, passed_over: list[str]) -> str:
    others = " or ".join(Path(name).name for name in passed_over)
    if found := origin(module):
        return f"{Path(found.notebook).name} counts as your {exercise.id}, and not {others}."
    return (
        f"{exercise.file} holds work, so it counts, and not {others}. "
        f"To use the notebook, run `kata reset {exercise.id}`."
    )


def _notebooks(folder: Path, course: Course) -> tuple[dict[Notebook, int], list[str]]:
    """Each notebook with the time that it was saved, and what is wrong with any others."""
    times, unreadable = {}, []
    for place in notebook_folders(folder):
        # Of "e04.ipynb" and "e04-Copy1.ipynb", the shorter name is the original.
        for path in sorted(place.glob("[!.]*.ipynb"), key=lambda p: (len(p.name), p.name)):
            if not path.is_file():
                continue
            name, stat = Path(os.path.relpath(path, folder)).as_posix(), path.stat()
            found = _read(path, name, course, (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))
            if isinstance(found, Notebook):
                times[found] = stat.st_mtime_ns
            elif exercise := named_after(name, course):
                times[Notebook.failing(name, found, exercise, course)] = stat.st_mtime_ns
            else:
                unreadable.append(found)
    return times, unreadable


@functools.lru_cache(maxsize=256)  # Watch mode looks several times a second.
def _read(path: Path, name: str, course: Course, version: object) -> Notebook | str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        return Notebook.read(name, data, course)
    except UnreadableNotebook as reason:
        return f"{path.name} {reason}."
