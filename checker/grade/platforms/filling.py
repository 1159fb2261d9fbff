"""Puts marks and comments into a sheet, without changing what a person entered."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from checker.course import counted
from checker.grade.outputs import Outputs
from checker.grade.platforms import moodle
from checker.grade.platforms.history import SheetHistory
from checker.grade.platforms.sheet import Person, Sheet
from checker.grade.rows import Row
from checker.grade.tables import as_csv, number, parse_number

NEVER_REPLACED = ("EX", "EXCUSED", "N/A")  # Canvas writes the last where it takes no mark.
RESULT = re.compile(r"(?<![\d.,])(?P<total>\d+(\.\d+)?) of [\d.]+ points")  # In our comments.
BLANKS = (
    "Some marks of an earlier run are not in this sheet, and Canvas would clear them. "
    "If you uploaded those, export the gradebook again and rerun."
)


class Filling:
    """Make it before the run writes anything, so that it sees the last run's files."""

    def __init__(self, sheet: Sheet, outputs: Outputs, points: float, replace: bool) -> None:
        """Marks out of `points` are scaled to the sheet's maximum, if there are both."""
        self.sheet, self.outputs, self.points, self.replace = sheet, outputs, points, replace
        self.factor = sheet.maximum / points if sheet.maximum and points else 1.0
        self.name = f"{sheet.path.stem}-filled.csv"
        self.history = SheetHistory(sheet, outputs)
        self.filled = self.kept = 0
        self.unmatched: list[str] = []  # A line for each thing to look at.
        self.advice: dict[str, None] = {}  # What to do about some of them, each said once.
        # The students whose rows all hold some other mark, which their feedback would contradict.
        self.overruled: set[str] = set()

    def write(self, rows: Sequence[Row]) -> None:
        self._fill(rows)
        self.outputs.write(self.name, as_csv(self.sheet.lines, self.sheet.delimiter))
        self.history.commit(self.name)
        unmatched = "".join(f"{line}\n" for line in self.unmatched)
        self.outputs.write("unmatched.txt", unmatched, edits_may_stay=True)

    def summary(self) -> Iterator[str]:
        sheet, path = self.sheet, self.outputs.folder / self.name
        yield f"Filled in {counted(self.filled, 'mark')} under {sheet.title!r} in {path}."
        if self.factor != 1:
            yield f"They are scaled from {number(self.points)} points to {number(sheet.maximum)}."
        elif not sheet.maximum:
            yield "That column has no maximum, so the marks are not scaled."
        if self.kept:
            yield (
                f"Kept {counted(self.kept, 'cell')} that a person had filled in. "
                "--replace puts this run's marks there, except over EX."
            )
        yield from self.advice
        if self.unmatched:
            count = counted(len(self.unmatched), "thing")
            yield f"Before you upload it, read unmatched.txt: it lists {count} to look at."
        else:
            yield "Nobody is unmatched."

    def _fill(self, rows: Sequence[Row]) -> None:
        self.history.restore_edits()
        claims: defaultdict[Person, list[Row]] = defaultdict(list)
        for row in rows:
            match = row.student.match
            if match.problem:
                self.unmatched.append(match.problem)
            if match.advice:
                self.advice[match.advice] = None
            for person in match.people:
                claims[person].append(row)

        def priority(row: Row) -> tuple[bool, bool, bool]:
            return row.overridden and not row.student.match.is_group, row.overridden, row.readable

        anonymous = any(row.student.platform == "anonymous" for row in rows)
        accepted = set()
        for person in self.sheet.people:
            highest = max(map(priority, claims[person]), default=None)
            rivals = [row for row in claims[person] if priority(row) == highest]
            if len(rivals) > 1:
                names = " and ".join(row.student.name for row in rivals)
                self.unmatched.append(f"More than one submission: {person} could be {names}")
            elif rivals:
                name = rivals[0].student.name
                if self._fill_row(person, rivals[0]):
                    accepted.add(name)
                elif person.cells[self.sheet.column].strip():
                    self.overruled.add(name)
            elif not (person.is_test_student or anonymous):
                self.unmatched.append(f"No submission: {person}")
            if self.history.is_typed(person) and not (len(rivals) == 1 and rivals[0].has_mark):
                typed = person.cells[self.sheet.column]
                self.unmatched.append(f"Kept {typed}, from the last filled sheet: {person}")
            if result := self._outdated_result(person):
                self.unmatched.append(f"The comment says {result}, unlike the mark: {person}")
            if self.history.would_clear(person):
                self.unmatched.append(f"Blank, though an earlier run gave a mark: {person}")
                self.advice[BLANKS] = None
        self.overruled -= accepted

    def _outdated_result(self, person: Person) -> str:
        """What a comment that was kept says of the total, if the person's mark is now another."""
        said = RESULT.search(person.cells[self.sheet.comments]) if self.sheet.comments else None
        if not said:
            return ""
        mark = round(float(said["total"]) * self.factor, 2)
        return said[0] if mark != parse_number(person.cells[self.sheet.column]) else ""

    def _fill_row(self, person: Person, row: Row) -> bool:
        """Whether the person's cell now holds this row's mark."""
        if not row.has_mark:
            cause = "grading did not finish" if row.readable else "no work could be read"
            self.unmatched.append(f"Left out, because {cause}: {person}")
            return False
        mark = round(row.total * self.factor, 2)
        new, old = self.sheet.spelled(mark), person.cells[self.sheet.column].strip()
        is_free = self.history.is_free(person, self.sheet.column)
        is_newer = self.history.note_override(person, row.total if row.overridden else None)
        if is_free or ((self.replace or is_newer) and old.upper() not in NEVER_REPLACED):
            self.history.put(person, self.sheet.column, new)
            if not is_free and parse_number(old) != mark:
                self.unmatched.append(f"Replaced {old} with {new}: {person}")
        elif parse_number(old) != mark:
            self.kept += 1
            self.unmatched.append(f"Kept {old}, where this run gives {new}: {person}")
            return False
        self.filled += 1
        if person.status.draft:
            self.unmatched.append(f"Marked, but only a draft: {person}")
        if self.sheet.comments and self.history.is_free(person, self.sheet.comments):
            self.history.put(person, self.sheet.comments, moodle.comment(row.comment))
        return True
