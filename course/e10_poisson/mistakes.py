"""Known mistakes in poisson_buckets and expected_rentals."""

import math
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Identity, Trial, always, each, only_when, same, step
from checker.mistakes.catalogues.backup import reported
from checker.models import Array
from checker.oracle import jack as truth

USUAL_CUTS = [10, 11, 12, 15, 20, 21, 25, 30, 40, 50]  # The first count that is left out.
FACTORIALS = np.cumprod([1.0, *range(1, 171)])


@step
def terms(rate: float, n: int) -> Array:
    """P(X = k) for each k below n."""
    rate, k = given_rate(rate), counts(n)
    return quotient(exponential(rate, k), power(rate, k), factorial(k))


given_rate = Identity[float]()
given_rate.mistakes(rate_rounded=[int, round], rates_hard_coded=always(3, 4))


@step
def counts(n: int) -> Array:
    return np.arange(n)


counts.mistakes(zero_count_skipped=lambda n: np.arange(1, n + 1))


@step
def exponential(rate: float, k: Array) -> Any:
    return math.exp(-rate)


exponential.mistakes(
    exponential_wrong=[lambda r, k: math.exp(r), lambda r, k: np.exp(-k), *always(1, 1 / math.e)],
    e_rounded=each([2.7, 2.71, 2.72, 2.718, 2.7182, 2.7183, 2.71828], lambda e, r, k: e**-r),
)


@step
def power(rate: float, k: Array) -> Array:
    return float(rate) ** k


power.mistakes(
    rate_rounded=lambda rate, k: power(int(rate), k),
    power_wrong=[lambda r, k: k ** float(r), lambda r, k: r * k, lambda r, k: int(r) ^ k],
    pmf_overflow=each(["i8", "i4"], lambda width, rate, k: 1.0 * rate ** k.astype(width)),
)


@step
def factorial(k: Array) -> Array:
    return FACTORIALS[k]


factorial.mistakes(
    factorial_one_short=lambda k: FACTORIALS[(k - 1).clip(0)],
    factorial_one_long=lambda k: FACTORIALS[k + 1],
    factorial_omitted=[*always(1), lambda k: k.clip(1)],
    pmf_overflow=each(["i8", "i4"], lambda width, k: 1.0 * k.clip(1).cumprod(dtype=width)),
)


@step
def quotient(exponential: Any, power: Array, factorial: Array) -> Array:
    return exponential * power / factorial


