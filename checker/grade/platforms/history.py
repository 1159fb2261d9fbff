"""What an output folder last wrote into a gradebook. Anything else there is a person's."""

import contextlib
import hashlib
import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checker.course import CourseError
from checker.grade import tables
from checker.grade.outputs import Outputs
from checker.grade.platforms import read_sheet
from checker.grade.platforms.matching import People
from checker.grade.platforms.sheet import Person, Sheet


class SheetHistory:
    """Make it before the run writes anything. A place names one cell, as in "mark 123"."""

    def __init__(self, sheet: Sheet, outputs: Outputs) -> None:
        self.sheet, self.outputs = sheet, outputs
        file = sheet.path.stat()
        self.export = [sheet.path.name, file.st_size, file.st_mtime_ns]
        record = outputs.columns.get(sheet.column_id) or _recovered(sheet, outputs.folder)
        self.last: dict[str, str] = record["last"]
        # An export that is used again knows nothing of what was written since it was first used.
        same_export = record.get("export") == self.export
        self.at_export: dict[str, str] = record["at_export"] if same_export else dict(self.last)
        # What a person typed into the filled sheet, and the gradebook does not have yet.
        self.edits: dict[str, str] = record.get("edits", {})
        # Each place's override at the last run, and the person's mark that it replaced.
        self.overrides: dict[str, tuple[float, str]] = record.get("overrides", {})
        self.seen: dict[str, str] = record.get("filled", {}).get("cells", {})
        if "filled" in record:
            self._read_edits(**record["filled"])

    def is_free(self, person: Person, column: int) -> bool:
        """Whether a cell is empty, or holds what we last put there."""
        place, cell = _place(self.sheet, person, column), person.cells[column]
        ours = self.last.get(place), self.at_export.get(place)
        return cell.strip() in ("", "-") or _fingerprint(cell) in ours

    def put(self, person: Person, column: int, text: str) -> None:
        place = _place(self.sheet, person, column)
        person.cells[column], self.last[place] = text, _fingerprint(text)
        self.edits.pop(place, None)

    def is_typed(self, person: Person) -> bool:
        """Whether their mark was typed into the filled sheet, and is not in the gradebook yet."""
        return _place(self.sheet, person, self.sheet.column) in self.edits

    def note_override(self, person: Person, total: float | None) -> bool:
        """Record their override, or that there is none. Gives whether it is newer than the cell."""
        place = _place(self.sheet, person, self.sheet.column)
        cell = _fingerprint(person.cells[self.sheet.column])
        before, replaced = self.overrides.pop(place, (None, ""))
        if total is None:
            return False
        is_newer = total != before
        if not self.is_typed(person):  # The export's mark may have been entered since the last run.
            is_newer = cell == replaced or (is_newer and cell == self.seen.get(place))
        if not self.is_free(person, self.sheet.column):
            replaced = cell if is_newer else ""
        elif cell == self.last.get(place):  # The override has reached the gradebook.
            replaced = ""
        self.overrides[place] = total, replaced
        return is_newer

    def would_clear(self, person: Person) -> bool:
        """Whether their mark is blank only because the export is older than our last one."""
        place = _place(self.sheet, person, self.sheet.column)
        is_new = self.last.get(place) != self.at_export.get(place)
        return is_new and not person.cells[self.sheet.column].strip()

    def restore_edits(self) -> None:
        for place, person, column in _places(self.sheet):
            if self.edits.get(place, "").strip() and self.is_free(person, column):
                person.cells[column] = self.edits[place]
            else:
                self.edits.pop(place, None)

    def commit(self, name: str) -> None:
        """Call this once the filled sheet is on the disk, under this name."""
        cells = {place: _fingerprint(who.cells[n]) for place, who, n in _places(self.sheet)}
        self.outputs.columns[self.sheet.column_id] = {
            "last": self.last,
            "export": self.export,
            "at_export": self.at_export,
            "edits": self.edits,
            "overrides": self.overrides,
            "filled": {"name": name, "title": self.sheet.title, "cells": cells},
        }

    def _read_edits(self, name: str, title: str, cells: dict[str, str]) -> None:
        with contextlib.suppress(CourseError, OSError):  # An unreadable one is still kept aside.
            for place, person, column in _places(read_sheet(self.outputs.folder / name, title)):
                if _fingerprint(person.cells[column]) != cells.get(place):
                    self.edits[place] = person.cells[column]


def _places(sheet: Sheet) -> Iterator[tuple[str, Person, int]]:
    for person in sheet.people:
        for column in filter(None, [sheet.column, sheet.comments]):
            yield _place(sheet, person, column), person, column


def _place(sheet: Sheet, person: Person, column: int) -> str:
    return f"{'mark' if column == sheet.column else 'comment'} {person.id}"


def _fingerprint(cell: str) -> str:
    """The same for a cell after a trip through the platform, which may respell it."""
    if (value := tables.parse_number(cell)) is not None:
        return f"{value:.2f}"
    text = "".join(html.unescape(re.sub(r"<[^<>]*>", "", cell)).split())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _recovered(sheet: Sheet, folder: Path) -> dict[str, Any]:
    """A record for a folder that has none, from its last filled sheet.

    The marks that grades.csv explains are ours, and anything else may have been typed there.
    """
    for path in sorted(folder.glob("*-filled.csv"), key=lambda path: -path.stat().st_mtime):
        with contextlib.suppress(CourseError, OSError):
            filled = read_sheet(path, sheet.title)
            people, marks = People(filled.people), {}
            columns = "student", "total", "max_total", "platform_id"
            for _, row in tables.records(folder / "grades.csv", columns):
                points, *scores = (tables.parse_number(c) or 0.0 for c in [*row.values()][2:-2])
                factors = (1, filled.maximum / points) if points else ()
                # Not the total, which a person may have changed.
                ours = {round(round(sum(scores), 4) * factor, 2) for factor in factors}
                id = row["platform_id"]
                for person in people.by_id[id] if id else people.named(row["student"]):
                    if tables.parse_number(cell := person.cells[filled.column]) in ours:
                        marks[_place(filled, person, filled.column)] = _fingerprint(cell)
            cells = {place: who.cells[n] for place, who, n in _places(filled) if place not in marks}
            edits = {place: cell for place, cell in cells.items() if cell.strip() != "-"}
            return {"last": marks, "edits": edits}
    return {"last": {}}
