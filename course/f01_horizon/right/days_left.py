"""It counts the steps that are left, and finds all the policies at the end. Ties are shared."""

import numpy as np

from .e09_value_iteration import optimality_sweep


def backward_induction(mdp, horizon, final):
    by_steps_left = [final]
    while len(by_steps_left) <= horizon:
        by_steps_left.append(optimality_sweep(mdp, by_steps_left[-1]))
    V = np.array(by_steps_left[::-1])
    Q = np.where(mdp.legal, mdp.R + mdp.gamma * np.einsum("sax,tx->tsa", mdp.P, V[1:]), -np.inf)
    best = Q.max(axis=2, keepdims=True) - Q <= 1e-9
    return V, best / best.sum(axis=2, keepdims=True)
