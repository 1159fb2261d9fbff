"""The recursion as one linear system."""

import numpy as np


def gae(rewards, values, last_value, gamma, lam):
    V, T = np.r_[values, last_value], len(rewards)
    return np.linalg.solve(
        np.eye(T) - gamma * lam * np.eye(T, k=1), rewards + gamma * V[1:] - V[:-1]
    )
