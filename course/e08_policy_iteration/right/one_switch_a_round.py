"""Only the pair with the largest gain switches, as in the simplex method."""

import numpy as np

from .e05_q_values import compute_Q


def exact_evaluation(mdp, policy):
    flow = np.einsum("sa,sat->st", policy, mdp.P) * ~mdp.terminal[:, None]
    rewards = (policy * mdp.R).sum(axis=1) * ~mdp.terminal
    return np.linalg.solve(np.eye(mdp.n_states) - mdp.gamma * flow, rewards)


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
