"""The first step, put in front of the answer to a shorter problem."""

import numpy as np

from .e05_q_values import V_from_Q, compute_Q
from .e07_improvement import greedy_policy


def backward_induction(mdp, horizon, final):
    if horizon == 0:
        return np.array([final]), np.empty((0, *mdp.R.shape))
    V, policies = backward_induction(mdp, horizon - 1, final)
    Q = compute_Q(mdp, V[0])
    policy = greedy_policy(mdp, Q)
    return np.vstack([V_from_Q(Q, policy), V]), np.concatenate([[policy], policies])
