"""solve_jack finds V* and the best moves, at any size. `impl` is the module under test."""

import math
from dataclasses import replace

import numpy as np
from hypothesis import given

from checker.expect import Mismatch, expect, numbers, pair
from checker.models import CarRental
from checker.oracle import jack as truth
from checker.oracle import sums
from checker.strategies.jack import BUSY, EXTREMES, NEIGHBOURS, jacks

from .solving import expect_no_floor
from .speed import lines_run

LOTS = ["state ({}", "{})"]
# One car is rented with probability 0.25 at lot 1, and 0.75 at lot 2.
LESSON = CarRental(1, 1, request_rates=(math.log(4 / 3), math.log(4)), gamma=0.0)
# Cars come back to lot 1 and are wanted at lot 2, so Jack moves all that he may.
ONE_WAY = CarRental(4, 2, (0.5, 4), (3, 0.25), rental_income=7.5, move_cost=0.75, gamma=0.75)


def mirrored(jack):
    return replace(
        jack, request_rates=jack.request_rates[::-1], return_rates=jack.return_rates[::-1]
    )


def expect_solution(impl, jack, precision=1e-13, **accuracy):
    tol, Q = accuracy.get("tol", 1e-6), truth.optimal_q(jack)
    V_star, best = Q.max(axis=2), Q.argmax(axis=2) - jack.max_move
    V, moves = pair(impl.solve_jack(jack, **accuracy), "(V, moves)")

    numbers(V, V_star.shape, name="V")
    rounding = precision * max(1, abs(V_star).max()) / (1 - jack.gamma)
    expect(V, V_star, "V must be within tol of V*.", tol=tol + rounding, axes=LOTS)

    moves = numbers(moves, V_star.shape, name="`moves`")
    chosen = moves[..., None] == truth.all_moves(jack)
    worth = np.where(chosen, Q, -np.inf).max(axis=2)
    if (illegal := worth == -np.inf).any():
        law = "Each of `moves` must be a number of cars that may be moved from that state."
        raise Mismatch(law, moves, best, illegal, LOTS, "best")
    # Any move will do that values within tol could take for the best.
    if (worse := worth < V_star - 2 * (tol + rounding) / (1 - jack.gamma)).any():
        raise Mismatch("V is right, but `moves` is not optimal.", moves, best, worse, LOTS, "best")


def test_solve_jack_by_hand(impl):
    def best_day(i, j):
        move = int((i, j) == (1, 0))
        return f"At gamma = 0, V is one day's reward. The best move is {move}. " + sums.jack_reward(
            LESSON, (i, j), move
        )

    V, moves = pair(impl.solve_jack(LESSON), "(V, moves)")
    want = [[0, 7.5], [7.5 - 2, 2.5 + 7.5]]
    law = "These are the values from the lesson."
    expect(V, want, law, tol=1e-6, axes=LOTS, working=best_day)
    expect(moves, [[0, 0], [1, 0]], "These are the moves from the lesson.", axes=LOTS)


def test_solve_jack_moves_cars_both_ways_and_only_as_many_as_it_may(impl):
    for jack in [ONE_WAY, replace(ONE_WAY, capacity=3, max_move=4, move_cost=0.0)]:
        expect_solution(impl, jack)
        expect_solution(impl, mirrored(jack))


def test_solve_jack_when_every_rental_makes_a_loss(impl):
    # All values are negative, and the best move may be to lose cars by overfilling a lot.
    for jack in (ONE_WAY, mirrored(ONE_WAY)):
        expect_solution(impl, replace(jack, capacity=2, rental_income=-7.5))


def test_solve_jack_finds_a_distant_gain(impl):
    # Lot 1 loses 1 a day until it is empty, and only one car can leave each night. A move pays only
    # if the later ones follow, so policy iteration needs about a round for each car.
    jack = CarRental(8, 1, (1e-3, 1e-6), (2e-6, 3e-6), rental_income=-1e3, move_cost=0.7)
    for each in (jack, mirrored(jack)):
        expect_solution(impl.patiently(10), each, tol=0.05)


def test_solve_jack_lets_values_be_very_low(impl):
    def expect_worth(impl, value):
        expect_solution(impl, replace(LESSON, rental_income=value), precision=1e-9)

    expect_no_floor(impl, expect_worth)


def test_solve_jack_takes_the_smallest_real_gain(impl):
    for cost in (4.9999, 5.0001):  # Moving the car gains 5 in rentals.
        expect_solution(impl, replace(LESSON, move_cost=cost))
        expect_solution(impl, mirrored(replace(LESSON, move_cost=cost)))


@given(jack=jacks)
def test_solve_jack_finds_the_optimal_values_and_moves(impl, jack):
    expect_solution(impl, jack)


def test_solve_jack_for_extreme_and_similar_rentals(impl):
    for jack in [BUSY, *EXTREMES, *NEIGHBOURS]:
        expect_solution(impl, jack)


def test_solve_jack_is_as_accurate_as_tol_asks(impl):
    expect_solution(impl, ONE_WAY, tol=1e-9)
    expect_solution(impl, replace(ONE_WAY, capacity=2, gamma=0.99), tol=1e-2)
    # Cars hardly ever come back, so empty lots settle long before the others.
    expect_solution(impl, CarRental(2, 1, (0.05, 0.1), (1e-6, 2e-6)), tol=1e-4)
    # The state hardly ever changes, so the error is as large as the bounds on it allow.
    still = CarRental(1, 0, (1e-5, 3e-5), (2e-5, 5e-6), rental_income=1e4, gamma=0.99)
    for tol in (1.0, 0.5, 0.1, 0.01):
        expect_solution(impl, still, tol=tol)
    # Here sweeps take over 10,000 to settle, with the bounds of e19 or without.
    quiet = CarRental(1, 0, (1e-6, 3e-6), (2e-6, 5e-7), rental_income=1e3, gamma=0.999)
    expect_solution(impl.patiently(10), quiet, tol=5e-5)


def test_solve_jack_for_lots_as_large_as_the_books(impl):
    jack = CarRental(20, 1, (11, 20), (17.5, 9), gamma=0.1)
    expect_solution(impl.patiently(10), jack, tol=1e-4)
    # The two differ only in how many sweeps they need.
    few, more = (
        lines_run(impl, "solve_jack", replace(ONE_WAY, capacity=10, max_move=1, gamma=gamma), 0.01)
        for gamma in (0.0, 0.25)
    )
    if more - few > 700:
        impl.note(
            "Each sweep loops over the states in Python. That is right, but 40,401 states would "
            'take many minutes. "Reaching 40,401 states" in the lesson treats them all at once.'
        )


def test_solve_jack_where_P_would_not_fit_in_memory(impl):
    big = CarRental(50, 12, (11, 20), (17.5, 9), move_cost=1.5, gamma=0.001)  # P takes 1.35 GB.
    expect_solution(impl.patiently(20), big, tol=1e-3)
