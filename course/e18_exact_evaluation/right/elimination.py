"""Plain loops and lists, with Gauss-Jordan elimination by hand."""


def exact_evaluation(mdp, policy):
    S = mdp.n_states
    rows = [[float(s == t) for t in range(S + 1)] for s in range(S)]
    for s in range(S):
        for a in range(0 if mdp.terminal[s] else mdp.n_actions):
            rows[s][S] += policy[s][a] * mdp.R[s][a]
            for t in range(S):
                rows[s][t] -= mdp.gamma * policy[s][a] * mdp.P[s][a][t]
    for s in range(S):
        rows[s] = [x / rows[s][s] for x in rows[s]]
        for t in range(S):
            if t != s:
                rows[t] = [x - rows[t][s] * y for x, y in zip(rows[t], rows[s])]
    return [row[S] for row in rows]
