"""Advantage estimates: was that action better than usual?

In e06, A[s, a] = Q[s, a] - V[s] said how much better an action is than what the policy does. Now
you have only a sequence of steps, and a guess at V. Let values[t] be that guess for the state at
step t. The TD error of s02 compares what the step brought with what you expected:

    delta[t] = rewards[t] + gamma * values[t + 1] - values[t]

Take one state and one action, and average over where the world sends you. By e05, the first two
terms average to Q[s, a]. So if V is right, the mean of the TD error is exactly the advantage.

If V is wrong, then so is that mean, however many steps you average: the estimate is biased. To
depend less on V, add the next TD error too. The guess in the middle cancels, and a reward takes its
place:

    delta[0] + gamma * delta[1] = rewards[0] + gamma * rewards[1] + gamma**2 * values[2] - values[0]

Go on to the end, and you have the Monte Carlo return minus values[0]. No later guess is left to
bias it, but it includes the randomness of every later step, so it varies more. Generalised
advantage estimation, or GAE (Schulman and others, 2016), lets you choose between the two, with a
number lam (lambda) from 0 to 1. Each later TD error is discounted by lam, as well as by gamma:

    A[t] = delta[t] + (gamma * lam) * delta[t + 1] + (gamma * lam)**2 * delta[t + 2] + ...

That is the return of e01, with TD errors for rewards and gamma * lam for the discount. So the same
equation finds them all, from the last step backwards:

    A[t] = delta[t] + gamma * lam * A[t + 1]        A is 0 after the last step

The last step needs the value of the state that follows it, which is passed as `last_value`. As in
s02, the caller passes 0 if the episode terminated, and that state's guess if it was truncated.

Take gamma = 1, and three steps that end in a win. The guesses go 0.5, 0.7, 0.6, and then 1 is paid,
so the TD errors are 0.2, -0.1 and 0.4. With lam = 0.5, the middle step gets -0.1 + 0.5 * 0.4 = 0.1,
and the first gets 0.2 + 0.5 * 0.1 = 0.25. With lam = 1, each gets the return of 1 minus its guess.

>>> rewards, values = np.array([0.0, 0.0, 1.0]), np.array([0.5, 0.7, 0.6])
>>> for lam in (0.0, 0.5, 1.0):
...     print(gae(rewards, values, last_value=0.0, gamma=1.0, lam=lam).round(2))
[ 0.2 -0.1  0.4]
[0.25 0.1  0.4 ]
[0.5 0.3 0.4]

`kata show bias-variance` tries several values of lam on the random walk of s02, and measures your
estimates against the exact advantage from your own e06. (Its guess is right at the first step. An
error there would shift every action's estimate equally, and s05 shows why that does no harm.)

Predict
-------

1. If V is exactly right, which lam is best?
2. If V is all zeros, and rewards come only at the very end, what does lam = 0 say about the first
   action of a long episode?

`kata answers s4` has the answers.
"""

import numpy as np

from checker.models import Array


def gae(rewards: Array, values: Array, last_value: float, gamma: float, lam: float) -> Array:
    """The advantage estimate for each of T steps, shape (T,). Don't rescale it.

    rewards and values have shape (T,), where T is from 1 to 300, and either may hold integers.
    values[t] is V of the state at step t, and last_value is V of the state after the last step.
    """
    next_values = np.append(values[1:], last_value)
    delta = rewards + gamma * next_values - values
    A, later = np.zeros(len(rewards)), 0.0
    for t in reversed(range(len(rewards))):
        A[t] = later = delta[t] + gamma * lam * later
    return A
