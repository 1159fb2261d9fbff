"""Plain loops, with the visits found by sweeps."""

import math

from .e04_evaluation import policy_evaluation


def softmax_policy(theta):
    rows = [[math.exp(x - max(row)) for x in row] for row in theta]
    return [[x / sum(row) for x in row] for row in rows]


def policy_gradient(mdp, theta, start):
    policy, P, S = softmax_policy(theta), mdp.P.tolist(), mdp.n_states
    V = policy_evaluation(mdp, policy)
    pairs = [(s, a) for s in range(S) if not mdp.terminal[s] for a in range(mdp.n_actions)]
    visits, change = [0.0] * S, 1.0
    while change > 1e-9:
        new = start.tolist()
        for s, a in pairs:
            for t in range(S):
                new[t] += mdp.gamma * visits[s] * policy[s][a] * P[s][a][t]
        visits, change = new, max(abs(x - y) for x, y in zip(new, visits))
    gradient = [[0.0] * mdp.n_actions for _ in range(S)]
    for s, a in pairs:
        Q = mdp.R[s, a] + mdp.gamma * sum(P[s][a][t] * V[t] for t in range(S))
        gradient[s][a] = visits[s] * policy[s][a] * (Q - V[s])
    return gradient
