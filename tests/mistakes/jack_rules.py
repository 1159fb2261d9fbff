"""Mistakes in one lot's day and in its reward, which several of Jack's exercises inherit."""

from dataclasses import replace

import numpy as np

from checker.mistakes import Catalogue
from checker.oracle import jack as truth

# One lot's day: (cars, requests, returns, capacity) -> (cars next evening, cars rented).
lot_day = Catalogue(truth.lot_day, panel=[])
mistake = lot_day.mistake


@mistake(cut_first=[True, False])
def same_day_returns_rented(cars, requests, returns, capacity, cut_first):
    """Today's returns serve today's customers. They arrive after the renting is over."""
    cars = np.minimum(cars + returns, capacity if cut_first else 999)
    return truth.lot_day(cars, requests, 0, capacity)


@mistake(floor=[0, None])
def unmet_demand_subtracted(cars, requests, returns, capacity, floor):
    """You take away every request, even those that found no car. Only rented cars leave."""
    return np.clip(cars - requests + returns, floor, capacity), np.minimum(cars, requests)


@mistake(floor=[0, None])
def unmet_demand_subtracted(cars, requests, returns, capacity, floor):
    return np.clip(cars - requests + returns, floor, capacity), requests


@mistake
def unmet_demand_paid(cars, requests, returns, capacity):
    """Customers who find no car pay all the same. Only cars that are rented earn money."""
    return truth.lot_day(cars, requests, returns, capacity)[0], requests


@mistake(floor=[0, None])
def rentals_max_not_min(cars, requests, returns, capacity, floor):
    """You rent the larger of the stock and the requests. It takes both a car and a customer."""
    rented = np.maximum(cars, requests)
    return np.clip(cars - rented + returns, floor, capacity), rented


@mistake
def all_or_nothing(cars, requests, returns, capacity):
    """A lot that can't serve everybody serves nobody. It should rent all the cars that it has."""
    return truth.lot_day(cars, requests * (requests <= cars), returns, capacity)


@mistake
def rentals_not_removed(cars, requests, returns, capacity):
    """Rented cars stay on the lot. They leave it, until they come back as returns."""
    return np.minimum(cars + returns, capacity), np.minimum(cars, requests)


@mistake
def returns_ignored(cars, requests, returns, capacity):
    """No car ever comes back. Add the returns after the renting."""
    return truth.lot_day(cars, requests, 0 * returns, capacity)


@mistake
def returns_bounded_by_rentals(cars, requests, returns, capacity):
    """No more cars come back than went out today. Returns are from earlier days, so even an empty
    lot can fill."""
    return truth.lot_day(cars, requests, np.minimum(returns, np.minimum(cars, requests)), capacity)


@mistake
def spaces_counted_too_early(cars, requests, returns, capacity):
    """Returns get only the spaces that were free in the morning. Rentals free more."""
    return truth.lot_day(cars, requests, np.minimum(returns, capacity - cars), capacity)


@mistake
def returns_overflow_kept(cars, requests, returns, capacity):
    """Returns take a lot above its capacity. Cut it back once more at the end of the day."""
    return truth.lot_day(cars, requests, returns, 999)


@mistake
def requests_and_returns_swapped(cars, requests, returns, capacity):
    """Requests and returns have changed places. Requests take cars away, and returns bring them."""
    return truth.lot_day(cars, returns, requests, capacity)


# The day's reward: (jack, state, move, cars rented at each lot) -> reward.
reward = Catalogue(lambda j, _, move, rented: priced(j, sum(rented), abs(move)), panel=[])
mistake = reward.mistake


def priced(jack, rented, moved):
    return jack.rental_income * rented - jack.move_cost * moved


@mistake(sign=[1, -1])
def move_cost_signed(jack, state, move, rented, sign):
    """Moving cars in one direction earns money. The cost goes by the size of the move."""
    return priced(jack, sum(rented), sign * move)


@mistake
def move_cost_omitted(jack, state, move, rented):
    """Moving is free. Take its cost off the income."""
    return priced(jack, sum(rented), 0)


@mistake
def move_cost_one_way(jack, state, move, rented):
    """Only moves from lot 1 to lot 2 are paid for. Both directions cost the same."""
    return priced(jack, sum(rented), max(move, 0))


@mistake
def move_cost_added(jack, state, move, rented):
    """The cost of the move is added to the income. Jack is the one who pays it."""
    return priced(jack, sum(rented), -abs(move))


@mistake
def move_cost_flat(jack, state, move, rented):
    """You charge once for a move of any size. move_cost is the price of each car."""
    return priced(jack, sum(rented), move != 0)


@mistake
def move_cost_twice(jack, state, move, rented):
    """You charge for the move once at each lot. It is one move."""
    return priced(jack, sum(rented), 2 * abs(move))


@mistake
def lost_cars_move_free(jack, state, move, rented):
    """You charge only for cars that find a space. Every moved car is paid for."""
    arrived = max(np.subtract(truth.morning(jack, state, move), state))
    return priced(jack, sum(rented), arrived)


@mistake(prices=[{"rental_income": 10}, {"move_cost": 2}, {"rental_income": 10, "move_cost": 2}])
def prices_hard_coded(jack, state, move, rented, prices):
    """You use the book's $10 or $2. Read both prices from jack."""
    return priced(replace(jack, **prices), sum(rented), abs(move))


@mistake(prices=[{"rental_income": 1}, {"move_cost": 1}])
def price_omitted(jack, state, move, rented, prices):
    """You count cars where you should count dollars. Rentals and moves each have their price."""
    return priced(replace(jack, **prices), sum(rented), abs(move))


@mistake(lot=[0, 1])
def one_lot_earns(jack, state, move, rented, lot):
    """Only one lot's rentals are paid. Add up both."""
    return priced(jack, rented[lot], abs(move))


@mistake
def loss_clipped(jack, state, move, rented):
    """Your reward never goes below 0. A day can make a loss."""
    return max(0, priced(jack, sum(rented), abs(move)))
