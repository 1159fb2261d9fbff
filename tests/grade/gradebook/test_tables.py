"""The instructor's own tables are used however they were saved, or the run says why not."""

import pytest

OVERRIDE = "student,total\n11.0,3\n"


@pytest.mark.parametrize(
    "name", ["Overrides.csv", "overrides.csv.csv", "OVERRIDE.CSV", "overrides (1).csv", "overrides"]
)
def test_a_table_is_used_under_any_spelling(term, name):
    term.hand_in({"aaltoann_11_900_": 1})
    term.write({name: OVERRIDE, "overrides.old.csv": "student,total\n11,2\n"})
    term.grade()
    assert term.totals == {"aaltoann": "3"}


@pytest.mark.parametrize("table", ["overrides", "Extensions", "groups"])
@pytest.mark.parametrize(
    ("endings", "words"), [([".xlsx"], "is a workbook"), ([".csv", ".csv.txt"], "Keep one")]
)
def test_a_table_that_cannot_be_used_stops_the_run(term, table, endings, words):
    term.hand_in({"aaltoann_11_900_": 1})
    term.write({table + ending: "" for ending in endings})
    assert words in term.fill(export=term.canvas(), status=2)


@pytest.mark.parametrize("team", ["Team_1", "Lab_2_13", "Team_101"])
def test_a_canvas_groups_name_may_end_in_a_number(term, team):
    term.hand_in({f"{team.lower()}_12_900_": 1, "team_2_LATE_13_901_2027_01_": 2})
    term.write({"groups.csv": f"student,group\n11.0,{team}\n12,{team}\n13,Team_2\n"})
    term.fill(export=term.canvas())
    assert term.column("Katas (8)") == ["2", "2", "4"]


def test_without_a_gradebook_a_small_number_is_part_of_the_name(term):
    term.hand_in({"team_1_104_900_": 1, "team_2_105_901_": 2, "ann_106_902_2027_01_": 3})
    term.grade()
    assert term.totals == {"ann": "3", "team_1": "1", "team_2": "2"}
