"""Answers the runner's requests about one module. Each event is a message: (name, *details)."""

import builtins
import contextlib
import io
import os
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType
from typing import IO, Any, NoReturn

import numpy.random

from checker.runtime.child.accidents import Accident, KeyboardRead, describe
from checker.runtime.child.code import Code
from checker.runtime.child.loader import Loader
from checker.runtime.child.monitor import Monitor
from checker.runtime.child.subject import Subject
from checker.runtime.child.wire import MAX_BYTES, MAX_LINE, pack

MAX_PRINTED = 2000  # Characters for each call.


@dataclass
class Load:
    """The request that starts a process."""

    folder: str
    modules: dict[str, bytes]
    module: str
    seed: int
    seconds: float
    stuck: dict[str, int]
    sealed: bool
    imports: list[str]  # All that the module, and those that it reaches, may import.

    @property
    def code(self) -> Code:
        return Code(Path(self.folder), self.modules)


class Printer(io.RawIOBase):
    """Standard output. It is passed on at once, so that it outlives a crash."""

    def __init__(self, send: Callable[..., None]) -> None:
        self.send = send
        self.room = MAX_PRINTED

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2  # It leads nowhere, but `faulthandler` and `subprocess` need one.

    def write(self, data: Any) -> int:
        if self.room > 0:
            text = bytes(data[: self.room]).decode(errors="replace")
            self.room -= len(data)
            self.send("printed", text if self.room > 0 else f"{text}\n(the rest is left out)")
        return len(data)


class Keyboard(io.TextIOBase):
    def read(self, *_: object) -> NoReturn:
        raise KeyboardRead

    readline = read


def serve(load: Load, requests: Iterator[Any], replies: IO[bytes]) -> None:
    """Import the module that `load` names, then make each call until told to finish."""
    own = os.getpid()

    def send(*event: Any) -> None:
        if os.getpid() == own:
            replies.write(pack(event))
            replies.flush()

    printer = Printer(send)
    sys.stdout = sys.stderr = io.TextIOWrapper(printer, "utf-8", "replace", write_through=True)
    sys.stdin = Keyboard()
    sys.breakpointhook = no_debugger
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    warnings.simplefilter("ignore")
    random.seed(load.seed)
    numpy.random.seed(load.seed)

    def announce(name: str) -> None:
        monitor.restart()  # A library's start-up is not the learner's time.
        send("importing", name)

    loader = Loader(load.code, announce)
    monitor = Monitor(loader, lambda *place: send("running", *place))
    loader.stuck = load.stuck
    loader.install()
    sys.addaudithook(loader.guard)
    if load.sealed:
        sys.addaudithook(loader.seal)
    # An exercise may use these when it is run as a script. While it is checked they do nothing.
    sys.modules["checker.notebook"] = notebook = ModuleType("checker.notebook")
    vars(notebook).update(dict.fromkeys(["check", "hint", "show"], lambda *_, **__: None))

    @contextlib.contextmanager
    def reporting() -> Iterator[None]:
        printer.room = MAX_PRINTED
        try:
            yield
        except BaseException as error:
            if isinstance(error, MemoryError):
                release(error)
            accident = error if isinstance(error, Accident) else describe(error, loader)
            send("accident", asdict(accident))

    with reporting():
        with monitor.watching(load.seconds):
            subject = Subject(load.module)
        send("result", pack(subject.outlines()))
    for request in requests:
        if request is None:
            return
        name, arguments, seconds = request
        with reporting():
            with monitor.watching(seconds):
                result = subject.answer(name, arguments)
            if len(result) > MAX_BYTES or result.index(b"\n") >= MAX_LINE:
                raise Accident("wrong", "The result is far too large.", mistake="wrong-shape")
            send("result", result)


def release(error: BaseException) -> None:
    """Free the variables that filled memory, so that there is room to say so."""
    trace = error.__traceback__
    while trace:
        with contextlib.suppress(RuntimeError):  # A frame that is still running.
            trace.tb_frame.clear()
        trace = trace.tb_next


def no_debugger(*_: object, **__: object) -> None:
    print("breakpoint() was skipped. To stop there, run: pytest --impl exercises --in-process")
