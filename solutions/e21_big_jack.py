"""Big Jack: solve the problem without building P."""

import numpy as np

from checker.models import Array, CarRental

from .e10_poisson import poisson_buckets
from .e12_jack_transitions import lot_transitions

SWEEPS = 20


def solve_jack(jack: CarRental, tol: float = 1e-6) -> tuple[Array, Array]:
    """The pair (V, moves)."""
    if jack.gamma == 1:
        raise ValueError("gamma must be below 1: the business never ends, so V would be infinite")
    size, gamma = jack.capacity + 1, jack.gamma
    P1 = np.asarray(lot_transitions(jack.request_rates[0], jack.return_rates[0], jack.capacity))
    P2 = np.asarray(lot_transitions(jack.request_rates[1], jack.return_rates[1], jack.capacity))
    rentals = [all_rentals(rate, jack.capacity) for rate in jack.request_rates]
    income = jack.rental_income * np.add.outer(*rentals)

    reach = min(jack.max_move, jack.capacity)
    moves, cars = np.arange(-reach, reach + 1), np.arange(size)
    m, n = cars[:, None, None] - moves, cars[:, None] + moves
    morning = m.clip(0, jack.capacity) * size + n.clip(0, jack.capacity)
    cost = np.where((m >= 0) & (n >= 0), jack.move_cost * abs(moves), np.inf)

    V = np.zeros((size, size))
    while True:
        Q = (income + gamma * P1 @ V @ P2.T).take(morning) - cost
        best = Q.argmax(axis=2)
        chosen = cars[:, None], cars, best
        change = Q[chosen] - V
        V = Q[chosen]
        low, high = change.min(), change.max()
        if gamma * (high - low) <= max(2 * tol * (1 - gamma), 1e-14 * abs(V).max()):
            return V + gamma / (1 - gamma) * (low + high) / 2, moves[best]
        to, paid = morning[chosen], cost[chosen]
        for _ in range(SWEEPS):
            V = (income + gamma * P1 @ V @ P2.T).take(to) - paid
        V -= V.mean()


def all_rentals(rate: float, capacity: int) -> Array:
    """expected_rentals for each stock at once: the k-th car is rented if k or more people ask."""
    at_least = np.cumsum(poisson_buckets(rate, capacity)[::-1])[::-1]
    return np.append(0.0, at_least[1:].cumsum())
