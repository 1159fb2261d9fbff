"""Policy improvement: act greedily.

You have a policy, and its V and Q. To get a better one, take in every state an action with the
largest Q. This is called the greedy policy:

    policy[s, a] > 0 only if a is legal, and no legal action in s has a larger Q[s, a]

On the chain, Q is (0.662, 0.809) in s0 and (0.662, 1) in s1, so both go right. In the terminal s2
the actions tie, and either is correct.

>>> from checker.models import chain
>>> Q = np.array([[0.662, 0.809], [0.662, 1.0], [0.0, 0.0]])
>>> print(greedy_policy(chain(), Q)[:2])  # The columns are left and right.
[[0. 1.]
 [0. 1.]]

Why is that better?
-------------------

It is not obvious. Q[s, a] is what you get if you take a once, and then go back to the old policy.
But the greedy policy never goes back, so Q is not what it gets. To compare them, change from the
old policy to the greedy one a step at a time, and call each stage a plan:

1. Be greedy for one step, and then follow the old policy. You get the largest entry in the row of
   Q. The old V[s] is an average of that row, so this plan is at least as good, in every state.
2. Be greedy for two steps. The first step is as it was in plan 1, with the same reward and the same
   next states. But from there you now follow plan 1, instead of the old policy, and we just saw
   that plan 1 is no worse in any state. So plan 2 is at least as good as plan 1.
3. In the same way, plan 3 is one greedy step and then plan 2, so it is at least as good again.

The values never fall, and each plan goes back to the old policy one step later. In the limit, the
discount (or the end of the episode) leaves the old policy with no effect. What remains is the
greedy policy:

    old V <= plan 1 <= plan 2 <= ... <= the greedy policy's V        in every state

This is the policy improvement theorem (Sutton & Barto, section 4.2). If plan 1 gains anything in a
state, the greedy policy gains at least that much there.

Watch it on the chain, where the old values are (0.735, 0.898). Right from s0 is worth 0.9 times the
value of s1, and right from s1 is worth 1.

>>> s0, s1 = 0.735123, 0.898483
>>> for plan in (1, 2, 3):
...     s0, s1 = 0.9 * s1, 1.0
...     print(plan, round(s0, 3), s1)
1 0.809 1.0
2 0.9 1.0
3 0.9 1.0

Q gave s0 only 0.809. It gets 0.9, because s1 has improved as well. Notice that each plan is one of
e04's sweeps for the new policy, started from the old V.

Illegal actions
---------------

Q holds a number for an illegal action too, and that number means nothing. Often it is 0, which
looks best wherever every legal action has a cost:

>>> costly = MDP(P=[[[1], [1], [0]]], R=[[-3, -1, 0]], gamma=0, legal=[[True, True, False]])
>>> print(greedy_policy(costly, np.array([[-3.0, -1.0, 0.0]])))
[[0. 1. 0.]]

So give illegal actions the value -np.inf before you take a maximum. A number such as -1e9 is not
safe, because a real value can be lower. Here and in the rest of the course, values may be anywhere
from -1e13 to 1e13.
"""

import numpy as np

from checker.models import MDP, Array

from .e02_policies import deterministic_policy


def greedy_policy(mdp: MDP, Q: Array) -> Array:
    """A policy, shape (S, A), that takes a legal action with the largest Q in every state.

    Where actions tie, take any one of them or share the probability among them. Values within 1e-8
    of the best may count as tied. Every row sums to 1, in terminal states too. Leave Q as it is.
    """
    choices = np.where(mdp.legal, Q, -np.inf).argmax(axis=1)
    return deterministic_policy(mdp, choices)
