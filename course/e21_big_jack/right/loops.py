"""The lesson's value iteration, with a plain loop over states and moves."""

import numpy as np

from .e10_poisson import expected_rentals
from .e11_one_day import after_move, legal_moves
from .e12_jack_transitions import lot_transitions


def solve_jack(jack, tol=1e-6):
    cars = range(jack.capacity + 1)
    P1 = np.array(lot_transitions(jack.request_rates[0], jack.return_rates[0], jack.capacity))
    P2 = np.array(lot_transitions(jack.request_rates[1], jack.return_rates[1], jack.capacity))
    first, second = ([expected_rentals(rate, k) for k in cars] for rate in jack.request_rates)
    income = jack.rental_income * np.add.outer(first, second)
    V, moves = np.zeros_like(income), np.zeros_like(income)
    while True:
        W, change = income + jack.gamma * P1 @ V @ P2.T, 0
        for i in cars:
            for j in cars:
                value, moves[i, j] = max(
                    (W[tuple(after_move(jack, (i, j), move))] - jack.move_cost * abs(move), move)
                    for move in legal_moves(jack, (i, j))
                )
                change, V[i, j] = max(change, abs(value - V[i, j])), value
        if change * jack.gamma / (1 - jack.gamma) <= tol:
            return V.tolist(), moves.tolist()
