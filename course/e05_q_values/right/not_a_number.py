"""Illegal actions are left as NaN."""

import numpy as np


def compute_Q(mdp, V):
    Q = np.full(mdp.R.shape, np.nan)
    for s, a in np.argwhere(mdp.legal):
        Q[s, a] = 0 if mdp.terminal[s] else mdp.R[s, a] + mdp.gamma * mdp.P[s, a].dot(V)
    return Q


def V_from_Q(Q, policy):
    return np.diag(policy @ Q.T)
