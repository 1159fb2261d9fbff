"""What a Canvas gradebook and a Moodle grading worksheet have in common."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from checker.course import CourseError
from checker.grade.tables import Lines, number, parse_number

ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")  # A Canvas column that takes marks.


@dataclass(frozen=True)
class SubmissionStatus:
    """What a platform reports of a submission."""

    late: bool = False
    days_late: float | None = None  # None if it does not say.
    draft: bool = False
    unclear: str = ""  # Text that may mean lateness, in words that are not known.


@dataclass(eq=False)
class Person:
    cells: list[str]  # Their line of the sheet. Filling changes it in place.
    id: str
    name: str
    aliases: list[str]  # Logins and the like, which a folder might be named for.
    group: str = ""
    status: SubmissionStatus = field(default_factory=SubmissionStatus)
    is_test_student: bool = False

    def __str__(self) -> str:
        return f"{' '.join(self.name.split())} (id {self.id})"


@dataclass
class Match:
    """The people of a sheet whom a submission is from."""

    people: list[Person] = field(default_factory=list)
    is_group: bool = False
    problem: str = ""  # Why there are no people.
    advice: str = ""


@dataclass
class Sheet:
    path: Path
    lines: Lines  # As they are to be uploaded, from the header on.
    delimiter: str
    column: int  # The one for marks.
    out_of: str  # As the sheet writes it; empty if it does not say.
    people: list[Person]
    comments: int | None = None  # The column for feedback, if there is one.
    is_canvas: bool = False

    @property
    def title(self) -> str:
        return self.lines[0][self.column].strip()

    @property
    def column_id(self) -> str:
        """It stays the same when a Canvas assignment is renamed."""
        return match["id"] if (match := ASSIGNMENT.fullmatch(self.title)) else self.title

    @property
    def maximum(self) -> float:
        return parse_number(self.out_of) or 0.0

    def place(self, person: Person, column: int) -> str:
        """A name for a cell that holds from one export to the next, such as "mark 123"."""
        return f"{'mark' if column == self.column else 'comment'} {person.id}"

    def texts(self) -> dict[str, str]:
        """Every mark and comment, by its place."""
        columns = [self.column, self.comments] if self.comments else [self.column]
        return {self.place(who, n): who.cells[n] for who in self.people for n in columns}

    def spelled(self, mark: float) -> str:
        """A mark with the sheet's own decimal mark."""
        return number(mark).replace(".", "," if re.search(r",\d\d?$", self.out_of) else ".")


def choose_column(
    path: Path, header: list[str], candidates: list[int], wanted: str | None, first: int
) -> int:
    """The column to fill. Those before `first` say who a student is, and are never filled."""
    found = candidates
    if wanted:
        titles = [title.strip().casefold() for title in header]
        bare = [match["title"] if (match := ASSIGNMENT.fullmatch(t)) else t for t in titles]
        name = wanted.strip().casefold()
        exact = [n for n in range(first, len(header)) if name in (titles[n], bare[n])]
        # "Homework 1" is no part of "Homework 10".
        end_of_number = r"(?!\d)" if name[-1:].isdigit() else ""
        part = re.compile(re.escape(name) + end_of_number)
        found = exact or [n for n in candidates if part.search(titles[n])]
    if len(found) == 1:
        return found[0]
    if options := ", ".join(repr(header[n]) for n in found or candidates):
        raise CourseError(f"{path}: say which column to fill, with --column: {options}.")
    raise CourseError(f"{path} has no column for marks. Make the assignment, then export again.")
