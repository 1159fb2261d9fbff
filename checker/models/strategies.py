"""Hypothesis strategies for your own tests: small MDPs, and arrays that fit them.

Their numbers come from short lists. So ties are common, and a failure can be checked by hand.
"""

import functools
import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from checker.models.mdp import MDP, Array

NUMBERS = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -3.0, -5.0)
NEAR_TIES = (0.0, -5e-9, -1.0)  # The first two may count as tied, though they are not equal.


@st.composite
def mdps(draw: st.DrawFn) -> MDP:
    """MDPs of 2 to 4 states and 2 or 3 actions. Some states end, and some actions are illegal."""
    S, A = draw(st.integers(2, 4)), draw(st.integers(2, 3))
    weights = _rows(draw(_arrays((0, 1, 0, 2), S, A, S)), np.eye(S)[:, None])
    return MDP(
        P=weights / weights.sum(axis=2, keepdims=True),
        R=draw(_arrays(NUMBERS, S, A)),
        gamma=draw(st.sampled_from((0.5, 0.9, 0.75))),
        terminal=draw(_arrays((False, False, True), S)),
        legal=_rows(draw(_arrays((True, True, False), S, A)), True),
    )


def policies(mdp: MDP) -> st.SearchStrategy[Array]:
    """Policies for this MDP, shape (S, A)."""

    def scaled(weights: Array) -> Array:
        weights = _rows(weights * mdp.legal, mdp.legal)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    return _arrays((0, 1, 3, 4), *mdp.legal.shape).map(scaled)


def choices(mdp: MDP) -> st.SearchStrategy[Array]:
    """Arrays of shape (S,) that hold a legal action for each state."""
    legal = [st.sampled_from(np.flatnonzero(row).tolist()) for row in mdp.legal]
    return st.tuples(*legal).map(np.array)


def q_tables(mdp: MDP) -> st.SearchStrategy[Array]:
    """Arrays of shape (S, A), with a number for every action, legal or not. Some nearly tie."""
    return _arrays(NUMBERS, *mdp.legal.shape) | _arrays(NEAR_TIES, *mdp.legal.shape)


@functools.cache
def _arrays(entries: tuple[Any, ...], *shape: int) -> st.SearchStrategy[Array]:
    """Each entry is chosen by one byte, which is far quicker than a draw for each."""
    size = math.prod(shape)
    codes = st.binary(min_size=size, max_size=size)
    return codes.map(lambda raw: np.take(entries, list(raw), mode="wrap").reshape(shape))


def _rows(array: Array, otherwise: Any) -> Array:
    """The array, with something in each row that had nothing."""
    return np.where(array.any(axis=-1, keepdims=True), array, otherwise)
