"""Plain loops and lists."""


def advantages(Q, V):
    return [[q - V[s] for q in Q[s]] for s in range(len(V))]


def check_zero_advantage(A, policy, tol=1e-8):
    return all(-tol < sum(p * a for p, a in zip(*rows)) < tol for rows in zip(policy, A))
