"""Plain loops and lists, with in-place sweeps inside the solver."""


def backup(mdp, policy, V, s):
    if mdp.terminal[s]:
        return 0
    total = 0
    for a in range(mdp.n_actions):
        for t in range(mdp.n_states):
            total += policy[s][a] * mdp.P[s][a][t] * (mdp.R[s][a] + mdp.gamma * V[t])
    return total


def evaluation_sweep(mdp, policy, V):
    return [backup(mdp, policy, V, s) for s in range(mdp.n_states)]


def policy_evaluation(mdp, policy, tol=1e-10):
    V = [0] * mdp.n_states
    while True:
        delta = 0
        for s in range(mdp.n_states):
            old, V[s] = V[s], backup(mdp, policy, V, s)
            delta = max(delta, abs(V[s] - old))
        if delta < tol:
            return V
