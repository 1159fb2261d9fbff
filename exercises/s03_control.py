"""Q-learning and Sarsa: learn to act, with no model.

In e07 you improved a policy by acting greedily on Q, and you got Q from V with the help of P and R.
Without them, V can't say which action leads where. So learn Q itself, by the update of s02:

    Q[state, action] = Q[state, action] + alpha * (target - Q[state, action])

Only the action that you take is updated, and that is a trap. If the best action gives a low reward
at first, by chance, a greedy agent never tries it again, and so never finds out. It has to explore.
The simplest way is epsilon-greedy: with probability epsilon, draw an action uniformly from all A of
them, and otherwise take the best. The draw may pick the best action too, so:

    the probability of each other action = epsilon / A
    the probability of the best action   = 1 - epsilon + epsilon / A

`rng.random()` is uniform from 0 to 1, and `rng.integers(A)` is one of 0 to A - 1. With three
actions and epsilon = 0.3, the best has a probability of 0.8, and each of the others 0.1.

>>> rng, q = np.random.default_rng(0), np.array([1.0, 5.0, 2.0])
>>> actions = [epsilon_greedy(q, 0.3, rng) for _ in range(2000)]
>>> print((np.bincount(actions) / 2000).round(1))
[0.1 0.8 0.1]

Two targets
-----------

What is the next state worth? You know two Bellman equations, and each gives an answer.

Q-learning (Sutton & Barto, section 6.5) samples the equation of e09, in which the next state is
worth its best action. Its mean update is a step of value iteration, so Q converges to Q*, apart
from the noise that a fixed alpha leaves. That holds however badly the agent behaves, as long as it
keeps trying every action in every state: it is "off-policy".

    target = reward + gamma * max over a of Q[next_state, a]

Sarsa (section 6.4) samples the equation of e04, in which the next state is worth whatever the
policy does there. So Q moves towards the values of the agent's own behaviour, including its
exploration: it is "on-policy". As Q changes so does the greedy action, which makes this a kind of
policy iteration.

    target = reward + gamma * Q[next_state, next_action]

Its name lists what an update needs: state, action, reward, state, action. So the order matters:

1. After the reset, choose an action.
2. Take it. Choose next_action in the state that you reach.
3. Update Q[state, action].
4. Go on from step 2 with next_state and that same next_action. Don't choose again.

In both, as in s02, the target is just the reward if the step terminated, whatever Q holds for
next_state. A truncation alone keeps the next value, so Sarsa chooses a next_action there too,
though it never takes it.

Let both play the chain with epsilon = 1, which is completely random. Q-learning still finds Q*, in
which right from s0 is worth 0.9. Sarsa finds what the actions are worth to an agent that goes on
tossing coins.

>>> from checker.models import chain
>>> for learn in (q_learning, sarsa):
...     print(learn(Env(chain()), 2000, gamma=0.9, alpha=0.005, epsilon=1.0, rng=rng).round(1))
[[0.8 0.9]
 [0.8 1. ]
 [0.  0. ]]
[[0.6 0.7]
 [0.6 1. ]
 [0.  0. ]]

`kata show cliff` puts your two agents on the edge of a cliff, beside the answer of your
value_iteration.

You don't need Gymnasium for this exercise. Once `.venv/bin/pip install gymnasium` has added it
(on Windows, pip is in .venv/Scripts), your agents can play its worlds as they are:

    import gymnasium
    rng = np.random.default_rng(0)
    Q = q_learning(gymnasium.make("CliffWalking-v1"), 500, 1.0, 0.5, 0.1, rng)

Predict
-------

On the cliff each step costs 1, and a fall costs 100. The shortest way runs along the very edge.

1. With epsilon = 0.1, which agent learns the shortest way?
2. Which collects more reward while it learns?
3. With epsilon = 0, will they find the goal at all? Q starts at zeros.

`kata answers s3` has the answers.
"""

import numpy as np

from checker.models import Array, Env


def epsilon_greedy(q: Array, epsilon: float, rng: np.random.Generator) -> int:
    """With probability epsilon any action, uniformly, and otherwise one with the largest q.

    q is one state's row of Q, shape (A,), with values that may be very large or very negative.
    Break ties as you like. Values within 1e-8 of the best may count as tied.
    """
    raise NotImplementedError


def q_learning(
    env: Env, episodes: int, gamma: float, alpha: float, epsilon: float, rng: np.random.Generator
) -> Array:
    """Q after this many epsilon-greedy episodes, with a Q-learning update at every step.

    Q starts at zeros, and has shape (env.observation_space.n, env.action_space.n). alpha and
    epsilon stay as they are given. An episode may terminate in a state that has values of its own.
    """
    raise NotImplementedError


def sarsa(
    env: Env, episodes: int, gamma: float, alpha: float, epsilon: float, rng: np.random.Generator
) -> Array:
    """The same as q_learning, with Sarsa's update. Its next action is the one then taken."""
    raise NotImplementedError
