"""The two counts move apart, so P is a product. The new machine is the last state."""

import numpy as np

from checker.models import MDP


def machine_mdp(profits, risks, service_cost, price, rush_price, gamma):
    ages, dirts = len(profits), len(risks)

    def older(n):
        return np.eye(n)[np.minimum(np.arange(n) + 1, n - 1)]

    def reset(n):
        return np.eye(n)[[0] * n]

    risk, profit = np.tile(risks, ages), np.repeat(profits, dirts)
    new = reset(ages * dirts)
    run = (1 - risk[:, None]) * np.kron(older(ages), older(dirts)) + risk[:, None] * new
    P = np.stack([run, np.kron(np.eye(ages), reset(dirts)), new], axis=1)
    R = np.tile([0.0, -service_cost, -price], (len(P), 1))
    R[:, 0] = (1 - risk) * profit - risk * rush_price
    states = [*range(len(P) - 1), "new"]
    return MDP(P[::-1, :, ::-1], R[::-1], gamma, None, None, states, ["run", "service", "replace"])
