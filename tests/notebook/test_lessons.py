"""A generated notebook says all that its lesson says, and what it advises works there."""

import ast
import html
import json
import re
import shutil

import pytest
from markdown_it import MarkdownIt

from checker.course import HOME, built_in
from checker.workspace import starter
from checker.workspace.notebooks import writing
from checker.workspace.notebooks.advice import for_notebook
from checker.workspace.notebooks.typeset import equations, markdown

EXERCISES = built_in().exercises
SIGNS = {"le": "<=", "ge": ">=", "ne": "!=", "cdot": "*", "ast": "*", "dots": "...", "top": ".T"}
SIGNS |= {"lvert": "abs(", "rvert": ")", "infty": "inf", "lambda": "lam"}
SIGNS |= dict.fromkeys(["text", "quad", "mathbin", "mathrel"], "")


def lesson_of(exercise):
    return ast.get_docstring(ast.parse(exercise.lesson.read_text(encoding="utf-8")))


def read_back(latex):
    """The plain text that a reader would take these equations for."""
    text = re.sub(r"\\(begin|end)\{aligned\}|\\operatorname\*|\\[\\ ,]", "", latex)
    text = re.sub(r"(sum|max|min|mean)\}?_\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1 over \2 of", text)
    text = text.replace("^{", "**{").replace(r"\_", "UNDERSCORE")
    text = re.sub(r"\\([a-z]+)", lambda name: SIGNS.get(name[1], name[1]), text)
    return re.sub(r"[{}&^_]", "", text).replace("UNDERSCORE", "_")


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: e.id)
def test_no_symbol_of_a_lesson_is_lost(exercise):
    lesson = lesson_of(exercise)
    parts = markdown(lesson).split("$$")
    parts[1::2] = map(read_back, parts[1::2])
    pages = [MarkdownIt().render(part) for part in parts[::2]]
    parts[::2] = [html.unescape(re.sub(r"<[^>]+>", "", page)) for page in pages]

    # What becomes layout: the title's full stop, underlines, the marks of lists, and backticks.
    lesson = re.sub(r"\A(.*)\.\n", r"\1\n", lesson)
    lesson = re.sub(r"(?m)^-{3,}$|^ *(-|[0-9]\.) (?=\S)|`", "", lesson)
    shown = re.sub(r"(?m)^ *(-|[0-9]\.) (?=\S)|`", "", "\n".join(parts))
    assert "".join(shown.split()) == "".join(lesson.split())


@pytest.mark.parametrize(
    ("words", "is_article"),
    [
        ("s has a larger Q", True),
        ("a move", True),
        ("half of a loss", True),
        ("a bonus", True),
        ("0 if a is legal", False),
        ("0 if a leads to t", False),
        ("the action a taken", False),
        ("the chance of a in s", False),
        ("sum over a of policy", False),
        ("s + a", False),
    ],
)
def test_the_article_is_not_set_as_an_action(words, is_article):
    assert (r"\text{a}" in equations(f"x = {words}")) == is_article


def test_equations_are_aligned_outside_parentheses():
    assert "P ( X = k ) &= 0" in equations("P(X = k) = 0")


@pytest.mark.parametrize(
    ("terminal", "notebook"),
    [
        ("`kata show jack --move-cost 6`", '`show("jack", move_cost=6)`'),
        ("`kata show\nrandom-walk`", '`show("random-walk")`'),
        ("`kata check 04`", "`check(4)`"),
        ("`kata check --json`", "`%kata check --json`"),
        ("`kata answers s1`", "`%kata answers s1`"),
        ("`.venv/bin/pip install x` adds\n(on Windows, pip is there),", "`%pip install x` adds,"),
    ],
)
def test_a_command_is_given_as_a_notebook_takes_it(terminal, notebook):
    assert for_notebook(terminal) == notebook


