"""No loop over states: index arrays and einsum."""

import numpy as np

from checker.models import MDP

from .e10_poisson import expected_rentals
from .e12_jack_transitions import lot_transitions


def jack_mdp(jack):
    size, moves = jack.capacity + 1, np.arange(-jack.max_move, jack.max_move + 1)
    i, j = np.divmod(np.arange(size**2)[:, None], size)
    mornings = np.clip([i - moves, j + moves], 0, jack.capacity)
    rows, R = [], -jack.move_cost * abs(moves)
    for cars, asked, back in zip(mornings, jack.request_rates, jack.return_rates):
        rows.append(np.asarray(lot_transitions(asked, back, jack.capacity))[cars])
        R = (
            R
            + jack.rental_income * np.array([expected_rentals(asked, k) for k in range(size)])[cars]
        )
    P = np.einsum("sai,saj->saij", *rows).reshape(size**2, len(moves), size**2)
    return MDP(P, R, jack.gamma, legal=(moves <= i) & (-moves <= j))
