"""Returns: what is a stream of rewards worth?

An agent acts, and after each action the world pays it a reward. The agent cares about all of its
rewards, but earlier ones count more: a reward that comes one step later counts gamma times as much,
where the discount gamma is between 0 and 1. The total is the return (Sutton & Barto, section 3.3):

    G = rewards[0] + gamma * rewards[1] + gamma**2 * rewards[2] + ...

With gamma = 0 only the first reward counts, and with gamma = 1 all count equally. In between:
1 + 0.5 * 2 + 0.25 * 4 = 3.

>>> print(discounted_return([1.0, 2.0, 4.0], gamma=0.5))
3.0

Factor gamma out of every term after the first, and you see that a return contains the next return:

    G = rewards[0] + gamma * (the return of the rest)

Above, the rest is worth 2 + 0.5 * 4 = 4, and 1 + 0.5 * 4 is 3 again. Every algorithm in this course
is built on that equation.

Why discount?
-------------

Without a discount, $1 a day forever and $2 a day forever are both infinite, and we can't say which
is better. With a discount, they are finite. The rest of an endless stream of 1s is the same stream,
so G = 1 + gamma * G. Solve that for G, and you have a sum that we will use again and again:

    1 + gamma + gamma**2 + ... = 1 / (1 - gamma)

>>> print(round(discounted_return([1.0] * 100, gamma=0.5), 6))
2.0

Your turn
---------

Replace `raise NotImplementedError` with your code, and save. Plain loops are fine in every
exercise, and so is NumPy if you import it. One rule always holds: a function must not change its
arguments. To type a lesson's `>>>` lines, or calls of your own, run `kata try 1`. (At a terminal's
prompt, you end a loop with an empty line.)
"""

from collections.abc import Sequence


def discounted_return(rewards: Sequence[float], gamma: float) -> float:
    """The sum of gamma**t * rewards[t]. The first reward is undiscounted; no rewards give 0.

    There may be up to 300 rewards. Include them all, even those with a tiny weight.
    """
    raise NotImplementedError
