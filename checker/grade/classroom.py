"""Grades a whole class, from its folder or zip to the files for the instructor."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from checker.course import Course, CourseError, counted
from checker.grade import gradebook, tree
from checker.grade.batch import Ledger, grade_all
from checker.grade.gradebook import Row
from checker.grade.roster import Student, roster
from checker.grade.sandbox import Sandbox
from checker.grade.saving import number, save
from checker.grade.sheets import Sheet
from checker.grade.summary import Summary

Say = Callable[[str], None]


def grade_class(
    source: Path, out: Path, course: Course, sandbox: Sandbox, jobs: int, say: Say
) -> list[Row]:
    """Feedback is written along the way; the gradebook only once every mark is known."""
    with contextlib.ExitStack() as opened:
        students = _students(source, out, course, opened, say)
        say(f"Grading {counted(len(students), 'student')} on {course.summary}.")
        files, summary = gradebook.feedback_files(students), Summary(course)
        ledger = Ledger(out / ".progress", course, sandbox)
        graded = grade_all(students, course, sandbox, ledger, min(jobs, len(students)))
        opened.callback(graded.close)
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        progress = opened.enter_context(Progress(*columns, console=Console(stderr=True)))
        by_name = {}
        for student, submission, marks in progress.track(graded, len(students), description=""):
            row = by_name[student.name] = gradebook.row(student, submission, marks)
            text = gradebook.feedback(row, submission, marks, course)
            save(out / "feedback" / files[student.name], text)
            summary.add(marks)

    rows = [by_name[student.name] for student in students]
    save(out / "report.html", summary.html(rows))
    grades, data = out / "grades.csv", gradebook.grades_csv(rows, course).encode()
    if grades.is_file() and (earlier := grades.read_bytes()) != data:
        save(out / "grades.previous.csv", earlier)  # It may hold corrections made by hand.
        say("The grades.csv that was there is now grades.previous.csv.")
    save(grades, data)
    say(f"Wrote grades.csv, report.html and feedback/ in {out}.")
    if doubts := sum(row.needs_a_look for row in rows):
        say(f"Look at {counted(doubts, 'submission')} yourself: report.html says which, and why.")
    return rows


def fill_sheet(sheet: Sheet, rows: Sequence[Row], points: float, copy: Path, say: Say) -> None:
    """Marks out of `points` are scaled to the sheet's maximum, if there are both."""
    factor = sheet.maximum / points if sheet.maximum and points else 1.0
    text, unmatched = sheet.fill(rows, factor)
    save(copy, text)
    save(copy.with_name("unmatched.txt"), "".join(f"{line}\n" for line in unmatched))
    say(f"Filled in {sheet.title!r} in {copy}.")
    if factor != 1:
        say(f"Its marks are scaled from {number(points)} points to {number(sheet.maximum)}.")
    elif not sheet.maximum:
        say("That column has no maximum, so the marks are not scaled.")
    say(f"{len(unmatched)} unmatched: see unmatched.txt." if unmatched else "Nobody is unmatched.")


def _students(
    source: Path, out: Path, course: Course, opened: contextlib.ExitStack, say: Say
) -> list[Student]:
    try:
        top = opened.enter_context(tree.opened(source))
        found = roster(top, course, opened, ignore=[out.resolve()])
    except tree.Unreadable as reason:
        raise CourseError(f"{source} {reason}. It must be a folder or a zip.") from reason
    for remark in found.remarks:
        say(remark)
    if not found.students:
        raise CourseError(f"There are no submissions in {source}.")
    return found.students
