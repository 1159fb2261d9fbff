"""Each term from the one before, far into the tail, behind a cache."""

import functools

import numpy as np


@functools.cache
def chances(rate):
    return np.exp(-rate) * np.cumprod(np.r_[1.0, rate / np.arange(1, 200)])


@functools.cache
def poisson_buckets(rate, n):
    return np.append(chances(rate)[:n], chances(rate)[n:].sum())


def expected_rentals(rate, cars):
    return np.minimum(np.arange(200), cars) @ chances(rate)
