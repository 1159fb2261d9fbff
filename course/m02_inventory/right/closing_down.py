"""The discount is a chance that the shop closes for good."""

import numpy as np

from checker.models import MDP


def inventory_mdp(capacity, demand, price, unit_cost, fee, storage, gamma):
    n = capacity + 1
    P, R = np.zeros((n + 1, n, n + 1)), np.zeros((n + 1, n))
    P[:n, :, n], P[n, :, n] = 1 - gamma, 1
    legal = np.ones((n + 1, n), dtype=bool)
    for stock, order in np.ndindex(n, n):
        legal[stock, order] = stock + order < n
        R[stock, order] = -unit_cost * order - fee * bool(order)
        for k, chance in enumerate(demand if legal[stock, order] else []):
            left = max(stock + order - k, 0)
            P[stock, order, left] += gamma * chance
            R[stock, order] += chance * (price * (stock + order - left) - storage * left)
    return MDP(P, R, 1, np.arange(n + 1) == n, legal, states=[*range(n), "closed"])
