"""Known mistakes in the rules of one day. Later exercises inherit them."""

from dataclasses import replace

import numpy as np

from checker.mistakes import Catalogue
from checker.models import CarRental
from checker.oracle import jack as truth
from checker.strategies.jack import SMALL

from .jack_rules import lot_day, reward

MEDIUM = CarRental(6, 4, (2, 5), (3.5, 1), rental_income=3.0, move_cost=1.25)
LARGE = replace(MEDIUM, capacity=30, max_move=8)
# A rental, a state and a move: each direction, with and without overflow.
EVENINGS = [
    (SMALL, (0, 2), 0),
    (SMALL, (2, 0), 1),
    (SMALL, (1, 3), -1),
    (SMALL, (2, 3), 2),
    (SMALL, (3, 2), -2),
    (MEDIUM, (5, 1), 3),
    (MEDIUM, (4, 6), -4),
    (LARGE, (28, 25), 7),
]

legal_moves = Catalogue(
    truth.moves,
    [(jack, state) for jack, state, _ in EVENINGS] + [(SMALL, (0, 0)), (MEDIUM, (1, 1))],
    view=lambda moves, *_: sorted(moves),
)
mistake = legal_moves.mistake


def moves_where(jack, allowed):
    return [move for move in truth.all_moves(jack) if allowed(move)]


@mistake(end=[slice(-1), slice(1, None)])
def range_end_missing(jack, state, end):
    """The largest move in one direction is missing. A range stops before its upper end."""
    return truth.moves(jack, state)[end]


@mistake(kept=[lambda move, most: move < most, lambda move, most: abs(move) < most])
def range_end_missing(jack, state, kept):
    return [move for move in truth.moves(jack, state) if kept(move, jack.max_move)]


@mistake(stay=[False, True])
def last_car_kept(jack, state, stay):
    """You never let a lot send its last car. A move may empty its source."""
    i, j = state
    return moves_where(jack, lambda move: -j < move < i or (stay and move == 0))


@mistake
def max_move_ignored(jack, state):
    """You allow any move that the source lot has cars for. jack.max_move limits it too."""
    return list(range(-state[1], state[0] + 1))


@mistake
def max_move_hard_coded(jack, state):
    """You allow up to the book's 5 cars, whatever jack.max_move says."""
    return truth.moves(replace(jack, max_move=5), state)


@mistake(lots=[(0, 1), (0,), (1,)])
def source_not_checked(jack, state, lots):
    """You allow moves of cars that are not there. Check the source lot, in both directions."""
    return truth.moves(jack, [jack.max_move if lot in lots else state[lot] for lot in (0, 1)])


@mistake(cars=[min, max, sum, lambda state: state[0]])
def wrong_lot_checked(jack, state, cars):
    """Both directions get the same limit. Each is limited by the cars in its own source lot."""
    return moves_where(jack, lambda move: abs(move) <= cars(state))


@mistake
def direction_reversed(jack, state):
    """Your moves go the wrong way. A positive move takes cars from lot 1 to lot 2."""
    return truth.moves(jack, state[::-1])


@mistake
def one_direction_only(jack, state):
    """Cars only ever go from lot 1 to lot 2. A negative move takes them the other way."""
    return [move for move in truth.moves(jack, state) if move >= 0]


@mistake
def staying_put_missing(jack, state):
    """Moving nothing is missing. A move of 0 is always legal."""
    return [move for move in truth.moves(jack, state) if move]


@mistake
def staying_put_twice(jack, state):
    """A move of 0 is listed twice, once for each direction."""
    return [0, *truth.moves(jack, state)]


@mistake
def overflow_forbidden(jack, state):
    """You forbid a move that overfills the other lot. It is legal: the extra cars just leave."""
    i, j = state
    return [m for m in truth.moves(jack, state) if max(i - m, j + m) <= jack.capacity]


@mistake
def indices_not_moves(jack, state):
    """These are positions in a list of all moves. Return the moves themselves, with their signs."""
    return [move + jack.max_move for move in truth.moves(jack, state)]


after_move = Catalogue(truth.morning, EVENINGS)
mistake = after_move.mistake


def moved(state, move):
    return np.array([state[0] - move, state[1] + move])


@mistake(floor=[None, 0])
def direction_reversed(jack, state, move, floor):
    """Your cars go the wrong way. A positive move takes them from lot 1 to lot 2."""
    return moved(state, -move).clip(floor, jack.capacity)


@mistake
def direction_ignored(jack, state, move):
    """Your cars always go from lot 1 to lot 2. A negative move takes them the other way."""
    return truth.morning(jack, state, abs(move))


@mistake
def move_ignored(jack, state, move):
    """You go by the evening's cars, as if nothing had been moved. The move comes first."""
    return state


@mistake(signs=[(-1, 0), (0, 1), (1, 1), (-1, -1)], floor=[None, 0])
def move_not_balanced(jack, state, move, signs, floor):
    """What one lot loses, the other must gain. Your move changes only one, or both alike."""
    return (np.array(state) + move * np.array(signs)).clip(floor, jack.capacity)


