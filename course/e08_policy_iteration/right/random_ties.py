"""A random start and random ties. It stops when the values no longer rise."""

import numpy as np

from .e05_q_values import compute_Q


def exact_evaluation(mdp, policy):
    flow = np.einsum("sa,sat->st", policy, mdp.P) * ~mdp.terminal[:, None]
    rewards = (policy * mdp.R).sum(axis=1) * ~mdp.terminal
    return np.linalg.solve(np.eye(mdp.n_states) - mdp.gamma * flow, rewards)


def any_of(allowed):
    return np.eye(allowed.shape[1])[(allowed * (1 + np.random.random(allowed.shape))).argmax(1)]


def policy_iteration(mdp):
    V = exact_evaluation(mdp, any_of(mdp.legal))
    while True:
        Q = np.where(mdp.legal, compute_Q(mdp, V), -np.inf)
        policy = any_of(np.isclose(Q, Q.max(axis=1, keepdims=True), rtol=0, atol=1e-12))
        V, old = exact_evaluation(mdp, policy), V
        if (V - old).max() < 1e-9:
            return [V, policy]
