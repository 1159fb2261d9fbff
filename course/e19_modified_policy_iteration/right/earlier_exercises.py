"""The lesson's three steps, from earlier exercises."""

import numpy as np

from .e04_evaluation import evaluation_sweep
from .e05_q_values import V_from_Q, compute_Q
from .e07_improvement import greedy_policy


def modified_policy_iteration(mdp, sweeps=12, tol=1e-10):
    V, k = np.zeros(mdp.n_states), mdp.gamma / (1 - mdp.gamma)
    while True:
        Q = compute_Q(mdp, V)
        policy = greedy_policy(mdp, Q)
        best = V_from_Q(Q, policy)
        low, high = min(best - V), max(best - V)
        if k * (high - low) / 2 <= tol:
            return np.where(mdp.terminal, 0, best + k * (low + high) / 2), policy
        V = best
        for _ in range(sweeps):
            V = evaluation_sweep(mdp, policy, V)
