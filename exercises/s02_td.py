"""Temporal differences: learn from each step, without waiting for the end.

Monte Carlo waits for a whole return, and so its estimate includes the randomness of every later
step. The Bellman equation of e04 offers a short cut. It says that V[state] is the mean, over the
policy's action and the next state, of something that you see after just one step:

    target = reward + gamma * V[next_state]

A sweep works out that mean from P and R. Without them, take the one target that you saw, and move
V[state] a fraction alpha of the way towards it. This is TD(0) (Sutton & Barto, section 6.1):

    V[state] = V[state] + alpha * (target - V[state])

The difference in parentheses is called the TD error. Why does this work? Any one target is too high
or too low, by chance. But on average the update moves V[state] towards the mean target, which is
just where a sweep would put it. So TD is a sweep done a little at a time, with noise. The updates
average to zero only when V satisfies the Bellman equation, and the only V that does is the policy's
value.

Go right along the chain, from zeros, with alpha = 0.5. In the first episode, the target of s0 is
0 + 0.9 * 0, so s0 learns nothing, while s1 moves halfway to 1. In the second, s0 moves halfway to
0.9 * 0.5. The value moves back one step in each episode, as it did in each sweep.

>>> from checker.models import MDP, chain
>>> always_right, rng = np.array([[0.0, 1.0]] * 3), np.random.default_rng(0)
>>> for episodes in (1, 2, 50):
...     V = td_prediction(Env(chain()), always_right, episodes, gamma=0.9, alpha=0.5, rng=rng)
...     print(V.round(3))
[0.  0.5 0. ]
[0.225 0.75  0.   ]
[0.9 1.  0. ]

Two ways to end
---------------

Either flag ends the episode, but they mean different things for the target:

    target = reward                                 if terminated: nothing more will come
    target = reward + gamma * V[next_state]         otherwise, even if truncated

A truncation only means that you stopped watching. The state that you reached still has its value.
Many published agents have had this bug: they merge the two flags into one `done`, and drop the next
value for both. Here one state pays 1 forever, so it is worth 1 / (1 - 0.9) = 10. Every episode is
cut off after a single step, and TD still finds that. With the bug, it would say 1.

>>> env = Env(MDP(P=[[[1]]], R=[[1]], gamma=0.9), max_steps=1)
>>> print(td_prediction(env, np.ones((1, 1)), 300, gamma=0.9, alpha=0.5, rng=rng).round(3))
[10.]

The book leaves out the test of `terminated`, and assumes that V is 0 where an episode ends. You
can't, because some worlds have no separate state for the end. When you stick (take no more cards)
in Gymnasium's Blackjack, next_state is the hand that you already held, and only the flag says that
the game is over. If both flags are True, the episode did terminate, so the target is the reward.

This is why run_episode is not enough here: its list says neither how the episode ended, nor where.

The book tries TD on a random walk (example 6.2). Five states lie in a row, A to E. You start at C,
and toss a coin to go left or right until you step off an end. The right end pays 1, nothing else
pays, and gamma is 1. So a state's value is its probability of ending on the right.
`kata show random-walk` draws your estimates as they approach the V of your policy_evaluation, and
compares several alphas.

Predict
-------

1. With alpha = 1, what does V[state] hold after an update? When is that good enough?
2. Keep alpha at 0.1, in a world with randomness, and run forever. Does V converge to the true
   value?

`kata answers s2` has the answers.
"""

import numpy as np

from checker.models import Array, Env


def td_prediction(
    env: Env, policy: Array, episodes: int, gamma: float, alpha: float, rng: np.random.Generator
) -> Array:
    """V after playing this many episodes by the policy, with a TD(0) update at every step.

    V starts at zeros, and has shape (env.observation_space.n,). alpha stays as it is given. An
    episode may terminate in a state that has a value of its own.
    """
    raise NotImplementedError
