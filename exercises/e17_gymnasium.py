"""Gymnasium's tables: when it is the step that ends the episode, not the state.

Gymnasium is the usual library of environments (worlds) for reinforcement learning. Its small ones
(FrozenLake, CliffWalking, Taxi) publish their rules as a table, in which table[s][a] lists the
outcomes of action a in state s, each as

    (probability, next_state, reward, terminated)

Our MDP differs in two ways. It keeps only the expected reward of a pair. And it marks states as
terminal, where the table marks outcomes. You can't just mark each state that a terminated outcome
enters: in Taxi, one state is entered both by the drop-off that ends the episode, and by an ordinary
move that does not. Its future would depend on how you got there, which breaks the Markov property.
As in e02, the fix is to put the missing fact into the state. Once the episode is over, nothing else
matters, so one new state is enough. Keep the table's S states as they are, and give the new state
the index S:

    P[s, a, t] = the total probability of the outcomes that go to t and are not terminated
    P[s, a, S] = the total probability of the terminated outcomes, wherever they say they go
    R[s, a]    = sum over all the outcomes of probability * reward

In this table, state 0 has one action with three outcomes. Two go on to state 1, and together have
the probability 0.75. The third also names state 1, but ends the episode, with a reward of 8 that
still counts: R[0, 0] = 0.5 * 0 + 0.25 * -4 + 0.25 * 8 = 1.

>>> table = {
...     0: {0: [(0.5, 1, 0, False), (0.25, 1, -4, False), (0.25, 1, 8, True)]},
...     1: {0: [(1.0, 0, 2, False)]},
... }
>>> mdp = mdp_from_outcomes(table, gamma=0.9)
>>> print(mdp.P[0, 0], mdp.R[0, 0], mdp.terminal)
[0.   0.75 0.25] 1.0 [False False  True]

You don't need Gymnasium for this exercise. Once `.venv/bin/pip install gymnasium` has added it
(on Windows, pip is in .venv/Scripts), your solvers can play its worlds:

    import gymnasium
    table = gymnasium.make("FrozenLake8x8-v1").unwrapped.P
    V, policy = value_iteration(mdp_from_outcomes(table, gamma=0.99))

Predict
-------

1. In the gridworld, let slip be 1, so that a step never goes in the direction that you chose. From
   state 1, next to the exit, which actions are best?
2. The gambler has half of her goal, and heads is 0.4. Is she more likely to win with a goal of 4,
   or with a goal of 20?
3. Now heads is 0.6, and she has 5 of the 10 that she wants. How much should she stake?

`kata answers 17` has the answers.
"""

from typing import Any

import numpy as np

from checker.models import MDP


def mdp_from_outcomes(table: Any, gamma: float) -> MDP:
    """An MDP with S + 1 states, of which only the last is terminal. Every action is legal.

    The table has the states 0 to S - 1, and each has the actions 0 to A - 1. Both levels may be
    lists, or dicts with their keys in any order. Indices may be NumPy integers, and an outcome may
    be listed more than once. Add the last state even if nothing leads to it. Its rows of P and R
    are not graded, but you need every row of P to sum to 1.
    """
    raise NotImplementedError
