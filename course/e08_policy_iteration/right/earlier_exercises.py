"""As the lesson suggests, with evaluation by sweeps."""

from .e02_policies import uniform_policy
from .e04_evaluation import policy_evaluation
from .e05_q_values import V_from_Q, compute_Q
from .e07_improvement import greedy_policy


def policy_iteration(mdp):
    policy = uniform_policy(mdp)
    while True:
        V = policy_evaluation(mdp, policy)
        Q = compute_Q(mdp, V)
        greedy = greedy_policy(mdp, Q)
        better = V_from_Q(Q, greedy) > V_from_Q(Q, policy) + 1e-9
        if not better.any():
            return V, policy
        policy[better] = greedy[better]
