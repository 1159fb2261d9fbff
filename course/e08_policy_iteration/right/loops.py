"""The book's pseudocode: plain loops, in-place sweeps, and V kept from round to round."""


def backup(mdp, V, s, a):
    if mdp.terminal[s]:
        return 0
    return mdp.R[s][a] + mdp.gamma * sum(mdp.P[s][a][t] * V[t] for t in range(mdp.n_states))


def policy_iteration(mdp):
    states, actions = range(mdp.n_states), range(mdp.n_actions)
    choices = [max(a for a in actions if mdp.legal[s][a]) for s in states]
    V, stable = [0] * mdp.n_states, False
    while not stable:
        delta = 1
        while delta > 1e-11:
            delta = 0
            for s in states:
                old, V[s] = V[s], backup(mdp, V, s, choices[s])
                delta = max(delta, abs(V[s] - old))
        stable = True
        for s in states:
            for a in actions:
                if mdp.legal[s][a] and backup(mdp, V, s, a) > backup(mdp, V, s, choices[s]) + 1e-8:
                    choices[s], stable = a, False
    return V, [[float(a == choices[s]) for a in actions] for s in states]
