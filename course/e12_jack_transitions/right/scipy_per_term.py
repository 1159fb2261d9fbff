"""SciPy for every single term, with nothing remembered: the slowest way that is still right."""

import numpy as np
from scipy.stats import poisson

from .e11_one_day import after_move


def chance(count, most, rate):
    return poisson.pmf(count, rate) if count < most else poisson.sf(most - 1, rate)


def lot_row(cars, request_rate, return_rate, capacity):
    row = np.zeros(capacity + 1)
    for rented in range(cars + 1):
        p, spaces = chance(rented, cars, request_rate), capacity - cars + rented
        for arrived in range(spaces + 1):
            row[cars - rented + arrived] += p * chance(arrived, spaces, return_rate)
    return row


def lot_transitions(request_rate, return_rate, capacity):
    return np.array([lot_row(c, request_rate, return_rate, capacity) for c in range(capacity + 1)])


def jack_transitions(jack, state, move):
    lots = zip(after_move(jack, state, move), jack.request_rates, jack.return_rates)
    return np.outer(*(lot_row(*lot, jack.capacity) for lot in lots))


def jack_reward(jack, state, move):
    reward = -jack.move_cost * abs(move)
    for cars, rate in zip(after_move(jack, state, move), jack.request_rates):
        for rented in range(cars + 1):
            reward += chance(rented, cars, rate) * rented * jack.rental_income
    return reward
