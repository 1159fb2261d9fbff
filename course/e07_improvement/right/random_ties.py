"""A random one of the best actions, found with a masked array."""

import numpy as np

from .e02_policies import deterministic_policy


def greedy_policy(mdp, Q):
    rows = np.ma.masked_array(Q, ~mdp.legal)
    choices = [np.random.choice(np.flatnonzero((row == row.max()).filled(False))) for row in rows]
    return deterministic_policy(mdp, np.array(choices))
