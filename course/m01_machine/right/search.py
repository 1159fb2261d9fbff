"""Only the states that can be reached, found by a search. Old counts run on for a while."""

import numpy as np

from checker.models import MDP


def machine_mdp(profits, risks, service_cost, price, rush_price, gamma):
    most = max(len(profits), len(risks)) + 1
    states, steps = [(0, 0)], []
    for s, (age, dirt) in enumerate(states):
        risk = risks[min(dirt, len(risks) - 1)]
        profit = profits[min(age, len(profits) - 1)]
        for a, chance, after, reward in [
            (0, 1, (0, 0), -price),
            (1, 1, (age, 0), -service_cost),
            (2, risk, (0, 0), -rush_price),
            (2, 1 - risk, (min(age + 1, most), min(dirt + 1, most)), profit),
        ]:
            if after not in states:
                states.append(after)
            steps.append((s, a, states.index(after), chance, reward))
    P, R = np.zeros((len(states), 3, len(states))), np.zeros((len(states), 3))
    for s, a, t, chance, reward in steps:
        P[s, a, t] += chance
        R[s, a] += chance * reward
    return MDP(P, R, gamma, states=["new", *states[1:]], actions=["replace", "service", "run"])
