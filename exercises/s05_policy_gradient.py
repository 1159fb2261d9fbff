"""The policy gradient: improve a policy by walking uphill.

A greedy step jumps to whichever action looks best, and with noisy estimates that is often the wrong
one. It is safer to shift the probabilities a little. So give each action a preference, theta[s, a],
which may be any number, and let the softmax turn each row into probabilities:

    policy[s, a] = exp(theta[s, a]) / sum over b of exp(theta[s, b])

Only the differences within a row matter, since a number added to them all cancels. Use that: exp
overflows a little above 700, so first subtract from each row its own largest entry.

>>> print(softmax_policy(np.array([[0.0, np.log(3)], [1000.0, 1000.0]])).round(2))
[[0.25 0.75]
 [0.5  0.5 ]]

Let start[s] be the probability that an episode starts in s. The policy's score is then start @ V.
Its gradient says how fast the score rises with each theta[s, a]. Agents such as REINFORCE and PPO
estimate it from samples. Here you have the MDP again, and work out exactly what they estimate.

What does one preference change?
--------------------------------

Raise theta[s, a] by a tiny h. That multiplies one exp by 1 + h, and so the row's sum by
1 + h * policy[s, a]. The effect is to take a share h * policy[s, a] from every action in
proportion, and give it all to a. So in that share of its visits to s, the agent takes a, which is
worth Q[s, a], instead of acting as usual, which is worth V[s]. The gain is e06's advantage:

    the gain at each visit to s = h * policy[s, a] * A[s, a]

Now count the visits, and give a visit at step k the weight gamma**k. Let flow[s, t] be the
probability that a step goes from s to t. Nothing flows out of a terminal state, whatever P holds
there.

    flow[s, t] = sum over a of policy[s, a] * P[s, a, t]        (0 if s is terminal)
    visits     = start + gamma * start @ flow + gamma**2 * start @ flow @ flow + ...

To get the next term, take gamma * term @ flow. Add the terms until they are too small to matter.
Multiply the visits by the gain at each visit, and you have the policy gradient theorem (Sutton &
Barto, section 13.2):

    gradient[s, a] = visits[s] * policy[s, a] * A[s, a]

Start the chain in s0, with theta all zeros, which tosses a coin. Then s1 has 1.295 visits, and
right has the advantage 0.209 there, so its entry is 1.295 * 0.5 * 0.209 = 0.135.

>>> from checker.models import chain
>>> mdp, theta, start = chain(), np.zeros((3, 2)), np.array([1.0, 0.0, 0.0])
>>> print(policy_gradient(mdp, theta, start)[:2].round(3))
[[-0.093  0.093]
 [-0.135  0.135]]

Take small steps along the gradient, and the score rises towards the 0.9 of the best policy.

>>> for step in range(31):
...     if step % 10 == 0:
...         print(round(start @ policy_evaluation(mdp, softmax_policy(theta)), 2))
...     theta = theta + 2 * policy_gradient(mdp, theta, start)
0.65
0.86
0.88
0.89

Baselines
---------

A sampling agent takes an action, raises its preference in proportion to the return that follows,
and lowers the whole row to match. If it scores the actions by any table X, its mean step is:

    step[s, a] = visits[s] * policy[s, a] * (X[s, a] - sum over b of policy[s, b] * X[s, b])

With X = Q the sum is V[s], and this is the gradient. With X = A the sum is 0, by e06's law, and it
is the gradient again. A number that you subtract from all the scores in a state is called a
baseline. Any baseline that depends only on the state cancels in the same way. It changes only the
noise, which is why agents use the estimates of s04 instead of returns.

`kata show ascent` walks uphill with your gradient, towards the V* of your value_iteration. Its
world is the random walk of s02, with gamma = 0.9 so that finishing sooner is better.

Predict
-------

1. What does each row of the gradient sum to?
2. Let theta favour left by 10 in s0 and s1: a very bad policy. Is the gradient large or small?

`kata answers s5` has the answers.
"""

import numpy as np

from checker.models import MDP, Array

from .e04_evaluation import policy_evaluation
from .e05_q_values import compute_Q
from .e06_advantages import advantages


def softmax_policy(theta: Array) -> Array:
    """The softmax of each row of theta, shape (S, A). Entries may be from -10,000 to 10,000."""
    raise NotImplementedError


def policy_gradient(mdp: MDP, theta: Array, start: Array) -> Array:
    """The gradient of start @ V with respect to theta, shape (S, A), to within 1e-6.

    V is the value of softmax_policy(theta), and start has shape (S,). Every action is legal. You
    are given gamma up to 0.99, or gamma = 1 and a policy that is sure to end.
    """
    raise NotImplementedError
