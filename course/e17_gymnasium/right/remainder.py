"""The chance of ending is whatever the outcomes that go on leave over."""

import numpy as np

from checker.models import MDP


def mdp_from_outcomes(table, gamma):
    S, A = len(table), len(table[0])
    pairs = [table[s][a] for s in range(S) for a in range(A)] + [[]] * A
    going = np.array(
        [
            [sum(p for p, u, _, end in pair if u == t and not end) for t in range(S)]
            for pair in pairs
        ]
    )
    P = np.column_stack([going, 1 - going.sum(axis=1)]).reshape(S + 1, A, S + 1)
    R = np.reshape([sum(p * reward for p, _, reward, _ in pair) for pair in pairs], (S + 1, A))
    return MDP(P=P, R=R, gamma=gamma, terminal=[s == S for s in range(S + 1)])
