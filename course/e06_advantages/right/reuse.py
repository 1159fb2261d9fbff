"""An earlier exercise imported by its package's name, and a NumPy bool."""

from exercises.e05_q_values import V_from_Q


def advantages(Q, V):
    A = Q.copy()
    A -= V.reshape(-1, 1)
    return A


def check_zero_advantage(A, policy, tol=1e-8):
    return abs(V_from_Q(A, policy)).max() <= tol
