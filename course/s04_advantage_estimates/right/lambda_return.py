"""The lambda-return less the value, with no TD errors at all."""

import numpy as np


def gae(rewards, values, last_value, gamma, lam):
    returns, G, next_value = [], last_value, last_value
    for reward, value in zip(rewards[::-1], values[::-1]):
        G = reward + gamma * ((1 - lam) * next_value + lam * G)
        returns.append(G)
        next_value = value
    return np.array(returns[::-1]) - values
