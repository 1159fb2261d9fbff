"""An exercise file runs as a script, however it imports the others and whatever starts it."""

import json
import subprocess
import sys

import pytest

from checker.course import HOME
from checker.workspace import editor

SCRIPT = """\
from checker.models import MDP

from .e01_returns import WHOSE as relative
from e01_returns import WHOSE as sibling
from exercises.e01_returns import WHOSE as absolute

print(relative, sibling, absolute, __name__)
"""


def python(*args, cwd, typed=""):
    command = [sys.executable, *map(str, args)]
    done = subprocess.run(command, cwd=cwd, input=typed, text=True, capture_output=True, timeout=90)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def script(workspace, e01, e05):
    (workspace.exercises / "__init__.py").touch()
    e01.write_text("WHOSE = 'mine'")
    e05.write_text(SCRIPT)
    return e05


def test_a_script_imports_its_own_workspace_in_every_style(script, tmp_path):
    assert python(script, cwd=tmp_path) == "mine mine mine __main__\n"


@pytest.mark.dev
def test_it_runs_under_pdb_and_runs_again(script):
    printed = python("-m", "pdb", script.name, cwd=script.parent, typed="c\nc\nq\n")
    assert printed.count("mine mine mine __main__") == 2


@pytest.mark.dev
def test_it_runs_under_the_debugger_of_vs_code(script, tmp_path):
    printed = python("-m", "debugpy", "--listen", "127.0.0.1:0", script, cwd=tmp_path)
    assert "mine mine mine __main__" in printed


@pytest.mark.dev
@pytest.mark.parametrize("folder", ["exercises", "solutions/fast"])
def test_the_files_of_a_clone_run(folder):
    assert python(f"{folder}/e21_big_jack.py", cwd=HOME) == ""


def test_a_clone_has_the_editor_settings_of_a_workspace():
    for name, text in editor.FILES.items():
        assert json.loads((HOME / name).read_bytes()) == json.loads(text)
