"""`check`, `hint` and `show` in a real kernel."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

pytestmark = pytest.mark.dev

RAISE = "raise NotImplementedError"
ANSWER = "return sum(gamma**t * r for t, r in enumerate(rewards))"


def code_cells(path):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


@pytest.fixture(scope="module")
def shared(tmp_path_factory, kernel):
    with kernel(tmp_path_factory.mktemp("kernel")) as run:
        yield run


@pytest.fixture
def run(shared, workspace):
    shared("get_ipython().reset()")  # Unlike %reset, this forgets the cells too.
    shared(f"import os; os.chdir({str(workspace.root)!r})")
    shared("from checker.notebook import check, hint, show")
    return shared


def status(run, name=1):
    return run(f"print('', check({name}).status)")[0].split()[-1]


def test_the_verdict_follows_the_latest_definition(run, answers):
    assert "write discounted_return, and run its cell" in run("check(1)")[0]
    run(answers.wrong)
    text, _ = run("check(1)")
    assert text.count("e01_returns") == 1
    assert "this notebook, cell [" in text
    run(answers.endless)
    assert "Timed out" in run("check(1)")[0]
    run(answers.right)
    assert status(run) == "passed"
    run(answers.right.replace("return s", "return (s"))
    assert "SyntaxError" in run("check(1)")[0]
    run(answers.right)
    assert "SyntaxError" not in run("check(1)")[0]
    run("discounted_return = discounted_return([1], 0.5)")
    assert "now holds a value" in run("check(1)")[0]
    assert status(run) == "passed"
    run("del discounted_return")
    assert status(run) == "todo"


def test_a_renamed_function_is_said_to_be_an_old_one(run, answers):
    def run_in_one_cell(source):
        run(f"get_ipython().run_cell({source!r}, store_history=True, cell_id='a');")

    run_in_one_cell(answers.right)
    run_in_one_cell(answers.right)
    assert "no longer does" not in run("check(1)")[0]
    run_in_one_cell(answers.right.replace("_return", ""))
    assert "no longer does" in run("check(1)")[0]


def test_an_interrupted_check_leaves_the_next_one_sound(run, answers):
    run("import os, signal\nKERNEL = os.getpid()")
    run(answers.endless.replace("while", "os.kill(KERNEL, signal.SIGINT)\n    while"))
    assert "KeyboardInterrupt" in run("check(1)")[0]
    run(answers.right)
    assert status(run) == "passed"


def test_helpers_and_values_are_the_kernels_own(run, answers):
    run("import numpy.absent")
    run("%time import numpy\nNS = []\ndef power(x, n):\n    return numpy.float64(x) ** NS[n]")
    run("NS.extend(absent)")
    run("getattr(NS, 'extend')(range(20_000))")
    run(answers.right.replace("gamma**t", "power(gamma, t)"))
    assert status(run) == "passed"
    run("def power(x, n):\n    return ONE\nONE = 1", store_history=False)
    assert "expected" in run("check(1)")[0]


# Each leaves `one()` giving 1.
KERNELS = {
    "a lambda": ["N = 1", "one = lambda: N"],
    "a closure": ["def make(n):\n    return lambda: n", "N = 1; one = make(N)", "N = 2"],
    "a partial": ["import functools\ndef f(n): return n", "one = functools.partial(f, 1)"],
    "a cache": ["from functools import cache\n@cache\ndef one(): return N", "N = 1"],
    "an object": [
        "import dataclasses as d\n@d.dataclass\nclass C:\n    n: int = 0",
        "c = C()",
        "c.n = 1",
        "def one(): return c.n",
    ],
    "a table of functions": ["def f(): return 1", "T = {'f': f}", "def one(): return T['f']()"],
    "an alias": ["def f(): return 1", "one = f", "def f(): return 2"],
    "a default": ["N = 1", "def one(n=N, *, m=N): return n * m", "N = 2"],
    "a deleted default": ["N = 1", "def one(n=N): return n", "del N"],
    "a timed cell": ["def one(): return 2", "%%time\ndef one():\n    return 1"],
    "a branch": ["if True:\n    def one():\n        return 1\nelse:\n    def one(): return 2"],
    "a cell that failed": ["def one(): return 1", "1 / 0\ndef one(): return 2"],
    "a star": ["from math import *\nfrom absent import *", "def one(): return exp(0) * (pi > 3)"],
    "a submodule": ["import xml.dom.minidom, absent", "def one(): return bool(xml.dom.minidom)"],
    "arrays": [
        "import numpy as np\nA, x = np.full(2, -np.inf), np.float32(1)",
        "def one(): return float(x + np.exp(A[0]))",
    ],
    "a huge table": [
        "import numpy as np\nT = np.random.rand(99_999)\nT[0] = 1",
        "def one(): return T[0]",
    ],
    "a list that holds itself": ["T = [1]; T.append(T)", "def one(): return T[1][0]"],
    "the future": ["from __future__ import annotations", "def one() -> Absent: return 1"],
}


@pytest.mark.parametrize("cells", KERNELS.values(), ids=list(KERNELS))
def test_a_function_is_checked_as_the_kernel_runs_it(run, answers, cells):
    for cell in [*cells, answers.right.replace("return ", "return one() * ")]:
        run(cell)
    assert status(run) == "passed", run("check(1)")[0]


@pytest.mark.parametrize("seed", range(3))
def test_a_pass_that_the_saved_notebook_shows_earns_its_mark(
    run, workspace, ipynb, kata, answers, seed
):
    answer = answers.right.replace("gamma**t", "N * T[0, 0] * power(gamma, t)")
    helpful = [
        "import numpy as np, absent",
        "T = np.zeros((2, 2))\ngetattr(np, 'fill_diagonal')(T, 1)",
        "if __name__ == '__main__':\n    N = 1",
        "def power(x, n):\n    return x**n",
        answer,
    ]
    harmful = [
        "N = 2",
        "T *= 3",
        "del power",
        "power = lambda x, n: x",
        answers.wrong,
        "def power(:",
    ]
    harmful += ["discounted_return = discounted_return([1], 0.5)", answer.replace("_return", "")]
    draw, cells, passes = random.Random(seed), [], 0
    path = workspace.root / "work.ipynb"

    def add(source):
        cells.insert(draw.randint(0, len(cells)), cell := [source, []])
        return cell

    def execute(cell):
        run(cell[0])
        cell[1] = run.outputs

    for _ in range(4):
        for source in helpful:
            execute(add(source))
        for _ in range(draw.randint(0, 2)):
            execute(add(draw.choice(helpful + harmful)))
        execute(add("check(1)"))
        for _ in range(draw.randint(3, 9)):
            cell, step = draw.choice(cells), draw.choice(["add", "edit", "run", "delete"])
            if step == "add":
                execute(add(draw.choice(harmful)))
            elif step == "edit":
                cell[0] = draw.choice(helpful + harmful)
            elif step == "run":
                execute(cell)
            elif len(cells) > 1:
                cells.remove(cell)
        path.write_bytes(ipynb(*cells))
        if "1 of 1 functions pass" in str(cells):
            passes += 1
            kata("check", "1")
            assert "The zip scores 1 of 2" in kata("submit")
    assert passes


def test_the_learners_text_is_escaped(run):
    run("def discounted_return(rewards, gamma):\n    print('<i>')\n    raise KeyError('<script>')")
    _, html = run("check(1)")
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    assert "<i>" not in html
    _, html = run("from checker.models import MDP\nshow(MDP([[[1]]], [[0]], 0, states=['<i>']))")
    assert "&lt;i&gt;" in html
    assert "iVBOR" in html  # A PNG, in base 64.


def test_a_saved_pass_reaches_later_exercises_and_the_terminal(
    run, answers, kata, ipynb, workspace
):
    path = workspace.root / "e01_returns.ipynb"
    run(answers.right + "check(1)")
    path.write_bytes(ipynb(answers.wrong, ("check(1)", run.outputs)))
    assert "1 of 2 passed" in kata("list")
    run("%reset -f\nfrom checker.notebook import check, hint")
    run(answers.leaning.replace("from .", "from exercises."))
    run("import exercises.e01_returns")
    assert run("discounted_return([0, 1], 0.5)")[0] == "0.5"
    assert status(run, 5) == "passed"

    path.write_bytes(ipynb(answers.wrong))
    assert status(run, 5) == "blocked"
    assert run("discounted_return([0, 1], 0.5)")[0] == "1"
    assert run("exercises.e01_returns.discounted_return([0, 1], 0.5)")[0] == "1"
    path.write_bytes(ipynb("md:Title", "x = 1\n" + answers.wrong.replace("sum(", "1 / 0 + sum(")))
    text = re.sub(r"\x1b.*?m", "", run("discounted_return([0, 1], 0.5)")[0])
    assert "e01_returns.ipynb, cell 2:3" in text
    assert "1 / 0" in text


def test_an_earlier_exercise_of_the_same_notebook_takes_the_blame(run, answers):
    run(answers.leaning.replace("from .e01_returns import discounted_return\n", answers.wrong))
    assert status(run, 5) == "blocked"


def test_a_later_exercises_import_does_not_hide_the_answer_above_it(run, answers):
    run("from exercises.e01_returns import discounted_return")
    assert "write discounted_return, and run its cell" in run("check(1)")[0]
    run(answers.right)
    run("from exercises.e01_returns import discounted_return")
    text, _ = run("check(1)")
    assert "1 of 1 functions pass" in text and "or an import" in text


def test_hints_are_counted_with_the_terminals(run, kata):
    kata("hint", "1")
    assert "Hint 2/" in run("hint(1)")[0]
    assert run("hint(99)")[0].startswith("No exercise matches '99'")


def test_a_subject_is_drawn_with_the_kernels_code(run, workspace):
    (workspace.root / "kata.toml").write_text("format = 1")
    for path in sorted(Path(__file__).parents[2].glob("solutions/e0[1-6]*.py")):
        run(path.read_text(encoding="utf-8"))
    text, shown = run("show('chain')")
    assert "0.735" in text
    assert "iVBOR" in shown
    assert "iVBOR" in run("show(4)")[1]
    run("def evaluation_sweep(mdp, policy, V):\n    return 1 / 0")
    assert re.search(r"this notebook, cell \[\d+\], line 2", run("show(4)")[0])


def test_one_cell_installs_the_checker_on_a_host(workspace, kata, kernel, tmp_path, answers):
    """The host has this environment's libraries, but no checker and no workspace."""
    kata("init", str(tmp_path / "made"), "--notebooks")
    host = shutil.copytree(tmp_path / "made" / "notebooks", tmp_path / "content")
    subprocess.run([sys.executable, "-m", "venv", venv := tmp_path / "venv"], check=True)
    libraries = Path(sysconfig.get_path("purelib"))
    own = Path(sysconfig.get_path("purelib", vars={"base": venv}))
    for path in libraries.iterdir():
        if not ("bellman" in path.name or path.name == "checker" or (own / path.name).exists()):
            (own / path.name).symlink_to(path)

    python = venv / ("Scripts" if os.name == "nt" else "bin") / "python"
    with kernel(host, python) as run:
        run("import numpy, os; os.environ['PIP_NO_INDEX'] = '1'")
        assert "No module named" in run("import checker")[0]
        printed = [
            run(cell.replace(RAISE, ANSWER))[0] for cell in code_cells(host / "e01_returns.ipynb")
        ]
        assert any("1 of 1 functions pass" in text for text in printed), printed
        saved = host / "e01_returns.ipynb"
        saved.write_bytes(saved.read_bytes().replace(RAISE.encode(), ANSWER.encode()))
        assert run("from exercises.e01_returns import discounted_return as f; f([3], 0)")[0] == "3"
        run(answers.wrong)
        assert run("print('', check(1).failures[0].mistake)")[0].split()[-1] != "None"
        (host / "e05_q_values.ipynb").unlink()
        assert "Put your e05_q_values.ipynb in" in run("import exercises.e05_q_values")[0]
    assert (own / "numpy").is_symlink()
