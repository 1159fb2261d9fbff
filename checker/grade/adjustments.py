"""What moves a total away from the sum of its scores: overrides, and lateness."""

import difflib
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checker.course import CourseError, counted
from checker.course.manifest import LatePolicy
from checker.grade import tables
from checker.grade.names import key
from checker.grade.platforms.matching import People
from checker.grade.platforms.sheet import Match, Person, Sheet, SubmissionStatus
from checker.grade.roster import Student

OVERRIDES, EXTENSIONS = "overrides.csv", "extensions.csv"


@dataclass(frozen=True)
class Override:
    total: float
    reason: str


@dataclass(frozen=True)
class Penalty:
    percent: float  # Of the assignment's points.
    explanation: str
    is_certain: bool = True  # Otherwise it is the least that the lateness could cost.


def penalty(
    status: SubmissionStatus, extension: float, policy: LatePolicy | None
) -> Penalty | None:
    """What lateness costs, given an extension in days. Any doubt goes the student's way."""
    if not status.late:
        return None
    if policy is None:
        return Penalty(0, "Late.")
    is_known = status.days_late is not None
    if extension and (status.days_late or 0) <= extension:
        text = f"Late, with an extension of {counted(extension, 'day')}."
        return Penalty(0, text, is_certain=is_known)
    days = max(1, math.ceil(round((status.days_late or 0) - extension, 6)))
    percent = min(policy.percent + days * policy.percent_per_day, policy.max_percent)
    how_late = f" by {counted(days, 'day')}" if is_known else ""
    if extension:
        how_late += " after the extension"
    is_certain = is_known or not policy.percent_per_day or percent == policy.max_percent
    return Penalty(percent, f"Late{how_late}: {percent:g}% of the points taken off.", is_certain)


@dataclass
class Adjustments:
    """The instructor's two tables, by the names in grades.csv."""

    overrides: dict[str, Override] = field(default_factory=dict)
    extensions: dict[str, float] = field(default_factory=dict)
    # People of the gradebook who have an override, and no submission of their own.
    newcomers: list[Student] = field(default_factory=list)
    # Those of them who are members of a group that handed in work, by that group's name.
    members: dict[str, list[Student]] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path, points: float, directory: "Directory") -> "Adjustments":
        found = cls()
        for where, row, total in _rows(tables.find(folder, OVERRIDES), "total"):
            if total > points:
                raise CourseError(
                    f"{where}: {row['total']} is more than the assignment's "
                    f"{counted(points, 'point')}. Give the total as in grades.csv, unscaled."
                )
            who = directory.find(row["student"], where)
            if isinstance(who, Person):
                groups = directory.submissions[who]
                found.newcomers.append(who := directory.newcomer(who))
                if groups:
                    found.members.setdefault(groups[0].name, []).append(who)
            if who.name in found.overrides:
                raise CourseError(f"{where}: {who.name} has an override already.")
            found.overrides[who.name] = Override(total, " ".join(row.get("reason", "").split()))
        for where, row, days in _rows(tables.find(folder, EXTENSIONS), "days"):
            who = directory.find(row["student"], where)
            for student in directory.submissions[who] if isinstance(who, Person) else [who]:
                found.extensions[student.name] = max(days, found.extensions.get(student.name, 0))
        return found


def _rows(path: Path, column: str) -> Iterator[tuple[str, dict[str, str], float]]:
    """Where each row is, its cells, and the number in `column`."""
    for number, row in tables.records(path, ["student", column]) if path.exists() else []:
        where, value = f"{path}, row {number}", tables.parse_number(row[column])
        if value is None or value < 0:
            raise CourseError(
                f"{where}: {column} must be a number, 0 or more, not {row[column]!r}."
            )
        if row.get("reason", "").isdigit():
            raise CourseError(f"{where}: the reason is a number. Write decimals with a point.")
        yield where, row, value


class Directory:
    """Finds whom a row of those tables means."""

    def __init__(self, students: Sequence[Student], sheet: Sheet | None) -> None:
        self.sheet, self.people = sheet, People(sheet.people if sheet else [])
        self.exact = {tables.as_text(s.name): s for s in students} | {s.name: s for s in students}
        self.groups = {f"{s.name} (group)": s for s in students if s.match.is_group}
        self.loose: defaultdict[str, list[Student]] = defaultdict(list)
        self.submissions: defaultdict[Person, list[Student]] = defaultdict(list)
        self.has_moodle = any(student.platform == "moodle" for student in students)
        for student in students:
            id = student.id if self._has_own_id(student) else ""
            for spelling in {*map(_loose, [student.name, student.label, id])} - {""}:
                self.loose[spelling].append(student)
            for person in student.match.people:
                self.submissions[person].append(student)

    def _has_own_id(self, student: Student) -> bool:
        """Whether the id in a submission's name is surely that of the one person who made it."""
        if student.match.people:
            return not student.match.is_group
        if student.platform == "moodle":  # It numbers groups and participants separately.
            return student.name == f"Participant {student.id}"
        return not self.people.by_id[student.id]

    def find(self, name: str, where: str) -> Student | Person:
        """A student, or a person of the gradebook with no submission of their own."""
        name = name if name in self.exact else tables.plain_id(name)
        if name in self.groups:
            return self.groups[name]
        students = [self.exact[name]] if name in self.exact else self.loose[_loose(name)]
        found: list[Student | Person] = [*students]
        for person in self.people.named(name):
            own = [s for s in self.submissions[person] if not s.match.is_group]
            if not any(student in students for student in own):
                found += own or [person]
        if len(found) == 1:
            return found[0]
        if found:
            groups = {title: group for title, group in self.groups.items() if group in found}
            options = [*groups, *(str(who) for who in found if who not in groups.values())]
            advice = "Write a person's id, login or address"
            advice += "".join(f", or {title!r}" for title in groups)
            raise CourseError(f"{where}: {name!r} could be {' or '.join(options)}. {advice}.")
        near = difflib.get_close_matches(name, self.exact, n=1)
        advice = f"Did you mean {near[0]!r}?" if near else "Use the name in grades.csv."
        if not self.sheet and self.has_moodle and name.isdigit():
            advice += " A Moodle id may be a group's, so it counts only with --gradebook."
        elif not self.sheet:
            advice += " Someone who handed in nothing is known only with --gradebook."
        raise CourseError(f"{where}: there is no student {name!r}. {advice}")

    def newcomer(self, person: Person) -> Student:
        """A row of grades.csv for this person, under a name that no other row has or could get."""
        is_shared = person.name in self.exact or len(self.people.named(person.name)) > 1
        name = f"{person.name} ({person.id})" if is_shared else person.name
        return Student(name, person.id, label=person.name, match=Match([person]))


def _loose(name: str) -> str:
    return key(name).lstrip("0")  # A spreadsheet drops the leading zeros of a student's number.
