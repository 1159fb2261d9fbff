"""The module under test, and the rules that every call to it must keep."""

import contextlib
import difflib
import importlib
import inspect
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from types import FrameType, FunctionType
from typing import Any, NamedTuple

from checker.runtime.child import testing, trials
from checker.runtime.child.accidents import Accident
from checker.runtime.child.loader import PACKAGE, reach
from checker.runtime.child.sampling import taking_recipes
from checker.runtime.child.wire import copied, flatten, pack

FEW = 3


class Outline(NamedTuple):
    """What can be said of a function without calling it."""

    line: int = 0
    parameters: Sequence[str] = ()
    calls: Sequence[str] = ()  # The folder's functions that it may reach, as "module.function".


class Subject:
    def __init__(self, name: str) -> None:
        self.name = name
        self.module = importlib.import_module(f"{PACKAGE}.{name}")
        self.latest: dict[str, tuple[Any, bytes]] = {}  # Each function's last result, and a copy.

    def outlines(self) -> dict[str, Outline]:
        found = {}
        for name, value in vars(self.module).items():
            function = getattr(value, "__wrapped__", value)
            if isinstance(function, FunctionType):
                code = function.__code__
                line = code.co_firstlineno if code.co_filename == self.module.__file__ else 0
                found[name] = Outline(line, code.co_varnames[: code.co_argcount], reach(function))
        return found

    def answer(self, request: str, arguments: Sequence[Any]) -> bytes:
        """The packed answer to one of REQUESTS."""
        return REQUESTS[request](self, *arguments)

    def call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bytes:
        """The packed result. Raises an Accident if an argument or an earlier result changed."""
        function = self._find(name)
        arguments = [*args, *kwargs.values()]
        before = [flatten(argument) for argument in arguments]
        result = taking_recipes(function)(*args, **kwargs)
        for index, argument in enumerate(arguments):
            if flatten(argument) != before[index]:
                changed = [*list(inspect.signature(function).parameters)[: len(args)], *kwargs]
                raise Accident(
                    "wrong",
                    f"Your code changed its argument `{changed[min(index, len(changed) - 1)]}`, "
                    "which the caller still needs. Assigning into it does that, and so does +=, "
                    "even under another name. Work on a copy.",
                    mistake="changed-argument",
                )
        earlier, self.latest[name] = self.latest.get(name), (result, pack(result))
        if earlier and pack(earlier[0]) != earlier[1]:
            raise Accident(
                "wrong",
                "This call changed the result of an earlier call, so the two share memory. "
                "Build a new result each time, not in a global or a default argument.",
                mistake="changed-earlier-result",
            )
        return self.latest[name][1]

    def trace(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], limit: int) -> bytes:
        """The result, how many of the learner's lines ran, and how often each function was called.

        Counting stops after `limit` lines. Functions written in C are not seen.
        """
        function, lines = self._find(name), 0
        calls: Counter[str] = Counter()

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal lines
            lines += event == "line"
            if lines >= limit:
                sys.settrace(None)
            return on_line

        def on_call(frame: FrameType, *_: Any) -> Any:
            module = str(frame.f_globals.get("__name__"))
            calls[f"{module}.{frame.f_code.co_name}"] += 1
            return on_line if module.startswith(f"{PACKAGE}.") else None

        sys.settrace(on_call)
        try:
            result = taking_recipes(function)(*args, **kwargs)
        finally:
            sys.settrace(None)
        return pack((result, lines, dict(calls)))

    def results_of(self, helper: str, name: str, args: Any, kwargs: dict[str, Any]) -> bytes:
        """The first few results that a function gives during a call of another, which may fail."""
        results: list[Any] = []

        def on_event(frame: FrameType, event: str, value: Any) -> None:
            if event == "return" and frame.f_code.co_name == helper:
                results.append(copied(value))
                if len(results) == FEW:
                    raise StopIteration

        function = taking_recipes(self._find(name))
        with contextlib.suppress(Exception):
            sys.setprofile(on_event)
            try:
                function(*args, **kwargs)
            finally:
                sys.setprofile(None)
        return pack(results)

    def defaults(self, name: str) -> bytes:
        """A function's default arguments."""
        parameters = inspect.signature(self._find(name)).parameters.values()
        return pack({p.name: p.default for p in parameters if p.default is not p.empty})

    def _find(self, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] | None = vars(self.module).get(name)
        if callable(function):
            return function
        problem = f"The function {name} is missing from {self.name}.py."
        own = [n for n, outline in self.outlines().items() if outline.line]
        if close := difflib.get_close_matches(name, own, 1, cutoff=0.75):
            problem += f" Was it renamed to {close[0]}?"
        raise Accident("error", f"{problem} The checks call it by its name in the stub.")


# What can be asked about a module. Each takes the Subject first, and gives a packed value.
REQUESTS: dict[str, Callable[..., bytes]] = {
    "call": Subject.call,
    "trace": Subject.trace,
    "results_of": Subject.results_of,
    "defaults": Subject.defaults,
    "observe": trials.observe,
    "try_edits": trials.try_edits,
    "list_tests": testing.list_tests,
    "start_test": testing.start_test,
    "answer_test": testing.answer_test,
    "raise_failure": testing.raise_failure,
}
