"""An array filled a state at a time."""

import numpy as np


def uniform_policy(mdp):
    policy = np.zeros_like(mdp.R)
    for s in range(mdp.n_states):
        actions = np.flatnonzero(mdp.legal[s])
        policy[s, actions] = 1 / len(actions)
    return policy


def deterministic_policy(mdp, choices):
    policy = np.zeros_like(mdp.R)
    for s, a in enumerate(choices):
        policy[s][a] = 1
    return policy
