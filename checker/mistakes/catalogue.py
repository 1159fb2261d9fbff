"""One function's known mistakes: those of every step that its model takes."""

import functools
import inspect
import itertools
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from checker.course import CourseError
from checker.mistakes.steps import MAX_CACHED, AnyStep, Function, Run, TooLong, dashed
from checker.mistakes.table import Entry, table
from checker.mistakes.trials import GARBLED, HANGS, Outcome, Trial, distinctive, raised, same
from checker.models import MDP, Array
from checker.runtime.child.accidents import Endless
from checker.runtime.child.wire import copied

Test = Callable[[list[Trial]], Any]
Excluded = str | AnyStep | tuple[AnyStep, str]
Attempt = tuple[Outcome | None, float]  # None if it took too many steps; and the steps taken.


@dataclass(frozen=True, eq=False)
class Mistake:
    """A wrong version of a function, which can be called in its place."""

    entry: Entry
    function: Function
    changes: Mapping[AnyStep, Function] = field(default_factory=dict)  # A mistake, then styles.

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with Run(self.changes), np.errstate(all="ignore"):
            return self.function(*args, **kwargs)


@functools.lru_cache(maxsize=MAX_CACHED)  # The same object each time, so its outcomes are kept too.
def combined(one: Mistake, other: Mistake) -> Mistake | None:
    """Both mistakes at once, unless they replace the same step."""
    ours, theirs = one.changes, other.changes
    if not (ours and theirs) or any(ours.get(s, v) is not v for s, v in theirs.items()):
        return None
    return replace(one, changes={**ours, **theirs})


