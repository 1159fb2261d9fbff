"""Runs edited copies of a module's statements. The module itself is left as it is.

`parts` are the texts of the top-level statements that a function needs. A request is a pair:
the name of one of the Subject's requests, and its arguments.
"""

import contextlib
import copy
import dataclasses
import functools
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FrameType, ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from checker.runtime.child.accidents import Endless
from checker.runtime.child.loader import PACKAGE
from checker.runtime.child.wire import copied, pack

if TYPE_CHECKING:
    from checker.runtime.child.subject import Subject

Request = tuple[str, tuple[Any, ...]]
FAILED, UNFINISHED = "failed", "unfinished"
MAX_LOOKS = 4  # At each expression.
WHILE = re.compile(r"(?m)^([ \t]+while\b)([^#\n]*):(?=[ \t]*(#.*)?$)")


class OutOfSteps(BaseException):
    """The call has used its allowance."""


class Repeating(BaseException):
    """A `while` loop is back where it was, with every variable the same."""


class Steps:
    """Counts the learner's lines, and calls to any function. No clock is involved."""

    def __init__(self, limit: int) -> None:
        self.limit, self.taken = limit, 0

    @contextlib.contextmanager
    def counting(self) -> Iterator[None]:
        def on_line(*_: Any) -> Any:
            self.taken += 1
            if self.taken > self.limit:
                raise OutOfSteps
            return on_line

        def on_call(frame: FrameType, *_: Any) -> Any:
            self.taken += 1
            return on_line if frame.f_globals.get("__package__") == PACKAGE else None

        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(None)


def try_edits(
    subject: "Subject",
    parts: Sequence[str],
    edits: Sequence[tuple[int, str, int]],
    requests: Sequence[Request],
) -> bytes:
    """For each (part, new text, limit): the packed answers or why there are none, and the steps."""
    outcomes = []
    for index, text, limit in edits:
        steps = Steps(limit)
        edited = [*parts[:index], WHILE.sub(r"\1 _moving() and (\2):", text), *parts[index + 1 :]]
        answers = _run(subject, edited, requests, steps, _moving=_loop_watcher())
        outcomes.append((answers, steps.taken))
    return pack(outcomes)


def observe(subject: "Subject", parts: Sequence[str], request: Request, limit: int) -> bytes:
    """Run parts that call `_seen(number, value)` on expressions.

    Gives the kind of each expression, and the kinds of each function's variables.
    """
    expressions: dict[int, str] = {}
    variables: dict[str, str] = {}
    looks: Counter[int] = Counter()

    def seen(number: int, value: Any) -> Any:
        looks[number] += 1
        if looks[number] <= MAX_LOOKS:
            tracer, frame = sys.gettrace(), sys._getframe(1)
            sys.settrace(None)  # Looking is not the learner's work.
            _widen(expressions, number, value)
            function = frame.f_code.co_qualname.partition(".")[0]
            for name, item in frame.f_locals.items() if function != "<module>" else ():
                for path, part in _with_attributes(name, item):
                    _widen(variables, f"{function}:{path}", part)
            sys.settrace(tracer)
        return value

    _run(subject, parts, [request], Steps(limit), _seen=seen)
    return pack((expressions, variables))


def _run(
    subject: "Subject",
    parts: Sequence[str],
    requests: Sequence[Request],
    steps: Steps,
    **helpers: Callable[..., Any],
) -> list[bytes] | str:
    trial = copy.copy(subject)
    trial.module, trial.latest = ModuleType(subject.module.__name__), {}
    vars(trial.module).update(vars(subject.module), **helpers)
    try:
        codes, requests = [_compiled(part) for part in parts], copied(list(requests))
        with steps.counting():
            for code in codes:
                exec(code, vars(trial.module))
            return [trial.answer(*request) for request in requests]
    except OutOfSteps:
        return UNFINISHED
    except Endless:  # The whole request is out of time.
        raise
    except BaseException:
        return FAILED


@functools.lru_cache(maxsize=32)
def _compiled(text: str) -> CodeType:
    return compile(text, "<edit>", "exec", dont_inherit=True)


def _loop_watcher() -> Callable[[], bool]:
    """A condition that is true until its loop repeats itself. It looks ever less often."""
    counts: Counter[tuple[FrameType, int]] = Counter()
    states: dict[tuple[FrameType, int], bytes] = {}

    def moving() -> bool:
        frame = sys._getframe(1)
        loop = frame, frame.f_lineno
        counts[loop] += 1
        if counts[loop] >= 8 and _is_power_of_two(counts[loop]):
            states[loop] = pack(list(frame.f_locals.values()))
        # Comparing two iterations later also catches a loop that alternates between two states.
        is_due = loop in states and _is_power_of_two(counts[loop] - 2)
        if is_due and states.pop(loop) == pack(list(frame.f_locals.values())):
            raise Repeating
        return True

    return moving


def _is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


def _kind(value: Any) -> str:
    """A letter for bool, int or float, and the number of dimensions: "f2". Otherwise "other"."""
    if isinstance(value, bool | int | float | list | tuple | np.generic | np.ndarray):
        with contextlib.suppress(ValueError, TypeError):  # Rows of different lengths.
            array = np.asarray(value)
            if array.dtype.kind in "biuf":
                return f"{array.dtype.kind.replace('u', 'i')}{array.ndim}"
    return "other"


def _widen(kinds: dict[Any, str], key: Any, value: Any) -> None:
    """What starts as 0 and goes on to hold fractions is a float."""
    kind = _kind(value)
    if key not in kinds or (kinds[key], kind) == ("i0", "f0"):
        kinds[key] = kind


def _with_attributes(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    yield name, value
    if dataclasses.is_dataclass(value):
        properties = [key for key, item in vars(type(value)).items() if isinstance(item, property)]
        for attribute in [*(field.name for field in dataclasses.fields(value)), *properties]:
            yield f"{name}.{attribute}", getattr(value, attribute)
