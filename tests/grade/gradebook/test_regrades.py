"""A regrade surprises nobody."""

import os
import shutil
from pathlib import Path

import pytest

ANN, BO, CY = "aaltoann_11_901_", "östbo_12_902_", "colecy_13_903_"
LATE_ANN, LATE_BO = "aaltoann_LATE_11_904_", "östbo_LATE_12_905_"
KATAS = "Katas (8)"
RELEASES = Path(__file__).with_name("releases")  # As each wrote them: Ann 8, Bo 0 and Cy 8.


@pytest.mark.parametrize("is_fresh", [True, False])
def test_a_mark_is_lowered_only_when_asked(term, is_fresh):
    term.hand_in({ANN: 3, BO: 3})
    term.fill(export=term.canvas())
    term.hand_in({ANN: 1, BO: 4})
    said = term.fill(export=term.canvas("6", "6") if is_fresh else None)
    assert term.column(KATAS) == ["6", "8", ""]
    for text in (said, term.read("changes.txt")):
        assert "Kept 6, where this run gives 2: Aalto, Ann (id 11), because" in text
        assert "Replaced 6 with 8: Öst, Bo (id 12), because" in text
    assert [*term.returned] == [f"{BO}e01_returns.py"]
    assert "Replaced 6 with 2" in term.fill("--lower", export=term.canvas("6", "8"))
    assert term.column(KATAS) == ["2", "8", ""]


def test_a_typed_mark_is_newer_than_what_it_was_typed_over_and_older_than_any_other(term):
    term.hand_in({ANN: 1, BO: 1})
    term.fill(export=term.canvas())
    term.write({"out/export-filled.csv": term.canvas("3", "3")})
    term.fill()
    term.write({"out/export-filled.csv": term.canvas("5", "5")})
    assert "Dropped 5, which was typed" in term.fill(export=term.canvas("3", "7"))
    assert term.column(KATAS) == ["5", "7", ""]


def test_without_a_gradebook_the_totals_that_changed_are_listed(term):
    term.hand_in({ANN: 3, BO: 3})
    term.grade()
    term.hand_in({ANN: 1, BO: 3})
    assert "aaltoann: 3 is now 1. e01_returns: no-discount." in term.grade()
    assert "östbo" not in term.read("changes.txt")


def test_an_override_is_listed_from_when_other_work_arrives_until_it_is_confirmed(term):
    term.hand_in({"aaltoann_11_900_scan.pdf": ""})
    term.write({"overrides.csv": "student,total,reason\n11,2,From the PDF"})
    term.fill(export=term.canvas())
    assert term.read("review.txt") == ""
    term.hand_in({ANN: 4})
    for _ in range(2):
        term.fill()
        assert "override of 2, which still counts. The checks now give 4" in term.read("review.txt")
        assert "(the checks gave 4): From the PDF" in term.read("changes.txt")
    term.write({"overrides.csv": "student,total,reason\n11,2,Too late"})
    term.fill()
    assert term.read("review.txt") == ""


def test_the_zero_for_missing_work_gives_way_and_no_other_mark_does(term):
    term.hand_in({LATE_ANN: 3, BO: 3})
    term.fill(export=term.canvas("0.00", "0.00", "0.00"))
    assert term.column(KATAS) == ["6", "0.00", "0.00"]
    term.hand_in({LATE_ANN: 3, LATE_BO: 3, CY: 3})  # Cy has had an extension.
    term.fill(export=term.canvas("0.00", "0.00", "0.00"))  # A person has given Ann 0.
    assert term.column(KATAS) == ["0.00", "0.00", "6"]


def test_the_zero_for_missing_work_gives_way_to_an_override(term):
    term.hand_in({ANN: 3})
    term.write({"overrides.csv": "student,total,reason\n12,3,By mail\n13,3,By mail"})
    term.fill(export=term.canvas("", "0.00", "1.00"))
    assert term.column(KATAS) == ["6", "6", "1.00"]


def test_a_canvas_group_is_not_given_one_members_mark(term):
    term.hand_in({"red_11_901_": 1, CY: 4})
    term.write({"groups.csv": "student,group\n11,Red\n12,Red"})
    term.fill(export=term.canvas())
    term.write({"overrides.csv": "student,total,reason\nbo,3,Was ill"})
    assert "--individually" in term.fill(export=term.canvas("2", "2", "8"))
    assert term.column(KATAS) == ["2", "2", "8"]
    term.fill("--individually")
    assert term.column(KATAS) == ["2", "6", "8"]
    assert not any(b"Was ill" in text for text in term.returned.values())


@pytest.mark.parametrize("groups", ["", "student,group\n11,Red\n12,Red"])
def test_canvas_is_given_no_feedback_that_is_for_one_member_alone(term, groups):
    term.hand_in({ANN: 1, "östbo_12_901_": 1, CY: 1})
    term.write({"groups.csv": groups})
    term.fill(export=term.canvas())
    assert len(term.returned) == 2
    term.write({"overrides.csv": "student,total,reason\nbo,3,Was ill"})
    assert "to others: aaltoann, östbo." in term.fill()
    assert [*term.returned] == [f"{CY}e01_returns.py"]


def test_a_members_override_adds_no_student_to_the_report(term):
    term.hand_in({"Red_7_assignsubmission_file/": 3})
    term.write({"overrides.csv": "student,total\nBo Berg,1"})
    rows = "Participant 1,Ann Aalto,,Red,,8.00\nParticipant 2,Bo Berg,,Red,,8.00\n"
    term.fill(export=f"Identifier,Full name,Status,Group,Grade,Maximum grade\n{rows}")
    assert term.column("Grade") == ["6", "2"]
    assert term.totals == {"Bo Berg": "1", "Red": "3"}
    assert term.column("e01_returns", "grades.csv") == ["3", "3"]
    assert term.read("report.html").count('id="student-') == 1


@pytest.mark.parametrize("release", ["38b1587", "8270308"])
@pytest.mark.parametrize("is_fresh", [True, False])
def test_a_folder_of_an_earlier_release(term, release, is_fresh):
    shutil.copytree(RELEASES / release, term.out)
    term.write({"out/export-filled.csv": term.read("export-filled.csv").replace("B,8", "B,7.5")})
    term.write({"export.csv": term.canvas("8.00", "0.00", "8.00") if is_fresh else term.canvas()})
    when = 4 * 10**9 if is_fresh else 10**9
    os.utime("export.csv", (when, when))
    term.hand_in({ANN: 1, BO: 2, CY: 4})
    term.fill()
    ann, bo, cy = map(float, term.column(KATAS))
    assert (ann, bo, cy) == (8, 4, 7.5)
    term.fill("--lower")
    assert term.column(KATAS) == ["2", "4", "7.5"]
