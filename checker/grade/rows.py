"""A student's row of grades.csv: their mark, the reasons for it, and what to review."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from checker.course import Course
from checker.engine.cache import digest
from checker.grade.adjustments import Adjustments, penalty
from checker.grade.marks import Mark, stand_ins
from checker.grade.roster import Student
from checker.grade.submission import Submission
from checker.grade.tables import as_csv, as_text, number

DRAFT = "Moodle has this as a draft."


@dataclass
class Row:
    student: Student
    scores: list[float]
    total: float
    points: float
    adjustments: list[str] = field(default_factory=list)  # Lateness, or an override.
    remarks: list[str] = field(default_factory=list)  # On the files that were handed in.
    losses: list[str] = field(default_factory=list)  # Why marks were lost, in short.
    review: list[str] = field(default_factory=list)  # Why the mark may not reflect the work.
    readable: bool = True
    complete: bool = True  # The grader finished every exercise.
    overridden: bool = False
    reason: str = ""  # For the override.
    work: str = ""  # A digest of the code that was graded.

    @property
    def has_mark(self) -> bool:
        """Whether the total is fit for a gradebook."""
        return self.overridden or (self.readable and self.complete)

    @property
    def notes(self) -> str:
        return " ".join(" ".join([*self.adjustments, *self.remarks, *self.losses]).split())

    @property
    def result(self) -> str:
        if self.readable or self.overridden:
            return f"{number(self.total)} of {number(self.points)} points"
        return "no work could be read"

    @property
    def comment(self) -> list[str]:
        """A few paragraphs for the student."""
        return [f"{self.result}.", *self.adjustments, *self.losses]


def make_row(
    student: Student,
    submission: Submission,
    marks: Sequence[Mark],
    course: Course,
    adjustments: Adjustments,
) -> Row:
    status, scores = student.status, [mark.score for mark in marks]
    earned = round(sum(scores), 4)
    row = Row(student, scores, earned, course.points, readable=submission.readable)
    row.work = digest(*(submission.code.modules.get(mark.id, b"") for mark in marks))
    row.complete = not any(mark.trouble for mark in marks)
    draft = [DRAFT] if status.draft else []
    row.remarks = draft + submission.notes if student.uploads else []
    row.losses = list(_losses(marks)) if submission.readable else []

    if override := adjustments.overrides.get(student.name):
        # An override is final: lateness takes nothing off it.
        row.total, row.overridden, row.reason = override.total, True, override.reason
        change = f"The instructor set the total to {number(override.total)}"
        if submission.readable:
            change += f" (the checks gave {number(earned)})"
        change += f": {override.reason}" if override.reason else ""
        row.adjustments = [change if change.endswith((".", "!", "?")) else f"{change}."]
        return row

    row.review = list(_doubts(row, submission, marks))
    if status.draft:
        row.review.append(DRAFT)
    if late := penalty(status, adjustments.extensions.get(student.name, 0), course.late):
        row.total = round(max(0.0, earned - course.points * late.percent / 100), 4)
        row.adjustments = [late.explanation]
        if not late.is_certain:
            row.review.append(f"{late.explanation} It is not known how late, so more may be due.")
    elif status.unclear and course.late:
        row.review.append(f"Moodle says {status.unclear!r}. If that is late, nothing was charged.")
    return row


def review_override(row: Row, given_for: dict[str, list[str]]) -> None:
    """List an override whose student has handed in other work since. `given_for` remembers."""
    student = row.student
    is_one_person = len(student.match.people) == 1 and not student.match.is_group
    who = student.match.people[0].id if is_one_person else student.id or student.name
    if student.match.is_group:
        who += " (group)"
    if not row.overridden:
        given_for.pop(who, None)
        return
    override = f"{number(row.total)} {row.reason}"
    if who not in given_for or given_for[who][0] != override:
        given_for[who] = [override, row.work]
    if given_for[who][1] != row.work and row.readable:
        row.review.append(
            f"Other work has arrived since the override of {number(row.total)}, which still "
            f"counts. The checks now give {number(sum(row.scores))}. Remove the override, or "
            "change its total or reason to confirm it."
        )


def _losses(marks: Sequence[Mark]) -> Iterator[str]:
    missing = [mark.id for mark in marks if f"{mark.id}.py" in mark.todo]
    unfinished = [mark.id for mark in marks if mark.todo and mark.id not in missing]
    for label, ids in (("Missing", missing), ("Not finished", unfinished)):
        if ids:
            yield f"{label}: {', '.join(ids)}."
    for mark in marks:
        if mark.trouble:
            yield f"{mark.id} could not be graded: {mark.trouble}."
        causes = [
            failure.mistake or "wrong answer"
            if failure.kind == "wrong"
            else f"{failure.kind} ({failure.mistake or textwrap.shorten(failure.problem, 90)})"
            for failure in mark.failures
        ]
        if causes:
            yield f"{mark.id}: {', '.join(dict.fromkeys(causes))}."
    if names := stand_ins(marks):
        yield f"Later work was graded with the reference for {names}."


def _doubts(row: Row, submission: Submission, marks: Sequence[Mark]) -> Iterator[str]:
    is_zero = not any(row.scores)
    if not row.readable:
        yield "No work could be read."
    elif is_zero:
        yield "Nothing earned a point."
    if is_zero or submission.in_doubt:
        yield from submission.notes
        said = " ".join(submission.notes)
        if others := [path for path in submission.passed_over if path not in said]:
            yield f"Passed over: {', '.join(others)}."
    if packages := sorted({name for mark in marks for name in mark.missing_packages}):
        yield f"It imports what is not installed here: {', '.join(packages)}."
    yield from (f"{m.id} could not be graded: {m.trouble}." for m in marks if m.trouble)


def grades_csv(rows: Iterable[Row], course: Course) -> str:
    ids = [exercise.id for exercise in course.select(())]
    lines = [["student", "total", "max_total", *ids, "platform_id", "notes"]]
    for row in rows:
        marks = map(number, [row.total, course.points, *row.scores])
        name, id, notes = map(as_text, [row.student.name, row.student.id, row.notes])
        lines.append([name, *marks, id, notes])
    return as_csv(lines)


def review_list(rows: Iterable[Row]) -> str:
    return "".join(f"{row.student.name}: {' '.join(row.review)}\n" for row in rows if row.review)
