"""Value iteration: improve in every sweep.

Policy iteration evaluates each policy to many decimal places, and then throws it away. Value
iteration keeps no policy at all, and computes V* directly.

At the end of e08, no action's Q was above V*[s], and the policy's own action reached it. So V*[s]
is the largest Q in its row. This is the Bellman optimality equation (Sutton & Barto, section 4.4).
It is the equation of e04, with the best action instead of the policy's mean:

    V[s] = max over legal a of (R[s, a] + gamma * sum over t of P[s, a, t] * V[t])
    V[s] = 0 if s is terminal

As in e04, start from zeros and sweep. After n sweeps, V[s] is the most that you can expect with
only n steps left. When V has converged, one greedy step turns the values into a policy.

On the chain, the first sweep gives s1 the better of 0 and 1. The second gives s0 the better of 0
and 0.9 * 1. The third changes nothing.

>>> from checker.models import chain
>>> V = optimality_sweep(chain(), np.zeros(3))
>>> print(V, optimality_sweep(chain(), V))
[0. 1. 0.] [0.9 1.  0. ]
>>> V, policy = value_iteration(chain())
>>> print(V.round(3), policy[:2].argmax(axis=1))  # Action 1 is right.
[0.9 1.  0. ] [1 1]

Why does it still converge?
---------------------------

In e04 a sweep was a contraction: it multiplied the gap between two guesses by gamma or less. Now
two guesses may prefer different actions. Can the max pull them apart? No:

1. For any one action, the two guesses give Qs that differ by at most gamma * gap. That is as in
   e04: the reward cancels, and an average of differences is no larger than the largest.
2. If every entry of a row changes by at most some amount, then so does the row's maximum. Change
   each entry of (3, 5) by up to 2, for example to (5, 3) or (4, 7). The maximum may move to the
   other entry, but it stays between 3 and 7.

So this sweep is a contraction too. Here a gap of 10 falls to 9, and then below 8.1:

>>> V, W = np.zeros(3), np.array([10.0, 10.0, 0.0])
>>> for _ in range(3):
...     V, W = optimality_sweep(chain(), V), optimality_sweep(chain(), W)
...     print(abs(V - W).max().round(2))
9.0
7.2
6.39

The rest follows as before. A sweep leaves V* where it is, so it multiplies the error of any other
guess by gamma or less. The changes still to come shrink by gamma each, and their sum bounds the
error:

    error <= (the last change) * gamma / (1 - gamma)

Don't stop just because the greedy policy has stopped changing. A distant reward moves one step
closer with each sweep, so the policy can stay the same for a long time, and then change. And as in
e04, don't stop after a fixed number of sweeps: whatever the number, a gamma close enough to 1 needs
more.

`kata show convergence` compares the speed of your sweeps with policy iteration. In `kata lab`, the
panel "Value iteration" on Jack's page draws each sweep.

Predict
-------

1. One state pays 1 forever, at gamma = 0.99, so it is worth 100. About how far from 100 is the
   answer of value_iteration with tol = 0.01?
2. Add 5 to every reward of the chain. Is it still best to go right in s1?
3. On the usual chain, let left in s0 pay 0.05 each time. Does s0 stay for that, or go for the 1,
   when gamma is 0.02? When it is 0.5? And 0.99?

`kata answers 9` has the answers.
"""

import numpy as np

from checker.models import MDP, Array

from .e05_q_values import compute_Q
from .e07_improvement import greedy_policy


def optimality_sweep(mdp: MDP, V: Array) -> Array:
    """The right-hand side of the Bellman optimality equation, as a new array of shape (S,).

    The sweep is synchronous: every entry is worked out from the V that was passed in.
    """
    raise NotImplementedError


def value_iteration(mdp: MDP, tol: float = 1e-10) -> tuple[Array, Array]:
    """(V, policy): sweep until the largest change is below tol, then act greedily.

    V has shape (S,) and the policy (S, A). You may use any method that is equally accurate. You are
    given gamma < 1, or an MDP in which every policy ends.
    """
    raise NotImplementedError
