"""Plain loops and lists, with in-place sweeps inside the solver and ties to the last action."""


def backups(mdp, V, s):
    """(value, action) for each legal action."""
    for a in range(mdp.n_actions):
        if mdp.legal[s][a]:
            future = sum(mdp.P[s][a][t] * V[t] for t in range(mdp.n_states))
            yield 0 if mdp.terminal[s] else mdp.R[s][a] + mdp.gamma * future, a


def optimality_sweep(mdp, V):
    return [max(backups(mdp, V, s))[0] for s in range(mdp.n_states)]


def value_iteration(mdp, tol=1e-10):
    V, delta = [0] * mdp.n_states, tol
    while delta >= tol:
        delta = 0
        for s in range(mdp.n_states):
            old, V[s] = V[s], max(backups(mdp, V, s))[0]
            delta = max(delta, abs(V[s] - old))
    choices = [max(backups(mdp, V, s))[1] for s in range(mdp.n_states)]
    return V, [[int(a == choice) for a in range(mdp.n_actions)] for choice in choices]
