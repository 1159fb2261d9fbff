"""Files of checks: those that an exercise needs, and an instructor's that nothing would run."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from checker.course import HOME, Course, CourseError, Exercise, built_in
from checker.course.assignment import HIDDEN, readable
from checker.course.imports import reached
from checker.course.source import same_text

KATAS = "tests/katas"


def with_helpers(checks: Path) -> dict[str, bytes]:
    """A file of checks and the files beside it that it imports, by name."""
    if not checks.is_file():
        raise CourseError(f"{checks} is missing.")
    folder = {path.stem: path.read_bytes() for path in checks.parent.glob("[!.]*.py")}
    return {f"{name}.py": folder[name] for name in reached(folder, checks.stem)}


def public_checks(exercises: list[Exercise]) -> dict[str, bytes]:
    """What students get to read and run, each under its path in a workspace."""
    files = [with_helpers(exercise.checks) for exercise in exercises]
    return {f"{KATAS}/{name}": data for found in files for name, data in found.items()}


def unused(course: Course) -> Iterator[str]:
    """A sentence for each file beside the assignment whose checks would silently not be run."""
    if not course.file:
        return
    home = course.file.parent
    run = [path for e in course.exercises for path in (e.checks, e.hidden_checks) if path]
    run = [path for path in run if path.is_relative_to(home) and path.is_file()]
    used = {path.with_name(name) for path in run for name in with_helpers(path)}
    ids = _exercises_known_in(home)
    for path in sorted({*home.glob(f"{KATAS}/**/*.py"), *home.glob(f"{HIDDEN}/**/*.py")} - used):
        id = path.stem.removeprefix("test_")
        if id in ids and (id not in course or _is_a_copy_of_ours(path, home)):
            continue
        if _has_checks(path):
            owner = next((e.id for e in course.exercises if _is_about(path, e)), "ID")
            place = home / HIDDEN / f"test_{owner}.py"
            yield f"Nothing runs the checks in {path}. Further checks belong in {place}."


def _exercises_known_in(home: Path) -> set[str]:
    """Several assignments may share a folder, each with exercises of its own."""
    courses = [built_in(), *readable(home.glob("*.toml"))]
    ids = {exercise.id for course in courses for exercise in course.exercises}
    return ids | {path.stem for path in home.glob("solutions/*.py")}


def _has_checks(path: Path) -> bool:
    return path.is_file() and bool(re.search(rb"(?m)^\s*def test_", path.read_bytes()))


def _is_about(path: Path, exercise: Exercise) -> bool:
    source = path.read_bytes()
    names_it = (f"def test_{function}".encode() in source for function in exercise.functions)
    return exercise.id in path.stem or any(names_it)


def _is_a_copy_of_ours(path: Path, home: Path) -> bool:
    """A workspace has our checks to read: this release's, or those of its own wheel."""
    name = path.relative_to(home).as_posix()
    originals = [(HOME / name).read_bytes()] if (HOME / name).is_file() else []
    for wheel in filter(zipfile.is_zipfile, home.glob("*/bellman_katas-*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            if (member := f"checker/_course/{name}") in archive.namelist():
                originals.append(archive.read(member))
    return any(same_text(path.read_bytes(), original) for original in originals)
