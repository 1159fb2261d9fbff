"""Exact evaluation: solve the equations directly.

Sweeps converge to V gradually, and more slowly when gamma is close to 1: at gamma = 0.9999 they may
need 230,000 to get the change below 1e-10. But the Bellman equation of e04 is linear, with one
equation and one unknown for each state. First average the model over the policy:

    r[s]    = sum over a of policy[s, a] * R[s, a]         the expected reward in s
    T[s, t] = sum over a of policy[s, a] * P[s, a, t]      the probability of a step from s to t

Nothing follows a terminal state, so make its entry of r and its row of T zero. Then

    V = r + gamma * T @ V

Bring the unknowns to the left, and that is

    (I - gamma * T) @ V = r

where I is np.eye(S). np.linalg.solve(M, r) finds the V with M @ V = r, at a cost that grows as
S ** 3 whatever gamma is. There is exactly one answer if gamma < 1, or if the policy ends: e04
showed that sweeps would pull any two together.

It is the answer that the sweeps converge to. From zeros they give r, then r + gamma * T @ r, and so
on, each adding the rewards of one more step. In e01, 1 + gamma + gamma**2 + ... was equal to
1 / (1 - gamma). This is the same sum with gamma * T instead of gamma, and solving is how you divide
by a matrix.

Why clear the terminal rows? On the chain with no discount, the row of s2 would say V2 = 1 + V2,
which has no solution. Once cleared, it says V2 = 0. The row of s0 is V0 = 0.5 * V0 + 0.5 * V1, so
V0 = V1. Then V1 = 0.3 * V0 + 0.7 makes both 1.

>>> from checker.models import chain, chain_policy
>>> print(exact_evaluation(chain(gamma=1), chain_policy(right=0.7)).round(12))
[1. 1. 0.]

One state that pays 1 forever has (1 - gamma) * V = 1:

>>> forever = MDP(P=[[[1]]], R=[[1]], gamma=0.9999)
>>> print(exact_evaluation(forever, np.ones((1, 1))).round(6))
[10000.]
"""

import numpy as np

from checker.models import MDP, Array


def exact_evaluation(mdp: MDP, policy: Array) -> Array:
    """The policy's value, shape (S,), by a linear solve: exact except for rounding.

    gamma may be very close to 1. It may also be 1, and then every policy ends.
    """
    raise NotImplementedError
