"""Plain loops, and the normal equations."""

import numpy as np


def fitted_value_iteration(mdp, features, sweeps):
    states, columns = range(mdp.n_states), range(len(features[0]))
    products = [[sum(row[j] * row[k] for row in features) for j in columns] for k in columns]
    w = [0 for _ in columns]
    for _ in range(sweeps):
        V = [sum(features[s, k] * w[k] for k in columns) for s in states]
        totals = [0 for _ in columns]
        for s in states:
            target = max(
                mdp.R[s, a] + mdp.gamma * sum(mdp.P[s, a, t] * V[t] for t in states)
                for a in range(mdp.n_actions)
                if mdp.legal[s, a]
            )
            for k in columns:
                totals[k] += features[s, k] * target
        w = list(np.linalg.solve(products, totals))
    return w
