"""The table of names and advice."""

import pytest

from checker.course import CourseError
from checker.mistakes.table import Entry, table


def read(tmp_path, *texts):
    for index, text in enumerate(texts):
        (tmp_path / f"{index}.toml").write_text(text, encoding="utf-8")
    return table(tmp_path)


def test_files_are_read_as_one_table_with_families(tmp_path):
    found = read(tmp_path, 'a = "One."', '[slow]\nslow = "Two."\nb = "Three?"')
    assert found == {
        "a": Entry("a", "One."),
        "slow": Entry("slow", "Two.", "slow"),
        "b": Entry("b", "Three?", "slow"),
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('a = "Again."', "has advice already"),
        ('Not_A_Name = "Advice."', "lower-case words"),
        ('b = "no full stop"', "must be sentences"),
        ("b = 3", "must be sentences"),
        ('[slow]\nb = "Advice."', "family slow has no advice"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, text, words):
    with pytest.raises(CourseError, match=words):
        read(tmp_path, 'a = "One."', text)


def test_the_names_that_the_first_release_documented_remain():
    assert {"terminal-leak", "stops-too-early", "sign-flipped"} <= set(table())
