"""The one caller of the exercises' functions for drawing. A result is fit to draw, or refused."""

import ast
import contextlib
import functools
import math
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from checker import expect
from checker.course import counted
from checker.course.source import UNPARSABLE, parse
from checker.demos.versions import Broken, Version, Versions
from checker.models import MDP, Array
from checker.runtime.child.accidents import Accident, printable, quoted
from checker.runtime.child.code import Code
from checker.runtime.pool import Pool
from checker.runtime.watchdog import Limits
from checker.runtime.worker import Worker

T = TypeVar("T")

DRIVER = "_driver"
# Seconds for one call. Code that passes its checks may be slow, but other code may never end.
PASSING_SECONDS, FAILING_SECONDS = 300.0, 15.0
BUDGET = 25.0  # Seconds of work for a picture, so that the whole command ends within 30.
LARGEST = 1e12  # No right answer comes near this, and far beyond it a chart's axes overflow.
UNITS = ((3600, "hour"), (60, "minute"), (1, "second"))

# The code that each worker has loaded, and the MDP that it holds.
_contents = weakref.WeakKeyDictionary[Worker, tuple[Code, MDP | None]]()


def new_pool(size: int = 1) -> Pool:
    """Its workers are always used again, since one may hold the code and the MDP already."""
    limits = Limits(PASSING_SECONDS + 1, math.inf, megabytes=2048)
    return Pool(size, lambda: Worker(limits), reuse=True)


class Learner:
    """Calls functions by name. Any thread may read what it is doing from its attributes."""

    def __init__(self, versions: Versions, pool: Pool) -> None:
        self.versions, self.pool = functools.cache(versions), pool
        self.stage = ""  # Set by the caller: "Improving policy 2".
        self.activity = "Starting"
        self.warn: Callable[[str], object] | None = None  # Is told if the work will take long.
        self.checkpoint: Callable[[], None] = lambda: None  # Called where work could resume later.
        self.doubts: list[str] = []  # On the functions that were used although they fail.
        self.took = 0.0  # The processor seconds of the last call.
        self._deadline = time.monotonic() + BUDGET

    @property
    def progress(self) -> str:
        return ". ".join(filter(None, [self.stage, self.activity]))

    @property
    def time_left(self) -> float:
        return max(self._deadline - time.monotonic(), 1.0)

    def each(
        self,
        function: str,
        cases: Sequence[Sequence[Any]],
        check: Callable[[Any], T],
        seconds: float = math.inf,
        exact: bool = False,
    ) -> list[T]:
        """The result for each case's arguments, through `check`, which may raise Mismatch.

        With `exact`, a linear solve stands in wherever the function calls policy_evaluation.
        """
        self.activity = f"Checking {function}"
        version = self.versions(function)
        if version.module not in version.code.modules:
            raise _missing(version, version.module)
        self.activity = f"{version.name} is running"
        seconds = min(seconds, PASSING_SECONDS if version.verdict == "passes" else FAILING_SECONDS)
        mdp = cases[0][0] if len(cases) == 1 and isinstance(cases[0][0], MDP) else None
        request = [version.module, function, bool(mdp), [c[bool(mdp) :] for c in cases], exact]
        with self.pool.worker(lambda worker: _has(worker, version.code, mdp)) as worker:
            try:
                _prepare(worker, version.code, mdp)
                answers, self.took = worker.call("call", request, seconds=seconds)
                results = [check(got) for got in answers]
            except Accident as accident:
                _contents.pop(worker, None)  # Whatever it left behind, the next call starts afresh.
                raise _no_answer(version, accident, seconds, worker.printed) from None
            except expect.Mismatch as mismatch:
                law = printable(mismatch.law, 600)
                problem = f"{version.name} gave an answer that can't be drawn. {law}"
                raise blame(version, problem, worker.printed) from None
        if version.doubt not in ("", *self.doubts):
            self.doubts.append(version.doubt)
        return results

    def call(self, function: str, *args: Any, check: Callable[[Any], T], **how: Any) -> T:
        return self.each(function, [args], check, **how)[0]

    def array(self, function: str, *args: Any, shape: tuple[int, ...], where: Any = True) -> Array:
        return self.call(function, *args, check=lambda got: drawable(got, shape, where))

    def values(self, function: str, mdp: MDP, *args: Any) -> Array:
        return self.array(function, mdp, *args, shape=(mdp.n_states,))

    def policy(self, function: str, mdp: MDP, *args: Any) -> Array:
        return self.call(function, mdp, *args, check=lambda got: expect.expect_policy(mdp, got))

    def solution(self, function: str, mdp: MDP, *args: Any, **how: Any) -> tuple[Array, Array]:
        def check(got: Any) -> tuple[Array, Array]:
            V, policy = expect.pair(got, "(V, policy)")
            return drawable(V, (mdp.n_states,)), expect.expect_policy(mdp, policy)

        return self.call(function, mdp, *args, check=check, **how)

    def mdp(self, function: str, *args: Any, size: tuple[int, int], gamma: float) -> MDP:
        def check(got: Any) -> MDP:
            mdp: MDP = expect.expect_type(got, MDP, "an MDP")
            if mdp.R.shape != size or mdp.gamma != gamma:
                wanted = f"{size[0]} states, {size[1]} actions and gamma={gamma:g}"
                raise expect.Mismatch(f"The result is {mdp!r}, but should have {wanted}.")
            drawable(mdp.R, size)
            return mdp

        return self.call(function, *args, check=check)

    def time(self, function: str, *args: Any) -> float:
        """The processor seconds that a call takes, or 0 if the function can't be timed."""
        samples: list[float] = []
        with contextlib.suppress(Broken):
            if self.versions(function).verdict == "passes":
                while len(samples) < 2 and sum(samples) < 0.5:  # The first may build Jack's tables.
                    self.call(function, *args, check=id)
                    samples.append(self.took)
        return min(samples, default=0.0)

    @contextlib.contextmanager
    def forecast(self, calls: float, function: str, *args: Any) -> Iterator[None]:
        """Warn if the block, which costs about so many calls like this one, will take long."""
        if not self.warn:  # As in a browser, which has no thread for the timer.
            yield
            return
        seconds = calls * self.time(function, *args)
        warning = (
            f"This will take {about(seconds)}, nearly all of it in {function}. "
            'See "From loops to arrays" in exercise 5 to speed it up.'
        )
        # The block may not need this function after all, and then it ends before the warning.
        timer = threading.Timer(2, self.warn, [warning])
        if seconds > self.time_left:
            timer.start()
        try:
            yield
        finally:
            timer.cancel()


