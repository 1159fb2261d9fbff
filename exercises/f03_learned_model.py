"""Learn the model: count what happens, plan with the counts, and explore by optimism.

Value iteration needs P and R. Suppose that nobody gives them to you, and you can only act and see
what happens. Then estimate them, and solve the estimate with e09 as if it were true. This is called
model-based learning. Write down each step that you take as five things:

    (state, action, reward, next_state, terminated)

A state and an action together are a pair. P is a probability, so estimate it by how often the pair
led to each place. R is an expected reward, so estimate it by the mean of what the pair paid:

    counts[s, a, t] = the number of steps in which a took s to t
    totals[s, a]    = the sum of the rewards that a paid in s
    tries[s, a]     = sum over t of counts[s, a, t]

    P[s, a, t] = counts[s, a, t] / tries[s, a]
    R[s, a]    = totals[s, a] / tries[s, a]

The result of a step depends only on its pair. So each try is a fair sample, whatever policy chose
it, and both means converge to the truth as the tries grow.

The world has S states, numbered from 0. Your model has one more, number S, which is terminal: call
it the end. A step that terminated leads to the end, whatever its next_state says. A pair that was
never tried would give 0 / 0, so for now let it pay 0 and lead to the end. The end needs rows of its
own in P and R: let it pay 0 and lead to itself.

Here is a world with one state and two actions. Action 0 was tried four times. It paid 8 in all,
and ended the episode once. Action 1 was never tried.

>>> steps = [(0, 0, 1, 0, False), (0, 0, 3, 0, False), (0, 0, 0, 0, False), (0, 0, 4, 0, True)]
>>> counts, totals = count_steps(steps, n_states=1, n_actions=2)
>>> mdp = estimated_mdp(counts, totals, gamma=0.5)
>>> print(mdp.P[0, 0], mdp.P[0, 1], mdp.R[0])
[0.75 0.25] [0. 1.] [2. 0.]
>>> V, policy = value_iteration(mdp)
>>> print(V[0].round(3), policy[0].argmax())  # V = 2 + 0.5 * 0.75 * V
3.2 0

Be optimistic about what you don't know
---------------------------------------

That policy is a trap. It never takes action 1, so the model never learns what action 1 pays. A
guess that is too low is never corrected. But a guess that is too high corrects itself, because it
makes you try the action. So guess too high on purpose.

Let r_max be a number, at least 0, that no reward is above. Then no return can be above
r_max + gamma * r_max + gamma**2 * r_max + ..., which is r_max / (1 - gamma). Call a pair known once
it has `enough` tries. Pretend that every other pair pays that whole sum at once:

    if tries[s, a] < enough:   R[s, a] = r_max / (1 - gamma), and the pair leads to the end

With r_max = 5, action 1 now promises 10, and the policy takes it.

>>> mdp = optimistic_mdp(counts, totals, gamma=0.5, enough=4, r_max=5)
>>> print(mdp.R[0], value_iteration(mdp)[1][0].argmax())
[ 2. 10.] 1

Value iteration carries that promise back to the states before it. So the agent will walk a long way
to reach a pair that it does not know, where random actions would rarely get that far.

Why does it work?
-----------------

Suppose that the known pairs are estimated well. The others are too good, so the model's values are
at least V*. Now follow the model's best policy in the real world. One of two things is true:

1. It is unlikely to meet an unknown pair. Then the world behaves as the model says, so the policy
   earns about what the model promised. That is at least V*, so the policy is nearly optimal.
2. It is likely to meet an unknown pair. Then that pair gets one more try.

After S * A * enough such tries, no pair is unknown. So the second case can't go on forever. This
method is R-max (Brafman and Tennenholtz, 2002).

The agent
---------

Before each episode, build the optimistic model from all the steps so far, and solve it. Follow
that policy for the whole episode, and write down each step. You play the world as in s01:

    S, A = env.observation_space.n, env.action_space.n
    state, info = env.reset()
    action = rng.choice(A, p=policy[state])
    next_state, reward, terminated, truncated, info = env.step(action)

Either flag ends the episode. But `truncated` only means that the time ran out: the world would have
gone on from next_state. So write down `terminated` alone. The time limit matters here, since a
policy that is still exploring may move in a circle until it can plan again.

A world with one state is called a bandit. In this one, the three actions pay 1, 3 and 2, and an
episode is one step. The agent tries each action twice, and then keeps to the best.

>>> bandit = Env(MDP(P=[[[1], [1], [1]]], R=[[1, 3, 2]], gamma=0.5), max_steps=1)
>>> steps = explore(bandit, 10, gamma=0.5, enough=2, r_max=5, rng=np.random.default_rng(0))
>>> print(np.bincount([step[1] for step in steps]))
[2 6 2]

`kata show river` lets your agent search a river for a distant reward, and measures its model
against the true one.

Predict
-------

1. In the bandit, let r_max be 0.5, which is too low. Does the agent still try every action?
2. An action pays 10 or 0, by the toss of a coin. Another always pays 1. With enough = 1, how often
   does the agent keep to the worse one forever? And with enough = 5?
3. Let enough be 0, so that nothing is optimistic, and let the bandit pay -3, -1 and -2. Does the
   agent find the best action?

`kata answers f3` has the answers.
"""

import numpy as np

from checker.models import MDP, Array, Env

from .e09_value_iteration import value_iteration

Step = tuple[int, int, float, int, bool]  # (state, action, reward, next_state, terminated)


def count_steps(steps: list[Step], n_states: int, n_actions: int) -> tuple[Array, Array]:
    """(counts, totals), of shapes (S, A, S + 1) and (S, A). The list may be empty.

    A step that terminated counts as a step to the end, which is state S.
    """
    raise NotImplementedError


def estimated_mdp(counts: Array, totals: Array, gamma: float) -> MDP:
    """The MDP that the counts suggest. It has S + 1 states, and only the last is terminal.

    Every action is legal. A pair that was never tried pays 0, and leads to the end.
    """
    raise NotImplementedError


def optimistic_mdp(counts: Array, totals: Array, gamma: float, enough: int, r_max: float) -> MDP:
    """The estimated MDP, changed at each pair that has fewer than `enough` tries.

    Such a pair pays r_max / (1 - gamma), and leads to the end. gamma is below 1.
    """
    raise NotImplementedError


def explore(
    env: Env, episodes: int, gamma: float, enough: int, r_max: float, rng: np.random.Generator
) -> list[Step]:
    """Play this many episodes, and return all their steps in one list, in order.

    Each episode follows a best policy of the optimistic MDP of all the episodes before it.
    """
    raise NotImplementedError
