"""Policies: how does the agent choose?

A Markov decision process (MDP) is a world with S states and A actions, each numbered from 0. In a
state the agent takes an action; the world pays a reward and moves to a next state. Every exercise
is given the world as an `MDP`:

    mdp.n_states, mdp.n_actions   S and A
    mdp.legal[s, a]               True if action a may be taken in state s (one always may)
    mdp.P[s, a, t]                the probability that a takes s to the next state t
    mdp.R[s, a]                   the reward to expect for a in s
    mdp.terminal[s]               True if the episode is over in s
    mdp.gamma                     the discount

A policy is a table with a row for each state (Sutton & Barto, section 3.5):

    policy[s, a] = the probability of taking action a in state s

Every row sums to 1 and is 0 at illegal actions. That holds in terminal states too, so they need
no special care here. Even a policy that never leaves anything to chance is written as a table.

Below, state 0 allows two of the three actions, so each gets 1/2. State 1 allows only the last.

>>> legal = [[True, True, False], [False, False, True]]
>>> mdp = MDP(P=np.full((2, 3, 2), 0.5), R=np.zeros((2, 3)), gamma=0.9, legal=legal)
>>> print(uniform_policy(mdp))
[[0.5 0.5 0. ]
 [0.  0.  1. ]]
>>> print(deterministic_policy(mdp, np.array([1, 2])))
[[0. 1. 0.]
 [0. 0. 1.]]
"""

import numpy as np

from checker.models import MDP, Array


def uniform_policy(mdp: MDP) -> Array:
    """The policy, shape (S, A), that makes each state's legal actions equally likely."""
    raise NotImplementedError


def deterministic_policy(mdp: MDP, choices: Array) -> Array:
    """The policy, shape (S, A), that always takes the legal action choices[s] in state s."""
    raise NotImplementedError
