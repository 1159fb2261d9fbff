"""The private seed is made once, and kept where a regrade finds it and students don't."""

import pytest

from checker.course import CourseError, built_in
from checker.grade.seed import private_seed


def test_a_regrade_into_another_folder_gets_the_same_seed(course, tmp_path):
    said, homework = [], course("[points]\ne01 = 1")
    first, second = (private_seed(homework, tmp_path / out / "seed", said.append) for out in "ab")
    assert first == second > 0
    assert len(said) == 1 and str(tmp_path / "kata.seed") in said[0]


def test_a_workspace_never_gets_a_seed(course, tmp_path):
    (tmp_path / "exercises").mkdir()
    spare = tmp_path / "marks" / "seed"
    assert private_seed(course(""), spare, print) == private_seed(built_in(), spare, print)
    assert not list(tmp_path.glob("*.seed"))


def test_the_seed_still_counts_once_its_folder_has_become_a_workspace(course, tmp_path):
    first = private_seed(course(""), tmp_path / "spare", print)
    (tmp_path / "exercises").mkdir()
    assert private_seed(course(""), tmp_path / "spare", print) == first


def test_private_cases_can_be_turned_off(course, tmp_path):
    assert private_seed(course("private_cases = false"), tmp_path / "spare", print) == 0


def test_a_seed_is_read_as_notepad_saves_it_and_never_replaced(course, tmp_path, write):
    write(tmp_path, {"kata.seed": "\ufeff# Ours.\r\n 12 \r\n\r\n"})
    assert private_seed(course(""), tmp_path / "spare", print) == 12
    write(tmp_path, {"kata.seed": ""})
    with pytest.raises(CourseError, match=r"kata\.seed must hold"):
        private_seed(course(""), tmp_path / "spare", print)
