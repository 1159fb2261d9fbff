"""Who is in the class: each entry of a folder, a zip or a platform's download is one student."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from checker.course import Course
from checker.grade.names import agrees, listed
from checker.grade.platforms import canvas, moodle
from checker.grade.platforms.sheet import Match, SubmissionStatus
from checker.grade.search import NOT_WORK, Upload, module_name
from checker.grade.tree import Allowance, Node, Unreadable

SYSTEM_FILE = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.IGNORECASE)
INSTRUCTORS_FILE = re.compile(r"readme(\..*)?|index\.html|.*\.(csv|xlsx|toml|seed)", re.IGNORECASE)
ENDING = re.compile(r"(\.tar)?\.[a-z0-9]{2,5}$", re.IGNORECASE)
# In this order, since a later pattern may also fit an earlier one's names.
PLATFORMS = {"moodle": moodle.ENTRY, "anonymous": canvas.ANONYMOUS_ENTRY, "canvas": canvas.ENTRY}


@dataclass
class Student:
    """Whoever handed in one submission. That may be a group."""

    name: str  # As in grades.csv. No two students share one.
    id: str = ""  # Canvas's user, or Moodle's participant or group.
    late: bool = False
    uploads: list[Upload] = field(default_factory=list)
    label: str = ""  # The name as the files give it, which a namesake shares.
    platform: str = ""  # A key of PLATFORMS, if the files came from one.
    entries: list[str] = field(default_factory=list)  # The names of its files in that download.
    match: Match = field(default_factory=Match)  # Empty without a gradebook.

    @property
    def status(self) -> SubmissionStatus:
        """Canvas reports lateness in its download, and Moodle in its sheet, for each member."""
        if self.late or not self.match.people:
            return SubmissionStatus(self.late)
        statuses = (person.status for person in self.match.people)
        return min(statuses, key=lambda status: (status.late, status.days_late or 0))

    def __str__(self) -> str:
        return self.name if self.id in self.name else f"{self.name} (id {self.id})"


def roster(
    top: Node,
    course: Course,
    opened: contextlib.ExitStack,
    say: Callable[[str], None] = print,
    ignore: Container[Path] = (),
    known: Mapping[str, str] | None = None,
) -> list[Student]:
    """It says what it assumes or leaves out. The students' zips stay open in `opened`.

    `known` has the name that goes with each id in the gradebook, if there is one.
    """
    if _is_one_submission(top, course):
        say(f"{top.name} has exercises of its own, so it is graded as one student.")
        return [Student(top.name, uploads=[Upload(replace(top, name=""))], label=top.name)]
    if inner := _wrapped_class(top, course, opened):
        top = inner
        say(f"The students are the entries of {top.name}.")
    entries = [entry for entry in _entries(top) if entry.source not in ignore]
    if skipped := [entry.name for entry in entries if not _is_student(entry)]:
        say(f"Not students: {listed(skipped)}.")
    return _grouped(list(filter(_is_student, entries)), course, known or {})


def _grouped(entries: list[Node], course: Course, known: Mapping[str, str]) -> list[Student]:
    """Put each student's uploads together."""
    is_canvas = _may_be_canvas(entries)
    students: dict[object, Student] = {}
    for index, entry in enumerate(entries):
        platform, parts = _parsed(entry)
        if platform == "canvas":
            parts = _canvas_parts(entry.name, known)
        if platform and (is_canvas or platform != "canvas"):
            name, id = parts["name"].strip(), parts["id"]
            new = Student(name, id, label=name, platform=platform)
            student = students.setdefault((name, id), new)
            student.late |= bool(parts.get("late"))
            student.entries.append(entry.name)
            own_name = "" if entry.kind == "folder" else entry.name
            node = replace(entry, name=parts["file"] or own_name)
            student.uploads.append(Upload(node, int(parts.get("attachment") or 0)))
        elif entry.kind == "file" and (owner := _owner(entry.name, course)):
            students.setdefault(owner, Student(owner, label=owner)).uploads.append(Upload(entry))
        else:
            name = entry.name if entry.kind == "folder" else ENDING.sub("", entry.name)
            node = replace(entry, name="") if entry.kind == "folder" else entry
            students[index] = Student(name, uploads=[Upload(node)], label=name)
    return _with_unique_names(list(students.values()))


