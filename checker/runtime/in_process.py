"""Runs code in this very process, with no limits: for debuggers, and for the course's own code."""

from collections.abc import Callable
from typing import Any, TypeVar

from checker.runtime.child.accidents import Accident, Endless, describe
from checker.runtime.child.code import Code
from checker.runtime.child.loader import Loader
from checker.runtime.child.subject import Outline, Subject
from checker.runtime.child.wire import copied, unpack_result
from checker.runtime.worker import Runner

T = TypeVar("T")


class InProcess(Runner):
    """A Runner without a worker. `overrides` stand in for functions of the module."""

    def __init__(self, overrides: dict[str, Callable[..., Any]] | None = None) -> None:
        self.overrides = overrides or {}
        self.printed, self.imports = "", set()

    def load(self, code: Code, module: str, *_: Any, **__: Any) -> dict[str, Outline]:
        self.loader = Loader(code)
        self.loader.install()
        self.subject = self._attempt(lambda: Subject(module))
        vars(self.subject.module).update(self.overrides)
        return self.subject.outlines()

    def ask(self, request: str, *arguments: Any, seconds: float = 0.0) -> Any:
        return unpack_result(self._attempt(lambda: self.subject.answer(request, copied(arguments))))

    def _attempt(self, action: Callable[[], T]) -> T:
        try:
            return action()
        except Accident:
            raise
        except (Exception, SystemExit, Endless) as error:
            raise describe(error, self.loader) from error
