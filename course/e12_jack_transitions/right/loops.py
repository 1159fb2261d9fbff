"""Three loops over buckets, in lists."""

from .e10_poisson import expected_rentals, poisson_buckets
from .e11_one_day import after_move


def lot_transitions(request_rate, return_rate, capacity):
    table = [[0.0] * (capacity + 1) for _ in range(capacity + 1)]
    for cars in range(capacity + 1):
        for rented, p in enumerate(poisson_buckets(request_rate, cars)):
            left = cars - rented
            for arrived, q in enumerate(poisson_buckets(return_rate, capacity - left)):
                table[cars][left + arrived] += p * q
    return table


def jack_transitions(jack, state, move):
    m, n = after_move(jack, state, move)
    first = lot_transitions(jack.request_rates[0], jack.return_rates[0], jack.capacity)[m]
    second = lot_transitions(jack.request_rates[1], jack.return_rates[1], jack.capacity)[n]
    return [[p * q for q in second] for p in first]


def jack_reward(jack, state, move):
    rentals = map(expected_rentals, jack.request_rates, after_move(jack, state, move))
    return jack.rental_income * sum(rentals) - jack.move_cost * abs(move)
