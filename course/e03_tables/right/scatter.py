"""One scatter of all the outcomes."""

import numpy as np

from checker import models


def build_mdp(states, actions, transitions, reward, terminal, gamma):
    outcomes = [
        (states.index(s), actions.index(a), states.index(t), p)
        for (s, a), listed in transitions.items()
        for t, p in listed
    ]
    *index, probabilities = zip(*outcomes)
    P = np.zeros((len(states), len(actions), len(states)))
    np.add.at(P, tuple(index), probabilities)
    R = np.einsum("sat,t->sa", P, [reward[s] for s in states])
    ends = np.array([s in terminal for s in states])
    return models.MDP(P, R, gamma, ends, P.any(axis=2), tuple(states), tuple(actions))
