"""An array of every chance up to n, whose last entry then becomes the tail."""

import math

import numpy as np


def poisson_buckets(rate, n):
    chances = np.array([math.exp(-rate) * rate**k / math.factorial(k) for k in range(n + 1)])
    chances[-1] = 1 - sum(chances[:-1])
    return chances


def expected_rentals(rate, cars):
    chances = poisson_buckets(rate, cars)
    total = 0.0
    for k in range(cars + 1):
        total += k * chances[k]
    return total
