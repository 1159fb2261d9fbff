"""Runs a learner's own tests. Whatever they call on `impl` is sent to the runner to answer.

So no version of a function is ever in this process, and nothing here knows which one is answering.
A test runs in a thread, which waits at each call until the next request brings its answer.
A browser has no threads, and no second process: there the test calls the runner directly.
"""

import contextlib
import functools
import queue
import sys
import threading
import traceback
import weakref
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from checker.runtime.child import harness
from checker.runtime.child.accidents import Accident, Endless, Frame, describe, place_of, timed_out
from checker.runtime.child.assertions import Assertions, undrawn
from checker.runtime.child.wire import pack

if TYPE_CHECKING:
    from checker.runtime.child.subject import Subject

ENOUGH_CALLS = 300  # A test that makes many calls for each example gets fewer examples.
SHRINK_TRIES = 100


class Functions:
    """What a test gets as `impl`."""

    def __init__(self, names: Sequence[str], call: Callable[..., Any]) -> None:
        vars(self).update({name: functools.partial(call, name) for name in names})

    def __repr__(self) -> str:
        return "impl"


class TestRun:
    """Runs one test once. `ask` takes the event of each call, and gives a refusal and an answer.

    Its events are ("call", case, function, args, kwargs), then ("end", the failed case or None,
    *clues). A run that shrinks is there to explain a failure, so its assertions note their values.
    """

    def __init__(
        self,
        ask: Callable[[bytes], tuple[str, Any]],
        module: ModuleType,
        name: str,
        functions: Sequence[str],
        seed: int,
        shrink: bool,
    ) -> None:
        self.ask = ask
        self.module, self.name, self.seed, self.shrink = module, name, seed, shrink
        self.impl = Functions(functions, self._call)
        self.cases: list[bytes] = []  # The arguments that were drawn for each.
        self.called: set[str] = set()
        self.case = self.calls = self.tries = 0
        self.failure: tuple[int, BaseException] | None = None  # With the number of its case.
        self.assertions = Assertions()
        self.results: list[Any] = []  # Of the calls in this case.
        self.clues: tuple[int | None, bool] = None, False  # See `_fail`.
        _runs[:] = [self]

    def _call(self, function: str, /, *args: Any, **kwargs: Any) -> Any:
        self.calls += 1
        self.called.add(function)
        refusal, answer = self.ask(pack(("call", self.case, function, args, kwargs)))
        if refusal:
            raise ValueError(refusal)
        self.results.append(answer)
        return answer

    def _next_case(self) -> None:
        self.case, self.results, self.assertions.used = self.case + 1, [], []

    def _fail(self, error: BaseException) -> None:
        """Note the case's last call whose answer the assertion read, and if rounding failed it."""
        used = self.assertions.used
        read = [n for n, result in enumerate(self.results) if _holds_any(result, used)]
        self.clues = max(read, default=None), bool(used) and self.assertions.nearly_equal()
        self.failure = self.case, error

    def run(self) -> bytes:
        """Gives the last event."""
        try:
            harness.make_repeatable(self.seed)
            scope = harness.afresh(self.module, self.assertions if self.shrink else None)
            test = scope[self.name]
            if hasattr(test, "hypothesis"):
                self._take_over(test)
                cases = _drawn.get(self.module, {}).get((self.name, self.seed))
                if cases and all(cases) and not (self.shrink or harness.marks(test, "parametrize")):
                    test = harness.replaying(test, cases)
            for given in harness.parameter_sets(test):
                self._next_case()
                self.calls = 0
                with contextlib.suppress(harness.Enough):
                    harness.invoke(test, {"impl": self.impl, **given}, scope)
                if self.failure:
                    break
            else:
                _drawn.setdefault(self.module, {}).setdefault((self.name, self.seed), self.cases)
                _called.setdefault(self.module, {}).setdefault(self.name, sorted(self.called))
        except BaseException as error:
            if not self.failure:
                self._fail(error)
        return pack(("end", self.failure and self.failure[0], *self.clues))

    def _take_over(self, test: Any) -> None:
        """Draw the same cases on every run, and stop by a count of work, never by the clock."""
        from hypothesis import errors, settings

        body = test.hypothesis.inner_test

        @functools.wraps(body)
        def case(*args: Any, **kwargs: Any) -> None:
            self._next_case()
            self.tries += bool(self.failure)
            most_calls = 2 * ENOUGH_CALLS if self.failure else ENOUGH_CALLS
            if self.tries > SHRINK_TRIES or self.calls > most_calls:
                raise harness.Enough
            drawn = {name: kwargs[name] for name in test.hypothesis._given_kwargs}
            self.cases.append(harness.stored(drawn) if all(self.cases) else b"")
            try:
                body(*args, **kwargs)
            except BaseException as error:
                if isinstance(error, errors.UnsatisfiedAssumption | errors.StopTest):
                    raise
                self._fail(error)
                raise error if self.shrink else harness.Enough from None

        test.hypothesis.inner_test = case
        test._hypothesis_internal_use_settings = settings.get_profile("kata")
        test._hypothesis_internal_use_seed = self.seed
        test._hypothesis_internal_use_reproduce_failure = None


