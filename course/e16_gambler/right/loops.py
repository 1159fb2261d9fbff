"""Plain loops and lists, sweeps in place, and the boldest of the best stakes."""

from checker.models import MDP


def gambler_mdp(goal=100, heads=0.4):
    S, A = goal + 1, goal // 2 + 1
    P = [[[0] * S for a in range(A)] for s in range(S)]
    R = [[0] * A for s in range(S)]
    legal = [[False] * A for s in range(S)]
    for s in range(S):
        for a in range(min(s, goal - s) + 1):
            legal[s][a] = True
            P[s][a][s + a] += heads
            P[s][a][s - a] += 1 - heads
            if s + a == goal:
                R[s][a] = heads
    return MDP(P, R, 1, [s in (0, goal) for s in range(S)], legal)


def stake_values(mdp, V, s):
    return [
        mdp.R[s][a] + sum(mdp.P[s][a][t] * V[t] for t in range(mdp.n_states))
        for a in range(mdp.n_actions)
        if mdp.legal[s][a]
    ]


def winning_chances(mdp):
    V = [0] * mdp.n_states
    delta = 1
    while delta > 1e-9:
        delta = 0
        for s in range(1, mdp.n_states - 1):
            old, V[s] = V[s], max(stake_values(mdp, V, s))
            delta = max(delta, abs(V[s] - old))
    return V


def best_stakes(mdp, V):
    policy = [[0] * mdp.n_actions for s in range(mdp.n_states)]
    for s in range(mdp.n_states):
        values = stake_values(mdp, V, s)
        best = [a for a, value in enumerate(values) if value > max(values) - 1e-8]
        policy[s][best[-1]] = 1
    return policy
