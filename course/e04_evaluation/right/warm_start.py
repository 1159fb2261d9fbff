"""A start that is not zero, a stricter stop, and the values from before the last sweep."""

import numpy as np


def evaluation_sweep(mdp, policy, V):
    new = np.zeros_like(V)
    for s in np.flatnonzero(~mdp.terminal):
        new[s] = policy[s] @ (mdp.R[s] + mdp.gamma * mdp.P[s] @ V)
    return new


def policy_evaluation(mdp, policy, tol=1e-10):
    V = np.where(mdp.terminal, 0.0, 1.0)
    while np.linalg.norm((new := evaluation_sweep(mdp, policy, V)) - V) >= tol:
        V = new
    return V
