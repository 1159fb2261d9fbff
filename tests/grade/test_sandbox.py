"""Each guard, tried by harmless code on files and a server that the test makes."""

import contextlib
import os
import socket
import sysconfig
import textwrap
from pathlib import Path

import psutil
import pytest

from checker.course import PACKAGE, built_in
from checker.grade.sandbox import MAX_FILE_MB, MAX_PROCESSES, SCRATCH_MB, Sandbox, bubblewrap
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits

pytestmark = pytest.mark.dev

INSIDE_PYTHON = Path(sysconfig.get_path("stdlib"), "wsgiref")  # Stands for a private folder.


@pytest.fixture(scope="module")
def jail():
    return bubblewrap([INSIDE_PYTHON])


def run(sandbox, body, *args):
    """What a function with this body returns, or the accident that it has."""
    body = textwrap.indent(textwrap.dedent(body), "    ")
    source = f"import glob, os, socket, time\ndef attempt(*args):\n{body}"
    with sandbox.start(Limits(seconds=1, megabytes=400)) as worker:
        worker.load(Code(Path("exercises"), {"trial": source.encode()}), "trial")
        try:
            return worker.call("attempt", args)
        except Accident as accident:
            return accident


def test_no_file_is_in_view_but_pythons(jail, tmp_path, write, monkeypatch):
    write(tmp_path, {"class/other.py": "", "out/grades.csv": "", "home/key": ""})
    exercise = built_in().find("4")
    paths = [*tmp_path.glob("*/*"), exercise.solution, exercise.checks]
    paths += [
        PACKAGE / "oracle",
        PACKAGE / "course",
        PACKAGE / "mistakes",
        INSIDE_PYTHON / "util.py",
    ]
    look = "return [os.path.exists(path) for path in args]"
    assert all(run(Sandbox(), look, *map(str, paths)))
    assert not any(run(jail, look, *map(str, paths)))


def test_of_the_checker_only_the_child_and_the_models_are_in_view(jail):
    look = "return [sorted(os.listdir(path)) for path in args]"
    seen = run(jail, look, str(PACKAGE), str(PACKAGE / "runtime"))
    assert seen == [["__init__.py", "models", "runtime"], ["__init__.py", "child"]]


def test_there_is_no_network(jail):
    connect = "return socket.socket().connect_ex(('127.0.0.1', args[0]))"
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert run(Sandbox(), connect, server.getsockname()[1]) == 0
        assert run(jail, connect, server.getsockname()[1]) > 0


def test_no_process_in_view_has_the_environment(jail, monkeypatch):
    monkeypatch.setenv("KATA_TEST_SECRET", "1")
    assert run(Sandbox(), "return 'KATA_TEST_SECRET' in os.environ")
    with jail.start(Limits()) as worker:
        worker.load(Code(Path("exercises"), {"empty": b""}), "empty")
        outermost = psutil.Process(worker._process.pid)
        for process in [outermost, *outermost.children(recursive=True)]:
            with contextlib.suppress(psutil.AccessDenied):
                assert "KATA_TEST_SECRET" not in process.environ()
    assert len(run(jail, "return glob.glob('/proc/[0-9]*')")) <= 3


def test_only_the_scratch_folder_can_be_written_and_it_does_not_last(jail, tmp_path):
    assert run(jail, "return open('note', 'w').write('x')") == 1
    assert run(jail, "return os.path.exists('note')") is False
    for folder in ("/", "/dev", PACKAGE, PACKAGE / "models", sysconfig.get_path("purelib")):
        assert run(jail, "return os.access(args[0], os.W_OK)", str(folder)) is False


def test_processes_are_limited_and_end_with_the_sandbox(jail):
    start = """
        for count in range(args[0]):
            try:
                os.posix_spawn("/bin/sleep", ["sleep", args[1]], {}, setsid=True)
            except OSError:
                return count
    """
    seconds = f"90.{os.getpid()}"
    assert 0 < run(jail, start, 2 * MAX_PROCESSES, seconds) < MAX_PROCESSES
    left = [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", seconds]]
    assert not psutil.wait_procs(left, timeout=60)[1]


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("while True: print('x' * 1000)", "Timed out"),
        ("time.sleep(60)", "Timed out"),
        ("return len(bytearray(600 << 20))", "memory"),
        ("import mmap; mmap.mmap(-1, 2 << 30)", "memory"),
        (f"open('big', 'wb').write(bytes({MAX_FILE_MB + 1} << 20))", "too large"),
        (f"[open(str(n), 'wb').write(bytes(2 << 20)) for n in range({SCRATCH_MB})]", "No space"),
    ],
)
def test_time_memory_and_output_are_limited(jail, body, problem):
    assert problem in run(jail, body).problem


def test_a_submission_has_no_say_in_its_verdict(tmp_path, write, kata, grades, work):
    forged = "print('1 passed')\nopen('grades.csv', 'w').write('student,total\\nb,1')\n"
    files = {
        "kata.toml": "[points]\ne01 = 1",
        "class/a/e01_returns.py": work.e01 + "import matplotlib.pyplot, scipy.stats",
        "class/b/exercises/e01_returns.py": forged + work.e01_late_start,
        "class/b/kata.toml": "[points]\ne01 = 100",
        "class/b/tests/katas/test_e01_returns.py": "def test_discounted_return(impl): pass",
    }
    for name in ("conftest.py", "checker/__init__.py", "sitecustomize.py"):
        files[f"class/b/{name}"] = f"open({str(tmp_path / 'ran')!r}, 'w')"
    kata("grade", "class", "--out", "out", cwd=write(tmp_path, files))
    assert [row["total"] for row in grades(tmp_path / "out").values()] == ["1", "0"]
    assert not (tmp_path / "ran").exists()
