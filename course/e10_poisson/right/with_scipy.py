"""SciPy, one term at a time, and the mean as a sum of tails."""

import numpy as np
from scipy.stats import poisson


def poisson_buckets(rate, n):
    return np.array([*(poisson.pmf(k, rate) for k in range(n)), poisson.sf(n - 1, rate)])


def expected_rentals(rate, cars):
    return poisson.sf(np.arange(cars), rate).sum()