quotient.mistakes(
    integer_division=lambda e, power, factorial: e * (power // factorial),
    cumulative_not_exact=lambda e, power, factorial: (e * power / factorial).cumsum(),
)


@step
def buckets(rate: float, n: int) -> Array:
    return np.append(terms(rate, n), tail(rate, n))


def cut_off(cut: int, rate: float, n: int) -> Array:
    """The buckets, if counts from `cut` up never happened."""
    chances = truth.poisson(rate)[:cut]
    return np.bincount(np.arange(len(chances)).clip(max=n), chances, minlength=n + 1)


def lumped(cut: int, rate: float, n: int) -> Array:
    """The buckets, if every count from `cut` up went to the tail."""
    exact = terms(rate, n) * (np.arange(n) < cut)
    return np.append(exact, 1 - exact.sum())


def crossed(rate: float, n: int) -> Array:
    exact = [truth.poisson(k)[int(rate)] * (rate % 1 == 0) for k in range(n)]
    return np.append(exact, 1 - sum(exact))


buckets.mistakes(
    poisson_tail_dropped=[lambda rate, n: terms(rate, n + 1), *each(USUAL_CUTS, cut_off)],
    stockout_renormalised=lambda rate, n: terms(rate, n + 1) / terms(rate, n + 1).sum(),
    buckets_off_by_one=[lambda rate, n: buckets(rate, n + 1), lambda rate, n: buckets(rate, n - 1)],
    tail_lumped_early=each([11, 12, 20, 21], lumped),
    tail_bucket_missing=terms,
    rate_and_count_swapped=crossed,
)


@step
def tail(rate: float, n: int) -> float:
    return 1 - terms(rate, n).sum()


tail.mistakes(
    poisson_tail_dropped=always(0),
    tail_off_by_one=[lambda rate, n: tail(rate, n + 1), lambda rate, n: tail(rate, max(n - 1, 0))],
    head_for_tail=[lambda rate, n: 1 - tail(rate, n), lambda rate, n: 1 - tail(rate, n + 1)],
    tail_leaves_last_term=lambda rate, n: 1 - terms(rate, n)[-1:].sum(),
)


def poisson_tail_dropped(trials: list[Trial]) -> bool:
    """No chance is too large, and only busy days lose any."""
    less = all(trial.shaped and (trial.got <= trial.want + 1e-12).all() for trial in trials)
    quiet, busy = (max(t.error for t in trials if (t.args[0] > 1) == b) for b in (False, True))
    return less and trials[0].error > 1e-11 and quiet < 1e-3 * busy


def factorial_one_short(trials: list[Trial]) -> bool:
    return trials[0].says(r"factorial\(\) not defined for negative") and trials[0].args[1] > 0


def wrong_only_at_zero(trials: list[Trial]) -> bool:
    return only_when(trials, lambda rate, n: n == 0)


def small_chances_dropped(trials: list[Trial]) -> bool:
    if not all(trial.shaped for trial in trials):
        return False
    got, want = (np.concatenate(side) for side in zip(*((t.got[:-1], t.want[:-1]) for t in trials)))
    lost = want[abs(got - want) > 1e-12]
    return lost.size > 0 and lost.max() < min(1e-3, got[got > 0].min(initial=1))


def last_bucket_wrong(trials: list[Trial]) -> bool:
    heads = all(trial.shaped and same(trial.got[:-1], trial.want[:-1], 1e-12) for trial in trials)
    return heads and trials[0].error > 1e-12


PANEL = [(3, 2), (2.5, 4), (4, 0), (0.75, 1), (1, 6), (10, 14), (20, 25), (4, 35), (13, 60)]
poisson_buckets = Catalogue(
    truth.buckets,
    PANEL,
    model=lambda rate, n: buckets(rate, n),
    signs=[
        factorial_one_short,
        wrong_only_at_zero,
        small_chances_dropped,
        poisson_tail_dropped,
        last_bucket_wrong,
    ],
    seconds=1,
)


@step
def mean_rentals(rate: float, cars: int) -> float:
    cars = stock(cars)
    return reported(mean(rented(cars), buckets(rate, cars)))


mean_rentals.mistakes(
    min_of_means=min,
    stock_ignored=lambda rate, cars: rate,
    rentals_max_not_min=lambda rate, cars: rate + cars - truth.rentals(rate, cars),
    unmet_demand_not_rentals=lambda rate, cars: rate - truth.rentals(rate, cars),
)


stock = Identity[int]()
stock.mistakes(
    stock_off_by_one=[lambda cars: cars + 1, lambda cars: max(cars - 1, 0)],
    capacity_hard_coded=lambda cars: min(cars, 20),
)


@step
def rented(cars: int) -> Array:
    return np.arange(cars + 1)


rented.mistakes(
    weights_off_by_one=[lambda cars: rented(cars) + 1, lambda cars: rented(cars) - 1],
    leftover_not_rentals=lambda cars: rented(cars)[::-1],
    counts_not_weighted=lambda cars: np.ones(cars + 1),
    stock_for_rentals=lambda cars: np.full(cars + 1, cars),
)


@step
def mean(counts: Array, chances: Array) -> float:
    return float(counts @ chances)


mean.mistakes(
    whole_numbers_only=each([int, round], lambda whole, counts, chances: whole(counts @ chances)),
    mean_for_sum=lambda counts, chances: (counts * chances).mean(),
    terms_not_summed=lambda counts, chances: counts * chances,
    last_term_only=lambda counts, chances: counts[-1] * chances[-1],
    likeliest_not_mean=lambda counts, chances: chances.argmax(),
    probabilities_ignored=lambda counts, chances: counts.mean(),
    rental_income_included=lambda counts, chances: 10 * counts @ chances,
)

expected_rentals = Catalogue(
    truth.rentals,
    PANEL,
    model=lambda rate, cars: mean_rentals(rate, cars),
    without=["buckets-off-by-one", "tail-bucket-missing"],
    signs=[wrong_only_at_zero, poisson_tail_dropped],
    seconds=1,
)
