"""Hints, solutions and swapping, from the command line."""

import json
import shutil
from pathlib import Path

import pytest

from checker.course import built_in
from checker.terminal import listing, render

REFERENCE = built_in().find("1").solution.read_bytes()


def test_without_a_terminal_kata_prints_progress(kata, workspace):
    assert "Next: write discounted_return in exercises" in kata()


def test_each_hint_adds_one_level(kata, workspace):
    assert [kata("hint", "5").count("Hint ") for _ in range(4)] == [1, 2, 3, 3]
    assert kata("hint", "1", "--all").count("Hint ") == 3
    assert kata("hint").startswith("e01_returns")
    assert kata("hint").count("Hint ") == 2


def test_the_solution_needs_a_pass_or_a_yes(kata, e01, answers):
    e01.write_text(answers.wrong, encoding="utf-8")
    for typed in ("n\n", "\n", ""):
        assert "Reference" not in kata("solution", typed=typed, status=1)
    assert "sum(rewards)" in kata("solution", typed="y\n")
    assert "Reference" in kata("solution", "1", "--yes")

    e01.write_text(answers.right, encoding="utf-8")
    shown = kata("solution")
    assert shown.startswith("e01_returns") and "Reference" in shown


@pytest.mark.parametrize(("width", "beside"), [(80, False), (120, True)])
def test_code_is_stacked_where_it_would_not_fit(width, beside):
    code = b"x = '" + b"a" * 45 + b"'"
    first_line = render.plain(listing.side_by_side(code, code, width), width).splitlines()[0]
    assert ("Reference" in first_line) == beside


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (b'\xef\xbb\xbf"""Lesson."""\r\ndef f():\r\n  """Doc."""\r\n  g()\r\n', "def f():\n  g()"),
        (b'def f(): "Doc."; g()', 'def f(): "Doc."; g()'),
        (b"def f(:\n  \x1b[2J", "def f(:\n  ?[2J"),
    ],
)
def test_code_is_shown_without_its_lesson(source, shown):
    assert listing.without_lesson(source) == shown


def test_a_swap_is_marked_until_it_is_undone(kata, e01, answers):
    e01.write_bytes(mine := answers.wrong.replace("\n", "\r\n").encode())
    kata("swap", "1")
    assert e01.read_bytes() == REFERENCE
    assert "1 of 2 passed (1 swapped in)" in kata("list")
    assert [e["swapped"] for e in json.loads(kata("list", "--json"))["exercises"]] == [True, False]
    assert "Nothing to swap" in kata("swap", "1")
    assert "Your edits" not in kata("undo")
    assert e01.read_bytes() == mine
    assert "swapped" not in kata("list")


def test_undo_says_where_later_edits_are(kata, workspace, e01):
    kata("swap", "1")
    e01.write_bytes(edited := REFERENCE + b"# my note\n")
    assert "swapped in, then edited" in kata("list")
    [line] = [line for line in kata("undo").splitlines() if "Your edits" in line]
    assert (workspace.root / line.split()[-1]).read_bytes() == edited


def test_undo_goes_back_through_every_step(kata, e01, e05):
    stub = e01.read_bytes()
    e01.write_bytes(b"mine")
    e05.unlink()
    kata("swap")
    kata("reset")
    assert e01.read_bytes() == stub
    kata("undo")
    assert e01.read_bytes() == REFERENCE
    kata("undo")
    assert e01.read_bytes() == b"mine" and not e05.exists()
    assert "no swap or reset" in kata("undo", status=2)


def test_reset_restores_a_deleted_folder(kata, workspace, e01):
    stub = e01.read_bytes()
    shutil.rmtree(workspace.exercises)
    kata("reset")
    assert e01.read_bytes() == stub


def test_nothing_is_replaced_without_a_backup(kata, workspace, e01):
    e01.write_bytes(b"mine")
    kata("swap", "1", "nonsense", status=2)
    workspace.state.write_bytes(b"a file in the folder's place")
    assert "kata undo" not in kata("swap", status=2)
    assert e01.read_bytes() == b"mine"


def test_nothing_is_replaced_from_outside_a_workspace(kata, workspace, e01, tmp_path, monkeypatch):
    monkeypatch.setattr("checker.workspace.root.HOME", workspace.root)
    monkeypatch.chdir(tmp_path)
    assert "workspace" in kata("swap", status=2)
    assert e01.read_bytes() != REFERENCE


def set_only(workspace, name, handout=False):
    settings = f"format = 1\nhandout = {str(handout).lower()}\n[points]\n{name} = 1\n"
    (workspace.root / "kata.toml").write_text(settings, encoding="utf-8")


def test_the_fast_solution_is_shown_with_its_explanations(kata, workspace):
    assert "has no tuned solution" in kata("solution", "1", "--fast", status=2)
    set_only(workspace, "e19")
    plain = kata("solution", "19", "--yes")
    assert "--fast" in plain and "Trick" not in plain
    assert "Trick" not in kata("solution", "19", "--fast", typed="n\n", status=1)
    assert "Trick 1." in kata("solution", "19", "--fast", "--yes")
    assert "These have one: e19" in kata("solution", "5", "--fast", status=2)


def test_any_exercise_of_a_chapter_leads_to_its_answers(kata, workspace):
    assert "no predictions" in kata("answers", "5", status=2)
    set_only(workspace, "e05 = 1\ne06")
    assert "All rise, except Q[s1, right]" in kata("answers", "5") == kata("answers", "6")


@pytest.mark.parametrize(
    "command", ["solution 21 -y", "solution 21 -y --fast", "answers 21", "swap 21", "swap"]
)
def test_an_assignment_withholds_its_answers(kata, workspace, command):
    set_only(workspace, "e21", handout=True)
    assert "withheld" in kata(*command.split(), status=2)
    assert not list(workspace.exercises.glob("e21*"))


def test_a_swap_that_stops_partway_says_how_to_go_back(kata, e01, e05, monkeypatch):
    def replace_until_full(draft, path):
        if path == e05:
            raise OSError("No space left on device")
        return replace(draft, path)

    mine, replace = e01.read_bytes(), Path.replace
    monkeypatch.setattr(Path, "replace", replace_until_full)
    shown = kata("swap", status=2)
    assert "No space left" in shown and "`kata undo` restores" in shown
    assert e01.read_bytes() == REFERENCE
    kata("undo")
    assert e01.read_bytes() == mine


def test_an_exercise_may_have_no_solution(kata, workspace):
    with (workspace.root / "kata.toml").open("a", encoding="utf-8") as file:
        file.write('[[exercise]]\nid = "e30_own"\ntitle = "Own"\nfunctions = ["f"]\n')
    (workspace.root / "tests/katas").mkdir(parents=True)
    (workspace.root / "tests/katas/test_e30_own.py").write_bytes(b"def test_f(impl): impl.f()")
    for command in ("swap", "solution"):
        assert "without a solution" in kata(command, "30", status=2)
    assert "no hints" in kata("hint", "30")
    assert "e30_own" not in kata("swap")


def test_try_takes_lines_pasted_from_a_lesson(kata, e01, answers):
    e01.write_text(answers.right)
    typed = ">>> for gamma in [0.5]:\n...     print(discounted_return([4, 8], gamma))\n...\n"
    assert "8.0" in kata("try", 1, typed=typed, python=["-m", "checker"])
