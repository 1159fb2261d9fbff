"""Marks go into the right cells of a Canvas or Moodle sheet, and nothing else changes."""

import pytest

from checker.course import CourseError
from checker.grade import sheets
from checker.grade.gradebook import Row, feedback_files
from checker.grade.roster import Student
from checker.grade.saving import as_text

CANVAS = """\
Student,ID,SIS Login ID,Section,Quiz (7),Katas (8),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,10.00,(read only)
"One, Student",11,s-one@example.edu,A,4.00,{},80.00
"Deux, Étudiant",12,s-two@example.edu,A,-1.00,{},
"Twin, Student",13,s-three@example.edu,B,,{},
"Twin, Student",14,s-four@example.edu,B,,9.00,
"""
MOODLE = """\
ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Zuletzt geändert
Teilnehmer/in21;Student One;Abgegeben;1;{};100,00;-
Teilnehmer/in22;Student Two;Abgegeben;1;;100,00;-
"""


@pytest.fixture
def fill(tmp_path):
    def fill(text, marks, column=None):
        (path := tmp_path / "sheet.csv").write_bytes(text.encode())
        sheet = sheets.read(path, column)
        rows = [Row(Student(*who), [total], "", False) for *who, total in marks]
        filled, unmatched = sheet.fill(rows, sheet.maximum / 4)
        return filled.removeprefix("\ufeff").replace("\r\n", "\n"), unmatched

    return fill


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_canvas_is_matched_by_id_and_scaled(fill, ending):
    text = "\ufeff" + CANVAS.format("", "", "").replace("\n", ending)
    marks = [("x", "11", 4), ("y", "12", 0), ("z", "13", 1), ("Student One", "99", 2)]
    filled, unmatched = fill(text, marks, "katas")
    assert filled == CANVAS.format("10", "0", "2.5")
    assert unmatched == [
        "Not in the sheet: Student One (id 99)",
        "No submission: Twin, Student (id 14)",
    ]


def test_an_id_that_a_spreadsheet_made_a_decimal_still_matches(fill):
    sheet = CANVAS.replace(",11,", ",11.0,")
    filled, _ = fill(sheet.format("", "", ""), [("x", "11", 4)], "katas")
    assert filled == sheet.format("10", "", "")


def test_a_row_of_totals_is_not_the_points_possible(fill):
    sheet = CANVAS + "Total,,,,3.00,9.00,\n"
    filled, _ = fill(sheet.format("", "", ""), [("x", "11", 4)], "katas")
    assert filled == sheet.format("10", "", "")


def test_folders_are_matched_by_login_or_name_only_if_that_is_certain(fill):
    marks = [("s-one", 4), ("etudiant_deux", 2), ("Student Twin", 1)]
    filled, unmatched = fill(CANVAS.format("", "", ""), marks, "Katas (8)")
    assert filled == CANVAS.format("10", "5", "")
    assert unmatched[0] == "Fits 2 rows of the sheet: Student Twin"


def test_two_submissions_for_one_row_fill_nothing(fill):
    filled, unmatched = fill(CANVAS.format("", "", ""), [("s-one", 4), ("11", 2)], "Katas")
    assert filled == CANVAS.format("", "", "")
    assert unmatched[0].startswith("More than one submission: One, Student")


def test_canvas_with_semicolons_and_decimal_commas(fill):
    text = (
        "Student;ID;Quiz (7);Katas (8);Score\nPoints Possible;;5,00;10,00;\nOne;11;1,50;{};2,00\n"
    )
    assert fill(text.format(""), [("x", "11", 1)], "Katas") == (text.format("2,5"), [])


def test_an_unfinished_mark_is_left_out(tmp_path, write):
    sheet = sheets.read(write(tmp_path, {"s.csv": MOODLE.format("7")}) / "s.csv", None)
    filled, unmatched = sheet.fill([Row(Student("x", "21"), [0], "", True, complete=False)], 1)
    assert ";7;100,00" in filled
    assert "did not finish" in unmatched[0]


def test_moodle_in_another_language(fill):
    filled, unmatched = fill(MOODLE.format(""), [("Student One", "21", 2.5)])
    assert filled == MOODLE.format("62,5")
    assert unmatched == ["No submission: Student Two (id 22)"]


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        (CANVAS, None, r"--column: 'Quiz \(7\)', 'Katas \(8\)'"),
        (CANVAS, "Essay", "which column"),
        (CANVAS, "ID", "which column"),
        ("Student,ID,Section\na,1,A", None, "no column for marks"),
        ("name,mark\na,1", None, "neither"),
        ("", None, "neither"),
    ],
)
def test_a_sheet_that_is_unclear_is_refused(fill, text, column, cause):
    with pytest.raises(CourseError, match=cause):
        fill(text, [], column)


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1+1", "@SUM(1)", " =1", "\t=1", '"=1'])
def test_no_cell_can_become_a_formula(cell):
    assert as_text(cell).startswith("'")
    assert as_text(f"a;{cell}").startswith("a;'")


def test_feedback_files_are_distinct_and_stay_in_their_folder():
    names = ["../a", "A:b", "a?B", "con", "..", "Élève"]
    files = feedback_files(map(Student, names))
    assert [*files.values()] == [
        "_a.txt",
        "A_b.txt",
        "a_B (2).txt",
        "_con.txt",
        "_.txt",
        "Élève.txt",
    ]
