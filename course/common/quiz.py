"""Tiny MDPs for quiz questions, with numbers that are easy on paper, and their tables."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from checker import oracle
from checker.engine.report import Table
from checker.models import MDP, Array

STATES = "ABCDE"
# A probability in tenths of one of these is an even number, so a gamma of 0.5 leaves it whole.
VALUES = (20, 40, 60, 80)
REWARDS = range(2, 10)  # Never 0 or 1, with which a wrong sum or product can come out right.
TENTHS = (1, 2, 3, 4, 6, 7, 8, 9)  # Never 5, with which a plain mean comes out right.


@dataclass
class Situation:
    """A state of an MDP, and the values from which its Q is worked out."""

    mdp: MDP
    V: Array
    s: int

    @property
    def state(self) -> str:
        return STATES[self.s]

    def action_table(self) -> Table:
        rows = []
        for a, action in enumerate(map(str, self.mdp.actions)):
            if self.mdp.legal[self.s, a]:
                rows.append([action, f"{self.mdp.R[self.s, a]:g}", self._outcomes(a)])
            else:
                rows.append([action, "", "(not legal)"])
        return Table(f"Actions in state {self.state}", ["action", "reward", "next state"], rows)

    def value_table(self, title: str, states: Sequence[int] = (0, 1, 2)) -> Table:
        return Table(title, ["state", "V"], [[STATES[t], f"{self.V[t]:g}"] for t in states])

    def _outcomes(self, a: int) -> str:
        chances = {STATES[t]: p for t, p in enumerate(self.mdp.P[self.s, a]) if p}
        if len(chances) == 1:
            return next(iter(chances))
        return ", ".join(f"{state} with probability {p:g}" for state, p in chances.items())


def mdp_around(s: int, P: Array, R: Sequence[float], gamma: float, actions: Sequence[str]) -> MDP:
    """An MDP with these rows for s, where a row of zeros is illegal. Other states stay put."""
    n_actions, n_states = P.shape
    transitions = np.eye(n_states)[:, None].repeat(n_actions, axis=1)
    rewards = np.zeros((n_states, n_actions))
    transitions[s], rewards[s] = P, R
    legal = transitions.any(axis=2)
    return MDP(transitions, rewards, gamma, legal=legal, states=STATES[:n_states], actions=actions)


def others(s: int, n_states: int = 3) -> list[int]:
    return [t for t in range(n_states) if t != s]


def split(pair: Sequence[int], tenths: int) -> Array:
    """A row of P, in which two of three states share the probability."""
    row = np.zeros(3)
    row[list(pair)] = tenths / 10, (10 - tenths) / 10
    return row


def two_actions(rng: random.Random, s: int, pairs: Sequence[Sequence[int]] = ()) -> Situation:
    """Left and right each lead to a pair of states. By default, they reach all three between them.

    The smaller reward has the larger Q, so that nobody is right by looking only at the rewards.
    """
    pairs = pairs or rng.sample([(0, 1), (0, 2), (1, 2)], 2)
    while True:
        V, R = np.array(rng.sample(VALUES, 3), float), rng.sample(REWARDS, 2)
        P = np.array([split(pair, tenths) for pair, tenths in zip(pairs, rng.sample(TENTHS, 2))])
        mdp = mdp_around(s, P, R, 0.5, ["left", "right"])
        Q = oracle.q_values(mdp, V)[s].round()
        if (Q[0] - Q[1]) * (R[0] - R[1]) < 0 and all_differ(*V, *Q, *(P @ V)):
            return Situation(mdp, V, s)


def all_differ(*numbers: float) -> bool:
    """If two numbers of a problem are equal, someone can use the wrong one and still be right."""
    return len({round(float(number), 6) for number in numbers}) == len(numbers)
