"""Judges a learner's model of a story by its values, so that any faithful model passes.

The order of states and actions is free. So are further states (end states, unreachable ones,
steps within a move), the moment at which a reward is paid if nothing is discounted meanwhile, and
leaving out an action where it is not needed. The arrays are read only to explain a failure.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from checker import oracle
from checker.expect import Mismatch, brief
from checker.models import MDP, Array

MAX_SWEEPS = 2000  # Without a discount, this allows for episodes of 50 steps on average.


def solve(mdp: MDP) -> tuple[Array, Array]:
    """V* and Q* of any MDP. A state that only leads to itself for nothing counts as an end."""
    V = np.zeros(mdp.n_states)
    for _ in range(MAX_SWEEPS):
        Q = oracle.q_values(mdp, V)
        V, old = oracle.best(mdp, Q), V
        if abs(V - old).max() <= 1e-13 * (1 + abs(V).max()):
            return V, Q
        if mdp.gamma < 1:  # Then every policy has a value, and this is policy iteration.
            V = oracle.policy_value(mdp, oracle.greedy(mdp, Q))
    state = brief(mdp.states[abs(V - old).argmax()])
    raise Mismatch(
        f"The values of your MDP never settle: from state {state}, rewards keep coming for ever.",
        mistake="rewards-never-end",
    )


def positions(labels: Sequence[Any], wanted: Sequence[Hashable], noun: str) -> Array:
    """Where each wanted label is among an MDP's states or actions."""
    places: dict[Hashable, list[int]] = {}
    for index, label in enumerate(labels):
        places.setdefault(_plain(label), []).append(index)
    for label in wanted:
        if len(found := places.get(label, [])) > 1:
            law = f"{len(found)} of your {noun}s are labelled {label!r}, so which one is meant?"
            raise Mismatch(law, mistake="label-repeated")
        if not found:
            law = f"No {noun} is labelled {label!r}. Yours are {brief(list(labels), 120)}"
            unlabelled = list(places) == list(range(len(labels))) and not isinstance(label, int)
            raise Mismatch(law, mistake="labels-not-passed" if unlabelled else "label-missing")
    return np.array([places[label][0] for label in wanted])


def differs(got: Array, want: Array) -> Array:
    """Where two arrays of values are further apart than rounding explains."""
    return np.asarray(~(abs(got - want) <= 1e-8 * (1 + abs(want).max())))


def contrast(got: float, want: float) -> str:
    digits = next((n for n in range(4, 12) if f"{got:z.{n}g}" != f"{want:z.{n}g}"), 12)
    got, want = round(got, 12), round(want, 12)
    return f"{want:z.{digits}g} in the story, but {got:z.{digits}g} in your MDP"


def expect_gamma(mdp: MDP, truth: MDP) -> None:
    """A chance of ending may stand in for some or all of a discount."""
    if mdp.gamma < truth.gamma or (mdp.gamma > truth.gamma and not mdp.terminal.any()):
        mistake = "discount-added" if truth.gamma == 1 else "gamma-hard-coded"
        raise Mismatch(f"The discount is {contrast(mdp.gamma, truth.gamma)}.", mistake=mistake)


def _plain(label: Any) -> Hashable:
    """A list or an array is as good a label as the tuple of its entries."""
    if isinstance(label, int | str):
        return label
    if isinstance(label, np.ndarray):
        label = label.tolist()
    if isinstance(label, list | tuple):
        return tuple(map(_plain, label))
    return label if isinstance(label, Hashable) else repr(label)
