"""Marks and feedback go back to Canvas, each to the right student."""

import io
import tarfile
import zipfile

import nbformat
import pytest

ANN, BO, CY = "aaltoann_11_901_", "östbo_12_902_", "colecy_13_903_"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_filled_sheet_has_only_who_they_are_and_the_scaled_mark(term, ending):
    term.hand_in({ANN: 4, BO: 1.25, "colecy_99_903_": 4})
    export = "\ufeff" + term.canvas().replace("\n", ending)
    term.fill(export=export)
    assert term.read("export-filled.csv") == (
        "Student,ID,SIS Login ID,Section,Katas (8)\n"
        ",,,,Manual Posting\n"
        "    Points Possible,,,,8.00\n"
        '"Aalto, Ann",11,ann@example.edu,A,8\n'
        '"Öst, Bo",12,bo@example.edu,A,2.5\n'
        '"Cole, Cy",13,cy@example.edu,B,\n'
    )
    assert term.unmatched == ["Not in the sheet: colecy (id 99)", "No submission: Cole, Cy (id 13)"]
    term.fill("--no-scale", "--lower")
    assert term.column("Katas (8)") == ["4", "1.25", ""]


def test_a_sheet_that_went_through_a_spreadsheet(term):
    term.hand_in({ANN: 1.25})
    export = "Term 1;;\n\nStudent;ID;Section;Quiz (7);Katas (8)\nMögliche Punkte;;;5,00;8,00\n"
    term.fill("--column", "kat", export=export + "Aalto, Ann;11.0;A\n;;;;\nTotal;;;3,00;9,00\n")
    assert term.read("export-filled.csv").splitlines()[:3] == [
        "Student;ID;Section;Katas (8)",
        "Mögliche Punkte;;;8,00",
        "Aalto, Ann;11.0;A;2,5",
    ]


def test_folders_are_matched_by_login_or_name_only_if_that_is_certain(term):
    term.hand_in({"ann/": 4, "bo_ost/": 2, "13/": 1, "Cy Cole/": 3, "Twin/": 1})
    term.fill(export=term.canvas() + "Twin,14\nTwin,15\n")
    assert term.column("Katas (8)") == ["8", "4", "", "", ""]
    assert term.unmatched[:2] == [
        "Fits 2 rows of the sheet: Twin",
        "More than one submission: Cole, Cy (id 13) could be 13 and Cy Cole",
    ]


def test_without_work_that_was_graded_the_cell_is_left_alone(term):
    unfinished = {f"{CY}e01_returns.py": "score = 1 # trouble"}
    term.hand_in({"aaltoann_11_link.html": "", f"{BO}work.zip": "damaged"} | unfinished)
    term.fill("--replace", export=term.canvas(bo="7.00"))
    assert term.column("Katas (8)") == ["", "7.00", ""]
    assert term.unmatched == [
        "Left out, because no work could be read: Aalto, Ann (id 11)",
        "Left out, because no work could be read: Öst, Bo (id 12)",
        "Left out, because grading did not finish: Cole, Cy (id 13)",
    ]


@pytest.mark.parametrize("who", ['"Student, Test",99,a1', f"Testperson,99,{'a1' * 20}"])
def test_the_test_student_is_not_missed(term, who):
    term.hand_in({ANN: 4, BO: 4, CY: 4})
    assert "Nobody is unmatched" in term.fill(export=term.canvas() + who)


@pytest.mark.parametrize(
    "groups",
    [
        "name,canvas_user_id,group_name\nA,11,Team Red\nB,12,Team Red\nC,13,\nD,77,Team Red\n",
        "Student;Group\nAnn Aalto;Team Red\nbo;Team Red\n",
    ],
)
def test_a_group_is_marked_once_its_members_are_known(term, groups):
    term.hand_in({"teamred_12_901_": 3})
    term.fill(export=term.canvas())
    assert term.column("Katas (8)") == ["", "", ""]
    assert "groups.csv" in term.unmatched[0]
    term.write({"groups.csv": groups})
    term.fill()
    assert term.column("Katas (8)") == ["6", "6", ""]


def test_a_list_of_groups_that_is_out_of_date_marks_nobody(term):
    term.hand_in({"teamred_13_901_": 3})
    term.write({"groups.csv": "student,group\n11,Team Red\n12,Team Red\n"})
    term.fill(export=term.canvas())
    assert term.column("Katas (8)") == ["", "", ""]


def test_an_anonymous_download_has_a_student_for_each_id(term):
    others = {"anon_qB7xZ_2_notes.txt": "", "anon_Zz9Zz_link.html": ""}
    term.hand_in({"anon_qB7xZ_1_": 4, "LATE_anon_12345_3_": 2} | others)
    said = term.fill("--replace", export=term.canvas("N/A", "N/A", "N/A"))
    assert term.totals == {"anon_12345": "2", "anon_qB7xZ": "4", "anon_Zz9Zz": "0"}
    assert term.column("notes", "grades.csv")[0].startswith("Late.")
    assert term.column("Katas (8)") == ["N/A"] * 3
    assert "anonymous" in said
    assert "anon_qB7xZ_1_e01_returns.py" in term.returned


def test_feedback_goes_back_as_the_kind_of_file_that_canvas_will_call_it(term, zipped):
    work = zipped({"e01_returns.py": "score = 2"})
    others = {"d_14_904_w.ipynb": "", "e_15_905_w.tar.gz": "", "f_16_link.html": ""}
    term.hand_in({"aaltoann_11_900_report.pdf": "", ANN: 3, f"{BO}work.zip": work} | others)
    assert "can't take feedback that way for f." in term.grade()
    ann, bo, notebook, tar = map(
        term.returned.get, [f"{ANN}e01_returns.py", f"{BO}work.zip", *others][:4]
    )
    assert len(term.returned) == 4
    assert ann.startswith(b"aaltoann: 3 of 4 points")
    assert b"2 of 4 points" in zipfile.ZipFile(io.BytesIO(bo)).read("feedback.txt")
    nbformat.validate(nbformat.reads(notebook.decode(), 4))
    with tarfile.open(fileobj=io.BytesIO(tar)) as archive:
        assert archive.extractfile("feedback.txt").read().startswith(b"e: ")


TWO = "Student,ID,Section,Homework 10 (7),Homework 11 (8)\na,1,A,,\n"


@pytest.mark.parametrize(
    ("export", "flags", "cause"),
    [
        (TWO, [], "--column: 'Homework 10 (7)', 'Homework 11 (8)'"),
        (TWO.replace("Homework 11", "Quiz"), ["--column", "Homework 1"], "which column"),
        (TWO, ["--column", "ID"], "which column"),
        ("Student,ID,Section\na,1,A", [], "no column for marks"),
        ("name,mark\na,1", [], "neither"),
        ("", [], "neither"),
        (TWO.replace("a,", "é,").encode("cp1252"), [], "CSV UTF-8"),
    ],
)
def test_a_sheet_that_is_unclear_is_refused(term, export, flags, cause):
    term.hand_in({ANN: 4})
    assert cause in term.fill(*flags, export=export, status=2)
    assert not term.out.exists()
