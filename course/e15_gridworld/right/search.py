"""Complex numbers for cells, a depth-first search, and value iteration, which needs no start."""

import numpy as np

from checker.models import MDP

from .e09_value_iteration import optimality_sweep


def gridworld_mdp(rows=4, columns=4, slip=0.0):
    cells = [complex(column, row) for row in range(rows) for column in range(columns)]
    index = {cell: s for s, cell in enumerate(cells)}
    P = np.zeros((len(cells), 4, len(cells)))
    for cell, s in index.items():
        for a, step in enumerate([-1j, 1, 1j, -1]):
            for turn, chance in {1: 1 - slip, 1j: slip / 2, -1j: slip / 2}.items():
                P[s, a, index.get(cell + step * turn, s)] += chance
    terminal = [cell in (cells[0], cells[-1]) for cell in cells]
    return MDP(P, -P.sum(axis=2), 1.0, terminal, actions="URDL")


def proper_policy(mdp):
    policy = np.zeros(mdp.legal.shape)
    stack = list(np.flatnonzero(mdp.terminal))
    for s in stack:
        policy[s, np.flatnonzero(mdp.legal[s])[-1]] = 1
    while stack:
        for s, a in np.argwhere(mdp.P[:, :, stack.pop()])[::-1]:
            if not policy[s].any():
                policy[s, a] = 1
                stack.append(s)
    return policy


def proper_policy_iteration(mdp):
    V, old = np.zeros(mdp.n_states), np.inf
    while abs(V - old).max() > 1e-11:
        V, old = optimality_sweep(mdp, V), V
    Q = np.where(mdp.legal, mdp.R + mdp.P @ V, -np.inf)
    best = Q.max(axis=1, keepdims=True) - Q < 1e-9
    return [V, best / best.sum(axis=1, keepdims=True)]
