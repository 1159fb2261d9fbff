"""Unusual code that is right passes, and the machine never decides whose fault a delay is."""

import multiprocessing
from collections import deque
from dataclasses import replace

import psutil
import pytest

from checker.course import Course, built_in
from checker.engine.judge import Judge
from checker.runtime import watchdog
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.watchdog import TICK, Limits, Usage, time_used
from checker.runtime.worker import Worker

TOTAL = "def total(r, g): return sum(g**t * x for t, x in enumerate(r))\n"
RIGHT = TOTAL + "discounted_return = total\n"
TOY = b"""
import multiprocessing, time
def double(x):
    print("in another process")
    return 2 * x
def in_pool(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.map(double, [1, 2])
def sleep():
    time.sleep(999)
"""


@pytest.fixture
def toy(tmp_path):
    return Code(tmp_path / "exercises", {"toy": TOY})


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_pool_of_processes_works(worker, toy, method):
    worker.load(toy, "toy")
    for _ in range(10 if method == "fork" else 1):
        assert worker.call("in_pool", [method], seconds=20) == [2, 4]


@pytest.mark.parametrize(
    "preamble",
    [
        b"import faulthandler; faulthandler.enable()",
        b"import argparse; argparse.ArgumentParser().parse_args()",
        "# Café".encode("cp1252"),
    ],
)
def test_a_scripts_habits_do_no_harm(verdict, preamble):
    assert verdict("e01", preamble + b"\n" + RIGHT.encode()).status == "passed"


def history(*readings):
    """Measurements a tick apart, from (processor seconds, idle seconds, states)."""
    usages = (
        Usage(TICK * n, idle, {1: used}, 0, states)
        for n, (used, idle, states) in enumerate(readings)
    )
    return deque(usages, maxlen=watchdog.QUIET_TICKS)


@pytest.mark.parametrize(
    ("states_are_true", "readings", "counted"),
    [
        (True, [(0, 0, set()), (0, 0, {"sleeping"})], TICK),
        (True, [(0, 0, set()), (0, 0, {"sleeping", "running"})], 0),  # A thread waits its turn.
        (True, [(0, 0, set()), (0, 0.2, {"running"})], 0),  # A container is throttled.
        (False, [(0, 0, set()), (0, 0.1, {"running"})], TICK),  # It sleeps, with a core to spare.
        (False, [(0, 0, set()), (0, 0, {"running"})], 0),  # It is starved.
        (False, [(0.005 * n, 0, {"running"}) for n in range(30)], 0.005),
        (False, [(0, 0, {"running"})] * 30, TICK),  # It sleeps on a busy machine.
    ],
)
def test_sleeping_counts_and_waiting_does_not(monkeypatch, states_are_true, readings, counted):
    monkeypatch.setattr(watchdog, "STATES_ARE_TRUE", states_are_true)
    monkeypatch.setattr(watchdog, "slowness", lambda: 1)
    assert time_used(history(*readings)) == pytest.approx(counted)


@pytest.mark.dev
def test_a_sleep_times_out_where_every_process_is_called_running(monkeypatch, toy):
    monkeypatch.setattr(watchdog, "STATES_ARE_TRUE", False)
    monkeypatch.setattr(watchdog, "LAST_RESORT", float("inf"))
    monkeypatch.setattr(psutil.Process, "status", lambda _: "running")
    with Worker(Limits(seconds=0.3)) as worker, pytest.raises(Accident, match="Timed out"):
        worker.load(toy, "toy")
        worker.call("sleep")


HELPER = """
def helper(rewards):
    count = 0
    while count < 50:
        for _ in range(20):
            count += 0.5
    return count
"""


@pytest.mark.dev
@pytest.mark.parametrize(
    ("body", "loop"),
    [
        ("while rewards:\n        helper(rewards)", "while rewards:"),
        ("while gamma:\n        n = 0\n        while n < 999:\n            n += 1", "while gamma:"),
        ("for _ in iter(int, 1):\n        helper(rewards)", "for _ in iter(int, 1):"),
    ],
)
def test_a_timeout_quotes_the_loop_that_never_ends(verdict, body, loop):
    (failure,) = verdict(
        "e01", f"{HELPER}def discounted_return(rewards, gamma):\n    {body}"
    ).failures
    assert (failure.kind, failure.source) == ("timeout", loop)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("while True: discounted_return([1] * 9999, 0.5)", "imported"),
        ("discounted_return([1], None)", "TypeError"),
    ],
)
def test_a_line_that_runs_on_import_takes_the_blame(verdict, code_with, line, words):
    code = code_with(e05=f"from .e01_returns import discounted_return\n{line}\n")
    result = verdict("e05", code)
    (failure,) = result.failures
    assert (result.status, failure.file, failure.source) == ("failed", "e05_q_values.py", line)
    assert words in failure.message


@pytest.mark.parametrize(
    "line",
    [
        "print(f'{'a'}')",
        "print(f'{\"\\n\".join([])}')",
        "type Rewards = list[float]",
        "from math import sumprod",
        "open(DATA).close()",
    ],
)
def test_a_hand_out_refuses_what_a_grader_may_lack(worker, tmp_path, line):
    (data := tmp_path / "data.txt").touch()
    exercise = replace(built_in().find("1"), withheld=True)

    def check(line):
        source = f"DATA = {str(data)!r}\n{RIGHT}{line}\n".encode()
        code = Code(tmp_path / "exercises", {exercise.id: source})
        return Judge(Course((exercise,)), code).check(exercise, worker)

    assert [failure.line for failure in check(line).failures] == [4]
    assert check("""print(f"{ {'a': 1}['a']:#x}\\n {f'{1}'} #")""").status == "passed"
