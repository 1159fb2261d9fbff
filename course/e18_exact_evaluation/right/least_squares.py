"""Terminal rows cleared, as in the lesson, and a solver that goes by singular values."""

import numpy as np


def exact_evaluation(mdp, policy):
    r, T = (policy * mdp.R).sum(axis=1), (policy[:, :, None] * mdp.P).sum(axis=1)
    r[mdp.terminal] = T[mdp.terminal] = 0
    return np.linalg.lstsq(np.eye(len(r)) - mdp.gamma * T, r)[0]
