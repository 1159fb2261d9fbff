"""Each student's feedback file, and the zip that returns them all to Canvas or Moodle."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from checker.course import Course, Exercise
from checker.course.notebooks import caption, without_places
from checker.grade.choice import Version
from checker.grade.marks import Mark, stand_ins
from checker.grade.outputs import Outputs, digest_of
from checker.grade.platforms import canvas, moodle
from checker.grade.platforms.sheet import Person
from checker.grade.roster import Student
from checker.grade.rows import Row
from checker.grade.tables import number
from checker.runtime.child.accidents import printable

WIDTH = 100
MAX_SHOWN = 20_000  # Characters of code.
ZIP = "feedback.zip"
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # By Windows.


def file_names(students: Iterable[Student]) -> dict[str, str]:
    """A path in the output folder for each student's name, distinct and allowed on every system."""
    files: dict[str, str] = {}
    taken: set[str] = set()
    for student in students:
        stem = re.sub(r"[^\w .,()'-]", "_", student.name)[:50].strip(" .-") or "_"
        if RESERVED.match(stem):
            stem = f"_{stem}"
        name, copy = f"{stem}.txt", 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem} ({copy}).txt"
        taken.add(name.casefold())
        files[student.name] = f"feedback/{name}"
    return files


class FeedbackFiles:
    """The folder of feedback. An edit follows its student when their name in grades.csv changes."""

    def __init__(self, students: Sequence[Student], outputs: Outputs) -> None:
        self.outputs, self.paths = outputs, file_names(students)
        owners = {self.paths[s.name]: [_identity(s), s.name] for s in students}
        present = {identity for identity, _ in owners.values()}
        # For each student whose edited file has moved: its path, their name and our text's digest.
        self.edits: dict[str, tuple[str, str, str | None]] = {}
        for path in map(_path, sorted(outputs.folder.glob("feedback/*.txt"))):
            identity, name = owner = outputs.owners.get(path, ["", ""])
            if identity and owners.get(path) != owner and (path in owners or identity in present):
                if outputs.is_edited(path):
                    self.edits[identity] = path, name, outputs.digests.get(path)
                outputs.remove(path)
        outputs.owners |= owners

    def write(self, student: Student, text: str) -> None:
        path = self.paths[student.name]
        self.outputs.write(path, text, edits_may_stay=True)
        if edit := self.edits.pop(_identity(student), None):
            old_path, old_name, digest = edit
            if digest_of(old_name + text.removeprefix(student.name)) == digest:
                self.outputs.bring_back(old_path, path)

    def unclaimed(self) -> list[str]:
        """Edited files that belong to no student of this run."""
        paths = set(map(_path, self.outputs.folder.glob("feedback/*.txt")))
        return sorted(filter(self.outputs.is_edited, paths.difference(self.paths.values())))

    def without_leaks(
        self, rows: Sequence[Row], people: Sequence[Person]
    ) -> tuple[list[Student], list[Student]]:
        """Whose files to return, and whose to hold back. `people` are those of the sheet.

        Canvas posts a file to every member of its student's group. So members who have files of
        their own share one if all of those say the same, and otherwise they get none.
        """
        teams = defaultdict(list)
        for row in rows:
            teams[_team(row) or row.student.name].append(row)
        returned, held = [], []
        for team in teams.values():
            students = [row.student for row in team]
            texts = {self.read(student).removeprefix(student.name) for student in students}
            is_personal = any(row.overridden and _group(row.student) for row in team)
            if len(texts) > 1 or is_personal or _has_an_outsiders_id(students[0], people):
                held += students
            else:
                returned.append(students[0])
        return returned, held

    def read(self, student: Student) -> str:
        """As it is on the disk, where the instructor may have edited it."""
        content = (self.outputs.folder / self.paths[student.name]).read_bytes()
        return content.decode("utf-8-sig", "replace")

    def write_zip(self, students: Iterable[Student]) -> list[str]:
        """Pack the files as they are on the disk, edits included. Gives the names left out."""
        left_out = []
        with self.outputs.open(ZIP) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for student in students:
                platform = moodle if student.platform == "moodle" else canvas
                content = (self.outputs.folder / self.paths[student.name]).read_bytes()
                if member := platform.feedback_file(student.entries, content):
                    archive.writestr(*member)
                else:
                    left_out.append(student.name)
        return left_out


def _has_an_outsiders_id(student: Student, people: Sequence[Person]) -> bool:
    """Some versions of Moodle read the id of a group's file as that of a participant."""
    match = student.match
    return match.is_group and any(p.id == student.id and p not in match.people for p in people)


def _group(student: Student) -> str:
    """The known Canvas group of someone whose download is under their own name."""
    if student.platform == "moodle" or student.match.is_group:
        return ""
    return next((person.group for person in student.match.people), "")


def _team(row: Row) -> tuple[object, ...]:
    """What the members of a Canvas group have in common: its name, or else the same uploads."""
    if group := _group(row.student):
        return (group,)
    attachments = sorted(upload.order for upload in row.student.uploads if upload.order)
    return (*attachments, row.work) if attachments else ()


def _identity(student: Student) -> str:
    return f"{student.platform} {student.id or student.name}"


def _path(file: Path) -> str:
    return f"feedback/{file.name}"


def text(row: Row, marks: Sequence[Mark], code: Version, course: Course) -> str:
    parts = [f"{row.student.name}: {row.result}", *row.adjustments]
    parts += [textwrap.fill(remark, WIDTH) for remark in row.remarks]
    if row.readable:
        parts.append("\n".join(heading(mark, course[mark.id]) for mark in marks))
        for mark in marks:
            unusual = _unusual_code(code.modules.get(mark.id, b""))
            if mark.status != "passed" or mark.swapped or unusual:
                parts += [f"{mark.id} ".ljust(WIDTH, "-"), explanation(mark), *unusual]
    return "\n\n".join(parts) + "\n"


def _unusual_code(module: bytes) -> list[str]:
    """What was graded, if that is not simply a file or a notebook's cells from the top."""
    if not caption(module):
        return []
    code = printable(without_places(module).decode(errors="replace"), MAX_SHOWN)
    return ["This was graded:", textwrap.indent(code.rstrip(), "    ")]


def explanation(mark: Mark) -> str:
    """All that a student is told about one exercise."""
    parts = []
    if mark.trouble:
        parts.append(f"This could not be graded ({mark.trouble}). Ask your instructor.")
    if mark.swapped:
        parts.append(f"Calls of {stand_ins([mark])} went to a right version, not to yours.")
    for todo in mark.todo:
        parts.append(f"{todo} is not written yet." if " in " in todo else f"{todo} is missing.")
    parts = [textwrap.fill(part, WIDTH) for part in parts]
    parts += [failure.text for failure in mark.failures]
    if mark.status == "passed":
        parts.append("Every check passed.")
    return "\n\n".join(parts)


def heading(mark: Mark, exercise: Exercise) -> str:
    status = "not done" if mark.status == "todo" else mark.status
    return f"  {mark.id:32}{status:10}{number(mark.score)} / {number(exercise.points)}"
