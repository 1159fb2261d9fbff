"""One flat array of outcomes, scattered into place. The added state has one legal action."""

import numpy as np

from checker.models import MDP


def mdp_from_outcomes(table, gamma):
    S, A = len(table), len(table[0])
    rows = [(s, a, *outcome) for s in range(S) for a in range(A) for outcome in table[s][a]]
    s, a, probability, target, reward, terminated = np.array([*rows, (S, 0, 1, S, 0, 1)], float).T
    pairs = s.astype(int), a.astype(int)
    P, R = np.zeros((S + 1, A, S + 1)), np.zeros((S + 1, A))
    np.add.at(P, (*pairs, np.where(terminated, -1, target).astype(int)), probability)
    np.add.at(R, pairs, probability * reward)
    return MDP(P, R, gamma, np.eye(S + 1)[-1], P.any(axis=2), [*range(S), "end"])
