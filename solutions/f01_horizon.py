"""A deadline: plan backwards from the last step.

So far, no problem has had a clock. But a lease runs out, and a game has a last turn. The number of
steps that you get is called the horizon. The steps are t = 0, 1, ..., horizon - 1. After the last
one you are paid final[s] for the state that you are left in, such as the price of unsold stock.

With a deadline, the state alone no longer tells you what to do. An investment that is wise in the
first week is a waste on the last day. So each step has its own values, V[t], and its own policy.

At the deadline there is nothing left to choose, so the values there are known. One step earlier,
an action earns its reward and then leads to those known values, so you can pick the best. That
gives the values for the step before, and so on back to the start. This is backward induction:

    V[horizon] = final
    Q[s, a]    = R[s, a] + gamma * sum over s2 of P[s, a, s2] * V[t + 1, s2]
    V[t, s]    = max over legal a of Q[s, a]        0 if s is terminal

policies[t] is greedy for that same Q, which is made from V[t + 1]. Here t counts the steps, so the
next state is called s2.

A small shop earns 3 a day, and a large one earns 5. You can close for a day to make a small shop
large. Take gamma = 1, three days, and final values of 0. For the small shop:

    t = 2, the last day     open: 3 + 0 = 3     build: 0 + 0  = 0      so open
    t = 1                   open: 3 + 3 = 6     build: 0 + 5  = 5      so open
    t = 0                   open: 3 + 6 = 9     build: 0 + 10 = 10     so build

>>> P = [[[1, 0], [0, 1]], [[0, 1], [0, 1]]]  # States: small, large. Actions: open, build.
>>> shop = MDP(P, R=[[3, 0], [5, 0]], gamma=1)
>>> V, policies = backward_induction(shop, horizon=3, final=np.zeros(2))
>>> print(V)  # A row for each step, and then one for the deadline.
[[10. 15.]
 [ 6. 10.]
 [ 3.  5.]
 [ 0.  0.]]
>>> print(policies[:, 0].argmax(axis=1))  # The small shop builds only on the first day.
[1 0 0]

Why is one pass enough?
-----------------------

Suppose that V[t + 1] is the most that any plan can expect from step t + 1 on. A plan that takes
action a at step t gets R[s, a], and then at most V[t + 1] from the state that it reaches. So it
gets at most Q[s, a], and no plan beats the largest Q. The greedy action, followed by the best plan
from step t + 1, gets exactly that much. So if V[t + 1] is right, V[t] is right too. And V[horizon]
is right, because it was given.

Nothing has to converge, so there is no tol. The argument never uses gamma < 1 either. A sum of a
fixed number of rewards is finite, even for the shop, where gamma is 1 and no state is terminal.

You have done this before
-------------------------

Each step back is the optimality sweep of e09. Value iteration is backward induction from final
values of 0, which keeps only its newest row. It moves the deadline further and further away, until
the deadline no longer matters. Here you keep every row, because you will need each one in turn.

`kata show deadline` gives Jack, who rents out cars from two lots, only ten more days in business.
Each night he may pay to move cars between the lots. Watch his best move change as the end nears.

Predict
-------

1. At the deadline, a large shop can be sold for 4, and a small one for nothing. On which of the
   three days would a small shop now build?
2. With gamma = 0.9, let `final` be V* from e09. What are the other rows of V?
3. With final values of 0, can one more day ever make a state worth less?

`kata answers f1` has the answers.
"""

import numpy as np

from checker.models import MDP, Array

from .e05_q_values import compute_Q
from .e07_improvement import greedy_policy
from .e09_value_iteration import optimality_sweep


def backward_induction(mdp: MDP, horizon: int, final: Array) -> tuple[Array, Array]:
    """(V, policies): the best values and a best policy for each step, counted from the start.

    V has shape (horizon + 1, S), and policies has shape (horizon, S, A). Break ties as you like.
    horizon is at least 1, and gamma may be 1. final has shape (S,), is 0 in terminal states, and
    may hold integers.
    """
    V = np.zeros((horizon + 1, mdp.n_states))
    policies = np.zeros((horizon, mdp.n_states, mdp.n_actions))
    V[horizon] = final
    for t in reversed(range(horizon)):
        V[t] = optimality_sweep(mdp, V[t + 1])
        policies[t] = greedy_policy(mdp, np.array(compute_Q(mdp, V[t + 1])))
    return V, policies
