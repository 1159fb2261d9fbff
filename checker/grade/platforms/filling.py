"""Fills a sheet by the rules of cells.py, and lists what it changed and what it left."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from checker.course import counted
from checker.grade import changes
from checker.grade.outputs import Outputs
from checker.grade.platforms import cells, history, moodle
from checker.grade.platforms.cells import Cell, Offer, Past, Policy, Rule, is_empty, same
from checker.grade.platforms.sheet import Person, Sheet
from checker.grade.rows import Row
from checker.grade.tables import as_csv, number, parse_number

RESULT = re.compile(r"(?<![\d.,])(?P<total>\d+(\.\d+)?) of [\d.]+ points")  # In our comments.
SPLIT_GROUP = "Canvas would give one member's mark to the whole group"
INDIVIDUALLY = (
    "Members of a group are to get different marks, so that group's cells are left as they are. "
    'In the assignment\'s settings, tick "Assign grades to each student individually". '
    "Then run this again with --individually."
)


class Filling:
    """Make it before the run writes anything, so that it sees the last run's files."""

    def __init__(self, sheet: Sheet, outputs: Outputs, points: float, policy: Policy) -> None:
        """Marks out of `points` are scaled to the sheet's maximum, if there are both."""
        self.sheet, self.outputs, self.points, self.policy = sheet, outputs, points, policy
        self.factor = sheet.maximum / points if sheet.maximum and points else 1.0
        self.name = f"{sheet.path.stem}-filled.csv"
        self.history = history.load(sheet, outputs)
        self.export_time = sheet.path.stat().st_mtime_ns
        self.cells = {
            place: cells.standing(
                text,
                self.history.cells.get(place, Past()),
                is_old_export=self.export_time <= self.history.export_time,
            )
            for place, text in sheet.texts().items()
        }
        self.filled = 0
        self.changes: list[str] = []  # A line for each mark that was changed, or kept in doubt.
        self.routine: list[str] = []  # The same for first marks, and for comments.
        self.unmatched: list[str] = []  # A line for each thing to look at.
        self.advice: dict[str, None] = {}  # What to do about some of them, each said once.
        # The students whose rows all hold some other mark, which their feedback would contradict.
        self.overruled: set[str] = set()

    def write(self, rows: Sequence[Row]) -> None:
        own = self._own_rows(rows)
        offers = {person: Offer(missing=True) for person in self.sheet.people}
        offers |= {person: self._offer(row) for person, row in own.items()}
        held = self._split_groups(rows, offers)
        accepted, commented = set(), []
        for person, offer in offers.items():
            self._fill_mark(person, offer, is_held=person in held)
            row, mark = own.get(person), person.cells[self.sheet.column]
            is_accepted = bool(offer.mark) and same(mark, offer.mark)
            if row and is_accepted:
                self.filled += 1
                accepted.add(row.student.name)
                if person.status.draft:
                    self.unmatched.append(f"Marked, but only a draft: {person}")
            elif row and not is_empty(mark):
                self.overruled.add(row.student.name)
            if self._fill_comment(person, row if is_accepted else None):
                commented.append(person)
        self.overruled -= accepted
        self._write_sheets(commented)
        self.unmatched = self.changes + self.unmatched
        unmatched = "".join(f"{line}\n" for line in self.unmatched)
        self.outputs.write("unmatched.txt", unmatched, edits_may_stay=True)

    def summary(self) -> Iterator[str]:
        sheet, path = self.sheet, self.outputs.folder / self.name
        yield f"Filled in {counted(self.filled, 'mark')} under {sheet.title!r} in {path}."
        if self.factor != 1:
            yield f"They are scaled from {number(self.points)} points to {number(sheet.maximum)}."
        elif not sheet.maximum:
            yield "That column has no maximum, so the marks are not scaled."
        yield from changes.summary(self.changes)
        yield from self.advice
        if self.unmatched:
            count = counted(len(self.unmatched), "thing")
            yield f"Before you upload it, read unmatched.txt: it lists {count} to look at."
        else:
            yield "Nobody is unmatched."

    def _own_rows(self, rows: Sequence[Row]) -> dict[Person, Row | None]:
        """The row of each person who has any. It is None if there are several to choose from."""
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
        own: dict[Person, Row | None] = {}
        for person in self.sheet.people:
            highest = max(map(priority, claims[person]), default=None)
            rivals = [row for row in claims[person] if priority(row) == highest]
            if len(rivals) > 1:
                own[person] = None
                names = " and ".join(row.student.name for row in rivals)
                self.unmatched.append(f"More than one submission: {person} could be {names}")
            elif rivals:
                own[person] = row = rivals[0]
                if not row.has_mark:
                    cause = "grading did not finish" if row.readable else "no work could be read"
                    self.unmatched.append(f"Left out, because {cause}: {person}")
            elif not (person.is_test_student or anonymous):
                self.unmatched.append(f"No submission: {person}")
        return own

    def _offer(self, row: Row | None) -> Offer:
        if not row or not row.has_mark:
            return Offer()
        mark = self.sheet.spelled(round(row.total * self.factor, 2))
        return Offer(mark, row.total if row.overridden else None, late=row.student.late)

    def _split_groups(self, rows: Sequence[Row], offers: dict[Person, Offer]) -> set[Person]:
        """The members of each Canvas group that would not all have the same mark."""
        if not self.sheet.is_canvas or self.policy.individually:
            return set()
        split = set()
        for group in (row.student.match for row in rows if row.student.match.is_group):
            marks = set()
            for person in group.people:
                cell, offer = self._cell(person, self.sheet.column), offers[person]
                mark = cell.text if cells.decide(cell, offer, self.policy).keeps else offer.mark
                if not cells.is_excused(mark):  # Canvas leaves those members alone.
                    marks.add(cells.fingerprint(mark))
            if len(marks) > 1:
                split.update(group.people)
        return split

    def _fill_mark(self, person: Person, offer: Offer, is_held: bool) -> None:
        cell = self._cell(person, self.sheet.column)
        rule = cells.decide(cell, offer, self.policy)
        old, new = cell.text.strip() or "a blank", offer.mark
        if is_held and (cell.typed or not rule.keeps):
            self._put(person, self.sheet.column, cell.left())
            self._list(f"Kept {old}, where this run gives {new}: {person}", SPLIT_GROUP)
            self.advice[INDIVIDUALLY] = None
            return

        self._put(person, self.sheet.column, cells.after(cell, offer, rule))
        if rule is Rule.EMPTY:
            self.routine.append(f"Filled in {new}: {person}, because {rule.value}.")
        elif not rule.keeps:
            self._list(f"Replaced {old} with {new}: {person}", rule.value)
        elif rule not in (Rule.SAME, Rule.NO_MARK):
            self._list(f"Kept {old}, where this run gives {new}: {person}", rule.value)
        elif cell.typed:
            self._list(f"Kept {old}: {person}", "it was typed into the filled sheet")
        elif not same(cell.text, cell.exported):
            line = f"Replaced {cell.exported.strip() or 'a blank'} with {old}: {person}"
            self.routine.append(f"{line}, because the export is older than the last run's mark.")
        elif rule is Rule.NO_MARK and not is_empty(cell.text):
            self.routine.append(f"Kept {old}: {person}, because {rule.value}.")

    def _fill_comment(self, person: Person, row: Row | None) -> bool:
        """Gives whether the cell may be uploaded. The export's own text has lost its links."""
        if not self.sheet.comments:
            return True
        cell = self._cell(person, self.sheet.comments)
        if row and (cell.is_ours or is_empty(cell.text)):
            text = moodle.comment(row.comment)
            self._put(person, self.sheet.comments, cell.holding(text))
            if not same(text, cell.text):
                self.routine.append(f"Wrote a comment: {person}, to go with the mark.")
            return True

        self._put(person, self.sheet.comments, cell.left())
        if row:
            self.routine.append(f"Kept the comment: {person}, because a person wrote it.")
        if said := RESULT.search(cell.text):
            mark = parse_number(person.cells[self.sheet.column])
            if round(float(said["total"]) * self.factor, 2) != mark:
                self.unmatched.append(f"The comment says {said[0]}, unlike the mark: {person}")
        is_from_here = (cell.typed or cell.is_ours) and cell.text != cell.exported
        return is_empty(cell.text) or is_from_here

    def _cell(self, person: Person, column: int) -> Cell:
        return self.cells[self.sheet.place(person, column)]

    def _put(self, person: Person, column: int, past: Past) -> None:
        cell = self._cell(person, column)
        if cell.past.typed and not same(cell.past.filled, cell.text):
            line = f"Dropped {cell.past.filled}, which was typed into the filled sheet: {person}"
            self._list(line, f"the gradebook has since changed to {cell.text}")
        person.cells[column] = past.filled
        self.history.cells[self.sheet.place(person, column)] = past

    def _list(self, what: str, why: str) -> None:
        self.changes.append(f"{what}, because {why}.")

    def _write_sheets(self, commented: list[Person]) -> None:
        """Moodle saves every comment of an upload, so a person's must not be in one."""
        sheet, comments_name = self.sheet, f"{self.sheet.path.stem}-comments.csv"
        files = {self.name: sheet.lines}
        if (n := sheet.comments) and len(commented) < len(sheet.people):
            files[self.name] = [line[:n] + line[n + 1 :] for line in sheet.lines]
            if lines := [person.cells for person in commented if not is_empty(person.cells[n])]:
                files[comments_name] = [sheet.lines[0], *lines]
                advice = f"To protect the comments that are in Moodle, ours are in {comments_name}."
                self.advice[f"{advice} Upload that first, and then {self.name}."] = None
        if comments_name not in files:
            self.outputs.remove(comments_name)
        for name, lines in files.items():
            self.outputs.write(name, as_csv(lines, sheet.delimiter))
        self.history.files, self.history.title = [*files], sheet.title
        self.history.export_time = self.export_time
        history.save(self.history, sheet, self.outputs)
