"""Features: a few numbers in place of a table.

So far, V has had one number for each state. Jack rents out cars from two lots, each with 0 to 20
cars, so he has 441 states. With ten lots he would have over 10**13, and no table would fit in
memory. But similar states have similar values, so a formula may be enough. With i cars at one lot
and j at the other, try:

    V(i, j) = w[0] + w[1] * i + w[2] * j + w[3] * i**2 + w[4] * i * j + w[5] * j**2

The numbers 1, i, j, i**2, i * j and j**2 are the state's features. You choose them. Put the K
features of each state in a row of an (S, K) array, and all the values are V = features @ w. Only
the K weights in w are left to find.

Value iteration would replace V by its sweep. But there may be no weights that give those new
values exactly. So treat them as targets, and take the weights that come closest. This is fitted
value iteration. Start from w = 0, and repeat:

    targets = the optimality sweep of features @ w
    w       = the weights with the least sum over s of (features[s] @ w - targets[s])**2

The second line is a least-squares fit. np.linalg.lstsq does it, and returns four things, of which
the weights are the first. With one feature x, the weight is sum(x * targets) / sum(x * x).

On the chain, give s0 the feature 1 and s1 the feature 2. The terminal s2 gets 0, so that its value
is always 0. The first targets are (0, 1, 0), so w = (1 * 0 + 2 * 1) / 5 = 0.4. That makes the
values (0.4, 0.8, 0). Their sweep is (0.72, 1, 0), so the next w is (0.72 + 2) / 5 = 0.544.

>>> from checker.models import chain
>>> features = np.array([[1.0], [2.0], [0.0]])
>>> print(np.linalg.lstsq(features, [0, 1, 0], rcond=None)[0])
[0.4]
>>> print(fitted_value_iteration(chain(), features, sweeps=2))
[0.544]

For Jack this works well. His true values are between 421 and 637, and the six weights get within 5
of every one. Their greedy policy loses about 1 at most.

It can also diverge
-------------------

Take two states, one action and gamma = 0.9. s0 pays -8 and leads to s1. s1 pays 2 and stays there
forever, so it is worth 20, and s0 is worth -8 + 0.9 * 20 = 10. With the features 1 and 2 again,
w = 10 gives both values exactly. Yet w moves away from 10, faster and faster:

>>> trap = MDP(P=[[[0, 1]], [[0, 1]]], R=[[-8], [2]], gamma=0.9)
>>> for sweeps in (1, 2, 10, 100):
...     print(sweeps, fitted_value_iteration(trap, np.array([[1.0], [2.0]]), sweeps).round(2))
1 [-0.8]
2 [-1.66]
10 [-11.59]
100 [-21987.61]

This is a version of an example by Tsitsiklis and Van Roy (Sutton & Barto, section 11.2).

Where did the contraction go?
-----------------------------

In e09, a sweep multiplied the largest error by gamma or less. That is still true. But now a fit
follows each sweep, and the fit can make the largest error grow. Suppose that w is 1 too high:

                        error in s0    error in s1    the largest
    features @ w        1              2              2
    after the sweep     1.8            1.8            1.8       both get 0.9 * the error in s1
    after the fit       1.08           2.16           2.16      (1 * 1.8 + 2 * 1.8) / 5 = 1.08

The fit can't give both states an error of 1.8, because s1 always gets twice what s0 gets. To come
closer in s0, it goes too far in s1. And s1 is the state from which the next targets are made. The
sweep multiplies the largest error by 0.9, and the fit by 1.2, so together they multiply it by 1.08.

The two steps measure distance in different ways. A sweep shrinks the largest difference between
two guesses, but may raise the sum of the squared differences. A fit never raises that sum, but may
raise the largest difference. So neither measure has to fall, and the proof of e09 no longer holds.
That is why your function takes a number of sweeps, and no tol: it might never stop.

From here to DQN
----------------

This exercise still visits every state, so that you can compare it with the exact answer. A large
problem fits on a sample of states. DQN does that, with Q in place of V, a neural network in place
of features @ w, and sampled steps in place of P. Its "target network" holds the old weights fixed
while the new ones are fitted. Your function does that too, and it can still diverge. So DQN has no
guarantee either.

`kata show features` draws both Jack and the two states, from your code.

Predict
-------

1. Give each state a feature of its own, so that features is np.eye(S). What does the method become?
2. For which gammas does w converge in the two-state problem?
3. Give both of those states the feature 1, at gamma = 0.9. Now no w is exactly right. Does w
   converge?

`kata answers f2` has the answers.
"""

import numpy as np

from checker.models import MDP, Array

from .e09_value_iteration import optimality_sweep


def fitted_value_iteration(mdp: MDP, features: Array, sweeps: int) -> Array:
    """The weights, shape (K,), after exactly this many sweeps from zeros, even if they diverge.

    features has shape (S, K), and may hold integers. Its rows are 0 for terminal states, and its
    columns are independent, so each fit has one answer. sweeps may be 0.
    """
    w: Array = np.zeros(features.shape[1])
    for _ in range(sweeps):
        targets = optimality_sweep(mdp, features @ w)
        w = np.linalg.lstsq(features, targets, rcond=None)[0]
    return w
