"""Kronecker products for the grid, distances for the policy, and a random walk to start from."""

import numpy as np

from checker.models import MDP


def shift(n, by):
    return np.eye(n)[np.clip(np.arange(n) + by, 0, n - 1)]


def gridworld_mdp(rows=4, columns=4, slip=0.0):
    steps = [(-1, 0), (0, 1), (1, 0), (0, -1)]
    sure = np.array([np.kron(shift(rows, dr), shift(columns, dc)) for dr, dc in steps])
    mix = [np.roll([1 - slip, slip / 2, 0, slip / 2], a) for a in range(4)]
    terminal = np.zeros(rows * columns, bool)
    terminal[[0, -1]] = True
    return MDP(np.einsum("ad,dst->sat", mix, sure), -np.ones((len(terminal), 4)), 1.0, terminal)


def proper_policy(mdp):
    distance = np.where(mdp.terminal, 0, np.inf)
    for _ in range(mdp.n_states):
        nearest = np.where(mdp.P > 0, distance, np.inf).min(axis=2)
        distance = np.where(mdp.terminal, 0, 1 + nearest.min(axis=1))
    return np.eye(mdp.n_actions, dtype=bool)[nearest.argmin(axis=1)]


def proper_policy_iteration(mdp):
    policy = mdp.legal / mdp.legal.sum(axis=1, keepdims=True)  # Proper if any policy is.
    live = ~mdp.terminal
    while True:
        flow = np.einsum("sa,sat->st", policy, mdp.P) * live[:, None]
        V = np.linalg.solve(np.eye(mdp.n_states) - flow, (policy * mdp.R).sum(axis=1) * live)
        Q = np.where(mdp.legal, mdp.R + mdp.P @ V, -np.inf)
        policy = np.eye(mdp.n_actions)[Q.argmax(axis=1)]
        if (Q.max(axis=1) < V + 1e-9)[live].all():
            return V, policy