def _canvas_parts(file: str, known: Mapping[str, str]) -> dict[str, str]:
    """In team_1_104_900_hw.py the user may be 1 or 104, since a group's name may end in a number.

    The gradebook says which. Without one, a number under 100 is taken as part of the name.
    """
    readings, start = [], 0
    while found := canvas.ENTRY.fullmatch(file, start):
        readings.append(found.groupdict("") | {"name": file[: found.end("name")]})
        start = len(file) if found["late"] else found.end("name")  # LATE comes just before the id.
    in_sheet = [parts for parts in readings if parts["id"] in known]
    by_name = [parts for parts in in_sheet if agrees(parts["name"], known[parts["id"]])]
    large = [parts for parts in readings if len(parts["id"]) > 2]
    return (by_name or in_sheet[-1:] or large or readings)[0]


def _may_be_canvas(entries: list[Node]) -> bool:
    """Names such as hw_1_7_ann.zip and hw_1_8_bo.zip would make a whole class one Canvas user."""
    matches = [(entry, m) for entry in entries if (m := canvas.ENTRY.fullmatch(entry.name))]
    users = {(match["name"], match["id"]) for _, match in matches}
    return len(users) > 1 or sum(e.kind == "folder" or e.is_archive for e, _ in matches) < 2


def _with_unique_names(students: list[Student]) -> list[Student]:
    for student in students:
        if student.id and student.name in ("", "Participant"):  # Moodle's blind marking.
            student.name = f"Participant {student.id}"
    namesakes = Counter(student.name for student in students)
    seen: Counter[str] = Counter()
    for student in students:
        if namesakes[student.name] > 1 and (mark := student.id or student.uploads[0].node.name):
            student.name = f"{student.name} ({mark})"
        seen[student.name] += 1
        if seen[student.name] > 1:
            student.name += f" ({seen[student.name]})"
    return students


def _parsed(entry: Node) -> tuple[str, dict[str, str]]:
    """The platform that gave an entry its name, and the parts of that name."""
    for platform, pattern in PLATFORMS.items():
        if match := pattern.fullmatch(entry.name):
            return platform, match.groupdict("")
    return "", {}


def _owner(file: str, course: Course) -> str:
    """The student's name in one such as ann_e04_evaluation.py."""
    for exercise in course.exercises:
        before, found, after = module_name(ENDING.sub("", file)).partition(exercise.id)
        if found:
            return f"{before} {after}".strip(" _-.")
    return ""


def _entries(folder: Node) -> list[Node]:
    return [e for e in folder.children() if e.kind == "stray" or not SYSTEM_FILE.fullmatch(e.name)]


def _on_platform(entry: Node) -> bool:
    return bool(_parsed(entry)[0])


def _is_student(entry: Node) -> bool:
    is_instructors = entry.kind == "file" and INSTRUCTORS_FILE.fullmatch(entry.name)
    return entry.kind != "stray" and (_on_platform(entry) or not is_instructors)


def _possible_submissions(folder: Node) -> int:
    """How many of a folder's entries could each be a student's whole submission."""
    others = [e for e in _entries(folder) if e.name not in (*NOT_WORK, "exercises", "solutions")]
    return sum(entry.kind == "folder" or entry.is_archive for entry in others)


def _is_one_submission(folder: Node, course: Course) -> bool:
    entries = _entries(folder)
    names = {entry.name for entry in entries}
    if "exercises" in names and names & {"kata.toml", "checker", "tests"}:
        return True
    has_work = names & {"exercises", *(exercise.file for exercise in course.exercises)}
    return bool(has_work) and not (_possible_submissions(folder) or any(map(_on_platform, entries)))


def _wrapped_class(top: Node, course: Course, opened: contextlib.ExitStack) -> Node | None:
    """The class, if it lies deeper than the top. A lone entry is otherwise a lone student."""
    # Zipping a folder wraps it, so in a zip two submissions are evidence enough.
    enough = 3 if isinstance(top.source, Path) else 2
    folder = top
    with contextlib.suppress(Unreadable):
        for _ in range(5):
            entries = list(filter(_is_student, _entries(folder)))
            if len(entries) != 1 or _on_platform(only := entries[0]):
                break
            folder = Allowance(opened).unpack(only) if only.is_archive else only
            if folder.kind != "folder" or _is_one_submission(folder, course):
                break
            inside = _entries(folder)
            if _possible_submissions(folder) >= enough or any(map(_on_platform, inside)):
                return folder
            if "submissions" in folder.name.lower():
                return _wrapped_class(folder, course, opened) or folder
    return None
