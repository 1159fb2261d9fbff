"""The steps that average a lot's day over every count of requests and returns."""

import functools
from typing import Any

import numpy as np

from checker.mistakes import Trial, each, step
from checker.mistakes.catalogue import Excluded
from checker.mistakes.catalogues.arrays import normalised
from checker.mistakes.steps import cached
from checker.models import Array, CarRental
from checker.oracle import jack as truth
from course.common import jack_rules as rules
from course.e10_poisson.mistakes import USUAL_CUTS


@step
def lot_rates(request_rate: float, return_rate: float) -> tuple[float, float]:
    return request_rate, return_rate


lot_rates.mistakes(one_rate_for_both=[lambda a, b: (a, a), lambda a, b: (b, b)])


@step
def lot(request_rate: float, return_rate: float, capacity: int, most: int) -> tuple[Array, Array]:
    """For 0 to `most` cars in the morning: the chance of each evening, and the mean rentals."""
    p, q = (pooled(counts(rate, capacity), capacity) for rate in (request_rate, return_rate))
    cars, asked, back = np.indices((most + 1, len(p), len(q)), sparse=True)
    evening, paid = rules.lot_day(cars, asked, back, capacity)
    p = request_chances(p[:, None], asked, cars)
    q = return_chances(q, back, capacity - (cars - asked).clip(0))
    rentals = (p * earning(q, poisson(return_rate)) * paid).sum(axis=(1, 2))
    cars, evening, chances = np.broadcast_arrays(cars, evening, p * q)
    return added(cars.ravel(), evening.ravel(), chances.ravel(), capacity), rentals


lot.mistakes(
    transition_transposed=lambda *args: (lot(*args)[0].T, lot(*args)[1]),
    min_of_means=lambda rate, *rest: (
        lot(rate, *rest)[0],
        np.minimum(rate, np.arange(rest[-1] + 1)),
    ),
    tables_multiplied_entrywise=lambda a, b, *size: (
        lot(a, 1e-99, *size)[0] * lot(1e-99, b, *size)[0],
        lot(a, b, *size)[1],
    ),
)


@functools.cache
def poisson(rate: float) -> Array:
    chances = truth.poisson(rate)
    return chances[: np.flatnonzero(chances > 1e-15)[-1] + 1]


def below(cut: Any, chances: Array) -> Array:
    return chances * (np.arange(len(chances)) < cut)


def lumped(chances: Array, top: int) -> Array:
    return np.bincount(np.arange(len(chances)).clip(max=top), chances, len(chances))


@step
def counts(rate: float, capacity: int) -> Array:
    return poisson(rate)


counts.mistakes(
    poisson_tail_dropped=[
        *each(USUAL_CUTS, lambda cut, rate, top: below(cut, poisson(rate))),
        lambda rate, top: below(top + 1, poisson(rate)),
    ],
    stockout_renormalised=[
        *each([11, 12, 21], lambda cut, rate, top: normalised(below(cut, poisson(rate)))),
        lambda rate, top: normalised(below(top + 1, poisson(rate))),
    ],
    tail_lumped_early=each([10, 11, 20], lambda cut, rate, top: lumped(poisson(rate), cut)),
    rate_taken_as_count=lambda rate, top: 1.0 * (np.arange(len(poisson(rate))) == int(rate)),
)


@step
def pooled(chances: Array, capacity: int) -> Array:
    """Counts from the capacity up make the same day, so they may share a bucket."""
    return chances


@step
def request_chances(p: Array, asked: Array, cars: Array) -> Array:
    return p


request_chances.mistakes(
    poisson_tail_dropped=[
        lambda p, asked, cars: p * (asked <= cars),
        lambda p, asked, cars: p * (asked < cars),
    ],
    stockout_renormalised=lambda p, asked, cars: normalised(p * (asked <= cars), axis=1),
)


@step
def return_chances(q: Array, back: Array, spaces: Array) -> Array:
    return q


return_chances.mistakes(
    full_lot_mass_lost=[
        lambda q, back, spaces: q * (back <= spaces),
        lambda q, back, spaces: q * (back < spaces),
        lambda q, back, spaces: q * (back < spaces.max()),
        lambda q, back, spaces: q * (back <= spaces.max()),
    ],
    returns_not_random=each(
        [int, round], lambda whole, q, back, spaces: 1.0 * (back == whole((q * back).sum() + 1e-9))
    ),
)


@step
def earning(q: Array, true_q: Array) -> Array:
    """The income may be added up apart from the returns, or in the same loop."""
    return true_q


@step
def added(cars: Array, evening: Array, chances: Array, capacity: int) -> Array:
    """Days that end alike add up. As in NumPy, an evening below 0 counts from the end."""
    size = capacity + 1
    possible = chances > 0
    at = cars[possible] * size + np.arange(size)[evening[possible]]
    return np.bincount(at, chances[possible], (cars[-1] + 1) * size).reshape(-1, size)


pooled.style(
    lumped, [rules.rented, rules.remaining, rules.arriving, request_chances, return_chances]
)
earning.style(lambda q, true_q: q, matters_to=[counts])


cached_lot = cached(lot)


def lots(jack: CarRental, most: int = 0) -> list[tuple[Array, Array]]:
    pairs = map(lot_rates, *rules.by_lot(jack.request_rates, jack.return_rates))
    return [cached_lot(a, b, jack.capacity, max(most, jack.capacity)) for a, b in pairs]


# Without its cut a lot runs off the end of its table, and the error says enough.
OFF_THE_TABLE: list[Excluded] = [
    (rules.full, "returns-overflow-kept"),
    "capacity-hard-coded",
    "max-not-min",
    "stock-ignored",
]


def poisson_tail_dropped(trials: list[Trial]) -> bool:
    """Chance is only ever lost, and next to none of it on the first call, where rates are low."""
    less = all(trial.shaped and (trial.got <= trial.want + 1e-11).all() for trial in trials)
    return (
        less and trials[0].error > 1e-11 and trials[1].error < 1e-3 * max(t.error for t in trials)
    )
