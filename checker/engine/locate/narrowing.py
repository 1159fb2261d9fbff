"""What can truly be said about where a mistake is, when no small edit fixes it."""

import ast
import copy
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from checker.engine.locate.scope import Observation
from checker.engine.locate.source import Edit, Source
from checker.models import Array
from checker.runtime.child.trials import MAX_ITERATIONS

History = Sequence[Array]  # A variable's value as each iteration of a loop began.


def helper_swaps(
    source: Source, helpers: Sequence[ast.stmt], donors: Sequence[ast.stmt]
) -> Iterator[Edit]:
    """Each of the learner's helpers, replaced by each right function with as many parameters."""
    for helper in helpers:
        for donor in donors:
            match helper, donor:
                case ast.FunctionDef(name, own), ast.FunctionDef(_, other):
                    if len(own.args) == len(other.args):
                        renamed = copy.copy(donor)
                        vars(renamed).update(name=name, returns=None)
                        yield source.replace(0, helper, ast.unparse(renamed))


def first_wrong_iteration(
    own: Observation, right: Sequence[Observation], returned: set[str], is_endless: bool
) -> str:
    """Where the main loop parts from that of the right version that it follows for longest.

    Right versions differ too, in their start and their order of updates. So a difference means
    something only after two iterations that agree, or if the values settle elsewhere.
    """
    moving = [h for seen in right for h in seen.history.values() if _changes_twice(h)]
    pairs = [(name, mine, theirs) for name, mine in own.history.items() for theirs in moving]
    if not pairs:
        return ""
    name, mine, theirs = max(
        pairs, key=lambda p: (_agreement(*p[1:]), len(p[1]) == len(p[2]), p[0] in returned)
    )
    agreed = _agreement(mine, theirs) - 1
    if agreed < 2:
        is_astray = agreed >= 0 and name in returned and _settles(mine) and _settles(theirs)
        if is_astray and not any(_close(mine[-1], other[-1], 1e-3) for other in moving):
            return (
                f"On a failing case, `{name}` starts as in a right version, differs after "
                f"iteration {agreed + 1} of this loop, and settles on other values. "
                "Look at the update."
            )
        return ""
    so_far = f"On a failing case, `{name}` is as in a right version for {agreed} iterations"
    if agreed + 1 < min(len(mine), len(theirs)):
        return f"{so_far}, and differs after iteration {agreed + 1}."
    if len(mine) < len(theirs) and own.finished:
        return f"{so_far}. Then yours stops, and the right one goes on."
    if len(mine) > len(theirs) and is_endless and all(seen.finished for seen in right):
        return f"{so_far}. Then the right one stops, and yours goes on."
    if len(mine) == len(theirs) < MAX_ITERATIONS and own.finished:
        return f"{so_far}, and both stop in the next. Look at how it ends, and at what follows."
    return ""


def _agreement(one: History, other: History) -> int:
    """How many values two histories share before they differ."""
    return sum(itertools.takewhile(bool, (_close(a, b, 1e-12) for a, b in zip(one, other))))


def _changes_twice(history: History) -> bool:
    return len(history) > 2 and not _close(history[1], history[2], 1e-12)


def _settles(history: History) -> bool:
    return len(history) > 2 and _close(history[-1], history[-2], 1e-8)


def _close(one: Array, other: Array, tol: float) -> bool:
    return one.shape == other.shape and np.allclose(one, other, tol, tol)