def drawable(got: Any, shape: tuple[int, ...] = (), where: Any = True) -> Array:
    """A result as modest numbers of this shape, with 0 at the entries outside `where`."""
    array = np.where(where, expect.numbers(got, shape, where), 0.0)
    if (largest := abs(array).max()) > LARGEST:
        raise expect.Mismatch(f"The result holds {largest:.3g}: far too large to be right.")
    return array


def about(seconds: float) -> str:
    size, unit = next((size, unit) for size, unit in UNITS if seconds > 1.5 * size or size == 1)
    return f"about {counted(max(round(float(f'{seconds / size:.2g}')), 1), unit)}"


def blame(version: Version, problem: str, printed: str = "") -> Broken:
    """A problem with a result, placed at the function's only `return`, or else at its `def`."""
    line = 0
    with contextlib.suppress(*UNPARSABLE):
        for node in parse(version.code.modules[version.module]).body:
            if isinstance(node, ast.FunctionDef) and node.name == version.function:
                returns = [part for part in ast.walk(node) if isinstance(part, ast.Return)]
                line = (returns[0] if len(returns) == 1 else node).lineno
    return _placed(version, problem, version.module, line, printed)


def _has(worker: Worker, code: Code, mdp: MDP | None) -> bool:
    loaded, held = _contents.get(worker, (None, None))
    return loaded is code and mdp in (None, held)


def _prepare(worker: Worker, code: Code, mdp: MDP | None) -> None:
    if not _has(worker, code, None):
        driver = Path(__file__).with_name("driver.py").read_bytes()
        worker.load(code.replacing({DRIVER: driver}), DRIVER)
        _contents[worker] = code, None
    if not _has(worker, code, mdp):
        worker.call("hold", [mdp])
        _contents[worker] = code, mdp


def _no_answer(version: Version, accident: Accident, seconds: float, printed: str) -> Broken:
    if accident.absent:
        return _missing(version, accident.absent)
    problem, error = f"{version.name} gave no answer. {accident.problem}", accident.error
    if accident.kind == "todo":
        problem = f"{accident.problem} is still to be written."
    elif accident.kind == "timeout":
        slow = version.verdict == "passes"
        cause = "It is too slow at this size." if slow else "Is there an endless loop?"
        problem = f"{version.name} was stopped after {seconds:.3g} seconds. {cause}"
        error = "timeout"
    if accident.module in ("", DRIVER):
        return _placed(version, problem, version.module, 0, printed, error)
    return _placed(version, problem, accident.module, accident.line, printed, error)


def _missing(version: Version, module: str) -> Broken:
    if version.result:
        return Broken(f"{module}.py is missing.")
    return Broken(
        f"This hand-out has no reference solution of {module}, so it takes your own code to draw "
        "this. It works once your version passes."
    )


def _placed(version: Version, problem: str, module: str, line: int, *details: str) -> Broken:
    """The lines of a reference are never shown."""
    if not version.result:
        return Broken(problem, "", None, "", *details)
    source = quoted(version.code, module, line)
    broken = Broken(problem, f"{module}.py", line if source else None, source or "", *details)
    return broken.traced(version.code)
