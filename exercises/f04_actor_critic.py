"""An actor-critic: learn a policy and its values together, from samples.

In s05 you needed the MDP to find the gradient. An agent has only the steps that it took. So it
keeps two tables. The actor is theta, whose softmax chooses the actions. The critic is V, a guess at
that policy's values, which turns the rewards into the advantage estimates of s04. Do s04 and s05
first. A2C and PPO are built on this idea, with neural networks in place of the tables.

Several episodes in one buffer
------------------------------

An agent stores its episodes one after another, in arrays that are called a buffer. Entry t of each
array is about step t. It has the two flags that env.step returned for that step, and
next_values[t], which is V of the state that the step reached. Inside an episode, that is just
values[t + 1]. At an episode's end it is not, because values[t + 1] belongs to the next episode.

Each of the two equations of s04 must now ask a question about the step.

1. Is there a future after this step? Not if it terminated. A time limit only stops us from seeing
   the future, so a step that is only truncated keeps its next value, as in s02.
2. Is step t + 1 a result of this action? Not if either flag is True, since a reset came between.

    delta[t] = rewards[t] + gamma * next_values[t] - values[t]    no next value if terminated[t]
    A[t]     = delta[t] + gamma * lam * A[t + 1]                  no A[t + 1] if either flag is True

As before, A is 0 after the buffer's last step. Some libraries store each flag one place later, with
the first step of the next episode, so their code reads flag t + 1. Here it is flag t.

Take gamma = 1, lam = 0.5 and two episodes. The first terminates at step 1, so the 9 is not used,
and the TD errors are 0 + 2 - 1 = 1 and 4 - 2 = 2. Step 0 gets 1 + 0.5 * 2 = 2. The second is
truncated after one step, which gets 0 + 7 - 1 = 6. None of that 6 reaches the first episode.

>>> rewards, values, next_values = np.array([[0.0, 4, 0], [1, 2, 1], [2, 9, 7]])
>>> terminated, truncated = np.array([[False, True, False], [False, False, True]])
>>> print(buffer_gae(rewards, values, next_values, terminated, truncated, gamma=1.0, lam=0.5))
[2. 2. 6.]

The gradient, from samples
--------------------------

The exact gradient is visits[s] * policy[s, a] * A[s, a]. Playing supplies the first two factors,
since the agent comes to s, and chooses a, just that often. But visits counts step k of an episode
as gamma**k, so we must too. For each step, with state s and action a, and k = 0 after every reset:

    weight          = gamma**k * advantages[t]
    gradient[s, a] += weight
    gradient[s, :] -= weight * policy[s, :]

Then divide by the number of episodes, because visits is a count for one episode.

The last line lowers the whole row. (Together, the two changes are weight times the gradient of
log policy[s, a].) It is what makes a baseline cancel, as in s05. Add a number c to every advantage
in s: on average an action then gains c * policy[s, a] from one line, and loses as much from the
other. So if every episode terminates, and either V is exact or lam = 1, the mean is s05's gradient.
Otherwise the critic's errors can bias it. Many libraries leave out gamma**k, which biases it too.

Take one episode, a policy that tosses a coin, and gamma = 0.5. Action 1 in s0 has the advantage 2,
so it gains 2, and both actions lose 1. Then action 0 in s1 has the advantage 8, and the weight 4.

>>> states, actions, ends = np.array([0, 1]), np.array([1, 0]), np.array([False, True])
>>> print(sampled_gradient(np.zeros((2, 2)), states, actions, np.array([2.0, 8.0]), ends, 0.5))
[[-1.  1.]
 [ 2. -2.]]

The agent
---------

The critic learns from the same numbers. A[t] says how much better things went than V expected, so
V should move that way. With lam = 0, this is the TD update of s02. For each batch of episodes:

1. Play batch_size episodes, drawing each action from softmax_policy(theta). Change nothing yet.
2. Find A for the whole buffer, with V as it is.
3. The actor: theta += beta * the sampled gradient.
4. The critic: for each state s in the buffer, V[s] += alpha * the mean of A over the steps from s.

Then throw the buffer away, because it describes a policy that you no longer follow. This is policy
iteration in small steps: the critic evaluates a little, and the actor improves a little. On the
chain, the agent learns to go right, and its critic comes close to the best values, 0.9 and 1.

>>> from checker.models import chain
>>> env, rng = Env(chain(), seed=0), np.random.default_rng(0)
>>> theta, V = actor_critic(env, 200, 5, gamma=0.9, lam=0.8, alpha=0.2, beta=5.0, rng=rng)
>>> print(softmax_policy(theta)[:2].round(1), V.round(1))
[[0. 1.]
 [0. 1.]] [0.9 1.  0. ]

`kata show actor-critic` measures your sampled gradient against your exact one from s05, and your
critic against the true value of your actor's policy.

Predict
-------

1. Suppose that a state's V is 100 too high, so every action there has a negative estimate. Does the
   actor learn to avoid them all?
2. With alpha = 0 the critic stays at zeros. With lam = 0 too, in which states of the chain can the
   actor learn? Only going right from s1 pays.

`kata answers f4` has the answers.
"""

import numpy as np
from numpy.typing import NDArray

from checker.models import Array, Env

from .s05_policy_gradient import softmax_policy

Tables = tuple[Array, Array]  # The actor and the critic: theta and V.


def buffer_gae(
    rewards: Array,
    values: Array,
    next_values: Array,
    terminated: NDArray[np.bool_],
    truncated: NDArray[np.bool_],
    gamma: float,
    lam: float,
) -> Array:
    """The advantage estimate for each step of a buffer, shape (T,). Don't rescale it.

    All five arrays have shape (T,), and the numbers may be integers. A step may have both flags,
    and the buffer may stop in the middle of an episode.
    """
    raise NotImplementedError


def sampled_gradient(
    theta: Array,
    states: NDArray[np.int_],
    actions: NDArray[np.int_],
    advantages: Array,
    ends: NDArray[np.bool_],
    gamma: float,
) -> Array:
    """The estimate of the policy gradient from one or more whole episodes, shape (S, A).

    The four arrays after theta have shape (T,). ends[t] is True if step t is an episode's last.
    As in s05, the entries of theta may be large.
    """
    raise NotImplementedError


def actor_critic(
    env: Env,
    batches: int,
    batch_size: int,
    gamma: float,
    lam: float,
    alpha: float,
    beta: float,
    rng: np.random.Generator,
) -> Tables:
    """(theta, V) after this many batches, each of batch_size whole episodes.

    Both start at zeros, with shapes (S, A) and (S,). alpha is the critic's step size, and beta is
    the actor's. As in s03, an episode may terminate in a state that has values of its own.
    """
    raise NotImplementedError
