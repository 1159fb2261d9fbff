"""A loop that repeats itself is stopped at once, and one that is only slow never is."""

from pathlib import Path
from textwrap import dedent

import pytest

from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code


def outcome(worker, source, seconds, **others):
    """What stops `run`, whose loop would take far longer than its deadline if it did end."""
    modules = {name: dedent(text).encode() for name, text in {"toy": source, **others}.items()}
    worker.load(Code(Path("exercises").absolute(), modules), "toy")
    with pytest.raises(Accident) as caught:
        worker.call("run", seconds=seconds)
    assert caught.value.kind == "timeout"
    return caught.value


ENDLESS = {
    "nothing": "def run():\n    while True:\n        pass",
    "a change that is never reset": """\
        def run():
            while True:
                V, change = np.zeros(2), 0.0
                while change == 0 or change > 1e-10:
                    V, old = sweep(V), V
                    change = max(change, abs(V - old).max())
        import numpy as np
        def sweep(V): return 1 + 0.9 * V
        """,
    "a see-saw": "def run(a=0):\n    while a < 2:\n        a = 1 - a",
    "not a number": "def run(V=1.0):\n    while not V < 0:\n        V = 2 * V - V / 2",
    "a bare except": """\
        def run():
            while True:
                try: pass
                except: pass
        """,
}
LONG = 10**15
SLOW = {
    "a local": f"def run(n=0):\n    while n < {LONG}: n += 1",
    "a global": f"""
        n = 0
        def tick():
            global n
            return (n := n + 1)
        def run():
            while tick() < {LONG}: pass
        """,
    "a closure": f"""
        def counter(n=0):
            def tick():
                nonlocal n
                return (n := n + 1)
            return tick
        def run(tick=counter()):
            while tick() < {LONG}: pass
        """,
    "a default": f"""
        def tick(n=[0]):
            n[0] += 1
            return n[0]
        def run():
            while tick() < {LONG}: pass
        """,
    "a class": f"""
        class Laps: n = 0
        def run():
            while Laps.n < {LONG}: Laps.n += 1
        """,
    "a cache": f"""
        import functools
        @functools.cache
        def box(): return [0]
        def run():
            while box()[0] < {LONG}: box()[0] += 1
        """,
    "another module": f"""
        from . import other
        def run():
            while other.n < {LONG}: other.n += 1
        """,
    "an iterator": f"def run(i=iter(range(1, {LONG}))):\n    while next(i, 0): pass",
    "a generator": f"def run(i=(1 for _ in range({LONG}))):\n    while next(i, 0): pass",
    "whoever reads a generator": f"""
        def ones():
            while True: yield 1
        def run():
            for _ in zip(range({LONG}), ones()): pass
        """,
    "an outer for": f"""
        import itertools
        def run():
            for _ in itertools.repeat(0, {LONG}):
                while _: pass
        """,
    "a comprehension": f"""
        import itertools
        def run():
            while [x for x in itertools.repeat(0, {LONG}) if x]: pass
        """,
    "a clock": "import time\ndef run():\n    while time.time() < 1e15: pass",
    "luck": "import numpy as np\ndraw = np.random.rand\ndef run():\n    while draw() > 0: pass",
    "a thread": """
        import threading
        done = []
        threading.Timer(999, done.append, [1]).start()
        def run():
            while not done: pass
        """,
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_loop_that_repeats_is_known_to_be_endless(worker, name):
    accident = outcome(worker, ENDLESS[name], seconds=3)
    assert "every variable the same" in accident.problem
    assert accident.line == (4 if "reset" in name else 2)


@pytest.mark.dev
@pytest.mark.parametrize("where", SLOW)
def test_a_loop_gets_its_whole_time_wherever_its_progress_is(worker, where):
    accident = outcome(worker, SLOW[where], 0.35, other="n = 0", time="# Python's own comes first.")
    assert "far past the time" in accident.problem
