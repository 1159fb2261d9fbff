"""Starts below V*, shares ties, and returns the lower bound once the whole gap is within tol."""

import numpy as np


def modified_policy_iteration(mdp, sweeps=12, tol=1e-10):
    live, gamma = ~mdp.terminal, mdp.gamma
    V = live * min(mdp.R.min(), 0) / (1 - gamma)
    while True:
        Q = np.where(mdp.legal, (mdp.R + gamma * mdp.P @ V) * live[:, None], -np.inf)
        best = Q.max(axis=1)
        ties = best[:, None] == Q
        policy = ties / ties.sum(axis=1, keepdims=True)
        if gamma * np.ptp(best - V) <= tol * (1 - gamma):
            return best + gamma / (1 - gamma) * (best - V).min(), policy
        r, T = (policy * mdp.R).sum(axis=1), np.einsum("sa,sat->st", policy, mdp.P)
        V = best
        for _ in range(sweeps):
            V = (r + gamma * T @ V) * live
