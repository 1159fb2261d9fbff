"""Modified policy iteration: stop early, with a guarantee.

Here are two separate ways to speed up value iteration (Puterman, Markov Decision Processes,
sections 6.5 and 6.6). The first is a better rule for stopping, and the second is cheaper sweeps.

When all values change by a similar amount
------------------------------------------

One state pays 1 forever, at gamma = 0.99. Sweeps change its value by 1, then 0.99, then 0.99**2,
and it takes 2,300 sweeps to converge. But after the first sweep you can predict all the others. The
changes still to come add up to k times the last one, where

    k = gamma + gamma**2 + ... = gamma / (1 - gamma)

So jump straight to 1 + 99 * 1 = 100. With many states the same jump works, if they all changed by
the same amount. If they didn't, it still gives a lower and an upper bound on V*.

Suppose that an optimality sweep takes V to `best`. Let low and high be the smallest and the largest
entry of best - V, with their signs (not absolute values).

1. Every value has risen by between low and high. So has any average of the values.
2. So every Q has risen by between gamma * low and gamma * high, and so has the largest in each row.
   That is what the next sweep will add.
3. In the same way, the sweep after that adds between gamma**2 * low and gamma**2 * high, and so on.

Those sweeps converge to V*. Add up their smallest possible changes, and their largest:

    best + k * low <= V* <= best + k * high

The midpoint, best + k * (low + high) / 2, is within k * (high - low) / 2 of V*. Once that is at
most tol, return the midpoint. The changes need not be small, only close to each other.

An example
----------

Good days pay 1 and bad days 0, and tomorrow is like today with probability 0.75. There is just one
action. gamma is 0.9, so k is 9. The first sweep gives best = (1, 0), so low is 0 and high is 1, and
a good day is worth between 1 + 9 * 0 and 1 + 9 * 1. The second gives (1.675, 0.225). Those are
changes of 0.675 and 0.225, so now it is between 1.675 + 9 * 0.225 and 1.675 + 9 * 0.675.

>>> days = MDP(P=[[[0.75, 0.25]], [[0.25, 0.75]]], R=[[1], [0]], gamma=0.9)
>>> V = np.zeros(2)
>>> for _ in range(5):
...     best = compute_Q(days, V).max(axis=1)
...     low, high = min(best - V), max(best - V)
...     midpoint, margin = best[0] + 9 * (low + high) / 2, 9 * (high - low) / 2
...     print(f"best {best[0]:.3f}  low {low:.3f}  high {high:.3f}  {midpoint:.3f} +- {margin:.3f}")
...     V = best
best 1.000  low 0.000  high 1.000  5.500 +- 4.500
best 1.675  low 0.225  high 0.675  5.725 +- 2.025
best 2.181  low 0.304  high 0.506  5.826 +- 0.911
best 2.591  low 0.319  high 0.410  5.872 +- 0.410
best 2.940  low 0.308  high 0.349  5.892 +- 0.185
>>> V, policy = modified_policy_iteration(days)
>>> print(V.round(3))
[5.909 4.091]

After five sweeps `best` is only half way there, but the midpoint is within 0.02. Why do low and
high approach each other so fast? Each sweep adds the reward of one more distant day, and a distant
day looks much the same whichever state you start from. To be within 1e-6 takes 21 sweeps, instead
of 147.

Treat a terminal state as one that leads to itself and pays nothing. Its change is 0, and it counts
towards low and high. Its value is known, so leave it at 0 when you move to the midpoint.

Cheaper sweeps
--------------

An optimality sweep looks at every action, though the best one seldom changes from one sweep to the
next. A sweep for one fixed action in each state is A times cheaper, and it also looks one step
further ahead. So mix the two. Start from zeros, and repeat:

1. Improve: one optimality sweep takes V to `best`, and gives each state's greedy action.
2. Stop if the bounds are close enough.
3. Evaluate in part: from `best`, do `sweeps` sweeps with those actions. That is the next V.

Without step 3 this is value iteration, and with infinitely many sweeps it is policy iteration. Step
3 can't break the guarantee, because the bounds hold for any V at all, wherever it came from. A
limit on the rounds would break it, so only step 2 may end the loop.

For step 3, pick out the chosen actions once a round. If `states` is np.arange(S), and `choices`
holds their actions, then r = mdp.R[states, choices] and T = mdp.P[states, choices] are the r and T
of e18. A sweep is then r + gamma * T @ V, and 0 in terminal states.

>>> from checker.models import chain
>>> V, policy = modified_policy_iteration(chain())
>>> print(V.round(6), policy[:2].argmax(axis=1))
[0.9 1.  0. ] [1 1]

`kata show convergence --sweeps 3` draws what step 3 saves. Once you pass, `kata solution 19 --fast`
shows a faster version, and explains its tricks.
"""

import numpy as np

from checker.models import MDP, Array

from .e02_policies import deterministic_policy
from .e05_q_values import compute_Q


def modified_policy_iteration(
    mdp: MDP, sweeps: int = 12, tol: float = 1e-10
) -> tuple[Array, Array]:
    """(V, policy): V, shape (S,), within tol of V*, and a policy, shape (S, A), greedy for it.

    The greedy actions of the last optimality sweep are accepted as the policy. `sweeps`, 1 or more,
    is the largest number of evaluation sweeps in a round. It changes how long this takes, but never
    how accurate it is. You are given gamma < 1.
    """
    raise NotImplementedError
