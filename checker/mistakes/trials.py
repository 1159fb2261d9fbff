"""What came of a call, in a form that can be compared."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from checker.models import Array

# Numbers, or words for why there are none.
Outcome = Array | str
HANGS, GARBLED = "hangs", "garbled"

# The part of MDP's objection to a model that does not depend on the labels of its states.
OBJECTION = re.compile(
    r"sum to \S+(?=, not 1)|\w+ must have shape \(.*"
    r"|\w+ must hold only True and False"
)


@dataclass(frozen=True)
class Trial:
    """One call: what the learner's function made of it, and what it should have."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    got: Any  # An Outcome.
    want: Array
    result: Any = None  # What `got` is a view of: the returned value, or the error.

    @cached_property
    def wrong(self) -> bool:
        return not same(self.got, self.want)

    @cached_property
    def shaped(self) -> bool:
        """Whether `got` is finite numbers, in the shape of `want`."""
        return finite(self.got) and self.got.shape == self.want.shape

    @cached_property
    def is_zeros(self) -> bool:
        """Whether the result, or the V of a pair, is as it would be before any work was done."""
        is_pair = isinstance(self.result, tuple | list) and len(self.result) == 2
        return self.shaped and not np.any(self.result[0] if is_pair else self.result)

    @cached_property
    def error(self) -> float:
        """The largest difference from `want`."""
        return float(abs(self.got - self.want).max(initial=0)) if self.shaped else np.inf

    def says(self, pattern: str) -> bool:
        """Whether the call raised an error whose message matches."""
        return isinstance(self.result, Exception) and bool(re.search(pattern, str(self.result)))


def same(one: Outcome, other: Outcome, tol: float = 1e-7) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return isinstance(one, str) and isinstance(other, str) and one == other
    # Most outcomes differ early on, and plain Python sees that sooner than NumPy.
    firsts = zip(one.flat[:8].tolist(), other.flat[:8].tolist())
    if one.shape != other.shape or any(abs(x - y) > tol * (1 + abs(x)) for x, y in firsts):
        return False
    return bool(close(one, other, tol).all())


def close(one: Array, other: Array, tol: float = 1e-7) -> Array:
    """np.isclose, where NaN equals NaN, at a third of the cost."""
    with np.errstate(invalid="ignore"):
        near = abs(one - other) <= tol + tol * np.minimum(abs(one), abs(other))
    return np.asarray(near | (one == other) | ((one != one) & (other != other)))


def finite(outcome: Outcome) -> bool:
    return not isinstance(outcome, str) and bool(np.isfinite(outcome).all())


def raised(error: str, message: str) -> str:
    """The outcome of a call that raised this class of error. A model's refusal says more."""
    found = OBJECTION.search(message)
    return f"{error}: {found[0]}" if found else error


def distinctive(outcome: Outcome) -> bool:
    """Whether to match this outcome is evidence. Any code can raise an IndexError."""
    return not isinstance(outcome, str) or ":" in outcome


def only_when(trials: list[Trial], condition: Callable[..., Any]) -> bool:
    """Whether the calls that went wrong are just those whose arguments meet a condition."""
    first, *panel = trials
    return bool(condition(*first.args)) and all(t.wrong == bool(condition(*t.args)) for t in panel)


def error_sign(name: str, pattern: str) -> Callable[[list[Trial]], bool]:
    """A sign for the named mistake: the shown call raised an error whose message matches."""

    def sign(trials: list[Trial]) -> bool:
        return trials[0].says(pattern)

    sign.__name__ = name
    return sign
