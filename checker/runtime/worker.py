"""A child process that runs learner code within limits, and answers in plain data."""

import abc
import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, ClassVar, Self

from checker.course import PACKAGE, CourseError
from checker.course.imports import imports_of, reached
from checker.runtime.child.accidents import Accident, printable
from checker.runtime.child.code import Code
from checker.runtime.child.subject import Outline
from checker.runtime.child.wire import MARK, MAX_LINE, pack, unpack, unpack_result
from checker.runtime.post_mortem import post_mortem
from checker.runtime.watchdog import Limits, Watchdog, family

FORKS = sys.platform == "linux"
STARTUP_SECONDS = 60.0
GRACE = 0.5
MAX_EVENTS = 20_000  # For one request: more than any import of SciPy sends.
KINDS = ("wrong", "error", "syntax", "timeout", "crash", "todo")
SLOW_IMPORT = (
    "Timed out while the file was being imported: this line runs every time that it is. "
    'Delete it, or put your experiments under `if __name__ == "__main__":`.'
)
BOOT = (
    "import gc, sys; gc.disable(); "
    "sys.path.insert(0, sys.argv[1]); import checker; del sys.path[0]; "
    "from checker.runtime.child.process import main; main(int(sys.argv[2]), sys.argv[3] == 'True')"
)
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MPLBACKEND": "agg",
}
# Takes what a test has just printed, and its call: case, function, args and kwargs.
# Gives the reason for refusing the call, if there is one, and the answer.
Reply = Callable[..., tuple[str, Any]]


class Cancelled(BaseException):
    """The worker was closed while it was in use."""


class WorkerError(CourseError):
    """The worker could not start. No learner is to blame."""


class Runner(abc.ABC):
    """What the engine asks of a Worker, or of the stand-in for debuggers."""

    printed: str  # During the last request.
    imports: set[str]  # The folder's modules that were asked for since the last load.

    @abc.abstractmethod
    def load(
        self,
        code: Code,
        module: str,
        seed: int = 0,
        stuck: Mapping[str, int] | None = None,
        sealed: bool = False,
    ) -> dict[str, Outline]:
        """Import a module afresh. Gives an outline of each of its functions.

        `stuck` has the modules whose import is known to time out, and the line. None is waited for.
        Code that is `sealed` may not read the other files of its workspace.
        """

    @abc.abstractmethod
    def ask(self, request: str, *arguments: Any, seconds: float = 0.0) -> Any:
        """The answer to one of the Subject's requests, or an Accident. `seconds` is a deadline."""

    def call(
        self,
        function: str,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
        seconds: float = 0.0,
    ) -> Any:
        return self.ask("call", function, tuple(args), kwargs or {}, seconds=seconds)

    def run_test(self, arguments: Sequence[Any], reply: Reply, seconds: float = 0.0) -> Any:
        """Run one of the learner's tests, and give its last event. `reply` answers its calls."""
        kind, *details = self.ask("start_test", *arguments, seconds=seconds)
        while kind != "end":
            answer = reply(self.printed, *details)
            kind, *details = self.ask("answer_test", *answer, seconds=seconds)
        return details


