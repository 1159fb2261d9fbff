"""From tables to an MDP: how is a world written down?

People describe a world with names and lists, and algorithms need arrays. Here you convert one to
the other. A state's index is its position in `states`, and an action's is its position in
`actions`.

    P[s, a, t]  = the total probability of the outcomes of (s, a) that lead to t
    R[s, a]     = sum over t of P[s, a, t] * (the reward for entering t)
    legal[s, a] = whether the table lists the pair (s, a)
    terminal[s] = whether s is one of the terminal labels

R keeps only the mean of the reward: a reward of $8 with probability 1/4 is written as $2. Nothing
that we need is lost. We will only ask what return to expect, and the mean of a sum is the sum of
the means.

Then `MDP(P, R, gamma, terminal, legal, states, actions)` checks your arrays and holds them.

The next exercises all use this chain. Entering s2 pays 1 and ends the episode.

    s0 <--> s1 --> s2        left from s0 stays in s0, and s2 loops on itself

>>> transitions = {
...     ("s0", "left"): [("s0", 1.0)], ("s0", "right"): [("s1", 1.0)],
...     ("s1", "left"): [("s0", 1.0)], ("s1", "right"): [("s2", 1.0)],
...     ("s2", "left"): [("s2", 1.0)], ("s2", "right"): [("s2", 1.0)],
... }
>>> reward = {"s0": 0.0, "s1": 0.0, "s2": 1.0}
>>> mdp = build_mdp(["s0", "s1", "s2"], ["left", "right"], transitions, reward, {"s2"}, 0.9)
>>> print(mdp.P[1, 1], mdp.terminal)  # Right from s1 is sure to reach s2.
[0. 0. 1.] [False False  True]
>>> print(mdp.R)
[[0. 0.]
 [0. 1.]
 [1. 1.]]

The last row says that s2 pays for looping on itself. That reward is never collected, since the
episode is over by then. Copy the table as it is: `terminal` tells algorithms where to stop.

Predict
-------

Each chapter ends with questions. Write your guesses down before you run anything: a wrong guess
shows you what you still have to learn. Then `kata answers 3` gives the answers.

1. A reward of 1 comes at every step forever, and gamma is 0.9. What is the return? Do the first ten
   steps bring more than half of it, or less?
2. Suppose that ("s1", "right") lists [("s2", 0.5), ("s0", 0.25), ("s2", 0.25)]. What are P[1, 1]
   and R[1, 1] now?
3. Each day an oven bakes or rests. It breaks permanently if it bakes on three days in a row. Are
   "working" and "broken" enough states? If not, how many does it take?
"""

from collections.abc import Hashable, Mapping, Sequence, Set

import numpy as np

from checker.models import MDP


def build_mdp(
    states: Sequence[Hashable],
    actions: Sequence[Hashable],
    transitions: Mapping[tuple[Hashable, Hashable], Sequence[tuple[Hashable, float]]],
    reward: Mapping[Hashable, float],
    terminal: Set[Hashable],
    gamma: float,
) -> MDP:
    """The MDP that these tables describe.

    transitions[(state, action)] lists (next_state, probability). A next state may be listed more
    than once, and then its probabilities add up. A pair that is missing is illegal. Every state,
    terminal or not, has at least one pair. reward[state] is paid on entering that state.
    """
    raise NotImplementedError
