"""Known mistakes in legal_moves, after_move and run_day."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Trial, each, step
from checker.models import Array, CarRental, State
from checker.oracle import jack as truth
from checker.strategies.jack import SMALL
from course.common.jack_rules import allowed, by_lot, lot_day, morning, reward, room

MEDIUM = CarRental(6, 4, (2, 5), (3.5, 1), rental_income=3.0, move_cost=1.25)
LARGE = replace(MEDIUM, capacity=30, max_move=8)
# A rental, a state and a move: each direction, with and without overflow.
EVENINGS = [
    (SMALL, (2, 0), 1),
    (SMALL, (0, 2), 0),
    (SMALL, (1, 3), -1),
    (SMALL, (2, 3), 2),
    (SMALL, (3, 2), -2),
    (MEDIUM, (5, 1), 3),
    (MEDIUM, (4, 6), -4),
    (LARGE, (28, 25), 7),
]


def moves(jack: CarRental, state: State) -> Array:
    every = np.arange(-99, 100)
    return listed(jack, every[allowed(jack, state[0], state[1], every)])


@step
def listed(jack: CarRental, moves: Array) -> Array:
    return moves


listed.mistakes(
    staying_put_twice=lambda jack, moves: np.append(moves, 0),
    indices_not_moves=lambda jack, moves: moves + jack.max_move,
    return_inside_loop=lambda jack, moves: moves[:1],
)

legal_moves = Catalogue(
    moves,
    [(jack, state) for jack, state, _ in EVENINGS] + [(SMALL, (0, 0)), (MEDIUM, (1, 1))],
    view=lambda moves, *_: sorted(moves),
)
after_move = Catalogue(lambda jack, state, move: morning(jack, state[0], state[1], move), EVENINGS)


@step
def day(jack: CarRental, state: State, move: int, requests: State, returns: State) -> Any:
    lots = zip(morning(jack, *state, move), *by_lot(requests, returns))
    evening, rented = zip(*(lot_day(cars, asked, back, room(jack)) for cars, asked, back in lots))
    return evening, reward(jack, *state, move, rented)


def paid_for(rule: Any, jack: CarRental, state: State, move: int, *counts: State) -> Any:
    """The right evening, with the income from `rule(evening before, morning, *counts)`."""
    rented = rule(state, truth.morning(jack, state, move), *counts)
    return day(jack, state, move, *counts)[0], reward(jack, *state, move, rented)


def moved_last(jack: CarRental, state: State, move: int, requests: State, returns: State) -> Any:
    (i, j), earned = day(jack, state, 0, requests, returns)
    return morning(jack, i, j, move), earned - jack.move_cost * abs(move)


day.mistakes(
    income_before_move=each([lambda state, cars, asked, back: np.minimum(state, asked)], paid_for),
    returns_paid=each([lambda state, cars, asked, back: back], paid_for),
    lots_pooled=each([lambda state, cars, asked, back: (min(sum(cars), sum(asked)), 0)], paid_for),
    moved_after_the_day=moved_last,
    morning_returned=lambda jack, state, move, asked, back: (
        truth.morning(jack, state, move),
        day(jack, state, move, asked, back)[1],
    ),
)


def pair_swapped(trials: list[Trial]) -> bool:
    return all(
        isinstance(t.result, tuple) and np.array_equal(run_day.seen(t.result[::-1], ()), t.want)
        for t in trials
    )


COUNTS = [(0, 3, 1, 2), (2, 1, 1, 0), (1, 4, 5, 1), (0, 5, 0, 0), (1, 0, 0, 4), (1, 2, 0, 1)]
COUNTS += [(8, 1, 3, 0), (5, 9, 12, 2)]
run_day: Catalogue = Catalogue(
    day,
    [
        *((*evening, counts[:2], counts[2:]) for evening, counts in zip(EVENINGS, COUNTS)),
        (SMALL, (3, 2), 2, (0, 0), (1, 0)),
        (SMALL, (3, 3), 0, (2, 1), (2, 3)),
        (MEDIUM, (4, 3), 0, (2, 1), (1, 2)),
    ],
    view=lambda result, *_: [*result[0], result[1]],
    without=["rates-paired-wrongly", "rates-hard-coded", (by_lot, "requests-and-returns-swapped")],
    signs=[pair_swapped],
)
