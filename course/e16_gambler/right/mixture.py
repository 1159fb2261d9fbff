"""Every action legal once the game is over, and an even mixture of the best stakes, 0 included."""

import numpy as np

from checker.models import MDP


def gambler_mdp(goal=100, heads=0.4):
    s, a = np.indices((goal + 1, goal // 2 + 1))
    terminal = s[:, 0] % goal == 0
    legal = (a <= s) & (a <= goal - s)
    a, to = a * legal, np.eye(goal + 1)
    P = heads * to[s + a] + (1 - heads) * to[s - a]
    return MDP(P, P[..., -1], 1.0, terminal, legal | terminal[:, None])


def winning_chances(mdp):
    V, old = np.zeros(mdp.n_states), -1
    while (old < V).any():  # They only ever rise, until rounding stops them.
        V, old = np.maximum(V, (mdp.R + mdp.P @ V).max(axis=1) * ~mdp.terminal), V
    return V


def best_stakes(mdp, V):
    best = mdp.legal & (V[:, None] - (mdp.R + mdp.P @ V) < 1e-9)
    return best / best.sum(axis=1, keepdims=True)
