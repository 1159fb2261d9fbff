"""The module under test, as a check sees it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from checker.runtime.worker import Reply, Runner

MAX_LINES = 200_000  # A trace stops counting here.


@dataclass
class Call:
    function: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any = None
    printed: str = ""


class Trace(NamedTuple):
    """A call's result, with a measure of its work that is the same under any load."""

    result: Any
    lines: int  # Of the learner's own code, up to MAX_LINES.
    calls: dict[str, int]  # How often each "module.function" that is written in Python was called.


@dataclass
class Impl:
    """Any other attribute is one of the module's functions. It remembers the calls of one case."""

    _runner: Runner
    _seconds: float = 0.0
    _calls: list[Call] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)

    def patiently(self, seconds: float) -> "Impl":
        """The same module with a longer deadline, for a call that is meant to be large."""
        return replace(self, _seconds=self._seconds or seconds)

    def note(self, text: str) -> None:
        """Tell the learner something if the function passes. It never changes a verdict."""
        self._notes.append(text)

    def defaults_of(self, function: str) -> dict[str, Any]:
        return dict(self.ask(Call(function, (), {}), "defaults", function))

    def trace(self, function: str, *args: Any, **kwargs: Any) -> Trace:
        call = Call(function, args, kwargs)
        trace = Trace(*self.ask(call, "trace", function, args, kwargs, MAX_LINES))
        call.result = trace.result
        return trace

    def ask(self, call: Call, request: str, *arguments: Any) -> Any:
        """Make any of the worker's requests. If the check then fails, `call` is what is shown."""
        self._calls.append(call)
        try:
            call.result = self._runner.ask(request, *arguments, seconds=self._seconds)
            return call.result
        finally:
            call.printed = self._runner.printed

    def run_test(self, call: Call, arguments: tuple[Any, ...], reply: Reply) -> Any:
        """Run one of the learner's own tests: see `Runner.run_test`."""
        self._calls.append(call)
        try:
            return self._runner.run_test(arguments, reply, self._seconds)
        finally:
            call.printed = self._runner.printed

    def __getattr__(self, function: str) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            return self.ask(Call(function, args, kwargs), "call", function, args, kwargs)

        return call
