"""Policy evaluation: how good is a policy?

V[s], the value of a state, is the return that you expect from s if you follow the policy. By e01, a
return is one reward plus gamma times the return from the next state. By the Markov property, what
you expect from the next state t is V[t], however you got there. Average over the action that the
policy picks, and over the state that the world picks, and you have the Bellman equation (Sutton &
Barto, section 4.1):

    V[s] = sum over a of policy[s, a] * (R[s, a] + gamma * sum over t of P[s, a, t] * V[t])
    V[s] = 0 if s is terminal, whatever P and R hold there

V is on both sides, so begin with a guess: start from zeros, work out the right-hand side for every
state, and call that the new V. This is a sweep. Repeat it until the values stop changing.

On the chain
------------

    s0 <--> s1 --> s2        entering s2 pays 1 and ends the episode, and gamma is 0.9

In s0 our policy tosses a coin: left stays in s0, and right goes to s1. In s1 it goes left with
probability 0.3, and right with 0.7. So the equations are

    V[s0] = 0.5 * (0 + 0.9 * V[s0]) + 0.5 * (0 + 0.9 * V[s1])
    V[s1] = 0.3 * (0 + 0.9 * V[s0]) + 0.7 * (1 + 0.9 * 0)

From zeros, the first sweep gives s1 the value 0.7 * 1. In the second, s0 gets
0.5 * 0.9 * 0.7 = 0.315. Each sweep looks one step further ahead.

>>> from checker.models import chain, chain_policy
>>> mdp, policy = chain(), chain_policy(right=0.7)
>>> V = evaluation_sweep(mdp, policy, np.zeros(3))
>>> print(V, evaluation_sweep(mdp, policy, V))
[0.  0.7 0. ] [0.315 0.7   0.   ]
>>> print(policy_evaluation(mdp, policy).round(6))  # After 51 sweeps.
[0.735123 0.898483 0.      ]

Why do sweeps converge?
-----------------------

Take two guesses, V and W, and call their largest difference in any state the gap. Sweep both.

1. Both get the same rewards, so the rewards cancel out of the difference.
2. What is left in each state is gamma times an average of V[t] - W[t], over the next states t.
3. An average is never larger than the largest number in it, and that is the gap.

So after the sweep, in every state:

    abs(new V[s] - new W[s]) <= gamma * gap

A step that always pulls two guesses together like this is called a contraction. Here the gap starts
at 10, so it must fall to 9 or less, then to 8.1 or less, and so on:

>>> V, W = np.zeros(3), np.array([10.0, 10.0, 0.0])
>>> for _ in range(4):
...     V, W = evaluation_sweep(mdp, policy, V), evaluation_sweep(mdp, policy, W)
...     print(abs(V - W).max().round(1))
9.0
5.3
3.5
2.2

Now let W be the true values. They satisfy the Bellman equation, so a sweep leaves them where they
are, and the gap is simply the error of V. So each sweep multiplies the error by gamma or less, and
V converges to the true values from any first guess. The equation also cannot have two solutions: a
sweep would have to bring them closer together, but it moves neither of them.

When can you stop?
------------------

You can't see the error, but you can see the change: the gap between one guess and the next. That
gap shrinks too. If the last sweep changed V by c, the next changes it by at most gamma * c, the one
after by gamma**2 * c, and so on. All those changes together take V to the true values, so by e01's
sum:

    error <= c * (gamma + gamma**2 + ...) = c * gamma / (1 - gamma)

Take one state that pays 1 forever, at gamma = 0.9. Its value is 10, and the guesses go 1, 1.9,
2.71. The last change is 0.81, and the error is 7.29: exactly 0.81 * 0.9 / 0.1.

So stop only when the change is below a small number, the tolerance `tol`. The closer gamma is to 1,
the more sweeps you need, and a loop that stops at a fixed number returns a wrong V with no warning.

This rule holds for the rest of the course: never put a limit on the number of sweeps. Some checks
need over 10,000 of them, and tol may be as small as 1e-13.

At gamma = 1 the bound promises nothing. But a terminal state is 0 in both guesses, so any
possibility of ending shrinks the gap, just as a discount does. Our policy is sure to end, and so
sweeps still converge. Sooner or later the reward comes:

>>> print(policy_evaluation(chain(gamma=1), policy).round(6))
[1. 1. 0.]

Two bugs, and one safe change
-----------------------------

- If you forget that s2 is terminal, it pays 1 forever and is worth 10. That value, from after the
  end of the episode, then leaks back into s1 and s0.
- `new_V = V` gives one array two names, so that the change always reads 0.
- Inside policy_evaluation you may update V in place, a state at a time. That is not a bug: it finds
  the same V, in 42 sweeps here. Only a single sweep depends on the order of the states.

To watch the sweeps, run `kata lab`. Its first page has the chain, with sliders for the policy and
gamma.
"""

import numpy as np

from checker.models import MDP, Array


def evaluation_sweep(mdp: MDP, policy: Array, V: Array) -> Array:
    """The right-hand side of the Bellman equation, as a new array of shape (S,).

    The sweep is synchronous: every entry is worked out from the V that was passed in, which
    holds floats and is 0 in terminal states.
    """
    raise NotImplementedError


def policy_evaluation(mdp: MDP, policy: Array, tol: float = 1e-10) -> Array:
    """The policy's value, shape (S,): sweep until the largest change is below tol.

    You may use any method that is equally accurate. You are given gamma < 1, or an MDP in which
    every policy ends.
    """
    raise NotImplementedError
