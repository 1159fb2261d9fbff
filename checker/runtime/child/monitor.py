"""Keeps a call's deadline, and finds the loop that a long call is going round."""

import _thread
import ast
import contextlib
import functools
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from checker.runtime.child.accidents import Endless, Frame, place_of
from checker.runtime.child.loader import Loader

STEP = 0.1  # Seconds of the processor.
TRACED_STEPS = (2, 10, 20)  # Tracing is slow, so a call is traced only for these.


@dataclass
class Timing:
    deadline: float
    start: float = field(default_factory=time.process_time)
    step: int = 0
    is_late: bool = False
    lines: dict[FrameType, set[int]] = field(default_factory=dict)  # Those seen to run.


class Monitor:
    """A thread counts the steps. After each, it has the main thread stop and run `_look`."""

    def __init__(self, loader: Loader, report: Callable[[str, int, int], None]) -> None:
        self.loader, self.report = loader, report
        self._call: Timing | None = None
        self._busy = threading.Event()
        self._start()

    def _start(self) -> None:
        signal.signal(signal.SIGINT, self._look)
        threading.Thread(target=self._count, daemon=True).start()

    @contextlib.contextmanager
    def watching(self, seconds: float) -> Iterator[None]:
        """Endless is raised in the block once it has used this many seconds."""
        self._call = call = Timing(seconds)
        self._busy.set()
        try:
            yield
        finally:
            self._call = None
            self._busy.clear()
            if sys.gettrace() is _no_new_frames:
                sys.settrace(None)
        if call.is_late:  # A bare `except` has swallowed it.
            raise Endless

    def restart(self) -> None:
        """Give the call in progress its whole time again."""
        if call := self._call:
            call.start, call.step = time.process_time(), 0

    def _count(self) -> None:
        pause = STEP / 5
        while self._busy.wait():
            before = time.process_time()
            time.sleep(pause)
            now = time.process_time()
            pause = STEP / 5 if now - before > pause / 20 else STEP * 2  # It may be asleep.
            if (call := self._call) and now - call.start > STEP * (call.step + 1):
                call.step += 1
                _thread.interrupt_main()

    def _look(self, _: int, frame: FrameType | None) -> None:
        if not (call := self._call):
            return
        frames = [f for f, _ in traceback.walk_stack(frame)][::-1]
        frames = [f for f in frames if f.f_code.co_filename in self.loader.files]
        if sys.gettrace() is _no_new_frames:
            sys.settrace(None)
            self.report(*place_of(self._as_far_as_the_loop(frames, call)))
        used = time.process_time() - call.start
        if used > call.deadline and used > call.deadline * slowness():
            call.is_late = True
        if call.is_late:
            raise Endless
        if call.step in TRACED_STEPS and not sys.gettrace():
            self._trace(frames, call)

    def _trace(self, frames: list[FrameType], call: Timing) -> None:
        def follow(frame: FrameType, event: str, _: Any) -> Any:
            if event == "line":
                call.lines[frame].add(frame.f_lineno)
            return follow

        for frame in frames:
            call.lines[frame] = set()
            frame.f_trace = follow
        sys.settrace(_no_new_frames)

    def _as_far_as_the_loop(self, frames: list[FrameType], call: Timing) -> list[Frame]:
        """The stack, down to the outermost frame that is going round a loop: the rest return."""
        stack = []
        for frame in frames:
            module = self.loader.files[frame.f_code.co_filename]
            stack.append(Frame(module, frame.f_lineno, frame.f_code.co_name))
            if seen := call.lines.get(frame):
                lines = {*seen, frame.f_lineno}
                if loop := _loop_around(self.loader.text(module), lines):
                    return [*stack[:-1], stack[-1]._replace(line=loop)]
        return stack


@functools.cache
def slowness() -> float:
    """How many times slower this processor is than one that runs this loop in 20 ms; at least 1."""
    clock = time.perf_counter if sys.platform == "emscripten" else time.thread_time
    start, total = clock(), 0.0
    for number in range(200_000):
        total += number * 0.5
    return max(1.0, (clock() - start) / 0.02)


def _no_new_frames(*_: Any) -> None:
    return None


def _loop_around(source: str, lines: set[int]) -> int:
    """The line of the innermost `while` that holds all these, else of such a `for`, else 0."""
    loops = [
        (isinstance(node, ast.While), node.lineno)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.While | ast.For)
        and all(node.lineno <= (line or node.lineno) <= (node.end_lineno or 0) for line in lines)
    ]
    return max(loops, default=(False, 0))[1]
