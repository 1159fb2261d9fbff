"""A student's code for a page: under their own file's name and line numbers, and bounded."""

import functools
import itertools
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from checker.course.imports import reached
from checker.course.notebooks import HEADER, PLACE, UNPLACED, Origin, origin
from checker.course.source import without_docstrings
from checker.grade.choice import Version

MAX_LINES, MAX_WIDTH = 400, 500  # Of one listing.


class Line(NamedTuple):
    number: int | None  # In the student's file or cell. None if it is in neither.
    text: str
    cell: str = ""
    is_marked: bool = False
    lines_left_out: int = 0  # Just above this one.
    characters_left_out: int = 0  # At its end.


@dataclass
class Listing:
    file: str
    lines: list[Line]
    lines_left_out: int = 0  # At the end.


def with_helpers(code: Version, ids: Iterable[str]) -> list[str]:
    """These modules, and then the others of the student's that they import."""
    ids = list(ids)
    names = dict.fromkeys(ids + [name for id in ids for name in reached(code.modules, id)])
    return [name for name in names if code.modules.get(name, b"").strip()]


def listing(
    code: Version, name: str, marked: Collection[int] = (), only: Collection[int] | None = None
) -> Listing:
    """A module, or `only` some of its lines."""
    source = code.modules.get(name, b"")
    made_from = origin(source)
    file = made_from.notebook if made_from else code.path(f"{name}.py")
    return excerpt(file, source, marked, only)


def excerpt(
    file: str, source: bytes, marked: Collection[int] = (), only: Collection[int] | None = None
) -> Listing:
    """If there are too many lines, those nearest to a marked one stay, or else the first."""
    readable = [(n, text) for n, text in _readable_lines(source) if only is None or n in only]
    nearest = sorted(readable, key=lambda line: min(abs(line[0] - n) for n in marked or [0]))
    shown = {number for number, _ in nearest[:MAX_LINES]}
    lines, left_out = [], 0
    for number, text in readable:
        if number not in shown:
            left_out += 1
            continue
        place = origin(source, number) or Origin(file, line=number)
        cut = len(text[MAX_WIDTH:])
        lines.append(
            Line(place.line, text[:MAX_WIDTH], place.cell, number in marked, left_out, cut)
        )
        left_out = 0
    return Listing(file, lines, left_out)


@functools.lru_cache(maxsize=32)  # One module may hold many passages.
def _readable_lines(source: bytes) -> list[tuple[int, str]]:
    """Without docstrings or a notebook's map, and no blank line at the top or after another."""
    lines = without_docstrings(source)
    if origin(source):
        body = lines[len(HEADER.splitlines()) :]
        lines = [(n, text) for n, text in body if not _is_place(text)]
    pairs = itertools.pairwise([(0, ""), *lines])
    return [(n, text) for (_, above), (n, text) in pairs if text or above]


def _is_place(text: str) -> bool:
    return text == UNPLACED or bool(PLACE.fullmatch(text.encode()))
