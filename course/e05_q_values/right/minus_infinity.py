"""Illegal actions are marked with minus infinity."""

import numpy as np


def compute_Q(mdp, V):
    Q = mdp.R + mdp.gamma * np.einsum("sat,t->sa", mdp.P, V)
    Q[mdp.terminal] = 0
    Q[~mdp.legal] = -np.inf
    return Q


def V_from_Q(Q, policy):
    return np.average(Q, axis=1, weights=policy)
