"""Imports the modules of a course, whether they are ours or an instructor's."""

import importlib
import sys
import zlib
from pathlib import Path
from types import ModuleType

from checker.course.manifest import COURSE, CourseError, Exercise


def _package(name: str, folder: Path) -> str:
    """Make a folder importable under a name, wherever it lies."""
    package = ModuleType(name)
    package.__path__ = [str(folder)]
    sys.modules.setdefault(name, package)
    return name


_package("course", COURSE)  # In an installed checker it is not on Python's path.


def import_file(path: Path, copy: int = 0) -> ModuleType:
    """A file that may import its neighbours relatively. Each `copy` of it is a module apart."""
    if not path.is_file():
        raise CourseError(f"{path} is missing.")
    if path.is_relative_to(COURSE):
        package = ".".join(["course", *path.parent.relative_to(COURSE).parts])
    else:
        package = _package(f"_course_{zlib.crc32(bytes(path.parent))}_{copy}", path.parent)
    return importlib.import_module(f"{package}.{path.stem}")


def part_of(exercise: Exercise, name: str) -> ModuleType | None:
    """An exercise's "mistakes" or "picture", if it has one."""
    path = exercise.part(name)
    return import_file(path) if path.is_file() else None