class TestThread:
    """A run that waits at each of its calls."""

    def __init__(self, module: ModuleType, *arguments: Any) -> None:
        self.module = module
        self.events: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.answers: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        test = TestRun(self._ask, module, *arguments)
        self.thread = threading.Thread(target=lambda: self.events.put(test.run()), daemon=True)
        self.thread.start()

    def _ask(self, event: bytes) -> tuple[str, Any]:
        self.events.put(event)
        return self.answers.get()

    def next_event(self) -> bytes:
        try:
            while True:
                with contextlib.suppress(queue.Empty):  # Wake now and then, for the deadline.
                    return self.events.get(timeout=0.05)
        except Endless:
            files = self.module.__loader__.files  # type: ignore[union-attr]
            stack = traceback.extract_stack(sys._current_frames().get(self.thread.ident or 0))
            own = [Frame(files[file], line, name) for file, line, name, _ in stack if file in files]
            raise Accident("timeout", timed_out("it was still running"), *place_of(own)) from None


def _holds_any(result: Any, values: list[Any]) -> bool:
    """Whether any of the values is this answer, or a view of a part of it."""
    parts = result if isinstance(result, tuple) else [result]
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    return any(np.may_share_memory(part, array) for part in parts for array in arrays)


_runs: list[TestRun] = []  # The latest one.
_threads: list[TestThread] = []  # Likewise.
_drawn = weakref.WeakKeyDictionary[ModuleType, dict[tuple[str, int], list[bytes]]]()
_called = weakref.WeakKeyDictionary[ModuleType, dict[str, list[str]]]()


def list_tests(subject: "Subject") -> bytes:
    """Whether each test that pytest would run is a stub, and what each that has passed called."""
    tests = {n: f for n, f in vars(subject.module).items() if n.startswith("test") and callable(f)}
    live = {name: test for name, test in tests.items() if not harness.marks(test, "skip", "xfail")}
    is_stub = {name: harness.is_stub(test) for name, test in live.items()}
    return pack((is_stub, _called.get(subject.module, {})))


def start_test(subject: "Subject", *arguments: Any) -> bytes:
    """Start a TestThread, and give its first event."""
    _threads[:] = [TestThread(subject.module, *arguments)]
    return _threads[0].next_event()


def answer_test(_: "Subject", refusal: str, answer: Any) -> bytes:
    """Let the call that is waiting return, or raise a ValueError. Gives the next event."""
    _threads[0].answers.put((refusal, answer))
    return _threads[0].next_event()


def raise_failure(subject: "Subject") -> bytes:
    """Raise the error that ended the run, so that it is described as any other is."""
    assert _runs[0].failure
    error, module = _runs[0].failure[1], subject.module
    if what := undrawn(error, str(module.__file__), harness.source_of(module)):
        accident = describe(error, module.__loader__)  # type: ignore[arg-type]
        accident.problem = f"{what} is a strategy, but your code uses it as a value."
        accident.mistake = "draw-missing"
        raise accident
    raise error
