"""Proves that a `while` loop will never end, so that nobody has to wait for its deadline.

A loop that starts a lap in the very state in which it started an earlier one must go round for
ever. That holds only if all of its state can be seen, so anything that could read a clock, draw a
random number or hide a counter rules the proof out.
"""

import ast
import functools
import inspect
import marshal
import pickle
import sys
from collections import Counter
from types import FrameType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from checker.runtime.child.loader import PACKAGE, Loader, names_in

MAX_LAPS, MAX_BYTES = 24, 1_000_000  # How many laps are compared, and how large a state may be.
PURE = {"__future__", "checker", "collections", "copy", "dataclasses", "functools", "itertools"}
PURE |= {"math", "numpy", "operator", "typing"}
# Ways to reach a clock, a file, a random number or an unnamed variable without another import.
IMPURE = {"random", "datetime64", "open", "load", "globals", "eval", "exec", "__import__"}
IMPURE |= {"Env", "Blackjack"}
PAUSES = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Laps:
    """Follows one of the learner's frames from line to line."""

    def __init__(self, frame: FrameType, loader: Loader) -> None:
        self.frame = frame
        self.lines: set[int] = set()  # Those seen to run.
        self._states: dict[int, Counter[bytes | None]] = {}  # For each loop that it is inside.
        self._loops = {}
        if _is_self_contained(loader) and not frame.f_code.co_flags & PAUSES:
            self._loops = _while_loops(loader.text(loader.files[frame.f_code.co_filename]))

    def repeats(self) -> bool:
        """Take in the line that is about to run. True if it starts the same lap a third time."""
        self.lines.add(line := self.frame.f_lineno)
        for left in [start for start in self._states if line not in self._loops[start]]:
            del self._states[left]
        if line not in self._loops:
            return False
        seen = self._states.setdefault(line, Counter())
        if None in seen or seen.total() >= MAX_LAPS:
            return False
        seen[state := _state_of(self.frame)] += 1
        return seen[state] == 3


def _is_self_contained(loader: Loader) -> bool:
    """Whether the modules that have been loaded can depend on nothing but their own variables."""
    paths = [name.split(".") for name in loader.imports]
    allowed = PURE | (loader.code.modules.keys() - sys.stdlib_module_names)
    is_pure = all(path[0] in allowed for path in paths)
    return is_pure and IMPURE.isdisjoint(loader.names.union(*paths))


@functools.lru_cache(maxsize=32)
def _while_loops(source: str) -> dict[int, range]:
    """The lines of each loop, by its first. Nothing is half done when that line begins."""
    nodes = list(ast.walk(ast.parse(source)))
    comprehensions = ast.ListComp | ast.SetComp | ast.DictComp
    busy = {n.lineno for n in nodes if isinstance(n, comprehensions)}
    busy |= {n.lineno for n in nodes if isinstance(n, ast.expr) and n.end_lineno != n.lineno}
    return {
        node.lineno: range(node.lineno, (node.body[-1].end_lineno or 0) + 1)
        for node in nodes
        if isinstance(node, ast.While) and node.lineno not in busy
    }


def _state_of(frame: FrameType) -> bytes | None:
    """All that a frame can reach, or None if that can't be told."""
    state = bytearray()

    def write(data: bytes) -> None:
        if len(state) + memoryview(data).nbytes > MAX_BYTES:
            raise pickle.PicklingError
        state.extend(data)

    try:
        reachable = dict(frame.f_locals), [frame.f_globals.get(n) for n in names_in(frame.f_code)]
        StatePickler(SimpleNamespace(write=write)).dump(reachable)
    except Exception:  # Whatever can't be pickled, such as a generator, may hide a counter.
        return None
    return bytes(state)


class StatePickler(pickle.Pickler):
    """Pickle gives only the name of a function or a module. This looks inside the learner's."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            own = vars(value) if value.__name__.startswith(PACKAGE) else {}
            inside = [value.__name__, *(own[name] for name in own if not name.startswith("__"))]
        elif isinstance(value, FunctionType) and value.__globals__["__package__"] == PACKAGE:
            inside = [marshal.dumps(value.__code__, 2), vars(value), value.__defaults__]
            inside += [value.__kwdefaults__, *(c.cell_contents for c in value.__closure__ or ())]
            inside += [value.__globals__.get(name) for name in names_in(value.__code__)]
        elif (getattr(value, "__module__", None) or "").startswith(PACKAGE):
            raise pickle.PicklingError  # A class or a cache of the learner's, which may hold state.
        else:
            return NotImplemented
        return list, (), None, iter(inside)
