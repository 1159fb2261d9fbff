"""`check`, `hint` and `show` in a real kernel."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

pytestmark = pytest.mark.dev

RAISE = "raise NotImplementedError"
ANSWER = "return sum(gamma**t * r for t, r in enumerate(rewards))"


@contextlib.contextmanager
def kernel(folder, python=sys.executable):
    """Gives a function that runs a cell. That gives its output as text, and as HTML or an image."""
    from jupyter_client import KernelManager

    manager = KernelManager()
    manager.kernel_spec.argv[0] = str(python)
    manager.start_kernel(cwd=folder, env=os.environ | {"PYTHONPATH": ""})
    client = manager.client()
    client.start_channels()

    def run(source, **options):
        found = {"text/plain": "", "text/html": "", "image/png": ""}

        def keep(message):
            content = message["content"]
            found["text/plain"] += content.get("text", "") + "\n".join(content.get("traceback", []))
            for kind in found:
                found[kind] += content.get("data", {}).get(kind, "")

        client.execute_interactive(source, timeout=120, output_hook=keep, **options)
        return found["text/plain"], found["text/html"] + found["image/png"]

    try:
        client.wait_for_ready(120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def code_cells(path):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with kernel(tmp_path_factory.mktemp("kernel")) as run:
        yield run


@pytest.fixture
def run(shared, workspace):
    shared(f"%reset -f\nimport os; os.chdir({str(workspace.root)!r})")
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


def test_an_interrupted_check_leaves_the_next_one_sound(run, answers):
    run(answers.endless)
    run("import os, signal, threading")
    run("timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])")
    assert "KeyboardInterrupt" in run("timer.start(); check(1)")[0]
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


def test_the_learners_text_is_escaped(run):
    run("def discounted_return(rewards, gamma):\n    print('<i>')\n    raise KeyError('<script>')")
    _, html = run("check(1)")
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    assert "<i>" not in html
    _, html = run("from checker.models import MDP\nshow(MDP([[[1]]], [[0]], 0, states=['<i>']))")
    assert "&lt;i&gt;" in html
    assert "iVBOR" in html  # A PNG, in base 64.


def test_a_pass_reaches_later_exercises_and_the_terminal(run, answers, kata, e01):
    run(answers.right + "check(1)")
    assert "1 of 2 passed" in kata("list")
    run("%reset -f\nfrom checker.notebook import check, hint")
    run(answers.leaning.replace("from .", "from exercises."))
    assert run("discounted_return([0, 1], 0.5)")[0] == "0.5"
    assert status(run, 5) == "passed"
    e01.write_text(answers.wrong)
    assert status(run, 5) == "blocked"
    run("from exercises.e01_returns import discounted_return")
    assert run("discounted_return([0, 1], 0.5)")[0] == "1"
    assert "use the work in e01_returns.py" in run(answers.right + "check(1)")[0]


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


def test_one_cell_installs_the_checker_on_a_host(workspace, kata, tmp_path, answers):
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
        assert run("from exercises.e01_returns import discounted_return as f; f([3], 0)")[0] == "3"
        run(answers.wrong)
        assert run("print('', check(1).failures[0].mistake)")[0].split()[-1] != "None"
        (host / "e05_q_values.ipynb").unlink()
        assert "Put your e05_q_values.ipynb in" in run("import exercises.e05_q_values")[0]
    assert (own / "numpy").is_symlink()