@pytest.fixture(scope="module")
def notebooks():
    made = writing.files(built_in(), starter.files(built_in()))
    return {e.id: json.loads(made[f"notebooks/{e.id}.ipynb"])["cells"] for e in EXERCISES}


def advice(cells):
    text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    return re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", text))


def test_no_notebook_advises_a_command_of_the_terminal(notebooks):
    for cells in notebooks.values():
        assert not [c for c in advice(cells) if re.match(r"!|kata |pytest |pip |\.venv", c)]
    assert "check(4, locate=True)" in advice(notebooks["e04_evaluation"])
    assert "check(4, edit=True)" in advice(notebooks["e04_evaluation"])


@pytest.fixture(scope="module")
def run(tmp_path_factory, kernel):
    """Runs a cell in a solved workspace, with no `kata` on the PATH, and gives its text."""
    root = tmp_path_factory.mktemp("solved")
    starter.create(root, starter.files(built_in()))
    shutil.copytree(HOME / "solutions", root / "exercises", dirs_exist_ok=True)
    (root / "notebooks").mkdir()
    with kernel(root / "notebooks") as execute:

        def run(source):
            text, _ = execute(source)
            assert execute.reply["content"]["status"] == "ok", f"{source}\n{text}"
            return text

        run("import os; os.environ['PATH'] = ''")
        run("import checker.notebook\n%load_ext checker.notebook.commands")
        yield run


@pytest.mark.dev
@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: e.id)
def test_the_examples_run_with_the_solution_in_place(exercise, notebooks, run):
    """The solution gives only the graded functions, so the examples lean on the stub's imports."""
    run("%reset -f")
    for cell in notebooks[exercise.id]:
        source = "".join(cell["source"])
        if source.startswith("check("):
            names = ", ".join(exercise.steps + exercise.functions)
            run(f"from exercises.{exercise.id} import {names}")
        elif cell["cell_type"] == "code":
            printed = run(source)
            if "print(" in source and cell["metadata"].get("tags"):
                for line in re.findall(r"(?m)^# (.*)", source):
                    assert "".join(line.split()) in "".join(printed.split())


@pytest.mark.dev
def test_the_first_test_of_the_lesson_on_laws_runs_in_its_notebook(notebooks, run):
    lesson, *cells = notebooks["t01_policy_laws"]
    run("%reset -f")
    for cell in cells:
        if (source := "".join(cell["source"])).startswith("from "):
            run(source)
    run(re.search(r"(?s)```text\n(def test_the_chain.*?)```", "".join(lesson["source"]))[1])
    run("from exercises import e02_policies\ntest_the_chain(e02_policies)")


@pytest.mark.dev
def test_the_advised_answers_are_given(notebooks, run):
    commands = {c for cells in notebooks.values() for c in advice(cells) if "%kata answers" in c}
    assert len(commands) > 10
    for command in sorted(commands):
        assert "the predictions in" in run(command)


@pytest.mark.dev
def test_no_command_leaves_a_cell_waiting(run):
    assert "For learners:" in run("%kata --help")
    assert "The lab is at http://127.0.0.1:" in run("%kata lab --no-browser --port 0")
    with pytest.raises(AssertionError, match="needs no watch mode"):
        run("%kata watch")
    run("%reset -f\njack_mdp = 'mine'\n%kata try 13")
    assert run("jack_mdp, policy_iteration.__name__") == "('mine', 'policy_iteration')"
    run("%kata reset 1")
    assert "add --yes" in run("%kata solution 1")
    assert "use a terminal" in run("%kata quiz 1")
    assert "Undid the reset" in run("kata undo")


@pytest.mark.dev
def test_the_list_is_of_the_notebooks_own_folder_on_a_host(run, tmp_path, ipynb, answers):
    (tmp_path / "e01_returns.ipynb").write_bytes(ipynb(answers.right))
    listed = run(f"import contextlib\nwith contextlib.chdir({str(tmp_path)!r}):\n    %kata list")
    assert re.search(r"e01_returns +passed", listed)
