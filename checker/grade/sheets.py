"""Fills in a copy of a Canvas gradebook or a Moodle grading worksheet."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from checker.course import CourseError
from checker.grade.gradebook import Row
from checker.grade.roster import Student
from checker.grade.saving import as_text, number, table

MAX_MB = 50
DECIMAL = re.compile(r"[+-]?\d+([.,]\d+)*%?")
PARTICIPANT = re.compile(r"[^\W\d][^\d@]*?(\d+)")  # "Participant 123", in any language.
ASSIGNMENT = re.compile(r"(.*) \(\d+\)")  # A Canvas column that takes marks.


@dataclass
class Person:
    cells: list[str]
    id: str
    name: str
    aliases: list[str]  # Logins and the like, which a folder might be named for.


@dataclass
class Sheet:
    lines: list[list[str]]
    delimiter: str
    title: str  # Of the column that is filled in.
    column: int
    out_of: str  # As the sheet writes it; empty if it does not say.
    people: list[Person]

    @property
    def maximum(self) -> float:
        digits = re.sub(r"[.,](?=.*[.,])", "", self.out_of)  # Thousands may be set apart.
        return float(digits.replace(",", ".")) if DECIMAL.fullmatch(digits) else 0.0

    def fill(self, rows: Sequence[Row], factor: float) -> tuple[str, list[str]]:
        """The sheet with the marks in, and a line for everybody who could not be matched."""
        by_id = {person.id.removesuffix(".0"): [index] for index, person in enumerate(self.people)}
        by_name: defaultdict[str, set[int]] = defaultdict(set)
        for index, person in enumerate(self.people):
            for alias in [person.id, person.name, *person.aliases]:
                for key in _spellings(alias):
                    by_name[key].add(index)

        def fitting(student: Student) -> list[int]:
            # An id that is not in the sheet is someone else's, whatever the name.
            return by_id.get(student.id, []) if student.id else [*by_name[_key(student.name)]]

        unmatched = []
        claims: defaultdict[int, list[Row]] = defaultdict(list)
        for row in rows:
            if len(found := fitting(row.student)) == 1:
                claims[found[0]].append(row)
            else:
                problem = f"Fits {len(found)} rows of the sheet" if found else "Not in the sheet"
                unmatched.append(f"{problem}: {_named(row.student.name, row.student.id)}")
        for index, person in enumerate(self.people):
            who = _named(person.name, person.id)
            if not all(row.complete for row in claims[index]):
                unmatched.append(f"Left out, because grading did not finish: {who}")
            elif len(claims[index]) == 1:
                mark = number(round(claims[index][0].total * factor, 2))
                person.cells[self.column] = mark.replace(".", self._decimal_mark)
            elif claims[index]:
                rivals = " and ".join(row.student.name for row in claims[index])
                unmatched.append(f"More than one submission: {who} could be {rivals}")
            else:
                unmatched.append(f"No submission: {who}")
        return table(([*map(_harmless, line)] for line in self.lines), self.delimiter), unmatched

    @property
    def _decimal_mark(self) -> str:
        return "," if re.search(r",\d\d?$", self.out_of) else "."


def read(path: Path, column: str | None) -> Sheet:
    """`column` is the title of the one to fill, or part of it."""
    if path.stat().st_size > MAX_MB * 10**6:
        raise CourseError(f"{path} is over the limit of {MAX_MB} MB.")
    try:
        text = path.read_bytes().decode("utf-8-sig")
        delimiter = max(",;\t", key=lambda mark: sum(map(len, _lines(text, mark))))
        lines = _lines(text, delimiter)
        if sheet := _canvas(lines, delimiter, column) or _moodle(lines, delimiter, column):
            return sheet
    except (UnicodeDecodeError, csv.Error) as error:
        raise CourseError(f"{path} is not CSV in UTF-8. Export it again, as CSV.") from error
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from error
    raise CourseError(
        f"{path} is neither a Canvas gradebook (whose columns start Student, ID) nor a Moodle "
        "grading worksheet (whose rows start with an identifier such as Participant 123)."
    )


def _lines(text: str, delimiter: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def _canvas(lines: list[list[str]], delimiter: str, wanted: str | None) -> Sheet | None:
    start = next((n for n, line in enumerate(lines) if "id" in map(_key, line[1:3])), None)
    if start is None:
        return None
    header, *body = _squared(lines[start:])
    id_at = [*map(_key, header)].index("id")
    logins = [n for n, title in enumerate(header) if _key(title).endswith("id")]
    people = [
        Person(line, line[id_at].strip(), ", ".join(line[:id_at]), [line[n] for n in logins])
        for line in body
        if line[id_at].strip()
    ]
    # The row of points possible is above the students, with a title in the instructor's language.
    above = takewhile(lambda line: not line[id_at].strip(), body)
    cells = (cell for line in above for cell in enumerate(line))
    possible = {n: cell.strip() for n, cell in cells if DECIMAL.fullmatch(cell.strip())}
    graded = [n for n, t in enumerate(header) if n in possible or ASSIGNMENT.fullmatch(t.strip())]
    column = _column(header, graded, wanted, first=max(logins) + 1)
    return Sheet(lines, delimiter, header[column], column, possible.get(column, ""), people)


def _moodle(lines: list[list[str]], delimiter: str, wanted: str | None) -> Sheet | None:
    ids = [PARTICIPANT.fullmatch(line[0].strip()) if len(line) > 2 else None for line in lines]
    above = lines[: next((n for n, id in enumerate(ids) if id), 0)]
    if not (header := next((line for line in reversed(above) if any(line)), None)):
        return None
    members = [(line, id[1]) for line, id in zip(lines, ids) if id]
    _, *body = _squared([header, *(line for line, _ in members)])
    # Titles are translated, but the maximum follows the grade, and is the same in every row.
    same = [n for n in range(2, len(header)) if len({line[n].strip() for line in body}) == 1]
    grades = [n - 1 for n in same if DECIMAL.fullmatch(body[0][n].strip())][-1:]
    if not grades and not wanted:
        raise CourseError("no maximum grade was found. Is the assignment graded in points?")
    column = _column(header, grades, wanted, first=2)
    out_of = body[0][column + 1].strip() if column in grades else ""
    people = [Person(line, id, line[1], line[2:column]) for line, id in members]
    return Sheet(lines, delimiter, header[column], column, out_of, people)


def _column(header: list[str], candidates: list[int], wanted: str | None, first: int) -> int:
    """The columns before `first` say who a student is, and are never filled."""
    found = candidates
    if wanted:
        titles = [title.strip().casefold() for title in header]
        bare = [match[1] if (match := ASSIGNMENT.fullmatch(t)) else t for t in titles]
        name = wanted.strip().casefold()
        exact = [n for n in range(first, len(header)) if name in (titles[n], bare[n])]
        found = exact or [n for n in candidates if name in titles[n]]
    if len(found) == 1:
        return found[0]
    if not (options := ", ".join(repr(header[n]) for n in found or candidates)):
        raise CourseError("it has no column for marks. Make the assignment, then export again.")
    raise CourseError(f"say which column to fill, with --column: {options}.")


def _squared(lines: list[list[str]]) -> list[list[str]]:
    """Spreadsheets drop empty cells from the ends of rows. This puts them back, in place."""
    for line in filter(None, lines):
        line += [""] * (len(lines[0]) - len(line))
    return list(filter(None, lines))


def _spellings(name: str) -> Iterator[str]:
    """The keys of a name in either order, or of an address with and without its domain."""
    family, comma, first = name.partition(",")
    if not comma:
        first, _, family = name.strip().rpartition(" ")
    return filter(None, map(_key, [name, first + family, family + first, name.partition("@")[0]]))


def _key(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _named(name: str, id: str) -> str:
    return " ".join(name.split()) + f" (id {id})" * bool(id)


def _harmless(cell: str) -> str:
    return cell if cell.strip() == "-" or DECIMAL.fullmatch(cell.strip()) else as_text(cell)
