"""Transposes, and a table of booleans."""

import numpy as np


def uniform_policy(mdp):
    return (mdp.legal.T / np.count_nonzero(mdp.legal, axis=1)).T


def deterministic_policy(mdp, choices):
    return np.arange(mdp.n_actions) == np.reshape(choices, (-1, 1))
