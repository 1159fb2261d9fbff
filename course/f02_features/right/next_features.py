"""It never makes a V: the mean features of the next state are found once, for each action."""

import numpy as np


def fitted_value_iteration(mdp, features, sweeps):
    fit, ahead = np.linalg.pinv(features), mdp.gamma * mdp.P @ features
    rewards = np.where(mdp.legal, mdp.R, -np.inf)
    w = np.zeros(len(fit))
    for _ in range(sweeps):
        w = fit @ (rewards + ahead @ w).max(axis=1)
    return w