class Catalogue:
    """How to tell what is wrong with one function.

    right        a trusted version of the function
    panel        the arguments of about eight calls that tell mistakes apart, quickest first
    view         `view(result, *args)` gives the numbers to compare, if not the whole result
    model        the version that is made of steps, if `right` is a quicker one
    without      names, steps and (step, name) pairs that don't apply here, or look like others
    signs        tests of the trials, each named for a mistake, tried in order when no model fits
    seconds      the processor time after which a call on the panel is taken to hang

    `ties` and `sums_to_one` have no effect. Instructors' folders may still pass them.
    """

    def __init__(
        self,
        right: Function,
        panel: Sequence[tuple[Any, ...]],
        view: Function | None = None,
        ties: bool = False,
        sums_to_one: bool = False,
        *,
        model: Function | None = None,
        without: Collection[Excluded] = (),
        signs: Sequence[Test] = (),
        seconds: float = 0.1,
    ) -> None:
        self.right, self.model, self.panel, self.view = right, model or right, panel, view
        self.seconds, self.without = seconds, without
        named = [(dashed(test.__name__), test) for test in signs]
        self.signs = [(_entry(name), test) for name, test in named if name not in without]
        self.on_panel = functools.lru_cache(2 * MAX_CACHED)(self._on_panel)

    @functools.cached_property
    def mistakes(self) -> list[Mistake]:
        """Each wrong version of each step, in each mixture of the styles that matter to it."""
        run = Run({})
        with run:
            for args in self.panel:
                self.model(*copied(args))
        steps = [step for step in run.steps if step not in self.without]
        found = []
        for step in steps:
            options = [[(s, v) for v, to in s.styles if step in to] for s in steps]
            mixtures = list(itertools.product(*([None, *some] for some in options if some)))
            for (name, version), mixture in itertools.product(step.wrong, mixtures):
                if name not in self.without and (step, name) not in self.without:
                    changes = {step: version, **dict(filter(None, mixture))}
                    found.append(Mistake(_entry(name, version), self.model, changes))
        return found

    @functools.cached_property
    def wanted(self) -> list[Outcome]:
        """The right outcome of each call on the panel."""
        return [self.expected(args, {}) for args in self.panel]

    def expected(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Array:
        """The numbers of the right result."""
        want = self.seen(self.right(*copied(args), **kwargs), args)
        if isinstance(want, str):
            raise CourseError(
                "A Catalogue whose right result is not one array of numbers needs a `view` that "
                "gives one, such as `view=lambda pair, *_: pair[0]`."
            )
        return want

    def mistake(self, function: Function | None = None, /, family: str = "", **grid: Any) -> Any:
        """Add a wrong version of the whole function, named as it is. Its docstring is the advice.

        A name that is used again is another way to write that mistake, and needs no docstring.
        Each keyword lists values for the function's parameter of that name.
        """
        if function is None:
            return functools.partial(self.mistake, family=family, **grid)
        name = dashed(function.__name__)
        entry = Entry(name, _docstring(function), family)
        if not entry.advice:
            earlier = (m.entry for m in self.mistakes if m.entry.name == name)
            entry = next(earlier, None) or _entry(name)
        for values in itertools.product(*grid.values()):
            version = functools.partial(function, **dict(zip(grid, values)))
            self.mistakes.append(Mistake(entry, version))
        return function

    def inherit(
        self, other: "Catalogue", but: Sequence[str] = ()
    ) -> Callable[[Function], Function]:
        """Add each of another function's mistakes, as the first argument of the decorated one."""

        def add(caller: Function) -> Function:
            taken = [mistake for mistake in other.mistakes if mistake.entry.name not in but]
            self.mistakes += [Mistake(m.entry, functools.partial(caller, m)) for m in taken]
            return caller

        return add

    def sign(self, test: Test) -> Test:
        """Add a sign whose docstring is its advice."""
        self.signs.append((Entry(dashed(test.__name__), _docstring(test)), test))
        return test

    def seen(self, result: Any, args: Sequence[Any]) -> Outcome:
        """The numbers that a result is compared by."""
        for view in filter(None, [self.view, _whole]):
            try:
                seen = np.asarray(view(result, *args))
                return seen.astype(float) if seen.dtype.kind in "biufO" else GARBLED
            except Exception:  # A result of the wrong form can break a view in any way.
                continue
        return GARBLED

    def run(
        self, mistake: Mistake, args: tuple[Any, ...], kwargs: dict[str, Any], limit: float
    ) -> Attempt:
        """What a mistake makes of a call, in no more than `limit` steps."""
        run = Run(mistake.changes, limit)
        try:
            with run, np.errstate(all="ignore"):
                # Steps leave their arguments alone, but a whole wrong version may not.
                result = mistake.function(*(args if mistake.changes else copied(args)), **kwargs)
        except TooLong:
            return None, limit
        except Endless:
            return HANGS, run.work
        except Exception as error:  # To raise one is part of how a mistake behaves.
            return raised(type(error).__name__, str(error)), run.work
        return self.seen(result, args), run.work

    def _on_panel(self, mistake: Mistake, index: int, limit: float = math.inf) -> Attempt:
        return self.run(mistake, self.panel[index], {}, limit)

    def shows(self, mistake: Mistake) -> bool:
        """Whether the panel can identify a mistake. An inherited one may be harmless, or crash."""
        for index, want in enumerate(self.wanted):
            if (got := self.on_panel(mistake, index)[0]) is None or got is HANGS:
                break
            if distinctive(got) and not same(got, want):
                return True
        return False


def _whole(result: Any, *_: Any) -> Any:
    if isinstance(result, MDP):
        parts = result.P, result.R, result.terminal, result.legal, result.gamma
        return np.concatenate([np.ravel(part) for part in parts])
    if result is None:
        raise TypeError
    return result


def _entry(name: str, version: Function | None = None) -> Entry:
    """The table's entry. An instructor's own mistake has its advice in its docstring."""
    if name in table():
        return table()[name]
    if not (inspect.isfunction(version) and version.__doc__):
        raise CourseError(f"The mistake {name} has no advice, in the table or in a docstring.")
    return Entry(name, _docstring(version))


def _docstring(function: Function) -> str:
    return " ".join((inspect.getdoc(function) or "").split())
