"""Runs `kata grade` with the marking taken out, so that a whole term takes a moment."""

import csv
import re
import zipfile
from pathlib import Path

import pytest

from checker.grade.classroom import Classroom
from checker.grade.marks import Feedback, Mark
from checker.grade.submission import read_submission

FUNCTION = "def discounted_return(rewards, gamma):\n    return sum(rewards)\n"


def marks_as_claimed(classroom, students, opened):
    """A submission's e01 says what it earns, as in `score = 3`."""
    for student in students:
        submission = read_submission(student.uploads, classroom.course)
        source = submission.code.modules.get("e01_returns", b"").decode()
        claim = re.search(r"score = (\S+)", source)
        mark = Mark("e01_returns", "failed", float(claim[1]) if claim else 0.0)
        if mark.score == classroom.course.points:
            mark.status = "passed"
        elif claim:
            problem, advice = "It is 2 < 3.", "Discount each reward."
            mark.failures = [Feedback("f", "wrong", problem, "no-discount", advice, problem, 1)]
        mark.trouble = "time ran out" * ("trouble" in source)
        mark.missing_packages = ["torch"] * ("torch" in source)
        yield student, submission.settled([mark]), [mark]


class Term:
    """An instructor's folder, with an assignment of 4 points."""

    out, source = Path("out"), Path("class.zip")

    def __init__(self, kata, write, zipped):
        self.kata = kata
        self.write, self.zipped = lambda files: write(Path(), files), zipped
        self.write({"kata.toml": "[points]\ne01 = 4\n"})

    def hand_in(self, entries):
        """A number stands for a submission that earns it, in a file with this start to its name."""
        files = {}
        for name, content in entries.items():
            if isinstance(content, int | float):
                name, content = f"{name}e01_returns.py", f"score = {content}\n{FUNCTION}"
            files[name] = content
        self.write({"class.zip": self.zipped(files)})

    def grade(self, *more, status=0):
        return self.kata("grade", self.source, "--out", "out", "--no-sandbox", *more, status=status)

    def fill(self, *more, export=None, status=0):
        """Grade with a gradebook: a new export, or else the last one again."""
        if export is not None:
            Path("export.csv").unlink(missing_ok=True)
            self.write({"export.csv": export})
        return self.grade("--gradebook", "export.csv", *more, status=status)

    def read(self, name):
        return (self.out / name).read_text(encoding="utf-8-sig")

    def column(self, title, name="export-filled.csv"):
        rows = csv.DictReader(self.read(name).splitlines(keepends=True))
        return [row[title] for row in rows if row.get("ID") != ""]

    @property
    def totals(self):
        return dict(zip(self.column("student", "grades.csv"), self.column("total", "grades.csv")))

    @property
    def unmatched(self):
        return self.read("unmatched.txt").splitlines()

    @property
    def returned(self):
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    @staticmethod
    def canvas(ann="", bo="", cy=""):
        """A gradebook with these marks for Katas, out of 8."""
        return (
            "Student,ID,SIS Login ID,Section,Notes,Katas (8),Current Score\n"
            ",,,,,Manual Posting,\n"
            "    Points Possible,,,,,8.00,(read only)\n"
            f'"Aalto, Ann",11,ann@example.edu,A,+2 days,{ann},80.00\n'
            f'"Öst, Bo",12,bo@example.edu,A,,{bo},\n'
            f'"Cole, Cy",13,cy@example.edu,B,,{cy},\n'
        )

    @staticmethod
    def moodle(*rows):
        """A worksheet out of 8. A row is a name, and may go on: status, grade, comment."""
        text = (
            "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
            "Last modified (grade),Feedback comments\n"
        )
        for id, row in enumerate(rows, 1):
            name, status, grade, comment = [*row, "", "", ""][:4]
            text += f'Participant {id},{name},p{id}@example.edu,"{status}",{grade},8.00,Yes,-,'
            text += f'"{comment}"\n'
        return text


@pytest.fixture
def term(tmp_path, monkeypatch, kata, write, zipped):
    (tmp_path / "homework 1").mkdir()
    monkeypatch.chdir(tmp_path / "homework 1")
    monkeypatch.setattr(Classroom, "_graded", marks_as_claimed)
    monkeypatch.setattr("os.fsync", lambda file: None)
    return Term(kata, write, zipped)
