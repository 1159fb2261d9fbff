"""All states at once for each move, from an optimistic start, with a stop on the span."""

import numpy as np

from .e12_jack_transitions import jack_reward, lot_transitions


def solve_jack(jack, tol=1e-6):
    top, gamma = jack.capacity, jack.gamma
    P1, P2 = (lot_transitions(*rates, top) for rates in zip(jack.request_rates, jack.return_rates))
    cars = np.arange(top + 1)
    income = np.add.outer(
        [jack_reward(jack, (k, 0), 0) for k in cars], [jack_reward(jack, (0, k), 0) for k in cars]
    )
    order = np.array(sorted(range(-jack.max_move, jack.max_move + 1), key=abs))
    V = np.full(income.shape, income.max() / (1 - gamma))
    while True:
        W = income + gamma * np.einsum("mk,kl,nl->mn", P1, V, P2, optimize=top > 9)
        Q = np.full((len(order), top + 1, top + 1), -np.inf)
        for layer, move in zip(Q, order):
            i, j = cars[cars >= move], cars[cars >= -move]
            morning = np.ix_(np.minimum(i - move, top), np.minimum(j + move, top))
            layer[np.ix_(i, j)] = W[morning] - jack.move_cost * abs(move)
        V, change = Q.max(axis=0), Q.max(axis=0) - V
        if gamma * np.ptp(change) <= tol * (1 - gamma):
            return V + gamma / (1 - gamma) * change.mean(), order[Q.argmax(axis=0)]
