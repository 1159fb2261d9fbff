"""The worker's life: its pipes, its limits, and a fresh process for each module.

On Linux a parent that has imported NumPy, and never runs learner code, forks once for each module.
Elsewhere the worker serves one module and ends.
"""

import contextlib
import faulthandler
import gc
import importlib
import os
import queue
import select
import signal
import sys
import threading
from collections.abc import Iterator
from typing import IO, Any, NoReturn

from checker.runtime.child import offspring
from checker.runtime.child.server import Load, serve
from checker.runtime.child.wire import pack, unpack

SLOW_LIBRARIES = {f"scipy.{part}" for part in ("linalg", "optimize", "sparse", "special", "stats")}
_exit = os._exit


def main(megabytes: int, forks: bool) -> None:
    incoming, replies = _take_pipes()
    _set_limits(megabytes)
    requests: Iterator[Any] = (unpack(line, incoming, trusted=True) for line in incoming)
    if forks:
        threading.Thread(target=_die_with_runner, args=[incoming], daemon=True).start()
    else:
        requests = _read_ahead(requests, replies)

    for request in requests:
        load = Load(**request)
        for library in SLOW_LIBRARIES.intersection(load.imports):  # Once, and not after every fork.
            importlib.import_module(library)
        gc.freeze()  # Or each fork's collector would visit, and so copy, all that is loaded.
        os.write(replies.fileno(), pack(("ready",)))
        if not forks or (child := os.fork()) == 0:
            gc.enable()  # It is off until now, since what libraries load is all kept.
            offspring.prepare(load.code, load.module, [incoming.fileno(), replies.fileno()])
            _dump_stack_on_death(replies)
            serve(load, requests, replies)
            _exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        os.write(replies.fileno(), b"\n" + pack(("ended", status)))


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the standard streams for the runner, out of the way of learner code."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    return pipes


def _set_limits(megabytes: int) -> None:
    """Where the system enforces the cap, running out is a MemoryError with a line number."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))


def _die_with_runner(incoming: IO[bytes]) -> None:
    """However the runner dies, its end of the pipe closes."""
    if sys.platform != "win32":
        hangup = select.poll()
        hangup.register(incoming, 0)
        hangup.poll()
        os.killpg(0, signal.SIGKILL)


def _read_ahead(requests: Iterator[Any], replies: IO[bytes]) -> Iterator[Any]:
    """Read in a thread, which notices that the runner has gone even while a call is stuck."""
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        for request in requests:
            inbox.put(request)
        with contextlib.suppress(OSError):
            faulthandler.dump_traceback(replies)
        _exit(1)

    threading.Thread(target=listen, daemon=True).start()
    return iter(inbox.get, ...)


def _dump_stack_on_death(replies: IO[bytes]) -> None:
    """Leave the runner a stack to read after a crash, os._exit, or its own signal."""

    def exit_loudly(status: int) -> NoReturn:
        os.write(replies.fileno(), b"os._exit\n")
        faulthandler.dump_traceback(replies, all_threads=False)
        _exit(status)

    os._exit = exit_loudly
    faulthandler.enable(replies)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGURG, replies, all_threads=False)
