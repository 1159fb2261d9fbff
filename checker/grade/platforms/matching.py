"""Finds the rows of a sheet that a submission belongs to."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from checker.course import CourseError
from checker.grade import tables
from checker.grade.names import agrees, key, spellings
from checker.grade.platforms.sheet import Match, Person, Sheet
from checker.grade.roster import Student

GROUPS = "groups.csv"
GROUPS_ADVICE = (
    "Some files seem to be a group's. Canvas does not say who is in it: download the group set's "
    f"roster from People, and save it as {GROUPS} beside kata.toml."
)
ANONYMOUS_ADVICE = (
    "Canvas imports no marks while grading is anonymous. Enter those of grades.csv in "
    "SpeedGrader, or turn anonymous grading off and download both files again."
)


class People:
    """The people of a sheet, by each thing that they may be known by."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.by_id: defaultdict[str, list[Person]] = defaultdict(list)
        self.by_name: defaultdict[str, list[Person]] = defaultdict(list)
        self.by_group: defaultdict[str, list[Person]] = defaultdict(list)
        for person in people:
            self.by_id[person.id].append(person)
            for spelling in set().union(*map(spellings, [person.id, person.name, *person.aliases])):
                self.by_name[spelling].append(person)
            if person.group:
                self.by_group[_group_key(person.group)].append(person)

    def named(self, name: str) -> list[Person]:
        """The people with this name, id, login or address."""
        return self.by_name[key(name)]

    def match(self, student: Student) -> Match:
        if student.platform == "anonymous":
            problem = f"Anonymous, so no row can be found: {student.name}"
            return Match(problem=problem, advice=ANONYMOUS_ADVICE)
        if members := self._group(student):
            return Match(members, is_group=True)
        # An id that is not in the sheet is someone else's, whatever the name.
        people = self.by_id[student.id] if student.id else self.named(student.label)
        if len(people) != 1:
            problem = f"Fits {len(people)} rows of the sheet" if people else "Not in the sheet"
            return Match(problem=f"{problem}: {student}")
        if student.label and not self._is_named(people[0], student.label):
            problem = f"The name does not fit the id: {student} has the row of {people[0]}"
            if student.platform == "canvas":
                problem += f". If it is a group, list its members in {GROUPS}"
                return Match(problem=problem, advice=GROUPS_ADVICE)
            return Match(problem=problem)
        return Match(people)

    def _is_named(self, person: Person, label: str) -> bool:
        with_group = key(label) == key(person.group + person.name)  # As before Moodle 4.1.
        return with_group or person in self.named(label) or agrees(label, person.name)

    def _group(self, student: Student) -> list[Person]:
        members = self.by_group[_group_key(student.label)]
        if student.platform == "canvas":  # Its files have the id of one member.
            own = {person.group for person in members if person.id == student.id}
            return [person for person in members if person.group in own]
        if len({person.group for person in members}) > 1:  # Such as "Team 1.1" and "Team 11".
            return [person for person in members if person.group == student.label]
        return members


def _group_key(name: str) -> str:
    return key(name) or name  # A group's name may be all symbols.


def match_all(students: Iterable[Student], sheet: Sheet, groups: Path) -> None:
    """Give each student their match. `groups` is the instructor's table, which may not exist."""
    if groups.exists():
        _add_groups(sheet, groups)
    everyone = People(sheet.people)
    for student in students:
        student.match = everyone.match(student)


def _add_groups(sheet: Sheet, path: Path) -> None:
    """Read Canvas's own list of a group set, or a table of `student` and `group`."""
    try:
        who, group = "canvas_user_id", "group_name"
        rows = tables.records(path, [who, group])
    except CourseError:
        who, group = "student", "group"
        rows = tables.records(path, [who, group])
    everyone = People(sheet.people)
    for number, row in rows:
        name = tables.plain_id(row[who])
        people = everyone.by_id[name] or (everyone.named(name) if who == "student" else [])
        if len(people) == 1:
            people[0].group = row[group]
        elif who == "student":  # Canvas's list may have students of other sections.
            raise CourseError(
                f"{path}, row {number}: {row[who]!r} fits {len(people)} rows of {sheet.path.name}."
            )
