"""Runs learner code in a browser's one Python, which has no processes, threads or signals.

A loop in Python is stopped from here. For anything worse the page replaces the whole interpreter,
and asks again with the name of the call that was `fatal`, so that the Judge reports it as usual.
"""

import builtins
import contextlib
import io
import random
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any, ClassVar

import numpy.random

from checker.course import PACKAGE as CHECKER
from checker.course import CourseError
from checker.runtime.child import harness, server
from checker.runtime.child.accidents import Accident, Endless, describe, printable, timed_out
from checker.runtime.child.code import Code
from checker.runtime.child.loader import PACKAGE, Forbidden, Loader
from checker.runtime.child.monitor import STEP, Monitor, slowness
from checker.runtime.child.subject import Outline, Subject
from checker.runtime.child.testing import TestRun
from checker.runtime.child.wire import copied
from checker.runtime.worker import SLOW_IMPORT, Reply, Worker, read_result
from checker.site import wide

CRASHED = "The Python interpreter crashed, or was ended, while it ran your code."
NO_PROCESSES = "named '_multiprocessing'|can't start new thread|does not support processes"
NEEDS_A_DESKTOP = (
    "Your code starts a thread or a process, which a browser can't do. It may still be right: "
    "download your work, and run `kata check` on it."
)
LIBRARIES = ("/lib/", str(CHECKER), "<frozen")  # Where the files are that no learner wrote.
TICKS = 50  # Between two looks at the clock, which is slow to read in a browser.
NOTEBOOK = SimpleNamespace(**dict.fromkeys(["check", "hint", "show"], lambda *_, **__: None))


class Unloaded(BaseException):
    """The code needs a library that has yet to be fetched."""


class Ticker(Monitor):
    """Counts the steps from inside the learner's code: at each iteration and each return."""

    running: ClassVar["Ticker | None"] = None
    ticks = 0

    def _start(self) -> None:
        monitoring = vars(sys)["monitoring"]  # A browser's Python has it, but 3.11 does not.
        if not monitoring.get_tool(tool := monitoring.OPTIMIZER_ID):
            monitoring.use_tool_id(tool, "kata")
            for event in (monitoring.events.JUMP, monitoring.events.PY_RETURN):
                monitoring.register_callback(tool, event, _tick)
            monitoring.set_events(tool, monitoring.events.JUMP | monitoring.events.PY_RETURN)

    def count(self) -> None:
        call = self._call
        if call and (call.is_late or time.process_time() - call.start > STEP * (call.step + 1)):
            call.step += 1
            self._look(0, sys._getframe(2))


def _tick(code: CodeType, *_: Any) -> Any:
    if code.co_filename.startswith(LIBRARIES):
        return vars(sys)["monitoring"].DISABLE
    if ticker := Ticker.running:
        ticker.ticks += 1
        if ticker.ticks % TICKS < 2:  # Two in a row, so that a bare `except` can't catch them all.
            ticker.count()
    return None


class SharedLoader(Loader):
    """The checker is imported already, so it is refused at the learner's `import` statement."""

    def __init__(self, code: Code, importing: Callable[[str], None]) -> None:
        super().__init__(code)
        self.importing = importing

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        self.importing(name)
        return super().find_spec(name, path, target)

    def exec_module(self, module: ModuleType) -> None:
        changes = {"__import__": self._import, "exit": sys.exit, "quit": sys.exit}
        vars(module)["__builtins__"] = vars(builtins) | changes | {"breakpoint": server.no_debugger}
        super().exec_module(module)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if name == "checker.notebook" and fromlist:
            return NOTEBOOK
        is_driver = (globals or {}).get("__name__") == f"{PACKAGE}._driver"
        wanted = [f"{name}.{part}" for part in fromlist or ()] if name == "checker" else [name]
        for module in [] if level or is_driver else wanted:
            if self.forbids(module):
                raise Forbidden(module)
        found = builtins.__import__(name, globals, locals, fromlist, level)
        return wide.numpy() if found is numpy else found


