"""changes.txt: what a run changed and what it left, each with the old mark, the new and why."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.course import CourseError
from checker.grade import tables
from checker.grade.rows import Row

NAME = "changes.txt"
MAX_SAID = 20  # Lines in the terminal.


def totals(grades: Path, rows: Sequence[Row]) -> Iterator[str]:
    """Each total that differs from the one in the last grades.csv. Call it before that is gone."""
    before = {}
    with contextlib.suppress(CourseError, OSError):
        records = tables.records(grades, ["student", "total"])
        before = {record["student"]: record["total"] for _, record in records}
    for row in rows:
        old, new = before.get(tables.as_text(row.student.name)), tables.number(row.total)
        if old is not None and tables.parse_number(old) != tables.parse_number(new):
            why = row.notes or "Every check passed."
            yield f"{row.student.name}: {old} is now {new}. {why}"


def overrides(rows: Sequence[Row]) -> Iterator[str]:
    return (f"{row.student.name}: {row.adjustments[0]}" for row in rows if row.overridden)


def text(sections: dict[str, list[str]]) -> str:
    parts = ["\n  ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
    return "\n\n".join(parts or ["No mark has changed."]) + "\n"


def summary(lines: Sequence[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:MAX_SAID])
    if len(lines) > MAX_SAID:
        yield f"  There are {len(lines) - MAX_SAID} more in {NAME}."
