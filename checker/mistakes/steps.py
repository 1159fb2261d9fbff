"""The steps of a right model, each of which a mistake can replace for the length of one run."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Generic, TypeVar, TypeVarTuple

import numpy as np

from checker.runtime.child.accidents import Endless

T = TypeVar("T")
Args = TypeVarTuple("Args")
Function = Callable[..., Any]
MAX_CACHED = 4000  # Results of one function.


class TooLong(BaseException):
    """A run has taken more steps than it was allowed."""


class Step(Generic[T, *Args]):
    """A function that runs as written, unless the run that calls it has replaced it.

    A replacement may call the step that it replaces, and then gets the right one.
    """

    def __init__(self, right: Callable[[*Args], T]) -> None:
        self.right = right
        self.wrong: list[tuple[str, Function]] = []
        self.styles: list[tuple[Function, Sequence[AnyStep]]] = []

    def mistakes(
        self, **versions: Callable[[*Args], Any] | Sequence[Callable[[*Args], Any]]
    ) -> None:
        """Give the ways to get this step wrong: for each name, one version or a list of them."""
        if self.wrong:
            raise ValueError("This step has its mistakes already: list them together")
        for name, given in versions.items():
            self.wrong += [(dashed(name), v) for v in ([given] if callable(given) else given)]

    def style(self, version: Callable[[*Args], Any], matters_to: Sequence["AnyStep"]) -> None:
        """Give another right version, with which the mistakes of other steps come out otherwise."""
        self.styles.append((version, matters_to))

    def __call__(self, *args: *Args) -> T:
        run = _RUN.get()
        if run is None:
            return self.right(*args)
        run.steps[self] = None
        run.work += 1
        if run.work > run.limit:
            raise TooLong
        if (version := run.changes.pop(self, None)) is None:
            return self.right(*args)
        try:
            result: T = version(*args)
            return result
        finally:
            run.changes[self] = version


class Identity(Step[T, T]):
    """A step that hands on its one argument. It marks a value that mistakes can alter."""

    def __init__(self) -> None:
        super().__init__(lambda value: value)


AnyStep = Step[Any, *tuple[Any, ...]]


class Run:
    """A `with` block in which some steps are replaced. It counts the steps taken, as its work."""

    def __init__(self, changes: Mapping[AnyStep, Function], limit: float = math.inf) -> None:
        self.changes, self.limit = dict(changes), limit
        self.steps: dict[AnyStep, None] = {}  # Those that were reached, in order.
        self.work = 0

    def __enter__(self) -> None:
        self._token = _RUN.set(self)

    def __exit__(self, *_: object) -> None:
        _RUN.reset(self._token)


_RUN: ContextVar[Run | None] = ContextVar("run", default=None)


def step(right: Callable[[*Args], T]) -> Step[T, *Args]:
    """Make a function a step. It is called with positional arguments only."""
    return Step(right)


def cached(function: Callable[[*Args], T]) -> Callable[[*Args], T]:
    """Share a costly function's results among runs that agree on all the steps that it takes.

    A run is charged the work all the same, so that its outcome does not depend on earlier runs.
    """
    taken: dict[AnyStep, None] = {}
    results: dict[Any, tuple[T, int]] = {}

    def key(run: Run, args: tuple[Any, ...]) -> Any:
        changes = frozenset(change for change in run.changes.items() if change[0] in taken)
        return changes, *((a.shape, a.tobytes()) if isinstance(a, np.ndarray) else a for a in args)

    @functools.wraps(function)
    def call(*args: *Args) -> T:
        if (run := _RUN.get()) is None or not run.changes:
            return function(*args)
        if found := results.get(key(run, args)):
            result, work = found
            run.work += work
        else:
            outer, before, run.steps = run.steps, run.work, taken
            try:
                result = function(*args)
            finally:
                run.steps = outer
            if len(results) > MAX_CACHED:
                results.clear()
            results[key(run, args)] = result, run.work - before
        run.steps.update(taken)
        if run.work > run.limit:
            raise TooLong
        return result

    return call


def each(values: Iterable[Any], version: Function) -> list[Function]:
    """A version for each value, which it is given before the step's own arguments."""
    return [functools.partial(version, value) for value in values]


def always(*values: Any) -> list[Function]:
    """A version for each value, which returns it whatever the arguments are."""
    return each(values, lambda value, *_: value)


def rounds(limit: float) -> Iterator[int]:
    """`while True` for a model: a loop that gets this far is taken to be endless."""
    yield from range(int(limit))
    raise Endless


def dashed(name: str) -> str:
    return name.replace("_", "-")
