"""A quiz on paper: the roster, the sheets and the key."""

import csv
import re
import shutil

import pytest

from checker.course import CourseError, assignment, built_in
from checker.course.assignment import as_toml
from checker.course.handout import for_students
from checker.grade.quiz import MAX_SHEETS, write_sheets
from checker.grade.seed import private_seed
from checker.site.build import RECORD
from checker.workspace import starter

CLASS = "student,id\nAnn Lee,7\nJosé Roy,8\n"


@pytest.fixture
def course(tmp_path):
    (tmp_path / "kata.toml").write_text("private_cases = false\n[points]\ne04 = 1\ne05 = 1\n")
    return assignment.read(tmp_path / "kata.toml")


@pytest.fixture
def run(course, tmp_path):
    """Writes a quiz, and returns the rows of key.csv."""

    def run(roster=CLASS, sitting=1, spares=0, out=tmp_path / "quiz", exercises=None):
        (path := tmp_path / "roster.csv").write_bytes(roster.encode())
        write_sheets(course, exercises or course.select(()), path, out, sitting, spares, print)
        with (out / "key.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return run


def numbers(rows, id="8"):
    found = [(row["question"], row["answer"], row["working"]) for row in rows if row["id"] == id]
    assert found
    return found


@pytest.mark.parametrize(
    "roster",
    [
        "student,id\nNew,9\nJosé Roy,8\nAnn Lee,7\n",
        "\ufeffOur class\r\n\r\n ID ;Student\r\n8.0;Roy, José\r\n;\r\n",
        'Student,ID,Section\n  Points Possible,,\n"Roy, José",8,A\n"Student, Test",99,A\n',
        "Student,ID,SIS Login ID,A (1),B (2)\nPunten,,,5,5\nJosé,8,jr,,\nTest,99," + "a" * 40,
        "Étudiant;ID;Section\nPoints;;\nJosé;8;A\n",
        "Identifier,Full name,Status\nParticipant 8,José Roy,No submission\n",
        "First name,Last name,ID number,Email address,Quiz: A\nJosé,Roy,8,j@example.org,-\n",
    ],
)
def test_numbers_follow_the_id_in_any_roster(run, roster):
    rows = run(roster)
    assert numbers(rows) == numbers(run())
    assert {row["id"] for row in rows} <= {"7", "8", "9"}


def test_without_ids_numbers_follow_the_name(run):
    first = numbers(run("student\nJosé Roy\n"), "")
    assert first == numbers(run("student\n JOSE\u0301  roy\n"), "")
    assert first != numbers(run("student\nAnn Lee\n"), "")


def test_the_seed_is_private_even_without_private_cases(run, course, tmp_path):
    first = run()
    assert private_seed(course, tmp_path / "spare", print) == 0
    (tmp_path / "kata.seed").unlink()
    assert run() != first


def test_other_exercises_change_no_question(run, course):
    assert set(numbers(run(exercises=[course.find("e05")]))) < set(numbers(run()))


def test_no_earlier_key_or_edit_is_lost(run, tmp_path):
    out, first = tmp_path / "quiz", run()
    assert run() == first and not (out / "kept").exists()
    key = (out / "key.csv").read_bytes()
    (out / "sheets.html").write_text("Mine")
    assert numbers(run(sitting=2)) != numbers(first)
    (kept,) = (out / "kept").iterdir()
    assert (kept / "key.csv").read_bytes() == key
    assert (kept / "sheets.html").read_text() == "Mine"


def test_spares_and_namesakes_are_told_apart_in_the_key(run):
    rows = run("student,id\nAnn,1\nAnn,2\nBo,\n", spares=2)
    assert {row["student"] for row in rows} == {"Ann (1)", "Ann (2)", "Bo", "Spare 1", "Spare 2"}


def test_names_stay_text_and_only_the_key_has_the_working(run, tmp_path):
    rows = run("student\n=1+1<i>\n")
    sheets, key = ((tmp_path / "quiz" / n).read_text("utf-8") for n in ("sheets.html", "key.html"))
    assert rows[0]["student"] == "'=1+1<i>"
    assert "<i>" not in sheets + key
    for row in rows:
        last_step = row["working"].splitlines()[-1].rpartition("'")[2]
        assert last_step in key and last_step not in sheets


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("", "no students"),
        ("student\n", "no students"),
        ("who\nAnn\n", "column named student"),
        ("student\nAnn\nann\n", "ann twice"),
        ("student,id\nAnn,7\nBo,007\n", "007 twice"),
        pytest.param("student\n" + "\n".join(map(str, range(MAX_SHEETS + 1))), "limit", id="long"),
    ],
)
def test_a_bad_roster_writes_nothing(run, tmp_path, roster, message):
    with pytest.raises(CourseError, match=message):
        run(roster)
    assert {path.name for path in tmp_path.iterdir()} == {"kata.toml", "roster.csv"}


def test_there_must_be_a_question(run, course):
    with pytest.raises(CourseError, match="no question on e02"):
        run(exercises=[built_in().find("e02")])


def test_the_key_never_goes_where_students_get_it(run, course, tmp_path):
    starter.create(tmp_path / "site", {RECORD: b"{}"})
    starter.create(tmp_path / "hand-out", {"kata.toml": as_toml(for_students(course)).encode()})
    for kind in ("site", "hand-out"):
        with pytest.raises(CourseError, match=f"is a {kind}"):
            run(out=tmp_path / kind / "new" / "quiz")


@pytest.mark.dev
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_sheet_starts_a_page(run, tmp_path, paper):
    from playwright.sync_api import sync_playwright

    def pages(roster):
        run(roster)
        page.goto((tmp_path / "quiz" / "sheets.html").as_uri())
        return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        alone = [pages(f"student\n{name}") for name in "ABCDE"]
        assert pages("student\nA\nB\nC\nD\nE") == sum(alone) >= 5
