"""Linear solves, and the softmax's Jacobian applied to Q, with no baseline."""

import numpy as np


def softmax_policy(theta):
    return np.exp(theta - np.logaddexp.reduce(theta.astype(float), axis=1)[:, None])


def policy_gradient(mdp, theta, start):
    policy, live = softmax_policy(theta), ~mdp.terminal[:, None]
    flow = np.einsum("sa,sat->st", policy, mdp.P) * live
    inverse = np.linalg.inv(np.eye(mdp.n_states) - mdp.gamma * flow)
    V = inverse @ (policy * mdp.R * live).sum(axis=1)
    Q = (mdp.R + mdp.gamma * mdp.P @ V) * live
    rows = [(np.diag(p) - np.outer(p, p)) @ q for p, q in zip(policy, Q)]
    return (start @ inverse)[:, None] * rows