class Worker(Runner):
    """A child process. It starts at once, and again after any accident that ends it.

    `wrapper` is put before the worker's command line: a sandbox, for example.
    One thread may use a worker; any thread may close it.
    """

    # A browser has no processes, so there every Worker is made as this class.
    stand_in: ClassVar["type[Worker] | None"] = None

    def __new__(cls, *_: Any, **__: Any) -> "Worker":
        return super().__new__(cls.stand_in or cls)

    def __init__(self, limits: Limits | None = None, wrapper: Sequence[str] = ()) -> None:
        self.limits, self.wrapper = limits or Limits(), wrapper
        self.printed = ""
        self.imports = set()
        self.loaded: tuple[Code, str] | None = None
        self.running: tuple[str, int, int] | None = None  # Where a long request is: see Accident.
        self.closed = False
        self._lock = threading.RLock()
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def load(
        self,
        code: Code,
        module: str,
        seed: int = 0,
        stuck: Mapping[str, int] | None = None,
        sealed: bool = False,
    ) -> dict[str, Outline]:
        sources = [code.modules.get(name, b"") for name in reached(code.modules, module)]
        self.loaded, self.imports = (code, module), set()
        self._request = {
            "folder": str(code.folder),
            "modules": dict(code.modules),
            "module": module,
            "seed": seed,
            "seconds": self.limits.seconds,
            "stuck": dict(stuck or {}),
            "sealed": sealed,
            "imports": sorted({name for source in sources for name in imports_of(source)}),
        }
        return self._load()

    def ask(self, request: str, *arguments: Any, seconds: float = 0.0) -> Any:
        if not self._alive:
            self._load()
        self._send((request, arguments, seconds or self.limits.seconds))
        return self._answer(seconds or self.limits.seconds)

    def close(self) -> None:
        """End the process and all that it started. A call in progress raises Cancelled."""
        self.closed = True
        self._kill()

    def _start(self) -> None:
        python = [sys.executable, "-P", "-c", BOOT, str(PACKAGE.parent)]
        with self._lock:
            if self.closed:
                raise Cancelled
            self._process = subprocess.Popen(
                [*self.wrapper, *python, str(self.limits.megabytes), str(FORKS)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | ENVIRONMENT,
                start_new_session=True,
            )
            self._watchdog = Watchdog(self._process.pid, self.limits, self._interrupt)
            self._alive, self._used = True, False

    def _load(self) -> dict[str, Outline]:
        if self._alive and self._used and not (FORKS and self._finish()):
            self._kill()
        if not self._alive:
            self._start()
        self._used, self._watchdog.total = True, 0.0
        with self._watchdog.timing(STARTUP_SECONDS):
            noise: list[str] = []
            self._send(self._request)
            if next(self._events(noise), None) != ("ready",):
                self._kill()
                reason = f"The process that runs the code did not start.\n{''.join(noise[-20:])}"
                raise Cancelled if self.closed else WorkerError(reason.strip())
        try:
            found = self._answer(self.limits.seconds)
        except Accident as error:
            raise (
                replace(error, problem=SLOW_IMPORT) if error.kind == "timeout" else error
            ) from None
        with contextlib.suppress(Exception):  # Nothing from a worker is taken on trust.
            return {
                name: Outline(int(line), [printable(p, 40) for p in params], list(map(str, calls)))
                for name, (line, params, calls) in found.items()
            }
        raise self._post_mortem([], "")

    def _finish(self) -> bool:
        """Ask the forked process to end. False if it would not."""
        with self._watchdog.timing(1.0):
            self._send(None)
            return ("ended", 0) in self._events([])

    def _answer(self, seconds: float) -> Any:
        """The child keeps the deadline if it can. The watchdog ends one that sleeps or is deaf."""
        try:
            return self._listen(seconds + GRACE)
        except Accident as accident:
            if accident.kind == "timeout" and seconds >= self.limits.seconds:
                self._kill()  # It may have left threads running.
            if accident.kind == "timeout" and self.running:
                accident.module, accident.line, accident.via = self.running
            raise
        finally:
            self.running = None

    def _listen(self, seconds: float) -> Any:
        self.printed = ""
        noise: list[str] = []
        with self._watchdog.timing(seconds) as timer:
            for event in self._events(noise):
                match event:
                    case ("printed", str(text)):
                        self.printed = printable(self.printed + text, 2100)
                    case ("importing", str(name)):
                        timer.spent, self.running = 0.0, None  # A library's start-up is free.
                        if name.startswith("exercises."):
                            self.imports.add(name.removeprefix("exercises."))
                    case ("running", str(module), int(line), int(via)):
                        self.running = (module, line, via) if line else None
                    case ("result", bytes(message)) if not timer.breach:
                        return read_result(message)
                    case ("accident", dict(details)) if _is_accident(details) and not timer.breach:
                        raise _read_accident(details)
                    case _:
                        break
        raise self._post_mortem(noise, timer.breach)

    def _send(self, message: Any) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):  # The next read finds that it has died.
            self._process.stdin.write(pack(message))
            self._process.stdin.flush()

    def _events(self, noise: list[str]) -> Iterator[Any]:
        """The worker's messages, until it dies or stops making sense. Other lines go to `noise`."""
        stream = self._process.stdout
        assert stream
        for _ in range(MAX_EVENTS):
            try:
                line = stream.readline(MAX_LINE)
                event = unpack(line, stream) if line.startswith(MARK) else None
            except Exception:  # Whatever is wrong with these bytes, they are no answer.
                return
            if not line:
                return
            if event is None:
                noise.append(line[:500].decode(errors="replace"))
            else:
                yield event

    def _interrupt(self) -> None:
        """Make the worker say where it is, then end it."""
        process = self._process
        with contextlib.suppress(Exception):  # It may have died meanwhile.
            if sys.platform != "win32":
                for member in family(process.pid):
                    member.send_signal(signal.SIGURG)
            elif process.stdin:
                process.stdin.close()
            time.sleep(0.05)
        _end(process, thoroughly=True)

    def _kill(self) -> None:
        with self._lock:
            if self._alive:
                self._alive = False
                self._watchdog.dismissed.set()
                _end(self._process)
                with contextlib.suppress(OSError), self._process:  # Close the pipes, and reap it.
                    pass

    def _post_mortem(self, noise: list[str], breach: str) -> BaseException:
        self._kill()
        if self.closed or not self.loaded:
            return Cancelled()
        return post_mortem("".join(noise), breach, self.loaded[0], self.limits)


def _is_accident(details: dict[Any, Any]) -> bool:
    kinds = {field.name: field.type for field in fields(Accident)}
    return {name: type(v) for name, v in details.items()} == kinds and details["kind"] in KINDS


def _read_accident(details: dict[str, Any]) -> Accident:
    texts: dict[str, Any] = {
        name: printable(text, 80) for name, text in details.items() if isinstance(text, str)
    }
    texts["problem"] = printable(details["problem"], 600)
    return Accident(**details | texts)


def read_result(message: bytes) -> Any:
    try:
        return unpack_result(message)
    except Exception as error:  # Such as an MDP that was tampered with after it was made.
        raise Accident("wrong", printable(f"The result is not valid: {error}", 600)) from None


def _end(process: "subprocess.Popen[bytes]", thoroughly: bool = False) -> None:
    """Kill a worker's process group. To be thorough, seek out those that have left it too."""
    if process.returncode is not None:
        return
    if thoroughly or sys.platform == "win32":
        for member in reversed(family(process.pid)):
            with contextlib.suppress(Exception):  # It may have died meanwhile.
                member.kill()
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
