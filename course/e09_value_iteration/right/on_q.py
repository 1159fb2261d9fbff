"""Iterates Q from a start that is not zero, and shares ties."""

import numpy as np


def backup(mdp, V):
    Q = (mdp.R + mdp.gamma * np.einsum("sat,t->sa", mdp.P, V)) * ~mdp.terminal[:, None]
    Q[~mdp.legal] = np.nan
    return Q


def optimality_sweep(mdp, V):
    return np.nanmax(backup(mdp, V), axis=1)


def value_iteration(mdp, tol=1e-10):
    old, Q = np.inf, backup(mdp, 1.0 * ~mdp.terminal)
    while np.nanmax(abs(Q - old)) >= tol:
        old, Q = Q, backup(mdp, np.nanmax(Q, axis=1))
    V = np.nanmax(Q, axis=1)
    best = V[:, None] - Q <= 1e-8
    return V, best / best.sum(axis=1, keepdims=True)
