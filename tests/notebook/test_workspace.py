"""Notebooks in a workspace: how they are made, and how the commands read them."""

import json
import os

import nbformat
import pytest

from checker.course import CourseError, built_in
from checker.course.notebooks import Notebook
from checker.workspace import starter
from checker.workspace.notebooks import writing
from checker.workspace.notebooks.typeset import equations, markdown


@pytest.fixture
def save(workspace, ipynb):
    def write(name, *cells):
        (path := workspace.root / "notebooks" / f"{name}.ipynb").parent.mkdir(exist_ok=True)
        path.write_bytes(ipynb(*cells))
        return path

    return write


def e01_result(kata, status):
    return json.loads(kata("check", "1", "--json", status=status))["exercises"][0]


def test_every_exercise_gets_a_valid_notebook_of_its_stubs():
    course = built_in()
    made = writing.files(course, starter.files(course), "https://example.org/katas/")
    for exercise in course.exercises:
        data = made[f"notebooks/{exercise.id}.ipynb"]
        nbformat.validate(json.loads(data))
        notebook = Notebook.read("", data, course)
        assert len(notebook.definitions(exercise)) >= len(exercise.functions)
        assert not notebook.work(exercise)
        assert not notebook.remarks(exercise)
        assert all(statement.node for statement in notebook.program.statements)
        assert b"https://example.org/katas/bellman_katas-" in data
        assert b"from ." not in data


def test_an_update_does_not_bring_back_a_deleted_cell():
    def notebook(*sources):
        return writing._notebook([writing._cell("code", source) for source in sources], "")

    mine = json.loads(notebook("deleted", "old", "same"))
    del mine["cells"][0]
    merged = writing.merge(json.dumps(mine).encode(), notebook("deleted", "new", "same"), "", [])
    assert [cell["source"] for cell in json.loads(merged)["cells"]] == [["new"], ["same"]]


def test_an_address_cannot_be_a_command():
    with pytest.raises(CourseError, match="not an address"):
        writing.files(built_in(), {}, 'https://example.org/"; ls')


@pytest.mark.parametrize(
    ("plain", "latex"),
    [
        ("V[s] = max over legal a of Q[s, a]", r"V[s]&=\max_{\text{legal}\a}Q[s,a]"),
        ("G = gamma**2 * r + ...", r"G&=\gamma^{2}\cdotr+\dots"),
        (
            "abs(x - V*) <= P1 @ X.T   if so",
            r"\lvertx-V^\ast\rvert&\leP_1\mathbin{@}X^\top&&\text{if}\\text{so}",
        ),
        ("a_b = 2 ** (n - 1)\n  + 1", r"\text{a}\_\text{b}&=2^{n-1}\\&\quad+1"),
    ],
)
def test_equations_are_typeset(plain, latex):
    assert "".join(equations(plain).split()) == rf"$$\begin{{aligned}}{latex}\end{{aligned}}$$"


def test_the_rest_of_a_lesson_stays_text():
    lesson = "Title.\n\nV* costs $4 if a<b, `a*b`.\n\n    1  2\n\n    1. One\n\n>>> x\n1"
    assert markdown(lesson).split("\n\n") == [
        "# Title",
        r"V\* costs `$4` if a&lt;b, `a*b`.",
        "```text\n1  2\n```",
        "1. One",
        "```pycon\n>>> x\n1\n```",
    ]


def test_a_failure_names_the_notebook_and_the_cell(kata, save, answers):
    save("Untitled3", "md:Notes", "%ls\n" + answers.wrong.replace("sum(", "1 / 0 + sum("))
    [failure] = e01_result(kata, 1)["failures"]
    place = [failure[key] for key in ("file", "cell", "line")]
    assert place == ["../notebooks/Untitled3.ipynb", "2", 3]
    assert f"notebooks{os.sep}Untitled3.ipynb, cell 2, line 3" in kata("check", "1", status=1)


def test_a_file_uses_a_notebook_and_a_notebook_its_helper(kata, save, answers, e05):
    path = save("e01_returns", "from sums import discounted_return")
    path.with_name("sums.py").write_text(answers.right)
    e05.write_text(answers.leaning)
    assert "2 of 2 passed" in kata("list")


@pytest.mark.dev
def test_the_version_that_passes_more_counts_and_the_verdict_says_so(kata, save, answers, e01):
    save("e01_returns", answers.right)
    e01.write_text(answers.wrong)
    assert "e01_returns.ipynb counts, and not e01_returns.py" in e01_result(kata, 0)["notes"][0]
    assert "1 of 2 passed" in kata("list")
    save("e01_returns", answers.wrong)
    assert e01_result(kata, 1)["failures"][0]["file"] == "e01_returns.py"
    kata("swap", "1")
    assert "e01_returns.py counts, and not e01_returns.ipynb" in e01_result(kata, 0)["notes"][0]
    kata("reset", "1")
    assert e01_result(kata, 1)["notes"] == []


@pytest.mark.dev
def test_one_notebook_may_hold_many_exercises(kata, save, answers):
    e05 = answers.leaning.replace("from .e01_returns import discounted_return\n", "")
    save("all", answers.right, e05)
    assert "2 of 2 passed" in kata("list")
    save("all", answers.wrong, e05)
    assert json.loads(kata("check", "5", "--json", status=1))["exercises"][0]["status"] == "blocked"


@pytest.mark.parametrize("package", ["exercises.", "."])
def test_a_later_exercises_import_does_not_hide_the_answer_above_it(kata, save, answers, package):
    save("all", answers.right, answers.leaning.replace("from .", f"from {package}"))
    assert "2 of 2 passed" in kata("list")


def test_a_clone_is_given_notebooks_and_none_of_a_hand_outs_set_up(kata, tmp_path):
    (tmp_path / "checker" / "course").mkdir(parents=True)
    kata("init", ".", "--notebooks", cwd=tmp_path)
    assert (tmp_path / "notebooks" / "e01_returns.ipynb").is_file()
    assert {p.name for p in tmp_path.iterdir()} == {".kata", "checker", "exercises", "notebooks"}


def test_a_damaged_notebook_is_named(kata, save):
    save("mine").write_text("<<<<<<< HEAD")
    assert "mine.ipynb has merge conflict markers" in e01_result(kata, 1)["notes"][0]
    save("e01_returns").write_text("{")
    assert "e01_returns.ipynb is damaged" in e01_result(kata, 1)["failures"][0]["message"]


def test_an_old_attempt_below_the_check_does_not_hide_the_answer(kata, save, answers):
    save("e01_returns", answers.right, "check(1)", answers.wrong)
    assert "the code above the call of check()" in e01_result(kata, 0)["notes"][0]


def test_an_answer_in_a_text_cell_and_a_renamed_notebook_are_named(kata, save, answers, e01, ipynb):
    save("e01_returns", "md:" + answers.right)
    assert "is in a text cell" in e01_result(kata, 1)["notes"][0]
    save("e01_returns")
    e01.write_bytes(ipynb(answers.right))
    assert "was renamed" in e01_result(kata, 0)["notes"][0]
