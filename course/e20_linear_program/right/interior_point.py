"""Terminal states left out, uneven weights, and the interior-point method."""

import numpy as np
import scipy.optimize

from .e05_q_values import compute_Q
from .e07_improvement import greedy_policy


def linear_program(mdp):
    live = ~mdp.terminal
    rows = (mdp.gamma * mdp.P - np.eye(mdp.n_states)[:, None])[live][mdp.legal[live]][:, live]
    V = np.zeros(mdp.n_states)
    V[live] = scipy.optimize.linprog(
        1 + np.arange(live.sum()),
        rows,
        -mdp.R[live][mdp.legal[live]],
        bounds=(-np.inf, np.inf),
        method="highs-ipm",
    ).x
    return V, greedy_policy(mdp, compute_Q(mdp, V))
