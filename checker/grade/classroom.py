"""Grades a whole class, from its folder or zip to the files for the instructor."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from checker.course import Course, CourseError, counted
from checker.grade import changes, feedback, tables, tree
from checker.grade.adjustments import EXTENSIONS, OVERRIDES, Adjustments, Directory
from checker.grade.batch import Graded, Grader, grade_all
from checker.grade.names import listed
from checker.grade.outputs import Outputs
from checker.grade.platforms.cells import Policy
from checker.grade.platforms.filling import Filling
from checker.grade.platforms.matching import GROUPS, match_all
from checker.grade.platforms.sheet import Sheet
from checker.grade.references import try_references
from checker.grade.report.pages import Report
from checker.grade.report.similarity import Group, Similarity
from checker.grade.report.spool import Spool
from checker.grade.roster import Student, roster
from checker.grade.rows import Row, grades_csv, make_row, review_list, review_override
from checker.grade.sandbox import Sandbox
from checker.grade.seed import private_seed


@dataclass
class Classroom:
    """One run of `kata grade`."""

    course: Course
    sandbox: Sandbox
    jobs: int
    outputs: Outputs
    say: Callable[[str], None]
    sheet: Sheet | None = None
    scale: bool = True  # Scale marks to the sheet's maximum.
    policy: Policy = field(default_factory=Policy)  # Which cells of the sheet may change.

    def grade(self, source: Path) -> None:
        """Feedback is written along the way, and the other files once every mark is known."""
        with contextlib.ExitStack() as opened:
            students = self._students(source, opened)
            adjustments = self._match(students)
            students = sorted(students + adjustments.newcomers, key=lambda s: s.name.casefold())
            points = self.course.points if self.scale else 0
            filling = Filling(self.sheet, self.outputs, points, self.policy) if self.sheet else None
            opened.callback(self._report_edits)
            opened.callback(self.outputs.save_record)

            members = {member.name for team in adjustments.members.values() for member in team}
            authors = [student for student in students if student.name not in members]
            self.say(f"Grading {counted(len(authors), 'student')} on {self.course.summary}.")
            files, by_name = feedback.FeedbackFiles(students, self.outputs), {}
            report = Report(self.course, opened.enter_context(Spool()))
            similarity = Similarity(self.course, opened.enter_context(Spool()))
            for student, submission, marks in self._graded(authors, opened):
                # A member with an override has a row of their own, for the group's work.
                for who in [student, *adjustments.members.get(student.name, [])]:
                    row = make_row(who, submission, marks, self.course, adjustments)
                    review_override(row, self.outputs.overrides)
                    files.write(who, feedback.text(row, marks, submission.code, self.course))
                    by_name[who.name] = row
                report.add(student.name, files.read(student), marks, submission.code)
                similarity.add(student.name, submission.code.modules)

            rows = [by_name[student.name] for student in students]
            groups = _outside_teams(similarity.groups(), students)
            report.write([by_name[student.name] for student in authors], groups, self.outputs)
            totals = list(changes.totals(self.outputs.folder / "grades.csv", rows))
            self._write_grades(rows)
            if groups:
                self.say(f"similar.html shows {counted(len(groups), 'group')} of similar work.")
            if filling:
                filling.write(rows)
                for line in filling.summary():
                    self.say(line)
            self._write_changes(rows, totals, filling)
            self._write_zip(rows, files, filling.overruled if filling else set())
            if unclaimed := files.unclaimed():
                self.say(f"Edited, but not returned, as nobody has that name: {listed(unclaimed)}.")

    def _students(self, source: Path, opened: contextlib.ExitStack) -> list[Student]:
        """Those who handed something in."""
        try:
            top = opened.enter_context(tree.opened(source))
            known = {person.id: person.name for person in self.sheet.people} if self.sheet else {}
            ignored = [self.outputs.folder.resolve()]
            students = roster(top, self.course, opened, self.say, ignored, known)
        except tree.Unreadable as reason:
            raise CourseError(f"{source} {reason}. It must be a folder or an archive.") from reason
        if not students:
            raise CourseError(f"There are no submissions in {source}.")
        return students

    def _match(self, students: list[Student]) -> Adjustments:
        """Find each student's rows of the sheet, and then of the instructor's own tables."""
        home, out = self.course.file.parent if self.course.file else Path(), self.outputs.folder
        for name in (OVERRIDES, EXTENSIONS, GROUPS):
            if (misplaced := tables.find(out, name)).exists() and not out.samefile(home):
                raise CourseError(f"{misplaced} is not read there. Move it beside kata.toml.")
        if self.sheet:
            match_all(students, self.sheet, tables.find(home, GROUPS))
        adjustments = Adjustments.read(home, self.course.points, Directory(students, self.sheet))
        if count := len(adjustments.overrides):
            self.say(f"Using {counted(count, 'override')} in {tables.find(home, OVERRIDES)}.")

        platforms = {student.platform for student in students}
        if self.course.late and "moodle" in platforms and not self.sheet:
            raise CourseError(
                "kata.toml has a late policy, and Moodle reports lateness only in its grading "
                "worksheet. Download that, and add it with --gradebook."
            )
        if self.course.late and platforms == {""} and not self.sheet:
            self.say("These files do not say who was late, so the late policy costs nothing.")
        return adjustments

    def _graded(self, students: list[Student], opened: contextlib.ExitStack) -> Iterator[Graded]:
        progress_folder, jobs = self.outputs.folder / ".progress", min(self.jobs, len(students))
        seed = private_seed(self.course, progress_folder / "kata.seed", self.say)
        for warning in try_references(self.course, seed):
            self.say(warning)
        graded = grade_all(students, Grader(self.course, self.sandbox, seed), progress_folder, jobs)
        opened.callback(graded.close)
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=Console(stderr=True)) as progress:
            yield from progress.track(graded, len(students), description="")

    def _write_grades(self, rows: Sequence[Row]) -> None:
        path, data = self.outputs.folder / "grades.csv", grades_csv(rows, self.course).encode()
        if path.is_file() and (earlier := path.read_bytes()) != data:
            self.outputs.write("grades.previous.csv", earlier)
        self.outputs.write("grades.csv", data)
        self.outputs.write("review.txt", review_list(rows), edits_may_stay=True)
        self.say(f"Wrote grades.csv, report.html and feedback/ in {self.outputs.folder}.")
        if doubts := sum(bool(row.review) for row in rows):
            self.say(f"Look at {counted(doubts, 'submission')} yourself: review.txt says why.")

    def _write_changes(
        self, rows: Sequence[Row], totals: list[str], filling: Filling | None
    ) -> None:
        sections = {
            "In the sheet": filling.changes + filling.routine if filling else [],
            "Totals in grades.csv": totals,
            "Overrides in force": list(changes.overrides(rows)),
        }
        self.outputs.write(changes.NAME, changes.text(sections))
        if any(sections.values()):
            self.say(f"{changes.NAME} lists what this run changed or kept, and why.")
        if not filling:
            for line in changes.summary(totals):
                self.say(line)

    def _write_zip(
        self, rows: Sequence[Row], files: feedback.FeedbackFiles, overruled: set[str]
    ) -> None:
        if not (downloaded := [row for row in rows if row.student.platform]):
            return
        safe, held = files.without_leaks(downloaded, self.sheet.people if self.sheet else [])
        wanted = [student for student in safe if student.name not in overruled]
        left_out = files.write_zip(wanted)
        if count := len(wanted) - len(left_out):
            self.say(f"To return feedback to {counted(count, 'student')}, upload {feedback.ZIP}.")
        if others := [student.name for student in safe if student.name in overruled]:
            names = listed(others)
            self.say(f"{feedback.ZIP} leaves out those with another mark in the sheet: {names}.")
        if held:
            names = listed([student.name for student in held])
            self.say(f"Send these their own feedback, as an upload may show it to others: {names}.")
        if left_out:
            self.say(f"The platform can't take feedback that way for {listed(left_out)}.")

    def _report_edits(self) -> None:
        moved, left = self.outputs.moved, self.outputs.left
        if left:
            self.say(f"Left as you edited them, since nothing in them is new: {listed(left)}.")
        if moved:
            self.say(f"Moved to {self.outputs.kept}, since they may hold edits: {listed(moved)}.")
        if any(name.endswith(".csv") for name in moved + left):
            self.say(f"To change a mark in every file and every run, put it in {OVERRIDES}.")


def _outside_teams(groups: Sequence[Group], students: Sequence[Student]) -> list[Group]:
    """Some downloads have a copy of a team's work for each member, and that is no copying."""
    teams = {s.name: {person.group for person in s.match.people} - {""} for s in students}
    return [
        g for g in groups if g.source or not set.intersection(*map(teams.__getitem__, g.students))
    ]
