"""Plain loops, in-place sweeps that include the greedy one, and the bound of value iteration."""


def backup(mdp, V, s, a):
    if mdp.terminal[s]:
        return 0
    return mdp.R[s][a] + mdp.gamma * sum(mdp.P[s][a][t] * V[t] for t in range(mdp.n_states))


def modified_policy_iteration(mdp, sweeps=12, tol=1e-10):
    states, actions = range(mdp.n_states), range(mdp.n_actions)
    V = [0] * mdp.n_states
    while True:
        best = [max((backup(mdp, V, s, a), a) for a in actions if mdp.legal[s][a]) for s in states]
        if max(abs(best[s][0] - V[s]) for s in states) <= tol * (1 - mdp.gamma):
            return V, [[int(a == choice) for a in actions] for _, choice in best]
        for _ in range(sweeps):
            for s in states:
                V[s] = backup(mdp, V, s, best[s][1])
