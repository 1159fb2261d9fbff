"""Reads and stores what an output folder remembers of each cell of a gradebook's column."""

import contextlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from checker.course import CourseError
from checker.grade import tables
from checker.grade.outputs import Outputs
from checker.grade.platforms import read_sheet
from checker.grade.platforms.cells import Past, fingerprint, is_empty, same
from checker.grade.platforms.matching import People
from checker.grade.platforms.sheet import Sheet


@dataclass
class History:
    cells: dict[str, Past] = field(default_factory=dict)  # By `Sheet.place`.
    export_time: int = 0  # An export that is no newer knows nothing of the last filled sheet.
    files: list[str] = field(default_factory=list)  # The sheets that were last written.
    title: str = ""  # The column's title in those.


def load(sheet: Sheet, outputs: Outputs) -> History:
    """With whatever a person has typed into the filled sheet since it was written."""
    record = outputs.columns.get(sheet.column_id)
    if not record:
        return _from_files(sheet, outputs.folder)
    if "last" in record:
        return _from_format_1(record, outputs.folder)
    written = {place: Past(**past) for place, past in record["cells"].items()}
    cells = dict(written)
    for name in filter(outputs.is_edited, record["files"]):
        for place, text in _texts(outputs.folder / name, record["title"]).items():
            past = written.get(place, Past())
            if not is_empty(text) and not same(text, past.filled):
                typed_over = [*past.typed_over, fingerprint(past.filled)]
                cells[place] = replace(past, filled=text, typed=True, typed_over=typed_over)
    return History(**{**record, "cells": cells})


def save(history: History, sheet: Sheet, outputs: Outputs) -> None:
    outputs.columns[sheet.column_id] = asdict(history)


def _texts(path: Path, title: str) -> dict[str, str]:
    """The cells of a filled sheet. One that can't be read has none, but still goes to `kept`."""
    with contextlib.suppress(CourseError, OSError):
        return read_sheet(path, title).texts()
    return {}


def _from_format_1(record: dict[str, Any], folder: Path) -> History:
    """That format had a table for each kind of fact, and only fingerprints of the filled sheet."""
    name, title, fingerprints = (record["filled"][key] for key in ("name", "title", "cells"))
    texts, cells = _texts(folder / name, title), {}
    for place, was in fingerprints.items():
        typed, text = record["edits"].get(place, ""), texts.get(place, "")
        if not is_empty(text) and fingerprint(text) != was:
            typed = text
        is_mark = place.startswith("mark") and "." in was  # Its fingerprint is the number itself.
        cells[place] = Past(
            filled=typed or text or (was if is_mark else ""),
            typed=bool(typed),
            exported=record["at_export"].get(place, ""),
            written=record["last"].get(place, ""),
            override=record["overrides"].get(place, [None])[0],
            had_mark=place in record["last"],
        )
    return History(cells, record["export"][2], [name], title)


def _from_files(sheet: Sheet, folder: Path) -> History:
    """For a folder with no record, from its last filled sheet.

    The marks that grades.csv explains are ours, and anything else may have been typed there.
    """
    for path in sorted(folder.glob("*-filled.csv"), key=lambda path: -path.stat().st_mtime):
        with contextlib.suppress(CourseError, OSError):
            filled = read_sheet(path, sheet.title)
            earned, cells = _earned(filled, folder / "grades.csv"), {}
            for place, text in filled.texts().items():
                if is_empty(text):
                    continue
                if tables.parse_number(text) in earned.get(place, ()):
                    cells[place] = Past(text, written=fingerprint(text), had_mark=True)
                elif place in earned:  # The gradebook may have the mark that was typed over.
                    written = fingerprint(str(earned[place][0]))
                    cells[place] = Past(text, typed=True, written=written, had_mark=True)
                else:
                    cells[place] = Past(text, typed=True)
            return History(cells, path.stat().st_mtime_ns)
    return History()


def _earned(sheet: Sheet, grades: Path) -> dict[str, list[float]]:
    """Each student's sum of scores, scaled and not. A person may have changed their total."""
    people, earned = People(sheet.people), {}
    for _, row in tables.records(grades, ["student", "total", "max_total", "platform_id"]):
        points, *scores = (tables.parse_number(cell) or 0.0 for cell in [*row.values()][2:-2])
        factors = [sheet.maximum / points, 1] if points and sheet.maximum else [1]
        marks = [round(round(sum(scores), 4) * factor, 2) for factor in factors]
        id = row["platform_id"]
        for person in people.by_id[id] if id else people.named(row["student"]):
            earned[sheet.place(person, sheet.column)] = marks
    return earned
