"""Overrides, lateness and extensions."""

import pytest

ANN, BO, CY = "aaltoann_11_901_", "östbo_LATE_12_902_", "colecy_LATE_13_903_"
HEADER = "student,total,reason\n"


def policy(term, text):
    term.write({"kata.toml": f"[points]\ne01 = 4\n[late]\n{text}"})


@pytest.mark.parametrize(
    "overrides",
    [
        HEADER + 'östbo,3.5,"Right, by hand"\n',
        "\ufeffsep=;\r\nStudent;Total;Reason\r\nöstbo;3,5;Right, by hand\r\n;;\r\n",
        "Homework 1\t\n\nreason\tstudent \ttotal\nRight, by hand\t Bo Ost\t3.50\n",
        HEADER + '12,"3,5","Right,\n by hand",,\n',
    ],
)
def test_an_override_reaches_every_file_in_every_run(term, overrides):
    policy(term, "percent = 50")
    term.hand_in({ANN: 1, BO: 1})
    term.fill(export=term.canvas())
    term.write({"overrides.csv": overrides})
    for mark in ("0.00", "7.00"):
        term.fill(export=term.canvas("2.00", mark))
        assert term.totals == {"aaltoann": "1", "östbo": "3.5"}
        assert [float(cell) for cell in term.column("Katas (8)")[:2]] == [2, 7]
        feedback = term.read("feedback/östbo.txt")
        assert feedback.startswith("östbo: 3.5 of 4 points")
        assert "(the checks gave 1): Right, by hand" in feedback


def test_an_override_marks_work_that_could_not_be_read_or_never_came(term):
    term.hand_in({"aaltoann_11_link.html": ""})
    term.write({"overrides.csv": HEADER + "aaltoann,3,At the link\nCy Cole,2,By mail\n"})
    term.fill(export=term.canvas())
    assert term.column("Katas (8)") == ["6", "", "4"]
    assert term.totals == {"aaltoann": "3", "Cole, Cy": "2"}
    assert term.read("feedback/Cole, Cy.txt").endswith("to 2: By mail.\n")
    assert term.read("review.txt") == ""


def test_one_member_of_a_group_can_have_an_override(term):
    term.hand_in({"red_11_901_": 1})
    overrides = HEADER + "red,4,Regraded\nbo,2,Did half\n"
    term.write({"groups.csv": "student,group\n11,Red\n12,Red", "overrides.csv": overrides})
    term.fill("--individually", export=term.canvas())
    assert term.column("Katas (8)") == ["8", "4", ""]


def test_names_that_a_spreadsheet_changed(term):
    term.hand_in({"007/": 1, "=x/": 1})
    term.write({"overrides.csv": HEADER + "7,2\n'=x,3,=1+1\n"})
    term.grade()
    assert term.totals == {"007": "2", "'=x": "3"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("overrides.csv", HEADER + "altoann,3,", "row 2: there is no student 'altoann'. Did you"),
        ("overrides.csv", HEADER + "twin,3,", "could be twin (14) or twin (15)"),
        ("overrides.csv", HEADER + ",3,", "no student ''"),
        ("overrides.csv", HEADER + "aaltoann,3,\n11,2,", "row 3: aaltoann has an override"),
        ("overrides.csv", HEADER + "aaltoann,,", "must be a number"),
        ("overrides.csv", HEADER + "aaltoann,-1,", "must be a number"),
        ("overrides.csv", HEADER + "aaltoann,nan,", "must be a number"),
        ("overrides.csv", HEADER + "aaltoann,85,", "more than the assignment's 4 points"),
        ("overrides.csv", HEADER + "aaltoann,3,5", "decimals"),
        ("overrides.csv", HEADER + "aaltoann,3,5,why", "more cells"),
        ("overrides.csv", "aaltoann,3,why", "header row"),
        ("out/overrides.csv", HEADER, "beside kata.toml"),
        ("extensions.csv", "student,days\nnobody,2", "no student 'nobody'"),
    ],
)
def test_a_table_that_is_unclear_stops_the_run(term, name, text, cause):
    term.hand_in({ANN: 1, "twin_14_904_": 1, "twin_15_905_": 1})
    term.write({name: text})
    assert cause in term.grade(status=2)
    assert not (term.out / "grades.csv").exists()


def test_canvas_says_only_whether_work_was_late(term):
    term.hand_in({ANN: 3, BO: 3, CY: 0.5})
    term.grade()
    assert [*term.totals.values()] == ["3", "0.5", "3"]
    policy(term, "percent = 25")
    term.grade()
    assert term.totals == {"aaltoann": "3", "colecy": "0", "östbo": "2"}
    assert "Late: 25% of the points taken off." in term.read("feedback/östbo.txt")
    assert term.read("review.txt") == ""

    policy(term, "percent_per_day = 10")
    term.write({"extensions.csv": "student,days\ncolecy,1"})
    term.grade()
    assert term.totals == {"aaltoann": "3", "colecy": "0.5", "östbo": "2.6"}
    assert term.read("review.txt").count("not known how late") == 2


def test_moodle_says_how_late(term):
    lateness = {
        "A": "Graded",
        "B": "5 mins 2 secs late",
        "C": "2 days 3 hours late",
        "D": "9 days late",
        "E": "2 days 3 hours late",
        "F": "2 days late",
    }
    policy(term, "percent = 5\npercent_per_day = 10\nmax_percent = 50")
    term.hand_in({f"{name}_{id}_assignsubmission_file/": 4 for id, name in enumerate(lateness, 1)})
    term.write({"extensions.csv": "student,days\nE,2\nF,2"})
    assert "--gradebook" in term.grade(status=2)
    term.fill(export=term.moodle(*([n, f"Submitted - {text}"] for n, text in lateness.items())))
    assert [*term.totals.values()] == ["4", "3.4", "2.6", "2", "3.4", "4"]
    assert "Late by 3 days: 35%" in term.column("Feedback comments")[2]
