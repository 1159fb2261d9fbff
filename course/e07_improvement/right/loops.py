"""Plain loops and lists, and the last of the best actions."""


def greedy_policy(mdp, Q):
    policy = []
    for s in range(mdp.n_states):
        best = None
        for a in range(mdp.n_actions):
            if mdp.legal[s][a] and (best is None or Q[s][a] >= Q[s][best]):
                best = a
        policy.append([int(a == best) for a in range(mdp.n_actions)])
    return policy
