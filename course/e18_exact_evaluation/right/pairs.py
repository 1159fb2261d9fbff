"""Solves for Q, with one unknown for each state and action, by an inverse."""

import numpy as np


def exact_evaluation(mdp, policy):
    size = policy.size
    policy = policy * ~mdp.terminal[:, None]
    steps = np.einsum("sat,tb->satb", mdp.P, policy).reshape(size, size)
    Q = np.linalg.inv(np.identity(size) - mdp.gamma * steps) @ mdp.R.ravel()
    return (policy * Q.reshape(policy.shape)).sum(axis=1)
