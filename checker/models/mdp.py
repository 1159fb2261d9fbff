"""A finite Markov decision process, as arrays."""

from __future__ import annotations  # So that help(MDP) shows ArrayLike by its name.

import inspect
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from checker.models import tables

Array = NDArray[Any]

SLACK = 1e-9  # How far rounding may take a probability below 0, or a row's sum from 1.


@dataclass(frozen=True, eq=False, init=False, repr=False)
class MDP:
    """An MDP with S states and A actions. Its arrays are read-only copies.

    P[s, a, t]   the probability that action a takes state s to state t
    R[s, a]      the expected reward for taking action a in state s
    gamma        the discount, from 0 to 1
    terminal[s]  True where the episode is over: V and Q are 0, whatever P and R hold
    legal[s, a]  True where a may be taken in s; P and R are 0 elsewhere
    states, actions  labels, for display only

    By default no state is terminal and every action is legal. A cost is a negative reward.
    A terminal state's rows of P may be all 0. If it has no legal action, its first becomes legal.
    print(mdp) gives a table, and `show` in checker.notebook draws a picture too.
    """

    P: Array
    R: Array
    gamma: float
    terminal: Array
    legal: Array
    states: tuple[Hashable, ...]
    actions: tuple[Hashable, ...]

    def __init__(
        self,
        P: ArrayLike,
        R: ArrayLike,
        gamma: float,
        terminal: ArrayLike | None = None,
        legal: ArrayLike | None = None,
        states: Iterable[Hashable] | None = None,
        actions: Iterable[Hashable] | None = None,
    ) -> None:
        """Copy the arrays, and raise ValueError if they do not describe an MDP."""
        P = np.array(P, dtype=float, order="C")
        if P.ndim != 3 or P.shape[0] != P.shape[2] or P.size == 0:
            raise ValueError(f"P must have shape (S, A, S), but has shape {P.shape}")
        S, A = P.shape[:2]
        R = _shaped("R", np.array(R, dtype=float, order="C"), (S, A))
        terminal = np.zeros(S, bool) if terminal is None else _flags("terminal", terminal, (S,))
        legal = np.ones((S, A), bool) if legal is None else _flags("legal", legal, (S, A))
        P[~legal] = R[~legal] = 0.0
        legal[terminal & ~legal.any(axis=1), 0] = True  # A policy needs an action in every state.
        for array in (P, R, terminal, legal):
            array.flags.writeable = False

        vars(self).update(P=P, R=R, gamma=float(gamma), terminal=terminal, legal=legal)
        vars(self).update(states=_labels("states", states, S))
        vars(self).update(actions=_labels("actions", actions, A))
        self._validate()

    @property
    def n_states(self) -> int:
        return len(self.states)

    @property
    def n_actions(self) -> int:
        return len(self.actions)

    def ends(self, policy: Array) -> Array:
        """True for each state from which this (S, A) policy can reach a terminal state."""
        steps = np.einsum("sa,sat->st", policy, self.P) > 0
        ends = newest = self.terminal
        while newest.any():
            newest = steps[:, newest].any(axis=1) & ~ends
            ends = ends | newest
        return ends

    def require_finite(self, policy: Array) -> None:
        """Raise ValueError if this policy has no value: nothing discounts it and it never ends."""
        if self.gamma == 1 and not (ends := self.ends(policy)).all():
            state = self.states[ends.argmin()]
            raise ValueError(f"gamma is 1, and the policy never ends from state {state!r}")

    def __repr__(self) -> str:
        return f"<MDP: {self.n_states} states, {self.n_actions} actions, gamma={self.gamma:g}>"

    def __str__(self) -> str:
        title = f"MDP: {tables.summary(self)}"
        return tables.as_text(title, tables.MDP_COLUMNS, *tables.first_rows(self))

    def __reduce__(self) -> tuple[type[MDP], tuple[Any, ...]]:
        """Copy through the constructor, so that a copy is read-only too."""
        return MDP, tuple(getattr(self, field.name) for field in fields(self))

    def _validate(self) -> None:
        if not 0 <= self.gamma <= 1:
            raise ValueError(f"gamma must be from 0 to 1, but is {self.gamma}")
        if not (has_action := self.legal.any(axis=1)).all():
            raise ValueError(f"state {self.states[has_action.argmin()]!r} has no legal action")
        if not (finite := np.isfinite(self.R)).all():
            raise ValueError(f"the reward for {self._first(~finite)} is not a finite number")
        if self.P.min() < -SLACK:
            pair = self._first(self.P.min(axis=2) < -SLACK)
            raise ValueError(f"a probability for {pair} is negative")
        totals = self.P.sum(axis=2)
        needs_no_row = self.terminal[:, None] & (totals == 0)
        if not (whole := needs_no_row | (abs(totals - self.legal) <= SLACK)).all():
            pair, total = self._first(~whole), totals[~whole][0]
            raise ValueError(f"the probabilities for {pair} sum to {total:.10g}, not 1")

    def _first(self, pairs: Array) -> str:
        s, a = np.argwhere(pairs)[0]
        return f"state {self.states[s]!r}, action {self.actions[a]!r}"


# help(MDP) opens with this line, which reads better without the types.
_signature = inspect.signature(MDP)
MDP.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [parameter.replace(annotation=parameter.empty) for parameter in _signature.parameters.values()]
)


def _shaped(name: str, array: Array, shape: tuple[int, ...]) -> Array:
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape} to match P, but has shape {array.shape}")
    return array


def _flags(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Array:
    if isinstance(values, set | frozenset):
        raise ValueError(f"{name} must have shape {shape}, of True and False, not be a set")
    given = _shaped(name, np.asarray(values), shape)
    flags = given.astype(bool)
    if given.dtype != bool and not (given == flags).all():
        raise ValueError(f"{name} must hold only True and False")
    return flags


def _labels(name: str, labels: Iterable[Hashable] | None, count: int) -> tuple[Hashable, ...]:
    labels = tuple(range(count) if labels is None else labels)
    if len(labels) != count:
        raise ValueError(f"{name} must have {count} labels to match P, but has {len(labels)}")
    return labels
