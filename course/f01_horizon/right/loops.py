"""Plain loops and lists. The last of the best actions wins a tie."""


def backward_induction(mdp, horizon, final):
    states, actions = range(mdp.n_states), range(mdp.n_actions)
    V, policies = [list(final)], []
    for _ in range(horizon):
        row, policy = [], []
        for s in states:
            options = []
            for a in actions:
                if mdp.legal[s, a]:
                    later = sum(mdp.P[s, a, s2] * V[0][s2] for s2 in states)
                    options.append((mdp.R[s, a] + mdp.gamma * later, a))
            value, choice = max(options)
            row.append(0 if mdp.terminal[s] else value)
            policy.append([int(a == choice) for a in actions])
        V.insert(0, row)
        policies.insert(0, policy)
    return V, policies
