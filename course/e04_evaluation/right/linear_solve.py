"""The policy folded into the model, and a linear solve."""

import numpy as np


def follow(mdp, policy):
    live = ~mdp.terminal
    rewards = np.einsum("sa,sa->s", policy, mdp.R) * live
    return rewards, mdp.gamma * np.einsum("sa,sat->st", policy, mdp.P) * live[:, None]


def evaluation_sweep(mdp, policy, V):
    rewards, flow = follow(mdp, policy)
    return rewards + flow.dot(V)


def policy_evaluation(mdp, policy, tol=1e-10):
    rewards, flow = follow(mdp, policy)
    return np.linalg.solve(np.eye(len(rewards)) - flow, rewards)