@mistake(capped=[(False, False), (False, True), (True, False)])
def overflow_kept(jack, state, move, capped):
    """After the move, a lot holds more than its capacity. Those cars leave at once, from either
    lot, before any can be rented."""
    return np.where(capped, truth.morning(jack, state, move), moved(state, move))


@mistake
def overflow_stays_behind(jack, state, move):
    """Cars that don't fit stay at their source. They are moved all the same, and then leave."""
    return moved(state, np.clip(move, state[0] - jack.capacity, jack.capacity - state[1]))


@mistake(extra=[-1, 1])
def capacity_off_by_one(jack, state, move, extra):
    """Your lots are cut back to one car more or less than capacity. A full lot holds exactly
    that many."""
    return moved(state, move).clip(max=jack.capacity + extra)


@mistake
def capacity_hard_coded(jack, state, move):
    """Your lots hold the book's 20 cars, whatever jack.capacity says."""
    return moved(state, move).clip(max=20)


@mistake
def max_not_min(jack, state, move):
    """You raise each lot to its capacity. To cut a number back, take the smaller of the two."""
    return moved(state, move).clip(min=jack.capacity)


@mistake
def locations_crossed(jack, state, move):
    """The two lots are mixed up: one gets the other's numbers. Lot 1 comes first in every pair."""
    return truth.morning(jack, state, move)[::-1]


def day(jack, state, move, requests, returns, morning=truth.morning, lot=truth.lot_day, pay=None):
    lots = zip(morning(jack, state, move), requests, returns)
    evening, rented = zip(*(lot(*counts, jack.capacity) for counts in lots))
    return evening, (pay or reward.right)(jack, state, move, rented)


COUNTS = [(2, 1, 1, 0), (0, 3, 1, 2), (1, 4, 5, 1), (0, 5, 0, 0), (1, 0, 0, 4), (1, 2, 0, 1)]
COUNTS += [(8, 1, 3, 0), (5, 9, 12, 2)]
run_day = Catalogue(
    day,
    [(*evening, counts[:2], counts[2:]) for evening, counts in zip(EVENINGS, COUNTS)]
    + [(SMALL, (3, 2), 2, (0, 0), (1, 0)), (SMALL, (3, 3), 0, (2, 1), (2, 3))],
    view=lambda result, *_: [*result[0], result[1]],
)
mistake = run_day.mistake


@run_day.inherit(after_move)
def with_a_wrong_morning(morning, *args):
    return day(*args, morning=morning)


@run_day.inherit(lot_day)
def with_a_wrong_lot(lot, *args):
    return day(*args, lot=lot)


@run_day.inherit(reward)
def with_a_wrong_reward(pay, *args):
    return day(*args, pay=pay)


@mistake
def capacity_hard_coded(jack, *args):
    return day(replace(jack, capacity=20), *args)


@mistake
def capacity_hard_coded(*args):
    return day(*args, lot=lambda cars, asked, back, _: truth.lot_day(cars, asked, back, 20))


@mistake(order=[(-1, 1), (1, -1), (-1, -1)])
def locations_crossed(jack, state, move, requests, returns, order):
    return day(jack, state, move, requests[:: order[0]], returns[:: order[1]])


@mistake(kind=[0, 1], lot=[0, 1])
def one_lot_for_both(jack, state, move, *counts, kind, lot):
    """Both lots get the same lot's count. Each has its own requests and its own returns."""
    counts = [[pair[lot]] * 2 if k == kind else pair for k, pair in enumerate(counts)]
    return day(jack, state, move, *counts)


def paid_for(rented, jack, state, move, *counts):
    """The right evening, with income from the wrong cars."""
    return day(jack, state, move, *counts)[0], reward.right(jack, state, move, rented)


@mistake
def income_before_move(jack, state, move, requests, returns):
    """The income goes by the cars before the move. It is the morning's cars that are rented."""
    return paid_for(np.minimum(state, requests), jack, state, move, requests, returns)


@mistake
def returns_paid(jack, state, move, requests, returns):
    """Cars earn when they come back. They earn when they are rented."""
    return paid_for(returns, jack, state, move, requests, returns)


@mistake
def lots_pooled(jack, state, move, requests, returns):
    """You treat both lots as one. A customer at one lot can't rent a car that is at the other."""
    rented = min(sum(truth.morning(jack, state, move)), sum(requests))
    return paid_for([rented], jack, state, move, requests, returns)


@mistake(floor=[None, 0])
def moved_after_the_day(jack, state, move, requests, returns, floor):
    """You move the cars after the day's business. They are moved overnight, before it."""
    evening, earned = day(jack, state, 0, requests, returns)
    return moved(evening, move).clip(floor, jack.capacity), earned - jack.move_cost * abs(move)


@mistake
def morning_returned(jack, state, move, *counts):
    """You return the morning's cars. The next state is what is there in the evening."""
    return truth.morning(jack, state, move), day(jack, state, move, *counts)[1]


@run_day.sign
def pair_swapped(trials):
    """The two parts of your result have changed places. The next state comes first."""
    return all(
        isinstance(t.result, tuple | list)
        and np.array_equal(run_day.seen(t.result[::-1], ()), t.want)
        for t in trials
    )


@run_day.example("pair-swapped")
def reward_first(*args):
    return day(*args)[::-1]
