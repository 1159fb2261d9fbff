"""Marks, comments and feedback go back to Moodle, each to the right student."""

import html

import pytest

from checker.grade.platforms import moodle
from checker.grade.platforms.sheet import SubmissionStatus
from checker.grade.tables import as_text

ANN, BO = "Ann Aalto_1_assignsubmission_file/", "Bo Berg_2_assignsubmission_file/"
TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum grade
Participant 1,Ann Aalto,,Team 1.1,,8.00
Participant 2,Bo Berg,,Team 1.1,,8.00
Participant 3,Cy Cole,,Team_Blue,,8.00
Participant 4,Di Dunn,,Default group,,8.00
Participant 5,Ed Eng,,Team 11,,8.00
"""


def test_every_member_of_a_group_gets_its_mark(term):
    folders = {"Team 1.1_3": 4, "Team Blue_2": 1, "Default group": 2}
    term.hand_in({f"{name}_assignsubmission_file/": score for name, score in folders.items()})
    term.fill(export=TEAMS)
    assert term.column("Grade") == ["8", "8", "2", "4", ""]
    assert term.unmatched == ["No submission: Ed Eng (id 5)"]


def test_a_groups_id_never_passes_for_a_participants(term):
    term.hand_in({"Team 1.1_3_assignsubmission_file/": 4, "Team Blue_1_assignsubmission_file/": 4})
    term.write({"overrides.csv": "student,total\n3,1"})
    assert "may be a group's" in term.grade(status=2)
    term.fill(export=TEAMS)
    assert term.column("Grade") == ["8", "8", "2", "", ""]

    policy = "[points]\ne01 = 4\n[late]\npercent = 50"
    term.write({"overrides.csv": "", "kata.toml": policy, "extensions.csv": "student,days\n3,5"})
    term.fill(export=TEAMS.replace(",,Team", ",Submitted - 1 day late,Team"))
    assert term.column("Grade") == ["4", "4", "8", "", ""]


def test_a_groups_feedback_is_not_returned_under_an_outsiders_id(term):
    folders = "Team 1.1_3", "Team Blue_9", "Team 11_5"
    term.hand_in({f"{name}_assignsubmission_file/": 1 for name in folders})
    assert "may show it to others: Team 1.1." in term.fill(export=TEAMS)
    assert [name.partition("_")[0] for name in term.returned] == ["Team 11", "Team Blue"]


def test_a_name_that_fits_a_group_and_a_person_stops_the_run(term):
    term.hand_in({"3_9_assignsubmission_file/": 4})
    term.write({"overrides.csv": "student,total\n3,1"})
    said = term.fill(export=TEAMS.replace("Team 1.1", "3"), status=2)
    assert "could be 3 (group) or Cy Cole (id 3)" in said
    term.write({"overrides.csv": "student,total\n3 (group),1\nParticipant 3,2"})
    term.fill()
    assert term.column("Grade") == ["2", "2", "4", "", ""]


def test_a_status_that_may_not_mean_late_costs_nothing_and_is_listed(term):
    term.write({"kata.toml": "[points]\ne01 = 4\n[late]\npercent = 50"})
    term.hand_in({ANN: 4})
    term.fill(export=term.moodle(["Ann Aalto", "Przesłane - 3 dni po terminie"]))
    assert term.column("Grade") == ["8"]
    assert "3 dni po terminie" in term.read("review.txt")


def test_before_moodle_4_1_each_member_has_a_folder(term):
    names = "Team 1.1-Ann Aalto_1", "Team 1.1-Bo Berg_2"
    term.hand_in({f"{name}_assignsubmission_file_/": 3 for name in names})
    term.fill(export=TEAMS)
    assert term.column("Grade") == ["6", "6", "", "", ""]


@pytest.mark.parametrize(
    ("folder", "row", "mark"),
    [
        ("Team Red", "Fred Smith", ""),
        ("Ann Berg", "Ann Aalto", ""),
        ("Julian Smith", "An Li", ""),
        ("Anna Bergman", "Anna Berg", ""),
        ("Ann Marie Aalto", "Ann Aalto", "8"),
        ("Aalto Ann", "Ann Aalto", "8"),
        ("Ann Aalto", "Ann Marie Aalto", "8"),
        ("Sean OBrien", "Seán O'Brien", "8"),
        ("Participant", "Ann Aalto", "8"),
    ],
)
def test_an_id_counts_only_if_the_name_agrees(term, folder, row, mark):
    term.hand_in({f"{folder}_1_assignsubmission_file/": 4})
    term.fill(export=term.moodle([row]))
    assert term.column("Grade") == [mark]


def test_blind_marking(term):
    term.hand_in({"Participant_11_assignsubmission_file_": 4})
    rows = "Participant 11,Submitted for grading,,8\nParticipant 12,No submission,,8\n"
    term.fill(export="Identifier,Status,Grade,Maximum grade\n" + rows)
    assert term.totals == {"Participant 11": "4"}
    assert term.column("Grade") == ["8", ""]
    assert term.unmatched == ["No submission: Participant 12 (id 12)"]


def test_a_worksheet_with_a_title_and_a_note_added(term):
    term.hand_in({"Team Blue_2_assignsubmission_file/": 1})
    header, *rows = TEAMS.splitlines()
    term.fill(export="\r\n".join(["Week 1,,,,,", header, ",,,,points,points", *rows, ",,,,,"]))
    assert term.column("Grade") == ["", "", "2", "", ""]


def test_another_language(term):
    term.hand_in({"Rot_7_assignsubmission_file/": 2.5})
    export = (
        "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Geändert;Kommentar\n"
        "Teilnehmer/in21;Ann Aalto;Entwurf (nicht abgegeben);Rot;;100,00;Mo, 5. Okt, 9:14;\n"
    )
    term.fill(export=export)
    assert ";Rot;62,5;100,00;Mo, 5. Okt, 9:14;<p>2.5 of 4" in term.read("export-filled.csv")
    assert term.unmatched == ["Marked, but only a draft: Ann Aalto (id 21)"]
    assert "draft" in term.read("review.txt")


def test_a_long_online_text_is_no_mark_and_no_obstacle(term):
    term.hand_in({"Ann Aalto_1_assignsubmission_onlinetext/onlinetext.html": "See my mail."})
    term.fill(export=term.moodle(["Ann Aalto", "", "", "x" * 200_000]))
    assert ",,8.00" in term.read("export-filled.csv")


@pytest.mark.parametrize("theirs", ["-1 for lateness", "Oral:\n- good\n- weak", "V is&nbsp;-3"])
def test_the_instructors_comment_is_in_no_upload(term, theirs):
    term.hand_in({ANN: 3, BO: 3})
    term.fill(export=term.moodle(["Ann Aalto", "", "", theirs], ["Bo Berg"]))
    ours = "<p>3 of 4 points.</p><p>e01_returns: no-discount.</p>"
    assert term.column("Grade") == ["6", "6"]
    assert "Feedback comments" not in term.read("export-filled.csv")
    assert term.column("Full name", "export-comments.csv") == ["Bo Berg"]
    assert term.column("Feedback comments", "export-comments.csv") == [ours]
    term.fill(export=term.moodle(["Ann Aalto"], ["Bo Berg"]))
    assert term.column("Feedback comments") == [ours, ours]
    assert not (term.out / "export-comments.csv").exists()


def test_a_regrade_renews_our_own_comment_only(term):
    term.hand_in({ANN: 3, BO: 3})
    term.fill(export=term.moodle(["Ann Aalto"], ["Bo Berg"]))
    ours, _ = term.column("Feedback comments")
    term.hand_in({ANN: 4, BO: 4})
    rows = ["Ann Aalto", "", "6.00", ours], ["Bo Berg", "", "6.00", ours + "See me."]
    term.fill(export=term.moodle(*rows))
    assert term.column("Feedback comments", "export-comments.csv") == ["<p>4 of 4 points.</p>"]
    assert term.unmatched[-1] == "The comment says 3 of 4 points, unlike the mark: Bo Berg (id 2)"


def test_our_comment_is_text_on_the_page_and_in_a_spreadsheet():
    text = "<b>=1; =2 & -3;@x"
    comment = moodle.comment([text])
    assert as_text(comment) == comment
    assert "<b>" not in comment
    assert html.unescape(comment) == f"<p>{text}</p>"


def test_the_feedback_zip_has_the_id_second_in_each_name(term):
    term.hand_in({"~Ann_A_1_assignsubmission_file_/": 3, "Red_7_assignsubmission_file_": 4})
    term.grade()
    assert sorted(term.returned) == [
        "Ann A_1_assignsubmission_file_feedback.txt",
        "Red_7_assignsubmission_file_feedback.txt",
    ]


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("Submitted for grading - Graded", SubmissionStatus()),
        ("Submitted for grading - 2 days 12 hours late - Graded - ", SubmissionStatus(True, 2.5)),
        ("Draft (not submitted) - 1 day late", SubmissionStatus(True, 1, draft=True)),
        ("Zur Bewertung abgegeben - 6 Stunden zu spät", SubmissionStatus(True, 0.25)),
        ("已提交 - 2 天之后", SubmissionStatus(True, None)),
        (
            "Submitted - Extension granted until: Monday, 5 October 2026, 9:14 AM",
            SubmissionStatus(),
        ),
        ("Remis - Prolongation jusqu'au vendredi 9 octobre 2026, 23 h 59", SubmissionStatus()),
        ("Remis - En retard de 1 jour 12 heures", SubmissionStatus(True, 1.5)),
        ("Submitted - 3 days 2 hours early", SubmissionStatus(unclear="3 days 2 hours early")),
        ("No submission - Assignment is overdue by: 3 days 2 hours", SubmissionStatus()),
    ],
)
def test_a_status(cell, status):
    assert moodle.read_status(cell) == status
