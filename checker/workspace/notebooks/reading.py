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
    caption,
    is_renamed,
    named_after,
    origin,
)
from checker.course.source import holds_work
from checker.engine.cache import Scores
from checker.runtime.child.code import Code
from checker.workspace.notebooks import FOLDER


@dataclass(frozen=True)
class Work(Code):
    """Code, with a note on each exercise where it may not be plain which version counts."""

    notes: Mapping[str, str] = field(default_factory=dict)


def notebook_folders(folder: Path) -> list[Path]:
    """Where the notebooks that go with a folder of modules may be."""
    return list(dict.fromkeys([_root(folder) / FOLDER, _root(folder), folder]))


def read_code(folder: Path, course: Course, state: Path | None = None) -> Work:
    """A folder's modules. Of an exercise's versions, the first that passes the most counts."""
    folder = folder.absolute()
    files = {name: text for name, text in Code.read(folder).modules.items() if not is_renamed(text)}
    notebooks, unreadable = _notebooks(folder, course)
    offers = _offers(notebooks, course)
    sources = [module for versions, _ in offers.values() for module in versions]
    modules = helper_modules(notebook_folders(folder), sources) | files
    notes = {}
    for exercise in course.exercises if notebooks or unreadable else []:
        id, (offered, remarks) = exercise.id, offers[exercise.id]
        file = [files[id]] if id in files else []
        versions = [module for module in [*file, *offered] if holds_work(module, exercise)]
        if len(versions) > 1:
            scores = _scores(course, state and state / "versions.json")
            modules[id] = scores.best(Code(folder, modules), exercise, versions)
            remarks = [*_choice(exercise, modules[id], versions), *remarks]
        elif versions or offered:
            modules[id] = (versions or offered)[0]
        if note := " ".join(remarks or ([] if versions else unreadable[:1])):
            notes[id] = note
    return Work(folder, modules, notes)


def helper_modules(folders: list[Path], sources: Collection[bytes]) -> dict[str, bytes]:
    """The Python files in these folders that the sources import, and that those do in turn."""
    if not sources:
        return {}
    beside = {n: text for f in reversed(folders) for n, text in Code.read(f).modules.items()}
    imported = {name for source in sources for name in imports_of(source) if name in beside}
    return {n: beside[n] for name in imported for n in reached(beside, name) if n != "__init__"}


_scores = functools.lru_cache(maxsize=4)(Scores)


@functools.lru_cache(maxsize=4)
def _offers(
    notebooks: tuple[Notebook, ...], course: Course
) -> dict[str, tuple[list[bytes], list[str]]]:
    """By exercise, the notebooks' versions and remarks. The exercise's own notebook is first."""
    offers = {}
    for exercise in course.exercises:
        ranked = sorted(notebooks, key=lambda n: named_after(n.name, course) != exercise)
        versions = [module for notebook in ranked for module in notebook.versions(exercise)]
        offers[exercise.id] = versions, [text for n in ranked for text in n.remarks(exercise)]
    return offers


def _root(folder: Path) -> Path:
    return folder.parent if folder.name == "exercises" else folder


def _choice(exercise: Exercise, chosen: bytes, versions: list[bytes]) -> list[str]:
    """What counts, if other work was passed over."""

    def file(module: bytes) -> str:
        found = origin(module)
        return found.place if found else exercise.file

    name, notes = file(chosen), []
    if others := " or ".join(sorted({file(module) for module in versions} - {name})):
        notes.append(f"{name} counts, and not {others}, as no other version passes more.")
    if not origin(chosen):
        notes.append(f"To use the notebook, run `kata reset {exercise.id}`.")
    elif caption(chosen):
        notes += [caption(chosen), f"Read from top to bottom, the cells of {name} pass less."]
    return notes


def _notebooks(folder: Path, course: Course) -> tuple[tuple[Notebook, ...], list[str]]:
    """The notebooks, and what is wrong with any that can't be read and name no exercise."""
    found = []
    for place in notebook_folders(folder):
        paths = [*place.glob("[!.]*.ipynb"), *place.glob("[!.]*.py")]
        # Of "e04.ipynb" and "e04-Copy1.ipynb", the shorter name is the original.
        for path in sorted(filter(Path.is_file, paths), key=lambda p: (len(p.name), p.name)):
            stat = path.stat()
            version = stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
            found.append(_read(path, folder, course, version))
    notebooks = tuple(item for item in found if isinstance(item, Notebook))
    return notebooks, [item for item in found if isinstance(item, str)]


@functools.lru_cache(maxsize=512)  # Watch mode looks several times a second.
def _read(path: Path, folder: Path, course: Course, version: object) -> Notebook | str | None:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if path.suffix == ".py" and not is_renamed(data):
        return None
    name = Path(os.path.relpath(path, folder)).as_posix()
    try:
        return Notebook.read(name, data, course)
    except UnreadableNotebook as reason:
        problem, exercise = f"{path.name} {reason}.", named_after(name, course)
        return Notebook.failing(name, problem, exercise, course) if exercise else problem
