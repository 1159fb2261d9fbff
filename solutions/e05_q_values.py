"""Action values: how good is one action?

Q[s, a] is the return that you expect if you take action a in state s, and follow the policy from
then on. It is the bracket in the Bellman equation, which now splits into two halves (Sutton &
Barto, section 3.5):

    Q[s, a] = R[s, a] + gamma * sum over t of P[s, a, t] * V[t]        (0 if s is terminal)
    V[s]    = sum over a of policy[s, a] * Q[s, a]

The first half averages over what the world does, and the second over what you do.

On the chain, V is (0.735, 0.898, 0). Left from s1 pays nothing and leads to s0, so it is worth
0.9 * 0.735 = 0.662. Right pays 1 and ends the episode. The policy mixes the two, and
0.3 * 0.662 + 0.7 * 1 = 0.898 is V[s1] again.

>>> from checker.models import chain, chain_policy
>>> Q = compute_Q(chain(), np.array([0.735123, 0.898483, 0]))
>>> print(Q.round(3))  # The columns are left and right.
[[0.662 0.809]
 [0.662 1.   ]
 [0.    0.   ]]
>>> print(V_from_Q(Q, chain_policy(right=0.7)).round(3))
[0.735 0.898 0.   ]

The policy does not appear in the formula for Q, yet Q depends on it, through V.
"""

import numpy as np

from checker.models import MDP, Array


def compute_Q(mdp: MDP, V: Array) -> Array:
    """The value of each action, shape (S, A). The rows of terminal states are 0.

    The entries of illegal actions are never looked at, so they may hold anything.
    """
    return np.where(mdp.terminal[:, None], 0.0, mdp.R + mdp.gamma * (mdp.P @ V))


def V_from_Q(Q: Array, policy: Array) -> Array:
    """Each state's mean of Q, weighted by the policy: shape (S,)."""
    V: Array = (policy * Q).sum(axis=1)
    return V
