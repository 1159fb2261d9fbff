"""Hypothesis strategies for tiny car rentals, and the hand-picked ones that several checks share.

As with the MDPs, each number is looked up in a short table by one byte, and 0 picks the plainest.
The four rates of a rental always differ, so that no mix-up between them can hide.
"""

import math
from dataclasses import replace

from hypothesis import strategies as st

from checker.models import CarRental, State
from checker.oracle import jack as truth

# Whole rates stay ints: those are the ones that overflow in NumPy.
RATES = (1, 2, 3, 4, 0.5, 2.5, 1.25, 0.1, 6, 9.75, 13, 20)
CAPACITIES = (1, 1, 2, 2, 2, 3, 3, 0)
MAX_MOVES = (1, 1, 2, 2, 2, 3, 0, 4)
INCOMES = (10.0, 1.0, 7.5, 3.25)
COSTS = (2.0, 1.0, 0.25, 0.0, 0.75)
GAMMAS = (0.9, 0.5, 0.0, 0.75)


def _jack(raw: bytes) -> CarRental:
    unused = list(RATES)
    a, b, c, d = (unused.pop(code % len(unused)) for code in raw[2:6])
    income, cost, gamma = (t[code % len(t)] for t, code in zip((INCOMES, COSTS, GAMMAS), raw[6:]))
    size = CAPACITIES[raw[0] // 32], MAX_MOVES[raw[1] // 32]
    return CarRental(*size, (a, b), (c, d), income, cost, gamma)


def _evening(raw: bytes) -> tuple[CarRental, State, int]:
    jack = _jack(raw)
    state = raw[9] % (jack.capacity + 1), raw[10] % (jack.capacity + 1)
    moves = sorted(truth.moves(jack, state), key=abs)
    return jack, state, moves[raw[11] % len(moves)]


_raw = st.binary(min_size=12, max_size=12)
jacks = _raw.map(_jack)
evenings = _raw.map(_evening)  # A rental, one of its states, and a move that is legal there.
rates = st.sampled_from(RATES)
counts = st.integers(0, 60)
count_pairs = st.binary(min_size=2, max_size=2).map(lambda raw: (raw[0] % 5, raw[1] % 5))

# Room for one car. No request comes with probability 0.5, and no return with 0.25.
COIN_LOTS = CarRental(1, 1, (math.log(2),) * 2, (math.log(4),) * 2)
# No two of its numbers are alike, and none is the default.
SMALL = CarRental(3, 2, (1.5, 4), (2.5, 0.5), rental_income=7.25, move_cost=0.75, gamma=0.8)
# So busy that most counts are far above the capacity, and many are above any usual cut-off.
BUSY = CarRental(2, 1, (20, 13), (11, 17), rental_income=3.5, move_cost=1.25, gamma=0.6)
# Room for one car, or none; no moves, or more than a lot can hold.
EXTREMES = [
    replace(SMALL, capacity=capacity, max_move=max_move)
    for capacity, max_move in [(0, 0), (0, 2), (1, 0), (1, 3), (2, 0), (2, 3)]
]


def one_change_at_a_time(jack: CarRental) -> list[CarRental]:
    """A rental, then one for each number that differs only there. These defeat a careless cache."""
    (a, b), (c, d) = jack.request_rates, jack.return_rates
    return [
        jack,
        replace(jack, request_rates=(a + 0.25, b)),
        replace(jack, request_rates=(a, b + 0.25)),
        replace(jack, return_rates=(c + 0.25, d)),
        replace(jack, return_rates=(c, d + 0.25)),
        replace(jack, rental_income=jack.rental_income + 0.5),
        replace(jack, move_cost=jack.move_cost + 0.125),
        replace(jack, gamma=jack.gamma / 2),
        replace(jack, capacity=jack.capacity + 1),
        replace(jack, max_move=jack.max_move + 1),
    ]


NEIGHBOURS = one_change_at_a_time(replace(SMALL, capacity=2, max_move=1))
