"""The example world of the first lessons."""

import numpy as np

from checker.models.mdp import MDP, Array


def chain(gamma: float = 0.9) -> MDP:
    """Three states in a row: s0 - s1 - s2. Entering s2 pays 1 and ends the episode.

    Left from s0 stays in s0. The terminal s2 loops on itself, so its rows of R hold 1:
    a reward that is never collected.
    """
    successor = [[0, 1], [0, 2], [2, 2]]
    P = np.eye(3)[successor]
    return MDP(
        P,
        R=P[:, :, 2],
        gamma=gamma,
        terminal=[False, False, True],
        states=["s0", "s1", "s2"],
        actions=["left", "right"],
    )


def chain_policy(right: float = 0.7) -> Array:
    """A policy for the chain: go right from s1 with this probability, and toss a coin elsewhere."""
    return np.array([[0.5, 0.5], [1 - right, right], [0.5, 0.5]])
