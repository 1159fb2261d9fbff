"""Only the pair with the largest gain switches, as in the simplex method."""

import numpy as np

from .e05_q_values import compute_Q


def policy_iteration(mdp):
    rows = np.eye(mdp.n_actions)
    policy = rows[mdp.legal.argmax(axis=1)]
    while True:
        V = exact_evaluation(mdp, policy)
        gain = (compute_Q(mdp, V) - V[:, None]) * mdp.legal
        s, a = np.unravel_index(gain.argmax(), gain.shape)
        if gain[s, a] < 1e-10:
            return V, policy
        policy[s] = rows[a]
