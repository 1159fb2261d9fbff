"""Workers are fresh for each module, fair about time, and never left behind."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.course import HOME
from checker.models import CarRental, chain
from checker.runtime import worker as runner
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.child.wire import copied, pack
from checker.runtime.watchdog import Limits, family
from checker.runtime.worker import Cancelled, Worker, WorkerError

CODE = Code(
    Path("exercises").absolute(),
    {
        "toy": b"""\
import time, numpy
def echo(value): return value
def spoil(): numpy.spoiled = True
def spoiled(): return hasattr(numpy, "spoiled")
def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""
    },
)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
plain = st.none() | st.booleans() | st.integers(-(2**70), 2**70) | st.text() | st.binary()


@settings(derandomize=True, database=None, max_examples=50, deadline=None)
@given(st.recursive(plain, lambda x: st.lists(x) | st.tuples(x, x) | st.dictionaries(plain, x)))
def test_plain_data_crosses_the_wire_unchanged(value):
    assert repr(copied(value)) == repr(value)


def test_arrays_and_models_cross_the_pipe(worker):
    worker.load(CODE, "toy")
    sent = [chain(), CarRental(3), np.arange(6).reshape(2, 3).T, np.array(2.0), {1, 2}]
    back = worker.call("echo", [sent])
    assert pack(back) == pack(sent)
    assert not back[0].P.flags.writeable
    assert type(copied(np.int64(3))) is np.int64 and type(worker.call("echo", [np.int64(3)])) is int


@pytest.mark.parametrize("forks", sorted({False, runner.FORKS}))
def test_each_load_is_a_fresh_process(monkeypatch, forks):
    monkeypatch.setattr(runner, "FORKS", forks)
    with Worker(Limits(seconds=0.5)) as worker:
        worker.load(CODE, "toy")
        worker.call("spoil")
        assert worker.call("spoiled")
        worker.load(CODE, "toy")
        assert not worker.call("spoiled")
        with pytest.raises(Accident) as caught:
            worker.call("work", [999])
        assert (caught.value.kind, caught.value.line) == ("timeout", 7)
        assert worker.call("echo", [1]) == 1


@posix
@pytest.mark.dev
def test_waiting_for_the_processor_does_not_count():
    with Worker(Limits(seconds=1)) as worker:
        worker.load(CODE, "toy")
        busy = family(worker._process.pid)[-1]
        busy.suspend()
        threading.Timer(1.5, busy.resume).start()
        assert worker.call("work", [0.05]) is None


def test_many_slow_calls_run_out_of_time():
    with Worker(Limits(total_seconds=0.5)) as worker, pytest.raises(Accident, match="in all"):
        worker.load(CODE, "toy")
        for _ in range(100):
            worker.call("work", [0.5])


def test_closing_cancels_a_call():
    worker = Worker()
    worker.load(CODE, "toy")
    threading.Timer(0.1, worker.close).start()
    with pytest.raises(Cancelled):
        worker.call("work", [999])


def test_a_worker_that_cannot_start_is_not_the_learners_fault():
    with Worker(wrapper=[sys.executable, "-c", "print('no sandbox')"]) as worker:  # noqa: SIM117
        with pytest.raises(WorkerError, match="no sandbox"):
            worker.load(CODE, "toy")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_command(tmp_path, name, start_kata, wait_for, wait_until_ended):
    started = tmp_path / "started"
    source = f"open({str(started)!r}, 'w').close()\nwhile True: pass\n"
    (tmp_path / "e01_returns.py").write_text(source, encoding="utf-8")
    with start_kata(
        *("check", 1, 2, "--impl", tmp_path),
        cwd=HOME,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as kata:
        wait_for(started.exists)
        workers = family(kata.pid)[1:]
        os.kill(kata.pid, getattr(signal, name))
        assert b"Traceback" not in kata.communicate()[1]
    assert workers and wait_until_ended(workers)
