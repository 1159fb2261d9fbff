"""A rushed machine has a state of its own, and there is an end that nothing reaches."""

import numpy as np

from checker.models import MDP


def machine_mdp(profits, risks, service_cost, price, rush_price, gamma):
    counts = {f"{k} old, {j} dirty": (k, j) for k in range(len(profits)) for j in range(len(risks))}
    counts |= {"new": (0, 0), "rushed": (0, 0)}
    states = ["closed", *counts]
    P, R = np.zeros((len(states), 3, len(states))), np.zeros((len(states), 3))
    P[0, :, 0] = 1
    for s, (k, j) in enumerate(counts.values(), 1):
        worn = f"{min(k + 1, len(profits) - 1)} old, {min(j + 1, len(risks) - 1)} dirty"
        P[s, 0, states.index(f"{k} old, 0 dirty")] = 1
        P[s, 1, [states.index(worn), states.index("rushed")]] = 1 - risks[j], risks[j]
        P[s, 2, states.index("new")] = 1
        R[s] = -service_cost, profits[k] - risks[j] * (profits[k] + rush_price), -price
    terminal = [state == "closed" for state in states]
    return MDP(P, R, gamma, terminal, states=states, actions=["service", "run", "replace"])
