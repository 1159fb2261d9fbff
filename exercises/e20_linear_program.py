"""The linear program: V* with no sweeps at all.

In e18, one solve replaced all the sweeps, because the equations were linear. The optimality
equation is not: it has a max. But the maximum of some numbers is the smallest number that is
greater than or equal to all of them. So ask for the smallest V that is at least as large as every
one of its Qs (Puterman, Markov Decision Processes, section 6.9). That is, minimise the sum of V,
subject to

    V[s] >= R[s, a] + gamma * sum over t of P[s, a, t] * V[t]
    V[s] = 0 if s is terminal

There is one such inequality, or constraint, for each legal action of each state that is not
terminal. The max has gone, and all that is left is linear. A problem of this kind is called a
linear program.

A picture
---------

Take two states, with the values x and y, at gamma = 0.5. Each can stay, or cross to the other.

    state   action   pays   constraint
      0     stay      1     x >= 1 + 0.5 * x
      0     cross     1     x >= 1 + 0.5 * y
      1     stay      2     y >= 2 + 0.5 * y
      1     cross     0     y >= 0 + 0.5 * x

Each constraint excludes everything on one side of a straight line. The points that are left are
marked with #, and go on forever up and to the right:

    y
    8 |  .  .  .  .  .  #  #  #  #  #  #  #  #
    7 |  .  .  .  .  .  #  #  #  #  #  #  #  #
    6 |  .  .  .  .  #  #  #  #  #  #  #  #  #      the left edge is "cross from 0"
    5 |  .  .  .  .  #  #  #  #  #  #  #  .  .      the right edge is "cross from 1"
    4 |  .  .  .  *  #  #  #  #  #  .  .  .  .      the floor is "stay in 1"
    3 |  .  .  .  .  .  .  .  .  .  .  .  .  .
      +---------------------------------------
         0  1  2  3  4  5  6  7  8  9 10 11 12  x

The corner marked * is the lowest in x and in y at once, so it has the smallest sum. It is V*. The
two edges that meet there are the constraints that hold with equality, and they are the best
actions: cross from 0, and stay in 1.

>>> mdp = MDP(P=[[[1, 0], [0, 1]], [[0, 1], [1, 0]]], R=[[1, 1], [2, 0]], gamma=0.5)
>>> V, policy = linear_program(mdp)
>>> print(V.round(6), policy.argmax(axis=1))  # Action 0 is stay, and 1 is cross.
[3. 4.] [1 0]

Why is there always such a corner?
----------------------------------

1. V* satisfies every constraint, since each V*[s] is the largest Q in its row.
2. Take any V that satisfies them all. No Q is above it, so an optimality sweep can only lower it.
3. Lower values give lower Qs, so the next sweep can only lower it again, and so on.
4. Sweeps converge to V*, by e09. No sweep raised a value, so V was at or above V* in every state.

Asking SciPy
------------

`linprog(c, A_ub, b_ub, bounds=...)` finds the unknowns V that minimise c @ V, subject to
A_ub @ V <= b_ub. So put the unknowns on the left, and check the direction of the inequality:
x >= 1 + 0.5 * y becomes -x + 0.5 * y <= -1. That is the second row below.

`bounds` lists a (lowest, highest) for each unknown, where None is no limit. If you leave it out,
linprog assumes that every unknown is 0 or more, which is wrong wherever a value is negative.

>>> from scipy.optimize import linprog
>>> rows = [[-0.5, 0], [-1, 0.5], [0, -0.5], [0.5, -1]]
>>> print(linprog(c=[1, 1], A_ub=rows, b_ub=[-1, -1, -2, 0], bounds=[(None, None)] * 2).x)
[3. 4.]

The answer is the result's x, which is None if the program has no minimum: its `message` says why.
Then act greedily. linprog treats probabilities below 1e-9 as 0, which gives Jack's values an error
of 0.0001. The checks have no such probabilities. In your own problems, exact_evaluation of the
policy would fix the error.

This is seldom the quickest way to V*. Its strength is that a linear program can be extended, with a
budget for example, in ways that a sweep can't.
"""

import numpy as np

from checker.models import MDP, Array

from .e05_q_values import compute_Q
from .e07_improvement import greedy_policy


def linear_program(mdp: MDP) -> tuple[Array, Array]:
    """(V, policy): V* to within 1e-6, shape (S,), and an optimal policy, shape (S, A).

    Use scipy.optimize.linprog: an answer that never calls it fails. You are given a small MDP with
    gamma < 1. Values may be very large, or very negative.
    """
    raise NotImplementedError
