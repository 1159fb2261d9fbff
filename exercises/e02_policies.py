"""Policies: how does the agent choose?

A Markov decision process (MDP) is a world with S states and A actions, each numbered from 0. In a
state the agent takes an action; the world pays a reward and moves to a next state. Every exercise
is given the world as an `MDP`:

    mdp.n_states, mdp.n_actions   S and A
    mdp.legal[s, a]               True if action a is allowed in state s (at least one always is)
    mdp.P[s, a, t]                the probability that a takes s to the next state t
    mdp.R[s, a]                   the expected reward for a in s
    mdp.terminal[s]               True if the episode (one run through the world) is over in s
    mdp.gamma                     the discount

What makes something a state?
-----------------------------

Look at what P[s, a, t] leaves out: it has no index for how you came to s. So a state must hold
everything about the past that matters to what happens next. This is the Markov property (Sutton &
Barto, section 3.1). It does not hold automatically: you must choose the states so that it holds.

Suppose that a door leads from a hall to a garden, and opens only if you have picked up a key. Is
"in the hall" a state? Then what is the probability that trying the door takes you to the garden? It
is 1 if you fetched the key earlier, and 0 if not. No single number is right, so P can't be written
down.

The fix is to put the missing fact into the state. "In the hall with the key" and "in the hall
without it" are two states, and each has its own number. The door does not depend on when you found
the key or which way you walked, so the state leaves those facts out. Here is the test of a state:
if two different pasts lead to it, then every action must have the same probabilities and the same
expected reward after both.

A policy is a table
-------------------

A policy is the agent's rule for choosing. Since the past adds nothing to the state, the rule has no
need to look at anything else. So it is a table, with a row for each state (section 3.5):

    policy[s, a] = the probability of taking action a in state s

Every row sums to 1 and is 0 at illegal actions. That holds in terminal states too, so they need no
special care here. Even a deterministic policy, which always takes the same action in a state, is
written as a table.

Below, state 0 allows two of the three actions, so each gets 1/2. State 1 allows only the last.

>>> legal = [[True, True, False], [False, False, True]]
>>> mdp = MDP(P=np.full((2, 3, 2), 0.5), R=np.zeros((2, 3)), gamma=0.9, legal=legal)
>>> print(uniform_policy(mdp))
[[0.5 0.5 0. ]
 [0.  0.  1. ]]
>>> print(deterministic_policy(mdp, np.array([1, 2])))
[[0. 1. 0.]
 [0. 0. 1.]]

Tables in NumPy
---------------

A table is a NumPy array, and its shape is (rows, columns): (S, A) for a policy. Make one full of
zeros, and fill it in. Unlike a list of lists, it takes both indices in one pair of brackets.

>>> table = np.zeros((2, 3))
>>> table[0, 1] = 5
>>> print(table.shape, table[0], table[0].sum())
(2, 3) [0. 5. 0.] 5.0

Where a stub says `-> Array`, return one. If you would rather build lists, end with
`return np.array(rows)`: the examples and your later exercises need an array.

From here on, write for any number of states and actions. Results are compared to about 10 digits,
so do not round them, and use Python's own floats (NumPy's float64).
"""

import numpy as np

from checker.models import MDP, Array


def uniform_policy(mdp: MDP) -> Array:
    """The policy, shape (S, A), that makes each state's legal actions equally likely."""
    raise NotImplementedError


def deterministic_policy(mdp: MDP, choices: Array) -> Array:
    """The policy, shape (S, A), that always takes the legal action choices[s] in state s."""
    raise NotImplementedError
