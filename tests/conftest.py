"""What the tests of the checker share."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from checker.cli import main
from checker.course import HOME, built_in
from checker.course.stubs import stub
from checker.engine.judge import Judge
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits
from checker.runtime.worker import Worker
from checker.workspace.folder import Folder
from checker.workspace.root import Workspace

COURSE = built_in()


@pytest.fixture(scope="session")
def wait_for():
    """Polls until a condition holds, and gives its value. It fails after a minute."""

    def wait(condition, pause=lambda: time.sleep(0.02)):
        deadline = time.monotonic() + 60
        while not (value := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            pause()
        return value

    return wait


@pytest.fixture(scope="session")
def wait_until_ended(wait_for):
    """Waits for every one of some processes to end, whether or not it has been reaped."""

    def has_ended(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda processes: wait_for(lambda: all(map(has_ended, processes)))


@pytest.fixture(scope="session")
def worker():
    with Worker(Limits(seconds=1.0, megabytes=500)) as worker:
        yield worker


@pytest.fixture
def code_with():
    """The reference solutions, with source text added to the end of some, such as e04="..."."""

    def build(**additions):
        modules = dict(Code.reference(COURSE.exercises).modules)
        for name, text in additions.items():
            modules[COURSE.find(name).id] += dedent(text).encode()
        return Code(Path("exercises").absolute(), modules)

    return build


@pytest.fixture
def verdict(worker):
    """The result for one exercise of a Code, or for the whole text of its module."""

    def check(name, code):
        exercise = COURSE.find(name)
        if not isinstance(code, Code):
            source = dedent(code).lstrip().encode() if isinstance(code, str) else code
            code = Code(Path("mes exercices é").absolute(), {exercise.id: source, "__init__": b""})
        return Judge(COURSE, code).check(exercise, worker)

    return check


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
def folder(workspace):
    return Folder.of(workspace)


@pytest.fixture
def e01(workspace):
    return workspace.exercises / "e01_returns.py"


@pytest.fixture
def e05(workspace):
    return workspace.exercises / "e05_q_values.py"


@pytest.fixture(scope="session")
def start_kata():
    """Starts a command in a process of its own, with Popen's options, and kills it at the end.

    `python` has the arguments with which Python finds the command, such as ["kata.py"].
    """

    @contextlib.contextmanager
    def start(*words, python=("-m", "checker"), **options):
        with subprocess.Popen([sys.executable, *python, *map(str, words)], **options) as process:
            try:
                yield process
            finally:
                process.kill()

    return start


@pytest.fixture(scope="session")
def kata(start_kata):
    """Runs a command to its end, checks its exit status, and gives what it printed.

    It runs in this process, unless `python` is given. `env` has the variables that differ.
    """

    def run(*words, cwd=".", status=0, typed=None, env=None, python=None, with_stderr=True):
        assert Path(cwd).resolve() != HOME, "Give a cwd, or use the workspace fixture."
        if python:
            env = os.environ | {"PYTHONUTF8": "1"} | (env or {})
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            with start_kata(*words, python=python, cwd=cwd, env=env, **pipes) as process:
                output, errors = map(bytes.decode, process.communicate((typed or "").encode()))
            ended_with, everything = process.returncode, output + errors
        else:
            with contextlib.chdir(cwd):
                done = CliRunner().invoke(
                    main, [*map(str, words)], typed, env, catch_exceptions=False
                )
            ended_with, output, everything = done.exit_code, done.stdout, done.output
        assert ended_with == status, everything
        return everything if with_stderr else output

    return run
