"""The formula as it is written, in lists."""

import math


def poisson_buckets(rate, n):
    buckets = [math.exp(-rate) * rate**k / math.factorial(k) for k in range(n)]
    return [*buckets, 1 - sum(buckets)]


def expected_rentals(rate, cars):
    return sum(k * chance for k, chance in enumerate(poisson_buckets(rate, cars)))
