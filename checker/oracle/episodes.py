"""The truth about undiscounted worlds in which some policies never end."""

import functools

import numpy as np

from checker import oracle
from checker.models import MDP, Array

DIRECTIONS = ("up", "right", "down", "left")


def gridworld(rows: int = 4, columns: int = 4, slip: float = 0.0) -> MDP:
    """Each action is a mixture of three sure moves, and the walls clip a move."""
    cells = list(np.ndindex(rows, columns))
    S = len(cells)
    moved = np.array(cells)[:, None] + [(-1, 0), (0, 1), (1, 0), (0, -1)]
    sure = np.eye(S)[np.ravel_multi_index(tuple(moved.T), (rows, columns), mode="clip").T]
    P = (1 - slip) * sure + slip / 2 * (np.roll(sure, 1, axis=1) + np.roll(sure, -1, axis=1))
    return MDP(P, -np.ones((S, 4)), 1.0, np.isin(range(S), [0, S - 1]), None, cells, DIRECTIONS)


@functools.lru_cache(maxsize=128)
def gambler(goal: int = 100, heads: float = 0.4) -> MDP:
    s, a, t = np.ogrid[: goal + 1, : goal // 2 + 1, : goal + 1]
    P = heads * (t == s + a) + (1 - heads) * (t == s - a)
    legal = ((a <= s) & (s + a <= goal))[..., 0]
    R = heads * ((s + a == goal) & (a > 0))[..., 0]
    capitals, stakes = (f"capital {n}" for n in s.flat), (f"stake {n}" for n in a.flat)
    return MDP(P, R, 1.0, np.isin(s.ravel(), [0, goal]), legal, capitals, stakes)


def least_cost(mdp: MDP) -> Array:
    """V* where every step costs. The faintest discount gives every policy a value to compare."""
    faint = MDP(mdp.P, mdp.R, 1 - 1e-10, mdp.terminal, mdp.legal)
    Q = oracle.q_values(faint, oracle.optimal_value(faint))
    return oracle.policy_value(mdp, oracle.greedy(mdp, Q))


def best_chances(mdp: MDP) -> Array:
    """A gambler's V*. Bold play is best with an unkind coin, and timid play with a kind one
    (Dubins & Savage), so it is the better of their two values."""
    bold = mdp.legal.sum(axis=1) - 1
    policies = np.eye(mdp.n_actions)[np.array([bold, np.minimum(bold, 1)])]
    return np.asarray(oracle.policy_value(mdp, policies).max(axis=0))
