"""Every pair in turn, with junk left at the illegal ones and flags kept as 0 and 1."""

import numpy as np

from checker.models import MDP


def build_mdp(states, actions, transitions, reward, terminal, gamma):
    S, A = len(states), len(actions)
    P, R, legal, ends = np.zeros((S, A, S)), np.zeros((S, A)), np.ones((S, A)), np.zeros(S)
    for s, state in enumerate(states):
        ends[s] = state in terminal
        for a, action in enumerate(actions):
            if (state, action) not in transitions:
                legal[s, a], R[s, a] = 0, -np.inf
                continue
            for target, p in transitions[state, action]:
                P[s, a, states.index(target)] += p
                R[s, a] += p * reward[target]
    return MDP(P, R, gamma, ends, legal, states, actions)
