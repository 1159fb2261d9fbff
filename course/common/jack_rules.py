"""The rules of Jack's day, as steps that all his exercises take. A count may be an array."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker.mistakes import Identity, always, each, step
from checker.models import CarRental

Count = Any
PerLot = tuple[Any, Any]  # For lot 1, and for lot 2.


@step
def allowed(jack: CarRental, i: Count, j: Count, move: Count) -> Any:
    low, high = reach(jack)
    return (low <= move) & (move <= high) & has_cars(i, j, move)


allowed.mistakes(
    overflow_forbidden=[
        lambda jack, i, j, m: allowed(jack, i, j, m) & (np.maximum(i - m, j + m) <= jack.capacity),
        lambda jack, i, j, m: allowed(jack, i, j, m) & (j + m <= jack.capacity),
    ],
    range_end_missing=lambda jack, i, j, move: (
        allowed(jack, i, j, move) & allowed(jack, i, j, move + 1)
    ),
    staying_put_missing=lambda jack, i, j, move: allowed(jack, i, j, move) & (move != 0),
)


@step
def reach(jack: CarRental) -> tuple[int, int]:
    return -jack.max_move, jack.max_move


reach.mistakes(
    range_end_missing=[
        lambda jack: (-jack.max_move, jack.max_move - 1),
        lambda jack: (-jack.max_move, max(jack.max_move - 1, 0)),
        lambda jack: (1 - jack.max_move, jack.max_move - 1),
    ],
    max_move_ignored=lambda jack: (-jack.capacity, jack.capacity),
    max_move_hard_coded=always((-5, 5)),
    max_move_exceeded=lambda jack: (-jack.max_move - 1, jack.max_move + 1),
    one_direction_only=[lambda jack: (0, jack.max_move), lambda jack: (-jack.max_move, 0)],
)


@step
def has_cars(i: Count, j: Count, move: Count) -> Any:
    return (move <= i) & (-move <= j)


has_cars.mistakes(
    source_not_checked=[*always(True), lambda i, j, move: move <= i, lambda i, j, move: -move <= j],
    last_car_kept=[
        lambda i, j, move: (move < i) & (-move < j),
        lambda i, j, move: (move < i) & (-move < j) | (move == 0),
    ],
    wrong_lot_checked=[
        *each([np.minimum, np.maximum, np.add], lambda f, i, j, move: abs(move) <= f(i, j)),
        lambda i, j, move: abs(move) <= i,
    ],
    direction_reversed=lambda i, j, move: has_cars(j, i, move),
)


@step
def moved(i: Count, j: Count, move: Count) -> PerLot:
    return i - move, j + move


moved.mistakes(
    direction_reversed=lambda i, j, move: (i + move, j - move),
    direction_ignored=lambda i, j, move: moved(i, j, abs(move)),
    move_ignored=lambda i, j, move: moved(i, j, 0 * move),
    move_not_balanced=each(
        [(-1, 0), (0, 1), (1, 1), (-1, -1)], lambda s, i, j, m: (i + s[0] * m, j + s[1] * m)
    ),
)


@step
def room(jack: CarRental) -> int:
    return jack.capacity


room.mistakes(
    capacity_hard_coded=always(20),
    capacity_off_by_one=[lambda jack: jack.capacity - 1, lambda jack: jack.capacity + 1],
    capacity_taken_from_max_move=lambda jack: jack.max_move,
)


@step
def parked(capacity: int, m: Count, n: Count) -> PerLot:
    return np.minimum(m, capacity), np.minimum(n, capacity)


parked.style(lambda top, m, n: (np.clip(m, 0, top), np.clip(n, 0, top)), [moved, has_cars])
parked.mistakes(
    overflow_kept=[
        lambda top, m, n: (m, n),
        lambda top, m, n: (m, np.minimum(n, top)),
        lambda top, m, n: (np.minimum(m, top), n),
    ],
    capacity_hard_coded=[
        lambda top, m, n: (np.minimum(m, top), np.minimum(n, 20)),
        lambda top, m, n: (np.minimum(m, 20), np.minimum(n, top)),
    ],
    max_not_min=lambda top, m, n: (np.maximum(m, top), np.maximum(n, top)),
)


@step
def morning(jack: CarRental, i: Count, j: Count, move: Count) -> PerLot:
    return parked(room(jack), *moved(i, j, move))


morning.mistakes(
    move_applied_twice=lambda jack, i, j, m: morning(jack, *morning(jack, i, j, m), m),
    locations_crossed=lambda jack, i, j, move: morning(jack, i, j, move)[::-1],
    overflow_stays_behind=lambda jack, i, j, move: moved(
        i, j, np.clip(move, i - jack.capacity, jack.capacity - j)
    ),
)


@step
def by_lot(requests: PerLot, returns: PerLot) -> tuple[PerLot, PerLot]:
    """The rates, or one day's counts, of both lots."""
    return requests, returns


