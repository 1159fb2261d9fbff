"""Poisson counts: how many customers will come today?

Your solvers are finished. In this chapter you give them a realistic problem, Jack's Car Rental, in
four steps: the number of customers (e10), the rules of one day (e11), the transition probabilities
(e12), and the MDP (e13). At the end, your own code finds Jack's best policy. This first step gives
you the probabilities from which all of P and R are built.

Jack rents out cars, which wait in a parking lot (a "lot" for short). He can't know how many people
will ask for one. He knows only the average for a day, which is called the rate. When people arrive
independently of each other, their number X has a Poisson distribution:

    P(X = k) = exp(-rate) * rate ** k / k!        for k = 0, 1, 2, ...

Why this formula? Imagine a town of 10,000 people, each of whom comes with probability 3 / 10,000.
Nobody comes if all stay away, and (1 - 3 / 10,000) ** 10,000 is very nearly exp(-3). As the town
grows, the probability of each count converges to the formula. So the size of the town doesn't
matter, only the rate.

>>> print(round((1 - 3 / 10_000) ** 10_000, 4), round(math.exp(-3), 4))
0.0498 0.0498

There is no largest k, and an array must end somewhere. But for a lot with n cars, n customers are
the same as a thousand: it rents all its cars. So keep one entry, or bucket, for each count below n.
Put the probability of all the other counts, called the tail, into the last bucket. Nothing is lost,
and the buckets sum to 1:

    buckets = [P(X = 0), ..., P(X = n - 1), P(X >= n)]

At a rate of 3, nobody comes with probability exp(-3) = 0.050, and one person with 3 times that.
That leaves 1 - 0.050 - 0.149 = 0.801 for two or more.

>>> print(poisson_buckets(3, 2).round(3))
[0.05  0.149 0.801]

A lot rents min(X, cars), which is the index of the bucket. With 2 cars, it can expect
0 * 0.050 + 1 * 0.149 + 2 * 0.801 = 1.751 rentals. That is less than min(rate, cars), because a busy
day brings at most 2 rentals, and so can't balance a quiet day.

>>> print(round(expected_rentals(3, 2), 3))
1.751

Two traps
---------

The first trap is to stop at a count of 10 and ignore the rest. Then the probabilities sum to less
than 1, as if the business might close on any day. That small loss, day after day, turns the value
of Jack's empty lots from $421.41 into $405.30.

The second trap is that the parts of the formula become huge, although the answer is never above 1.
NumPy's integers overflow with no warning: 21! is too large for them, and so is 10 ** 19. Python's
own integers don't overflow, and are enough for these checks. But they must become floats in the
end, and the largest float is about 1e308. So 171! raises OverflowError, and so does 40.0 ** 193.
The big lots of e21 reach both of those numbers.

Logarithms are safe at any size, because they stay small. Add them up, and take exp only at the end.
math.lgamma(k + 1) is the log of k!, so

    P(X = k) = exp(k * log(rate) - rate - lgamma(k + 1))

>>> print(f"{math.exp(200 * math.log(40) - 40 - math.lgamma(201)):.1e}")  # 200 at a rate of 40.
1.4e-72

In `kata lab`, "Four kinds of luck" on Jack's page draws the buckets for any rate.
"""

import math

import numpy as np

from checker.models import Array


def poisson_buckets(rate: float, n: int) -> Array:
    """P(X = k) for each k below n, and then P(X >= n): shape (n + 1,).

    The rate is above 0 and at most 20, and need not be a whole number. n is from 0 to 60.
    """
    chances = [math.exp(k * math.log(rate) - rate - math.lgamma(k + 1)) for k in range(n)]
    tail = max(0.0, 1 - sum(chances))  # Rounding can take the sum a hair past 1.
    return np.array([*chances, tail])


def expected_rentals(rate: float, cars: int) -> float:
    """The mean of min(X, cars), where X is a Poisson count of requests. cars may be 0.

    The rate is at most 20, and cars at most 60.
    """
    return float(np.arange(cars + 1) @ poisson_buckets(rate, cars))
