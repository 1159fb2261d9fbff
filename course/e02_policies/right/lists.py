"""Lists of lists."""


def uniform_policy(mdp):
    return [[1 / sum(row) if legal else 0 for legal in row] for row in mdp.legal]


def deterministic_policy(mdp, choices):
    return [[int(a == choice) for a in range(mdp.n_actions)] for choice in choices]