def misread(order: str, requests: PerLot, returns: PerLot) -> tuple[PerLot, PerLot]:
    """The four numbers, which count from 0 to 3, in another order."""
    a, b, c, d = ([*requests, *returns][int(place)] for place in order)
    return (a, b), (c, d)


by_lot.mistakes(
    locations_crossed=each(["1032", "1023", "0132"], misread),
    one_lot_for_both=each(["0022", "1133", "0023", "1123", "0122", "0133"], misread),
    rates_paired_wrongly=each(["0213"], misread),
    requests_and_returns_swapped=each(["2301"], misread),
    rates_hard_coded=always(((3, 4), (3, 2))),
)


@step
def lot_day(cars: Count, asked: Count, back: Count, capacity: int) -> PerLot:
    """One lot's (cars next evening, cars that are paid for)."""
    out = rented(cars, asked)
    evening = remaining(cars, asked, out) + arriving(capacity - cars, out, back)
    return full(evening, capacity), paid(asked, out)


lot_day.mistakes(
    same_day_returns_rented=[
        lambda cars, asked, back, top: lot_day(cars + back, asked, 0, top),
        lambda cars, asked, back, top: lot_day(np.minimum(cars + back, top), asked, 0, top),
    ],
    requests_and_returns_swapped=lambda cars, asked, back, top: lot_day(cars, back, asked, top),
)


@step
def rented(cars: Count, asked: Count) -> Count:
    return np.minimum(cars, asked)


rented.mistakes(
    rentals_max_not_min=np.maximum,
    stock_ignored=lambda cars, asked: asked + 0 * cars,
    all_or_nothing=lambda cars, asked: asked * (asked <= cars),
)


@step
def remaining(cars: Count, asked: Count, out: Count) -> Count:
    return cars - out


remaining.mistakes(
    unmet_demand_subtracted=lambda cars, asked, out: cars - asked,
    rentals_not_removed=lambda cars, asked, out: cars + 0 * out,
    rented_taken_for_left=lambda cars, asked, out: out,
)


@step
def arriving(spaces: Count, out: Count, back: Count) -> Count:
    """`spaces` are those that were free in the morning."""
    return back


arriving.mistakes(
    returns_subtracted=lambda spaces, out, back: -back,
    returns_ignored=lambda spaces, out, back: 0 * back,
    returns_bounded_by_rentals=lambda spaces, out, back: np.minimum(back, out),
    spaces_counted_too_early=lambda spaces, out, back: np.minimum(back, spaces),
)


@step
def full(cars: Count, capacity: int) -> Count:
    return np.minimum(cars, capacity)


full.style(lambda cars, top: np.clip(cars, 0, top), matters_to=[rented, remaining, arriving])
full.mistakes(
    returns_overflow_kept=lambda cars, top: cars,
    capacity_hard_coded=lambda cars, top: np.minimum(cars, 20),
    capacity_off_by_one=lambda cars, top: np.minimum(cars, top - 1),
)


@step
def paid(asked: Count, out: Count) -> Count:
    return out


paid.mistakes(unmet_demand_paid=lambda asked, out: asked + 0 * out)


@step
def reward(jack: CarRental, i: Count, j: Count, move: Count, rentals: PerLot) -> Any:
    jack = prices(jack)
    return jack.rental_income * both(*rentals) - jack.move_cost * billed(move)


reward.mistakes(
    move_cost_inside_bracket=lambda jack, i, j, move, rentals: reward(
        jack, i, j, jack.rental_income * move, rentals
    ),
    loss_clipped=lambda jack, i, j, move, rentals: np.maximum(reward(jack, i, j, move, rentals), 0),
    lost_cars_move_free=lambda jack, i, j, move, rentals: reward(
        jack, i, j, np.clip(move, i - jack.capacity, jack.capacity - j), rentals
    ),
)


prices = Identity[CarRental]()
prices.mistakes(
    prices_hard_coded=[
        lambda jack: replace(jack, rental_income=10),
        lambda jack: replace(jack, move_cost=2),
        lambda jack: replace(jack, rental_income=10, move_cost=2),
    ],
    price_omitted=[
        lambda jack: replace(jack, rental_income=1),
        lambda jack: replace(jack, move_cost=1),
    ],
)


@step
def both(first: Count, second: Count) -> Count:
    return first + second


both.mistakes(
    one_lot_earns=[lambda first, second: first, lambda first, second: second],
    incomes_multiplied=lambda first, second: first * second,
)


@step
def billed(move: Count) -> Count:
    """The cars whose move is paid for."""
    return abs(move)


billed.mistakes(
    move_cost_signed=[lambda move: move, lambda move: -move],
    move_cost_omitted=lambda move: 0 * move,
    move_cost_one_way=lambda move: np.maximum(move, 0),
    move_cost_added=lambda move: -abs(move),
    move_cost_flat=lambda move: 1 * (move != 0),
    move_cost_twice=lambda move: 2 * abs(move),
)
