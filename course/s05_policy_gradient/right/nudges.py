"""Central differences of the exact value, with no theorem."""

import numpy as np


def softmax_policy(theta):
    with np.errstate(over="ignore"):
        return 1 / np.exp(theta[:, None, :] - theta[:, :, None]).sum(axis=2)


def score(mdp, theta, start):
    policy = softmax_policy(theta) * ~mdp.terminal[:, None]
    flow = (policy[:, None] @ mdp.P)[:, 0]
    return start @ np.linalg.solve(np.eye(len(start)) - mdp.gamma * flow, (policy * mdp.R).sum(1))


def policy_gradient(mdp, theta, start):
    gradient = np.zeros(theta.shape)
    for entry in np.ndindex(theta.shape):
        nudge = np.zeros(theta.shape)
        nudge[entry] = 1e-5
        gradient[entry] = score(mdp, theta + nudge, start) - score(mdp, theta - nudge, start)
    return gradient / 2e-5
