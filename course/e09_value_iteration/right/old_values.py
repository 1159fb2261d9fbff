"""Returns the values from before the last sweep, and masks with `where`."""

import numpy as np

from .e05_q_values import compute_Q
from .e07_improvement import greedy_policy


def optimality_sweep(mdp, V):
    return np.max(compute_Q(mdp, V), axis=1, where=mdp.legal, initial=-np.inf)


def value_iteration(mdp, tol=1e-10):
    V = np.zeros(mdp.n_states)
    while not np.allclose(new := optimality_sweep(mdp, V), V, rtol=0, atol=tol):
        V = new
    return [V, greedy_policy(mdp, compute_Q(mdp, V))]
