"""A workspace with two short exercises, and some ways to answer them."""

from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from checker.cli import main
from checker.course import built_in
from checker.desk import Desk
from checker.stubs import stub
from checker.workspace import Workspace

ANSWERS = SimpleNamespace(
    right="def discounted_return(rewards, gamma):\n"
    "    return sum(gamma**t * reward for t, reward in enumerate(rewards))\n",
    wrong="def discounted_return(rewards, gamma):\n    return sum(rewards)\n",
    endless="def discounted_return(rewards, gamma):\n    while True:\n        pass\n",
    # An answer to e05 that is right exactly when e01 is.
    leaning="import numpy as np\n"
    "from .e01_returns import discounted_return\n"
    "def compute_Q(mdp, V):\n"
    "    Q = mdp.R + discounted_return([0, 1], mdp.gamma) * (mdp.P @ V)\n"
    "    return np.where(mdp.terminal[:, None], 0, Q)\n"
    "def V_from_Q(Q, policy):\n"
    "    return (policy * Q).sum(axis=1)\n",
)


@pytest.fixture
def answers():
    return ANSWERS


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    root = tmp_path / "my katas é"
    (root / "exercises").mkdir(parents=True)
    (root / "kata.toml").write_text("format = 1\n[points]\ne01 = 1\ne05 = 1\n", encoding="utf-8")
    for name in ("1", "5"):
        exercise = built_in().find(name)
        (root / "exercises" / exercise.file).write_bytes(stub(exercise).encode())
    monkeypatch.chdir(root)
    monkeypatch.setenv("COLUMNS", "80")
    return Workspace.find()


@pytest.fixture
def desk(workspace):
    return Desk.of(workspace)


@pytest.fixture
def e01(workspace):
    return workspace.exercises / "e01_returns.py"


@pytest.fixture
def e05(workspace):
    return workspace.exercises / "e05_q_values.py"


@pytest.fixture
def kata(workspace):
    """Runs a command in the workspace, and gives what it printed."""

    def run(*args, status=0, typed=None):
        result = CliRunner().invoke(main, args, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run
