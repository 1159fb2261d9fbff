"""Small MDPs for the panels. Each leaves something out, so that it hides some mistakes."""

from typing import Any

import numpy as np

from checker.mistakes.catalogues.arrays import normalised
from checker.models import MDP, Array, chain


def world(P: Any, R: Any, gamma: float, **masks: Any) -> MDP:
    """An MDP from lists that mix ints and floats, which mypy does not take for arrays."""
    return MDP(P, R, gamma, **masks)


# In the first three no state comes twice, so even a backup with no discount settles.
ONE_WAY = world(
    P=[[[0, 1 / 3, 2 / 3], [0, 0.75, 0.25]], [[0, 0, 1], [0, 0, 1]], [[0, 0, 1], [0, 0, 1]]],
    R=[[2.3, 22 / 13], [23 / 7, -1], [0, 0]],
    gamma=0.7,
    terminal=[False, False, True],
)
TOLLS = world(  # It runs backwards, every step costs, and some actions are illegal.
    P=[[[1, 0, 0], [1, 0, 0]], [[0, 0, 0], [1, 0, 0]], [[0.6, 0.4, 0], [0.1, 0.9, 0]]],
    R=[[0, 0], [0, -2.6], [-1.7, -1.3]],
    gamma=0.6,
    terminal=[True, False, False],
    legal=[[True, True], [False, True], [True, True]],
)
NOW_OR_LATER = world(  # Every step is certain. Waiting pays in the second state but not the first.
    P=np.eye(5)[[[4, 2], [4, 3], [4, 4], [4, 4], [4, 4]]],
    R=[[2.1, 0], [2.2, 0], [3.3, 3.1], [5.3, 5.9], [1.1, 1.1]],
    gamma=0.5,
    terminal=np.arange(5) == 4,
)
UNDISCOUNTED = world(ONE_WAY.P, ONE_WAY.R[:, ::-1], 1, terminal=ONE_WAY.terminal)
NO_REWARD = world(P=[[[0.5, 0.5]], [[1, 0]]], R=[[0], [0]], gamma=0.5)
SQUARE = world(  # S = A, so that mixing up the axes raises no error.
    P=[[[0.25, 0.75], [1, 0]], [[0.5, 0.5], [0.1, 0.9]]], R=[[3, -1], [-2, 0.5]], gamma=0.3
)
COSTLY = world(  # Every reward is negative, and some actions are illegal.
    P=[[[0, 1], [0.5, 0.5], [0, 0]], [[0, 0], [0.3, 0.7], [1, 0]]],
    R=[[-1, -3, 0], [0, -2, -5]],
    gamma=0.4,
    legal=[[True, True, False], [False, True, True]],
)
LEAKY = world(  # The terminal state comes first, and its rows lead back into play.
    P=[[[0, 1, 0], [0, 0, 1]], [[0.5, 0, 0.5], [0.2, 0.8, 0]], [[0.6, 0.3, 0.1], [0.25, 0.75, 0]]],
    R=[[4, 2], [1, -0.5], [-2, 1.25]],
    gamma=0.45,
    terminal=[True, False, False],
)
WORLDS = [ONE_WAY, TOLLS, NOW_OR_LATER, NO_REWARD, SQUARE, COSTLY, LEAKY, chain(0.5)]


def some_values(mdp: MDP) -> Array:
    return np.array([2.1, -3.3, 0.7, 6.5, 1.5])[: mdp.n_states] * ~mdp.terminal


def some_policy(mdp: MDP) -> Array:
    weights = np.array([[1, 3, 2], [4, 1, 2], [2, 3, 1], [5, 2, 1], [1, 2, 4]])
    return normalised(weights[: mdp.n_states, : mdp.n_actions] * mdp.legal)