class BrowserRunner(Worker):
    """Several may be in use. Each puts its own modules in place when its turn comes."""

    # Is told which call starts and how many seconds it has, and ("", 0) when it ends.
    announce: ClassVar[Callable[[str, float], object]] = lambda *_: None
    fatal: ClassVar[Mapping[str, str]] = {}  # "timeout" or "crash", by the name of the call.
    missing: ClassVar[list[str]] = []  # Libraries that were asked for, even inside a `try`.
    _latest: ClassVar["BrowserRunner | None"] = None

    def load(
        self,
        code: Code,
        module: str,
        seed: int = 0,
        stuck: Mapping[str, int] | None = None,
        sealed: bool = False,
    ) -> dict[str, Outline]:
        self._take_turn()
        self.loaded, self.imports = (code, module), set()
        self._loader = SharedLoader(code, self._importing)
        self._loader.stuck = dict(stuck or {})
        self._loader.install()
        self._ticker = Ticker(self._loader, self._note_place)
        random.seed(seed)
        numpy.random.seed(seed)
        try:
            with self.limited("import", self.limits.seconds):
                self._subject = Subject(module)
        except Accident as error:
            slow = error.kind == "timeout"
            raise (replace(error, problem=SLOW_IMPORT) if slow else error) from None
        return self._subject.outlines()

    def ask(self, request: str, *arguments: Any, seconds: float = 0.0) -> Any:
        self._take_turn()
        name = arguments[0] if arguments and isinstance(arguments[0], str) else request
        arguments = copied(arguments)
        with self.limited(name, seconds or self.limits.seconds):
            result = self._subject.answer(request, arguments)
        return read_result(result)

    def run_test(self, arguments: Sequence[Any], reply: Reply, seconds: float = 0.0) -> Any:
        self._take_turn()
        stops: list[Exception] = []  # What `reply` raised, which the test must not catch.

        def ask(event: bytes) -> Any:
            try:
                answer = reply(self.printed, *read_result(event)[1:])
            except Exception as error:
                stops.append(error)
                raise harness.Enough from None
            self.printed, self._printer.room = "", server.MAX_PRINTED
            self._restart()
            return copied(answer)

        with harness.restoring(), self.limited(arguments[0], seconds or self.limits.seconds):
            test = TestRun(ask, self._subject.module, *arguments)
            end = test.run()
            if test.failure and isinstance(test.failure[1], Endless):
                raise test.failure[1]
        if stops:
            raise stops[0]
        return read_result(end)[1:]

    @contextlib.contextmanager
    def limited(self, name: str, seconds: float, room: int = server.MAX_PRINTED) -> Iterator[None]:
        """Runs a block as the learner's code. Whatever goes wrong in it becomes an Accident."""
        assert self.loaded
        self._call = f"{self.loaded[1]}.{name}", seconds * slowness()
        self.printed, self.running, self._printer.room = "", None, room
        if kind := self.fatal.get(self._call[0]):
            raise Accident(kind, CRASHED if kind == "crash" else timed_out("it was still running"))
        streams = sys.stdin, sys.stdout, sys.stderr
        sys.stdin, sys.stdout, sys.stderr = server.Keyboard(), self._output, self._output
        BrowserRunner.announce(*self._call)
        Ticker.running = self._ticker
        try:
            with self._ticker.watching(seconds), warnings.catch_warnings(action="ignore"):
                yield
        except BaseException as error:
            Ticker.running = None
            if isinstance(error, MemoryError):
                server.release(error)
            raise self._accident(error) from None
        finally:
            Ticker.running = None
            sys.stdin, sys.stdout, sys.stderr = streams
            BrowserRunner.announce("", 0)
            if self.missing:
                raise Unloaded

    def _accident(self, error: BaseException) -> Accident:
        accident = error if isinstance(error, Accident) else describe(error, self._loader)
        if re.search(NO_PROCESSES, accident.problem):
            raise CourseError(NEEDS_A_DESKTOP)
        if accident.kind == "timeout" and self.running:
            accident.module, accident.line, accident.via = self.running
        return replace(accident, problem=printable(accident.problem, 600))

    def _start(self) -> None:
        self._loader = SharedLoader(Code(CHECKER, {}), self._importing)
        self._modules: dict[str, ModuleType] = {}
        printer: Any = server.Printer(self._print)  # A raw stream, without a name.
        self._printer: server.Printer = printer
        self._output = io.TextIOWrapper(printer, "utf-8", "replace", write_through=True)

    def _kill(self) -> None:
        """There is no process to end."""

    def _take_turn(self) -> None:
        if (latest := BrowserRunner._latest) is not self:
            if latest:
                latest._modules = _learners_modules()
            self._loader.install()
            sys.modules.update(self._modules)
            BrowserRunner._latest = self

    def _importing(self, name: str) -> None:
        if Ticker.running:
            self._restart()  # A library's start-up is not the learner's time.
            if name.startswith(f"{PACKAGE}."):
                self.imports.add(name.removeprefix(f"{PACKAGE}."))

    def _restart(self) -> None:
        self._ticker.restart()
        BrowserRunner.announce(*self._call)

    def _note_place(self, module: str, line: int, via: int) -> None:
        self.running = (module, line, via) if line else None

    def _print(self, _: str, text: str) -> None:
        self.printed += printable(text, len(text))


def _learners_modules() -> dict[str, ModuleType]:
    modules = list(sys.modules.items())
    return {name: m for name, m in modules if PACKAGE in (name, getattr(m, "__package__", None))}
