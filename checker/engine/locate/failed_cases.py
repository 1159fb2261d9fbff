"""A case that has failed, kept so that the answers of many edits can be judged on it cheaply."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from checker.engine.checks import Counterexample
from checker.engine.impl import Impl
from checker.runtime.child.accidents import Accident
from checker.runtime.child.subject import Outline
from checker.runtime.child.trials import Request
from checker.runtime.child.wire import pack, unpack_result
from checker.runtime.worker import Runner

MAX_REPEATED = 3  # A case with more calls than this is a list of cases, and only the last failed.


@contextlib.contextmanager
def reading_reply() -> Iterator[None]:
    """A malformed reply is an Accident: the code in the worker could have made it anything."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise Accident("wrong", "The worker's reply makes no sense.") from None


class Unrecorded(BaseException):
    """A check asked for a call that was not made ahead."""


class Recording(Runner):
    """Keeps the requests that it passes on to a runner. With no runner, it plays them back."""

    def __init__(
        self, runner: Runner | None, answers: dict[bytes, Any] | None = None, seconds: float = 0.0
    ) -> None:
        self.runner, self.answers = runner, answers or {}
        self.seconds = seconds  # The deadline of a call for which the check sets none.
        self.log: list[list[Any]] = []  # Each request, and its answer if it had one.
        self.printed = ""

    def load(self, *_: Any, **__: Any) -> dict[str, Outline]:
        raise Unrecorded

    def ask(self, request: str, *arguments: Any, seconds: float = 0.0) -> Any:
        if self.runner:
            self.log.append(entry := [(request, arguments), None])
            entry[1] = self.runner.ask(request, *arguments, seconds=seconds or self.seconds)
            return entry[1]
        if (key := pack((request, arguments))) not in self.answers:
            raise Unrecorded
        return self.answers[key]


class FailedCase:
    def __init__(self, found: Counterexample, recording: Recording) -> None:
        log = recording.log[-len(found.calls) :]
        self.found = found
        self.requests: list[Request] = [request for request, _ in log]
        if len(log) > MAX_REPEATED:
            del self.requests[:-1]
        self.limit = 0  # Of the steps that an edit may take at first.
        self._answers = {pack(request): answer for request, answer in log}
        self._verdicts: dict[bytes, bool] = {}

    def is_passed_by(self, answers: Sequence[bytes]) -> bool:
        """`answers` are packed, one for each request. Most edits give the same few."""
        with reading_reply():
            key = b"".join(answers)
        if key not in self._verdicts:
            self._verdicts[key] = self._judge(answers)
        return self._verdicts[key]

    def _judge(self, answers: Sequence[bytes]) -> bool:
        check = self.found.check
        case = check.cases(self.found.seed)[self.found.index]
        try:
            with reading_reply():
                new = dict(zip(map(pack, self.requests), map(unpack_result, answers)))
            return not check.attempt(case, Impl(Recording(None, self._answers | new)))
        except Unrecorded:  # The check got further than it did before.
            return True
        except Accident:
            return False
