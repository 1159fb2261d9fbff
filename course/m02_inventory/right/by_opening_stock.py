"""A day depends only on the stock at opening time. Both axes run backwards."""

import numpy as np

from checker.models import MDP


def inventory_mdp(capacity, demand, price, unit_cost, fee, storage, gamma):
    counts = np.arange(capacity + 1)
    night = np.array(
        [np.bincount((n - np.arange(len(demand))).clip(0), demand, capacity + 1) for n in counts]
    )
    day = price * counts - (price + storage) * (night @ counts)
    labels = counts[::-1]
    opening = labels[:, None] + labels
    fits = opening.clip(0, capacity)
    R = day[fits] - unit_cost * labels - fee * (labels > 0)
    return MDP(night[fits][..., ::-1], R, gamma, None, opening <= capacity, labels, labels)
