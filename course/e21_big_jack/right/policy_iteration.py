"""Policy iteration, with a dense linear solve for one policy at a time."""

import numpy as np

from .e10_poisson import expected_rentals
from .e12_jack_transitions import lot_transitions


def solve_jack(jack, tol=1e-6):
    size, moves = jack.capacity + 1, np.arange(-jack.max_move, jack.max_move + 1)
    lots = zip(jack.request_rates, jack.return_rates)
    night = np.kron(*(lot_transitions(*rates, jack.capacity) for rates in lots))
    rentals = [[expected_rentals(rate, k) for k in range(size)] for rate in jack.request_rates]
    states = np.arange(size**2)
    m, n = states[:, None] // size - moves, states[:, None] % size + moves
    morning = np.ravel_multi_index((m, n), (size, size), mode="clip")
    R = jack.rental_income * np.add.outer(*rentals).take(morning) - jack.move_cost * abs(moves)
    R[(m < 0) | (n < 0)] = -np.inf
    policy = R.argmax(axis=1)
    while True:
        system = np.eye(size**2) - jack.gamma * night[morning[states, policy]]
        V = np.linalg.solve(system, R[states, policy])
        Q = R + jack.gamma * (night @ V)[morning]
        better = Q.max(axis=1) > Q[states, policy] + tol * (1 - jack.gamma)
        if not better.any():
            return V.reshape(size, size), moves[policy].reshape(size, size)
        policy = np.where(better, Q.argmax(axis=1), policy)
