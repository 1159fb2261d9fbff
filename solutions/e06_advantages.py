"""Advantages: is an action better or worse than what the policy does?

Q[s, a] mixes two things: how good the state is, and how good the action is. Subtract the first, and
what is left is the action's advantage:

    A[s, a] = Q[s, a] - V[s]

Under the policy that V and Q belong to, the advantages average to zero:

    sum over a of policy[s, a] * A[s, a] = 0        in every state

To see why, average the two terms separately. The policy's mean of Q[s, a] is V[s], by e05. Its mean
of V[s] is V[s] too, since the weights sum to 1. A policy can't do better than itself on average.

On the chain, V[s1] is 0.898. Left is 0.237 worse than that and right is 0.102 better, and
0.3 * -0.237 + 0.7 * 0.102 = 0.

>>> from checker.models import chain_policy
>>> Q = np.array([[0.661610, 0.808635], [0.661610, 1], [0, 0]])
>>> A = advantages(Q, V=np.array([0.735123, 0.898483, 0]))
>>> print(A.round(3))
[[-0.074  0.074]
 [-0.237  0.102]
 [ 0.     0.   ]]
>>> print(check_zero_advantage(A, chain_policy(right=0.7), tol=1e-5))
True

Weight them by another policy, and the check fails: 0.1 * -0.237 + 0.9 * 0.102 = 0.068.

>>> print(check_zero_advantage(A, chain_policy(right=0.9), tol=1e-5))
False

A positive mean tells you that the other policy chooses better. That is the idea of the next
chapter.

What the check can't see
------------------------

If the check fails for the policy's own V and Q, one of them is wrong. But if it passes, that shows
only that they agree with each other: both may still be wrong.

Suppose that you forget, in both V and Q, that s2 is terminal. It then pays 1 forever and is
worth 10. That value leaks back into the other states, and makes them all ten times too large. But V
and Q have the same mistake, so the check passes:

>>> leaky_Q = np.array([[6.61610, 8.08635], [6.61610, 10], [10, 10]])
>>> leaky = advantages(leaky_Q, V=np.array([7.35123, 8.98483, 10]))
>>> print(check_zero_advantage(leaky, chain_policy(right=0.7), tol=1e-4))
True

Predict
-------

1. Let s1 go right with probability 0.9, instead of 0.7. Which of these change, and which way:
   V[s1], V[s0], Q[s1, left], Q[s1, right]?
2. After that change, is the advantage of right in s1 larger or smaller?
3. Go back to 0.7, but let gamma be 1. What is the advantage of left in s1?

Then `kata show chain --right 0.9` prints V, Q and A from your own code, and `kata answers 6` says
why. In `kata lab`, the chain's page lets you weight the advantages by any policy.
"""

import numpy as np

from checker.models import Array


def advantages(Q: Array, V: Array) -> Array:
    """How much better each action is than its state's value: Q is (S, A), and V is (S,)."""
    A: Array = Q - V[:, None]
    return A


def check_zero_advantage(A: Array, policy: Array, tol: float = 1e-8) -> bool:
    """True if, in every state, the policy-weighted mean of A is within tol of 0."""
    mean = (policy * A).sum(axis=1)
    return bool(np.abs(mean).max() <= tol)
