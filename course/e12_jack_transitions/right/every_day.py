"""No shortcut: play every combination of four counts with run_day."""

import functools
import itertools

import numpy as np

from checker.models import CarRental

from .e10_poisson import poisson_buckets
from .e11_one_day import run_day


@functools.cache
def average_day(jack, state, move):
    rates = [*jack.request_rates, *jack.return_rates]
    cases = [list(enumerate(poisson_buckets(rate, jack.capacity))) for rate in rates]
    chances, mean = np.zeros((jack.capacity + 1,) * 2), 0.0
    for (a, p), (b, q), (c, r), (d, s) in itertools.product(*cases):
        (i, j), reward = run_day(jack, state, move, (a, b), (c, d))
        chances[i, j] += p * q * r * s
        mean += p * q * r * s * reward
    return chances, mean


def lot_transitions(request_rate, return_rate, capacity):
    jack, table = CarRental(capacity), np.zeros((capacity + 1, capacity + 1))
    chances = np.outer(*(poisson_buckets(rate, capacity) for rate in (request_rate, return_rate)))
    for cars, asked, back in np.ndindex((capacity + 1,) * 3):
        (evening, _), _ = run_day(jack, (cars, 0), 0, (asked, 0), (back, 0))
        table[cars, evening] += chances[asked, back]
    return table


def jack_transitions(jack, state, move):
    return average_day(jack, state, move)[0]


def jack_reward(jack, state, move):
    return average_day(jack, state, move)[1]
