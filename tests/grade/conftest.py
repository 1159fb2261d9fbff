"""Makes submissions, classes and an instructor's folder."""

import csv
import io
import zipfile

import pytest

from checker.course import assignment, built_in
from checker.course.stubs import stub

COURSE = built_in()
LESSON = '''\
"""Doubling. The lesson."""

from .e01_returns import discounted_return


def doubled_return(rewards, gamma):
    """Twice the discounted return."""
    return 2 * discounted_return(rewards, gamma)
'''
CHECKS = """\
from checker.expect import expect


def test_doubled_return_by_hand(impl):
    expect(impl.doubled_return([1, 2], 0.5), 4, "It is twice 1 + 0.5 * 2.")
"""
ENTRY = """
[[exercise]]
id = "e30_double"
title = "Le \\"double\\" à faire"
functions = ["doubled_return"]
points = 2
"""


class Work:
    """The sources of things that students hand in."""

    e01, e04, e05 = (COURSE.find(n).solution.read_text(encoding="utf-8") for n in "145")
    e04_stub = stub(COURSE.find("4"))
    e01_late_start = (
        "def discounted_return(rewards, gamma):\n"
        "    return sum(gamma ** (t + 1) * reward for t, reward in enumerate(rewards))\n"
    )
    e04_leak = e04 + (
        "\ndef evaluation_sweep(mdp, policy, V):\n"
        "    return (policy * (mdp.R + mdp.gamma * mdp.P @ V)).sum(axis=1)\n"
    )
    e30 = LESSON


@pytest.fixture(scope="session")
def work():
    return Work


@pytest.fixture(scope="session")
def write():
    def write(root, files):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return write


@pytest.fixture(scope="session")
def zipped():
    def zipped(files, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    return zipped


@pytest.fixture
def course(tmp_path, write):
    """The course that an assignment file with this text describes."""
    return lambda text: assignment.read(write(tmp_path, {"kata.toml": text}) / "kata.toml")


@pytest.fixture
def own(tmp_path, write):
    """An instructor's folder, which sets e04 and an exercise of their own that needs e01."""
    files = {
        "kata.toml": 'solutions = "answers"\n[points]\ne04 = 3\n' + ENTRY,
        "answers/e30_double.py": LESSON,
        "answers/e01_returns.py": Work.e01 + "# The instructor's e01.\n",
        "answers/e04_evaluation.py": Work.e04 + "SECRET = 'answer'\n",
        "tests/katas/test_e30_double.py": CHECKS,
    }
    return write(tmp_path / "instructor", files)


@pytest.fixture(scope="session")
def grades():
    def grades(out):
        with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    return grades
