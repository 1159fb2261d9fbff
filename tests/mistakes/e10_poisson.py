"""Known mistakes in poisson_buckets and expected_rentals."""

import math

import numpy as np

from checker.mistakes import Catalogue, same
from checker.oracle import jack as truth

PANEL = [(3, 2), (2.5, 4), (4, 0), (0.75, 1), (1, 6), (10, 14), (20, 25), (4, 35), (13, 60)]
USUAL_CUTS = [10, 11, 20, 21]  # The first count that is left out.


def term(rate, k):
    return math.exp(-rate) * rate**k / math.factorial(k)


def terms(rate, n, formula=term):
    return [formula(rate, k) for k in range(n)]


def with_tail(exact):
    return np.array([*exact, 1 - sum(exact)])


def by_formula(rate, n, formula):
    return with_tail(terms(rate, n, formula))


def cut_off(rate, n, cut):
    """The buckets, if counts from `cut` up never happened."""
    chances = truth.poisson(rate)[:cut]
    return np.bincount(np.arange(len(chances)).clip(max=n), chances, minlength=n + 1)


def cut_somewhere(trials, version):
    """Whether `version(*args, cut)` gives the learner's answers, for one cut-off or another."""
    return any(all(same(t.got, version(*t.args, c), 1e-11) for t in trials) for c in range(4, 60))


def only_when(trials, condition):
    """Whether the calls that went wrong are exactly those that meet a condition."""
    return trials[0].wrong and all(trial.wrong == bool(condition(*trial.args)) for trial in trials)


poisson_buckets = Catalogue(truth.buckets, PANEL, sums_to_one=True)
mistake = poisson_buckets.mistake


@mistake
def poisson_tail_dropped(rate, n):
    """The chance of large counts is thrown away. However many people come, that day happens: every
    count from the stock up belongs with a sell-out. Take it as all that the smaller ones leave."""
    return np.array(terms(rate, n + 1))


@mistake(cut=USUAL_CUTS)
def poisson_tail_dropped(rate, n, cut):
    return cut_off(rate, n, cut)


@mistake
def poisson_tail_dropped(rate, n):
    return np.array([*terms(rate, n), 0])


@mistake
def stockout_renormalised(rate, n):
    """You drop the large counts and scale the rest up to sum to 1. That spreads the busy days over
    the quiet ones. They all belong in the last bucket."""
    return np.array(terms(rate, n + 1)) / sum(terms(rate, n + 1))


@mistake(start=[1, -1])
def tail_off_by_one(rate, n, start):
    """Your tail starts one count too late or too early. It is P(X >= n): it holds n itself, and
    nothing below. SciPy's sf(n) is P(X > n)."""
    return np.array([*terms(rate, n), 1 - sum(terms(rate, n + start))])


@mistake(end=[0, 1])
def head_for_tail(rate, n, end):
    """The last bucket holds the chance of the small counts. It should hold what they leave."""
    return np.array([*terms(rate, n), sum(terms(rate, n + end))])


@mistake(extra=[-1, 1])
def buckets_off_by_one(rate, n, extra):
    """You have one bucket too many or too few. The counts 0 to n - 1 have one each, and the tail
    makes n + 1."""
    return with_tail(terms(rate, n + extra))


@mistake
def tail_bucket_missing(rate, n):
    """You stop after the counts below n. One more bucket must hold all the rest."""
    return np.array(terms(rate, n))


@mistake
def zero_count_skipped(rate, n):
    """Your counts start at 1. The first bucket is the chance that nobody comes."""
    return with_tail(terms(rate, n + 1)[1:])


@mistake
def cumulative_not_exact(rate, n):
    """Each bucket holds P(X <= k), which counts the small ones again. It should hold P(X = k)."""
    return with_tail(np.cumsum(terms(rate, n)))


@mistake
def cumulative_not_exact(rate, n):
    return np.cumsum(truth.buckets(rate, n))


@mistake
def factorial_one_short(rate, n):
    """You divide by (k - 1)! and not by k!. Remember that range(1, k) stops before k."""
    return by_formula(rate, n, lambda rate, k: term(rate, k) * max(k, 1))


@mistake
def factorial_one_long(rate, n):
    """You divide by (k + 1)! and not by k!. Both 0! and 1! are 1."""
    return by_formula(rate, n, lambda rate, k: term(rate, k) / (k + 1))


@mistake(by_k=[False, True])
def factorial_omitted(rate, n, by_k):
    """You don't divide by k!, the product 1 * 2 * ... * k."""
    return by_formula(rate, n, lambda rate, k: math.exp(-rate) * rate**k / max(k * by_k, 1))


@mistake(factor=[lambda r, k: r, lambda r, k: 0, lambda r, k: -k, lambda r, k: -1])
def exponential_wrong(rate, n, factor):
    """The factor exp(-rate) is missing, or has the wrong exponent. It is the same for every k, and
    on its own it is the chance that nobody comes."""
    return by_formula(rate, n, lambda r, k: term(r, k) * math.exp(r + factor(r, k)))


@mistake(power=[lambda r, k: k**r, lambda r, k: r * k, lambda r, k: r ^ k])
def power_wrong(rate, n, power):
    """Check the power: it is the rate that is raised to the count, and Python writes that as **."""
    return by_formula(rate, n, lambda r, k: math.exp(-r) * power(r, k) / math.factorial(k))


@mistake
def rate_and_count_swapped(rate, n):
    """The rate and the count have changed places in the formula. SciPy's pmf takes the count
    first."""
    return by_formula(rate, n, lambda rate, k: term(k, int(rate)) * (rate % 1 == 0))


@mistake(e=[2.7, 2.71, 2.72, 2.718, 2.7182, 2.7183, 2.71828])
def e_rounded(rate, n, e):
    """You use a rounded value of e. math.exp has all the digits."""
    return by_formula(rate, n, lambda r, k: e**-r * r**k / math.factorial(k))


@mistake(whole=[int, round])
def rate_rounded(rate, n, whole):
    """You turn the rate into a whole number. Counts are whole, but their average need not be."""
    return by_formula(whole(rate), n, term)


@mistake(widths=[("i8", "O"), ("O", "i8"), ("i8", "i8"), ("i4", "i4")], clipped=[False, True])
def pmf_overflow(rate, n, widths, clipped):
    """Small cases are right, but rate ** k or k! overflows in NumPy's fixed-width integers. Use
    floats, Python's own integers, or logarithms."""
    k = np.arange(n)
    powers, factorials = rate ** k.astype(widths[0]), k.clip(1).astype(widths[1])
    factorials = factorials.cumprod(dtype=widths[1])
    exact = math.exp(-rate) * powers.astype(float) / factorials.astype(float)
    return np.append(exact, max(1 - exact.sum(), 0 if clipped else -np.inf))


@poisson_buckets.sign
def poisson_tail_dropped(trials):
    """You add up counts only as far as a fixed limit, and at a high rate real chance lies beyond
    it. The tail is all that the smaller counts leave."""

    def short_tail(rate, n, cut, past_n):
        return np.array([*terms(rate, n), truth.poisson(rate)[n : cut + n * past_n].sum()])

    versions = [cut_off, lambda *a: short_tail(*a, False), lambda *a: short_tail(*a, True)]
    return any(cut_somewhere(trials, version) for version in versions)


@poisson_buckets.sign
def wrong_only_at_zero(trials):
    """Only n = 0 goes wrong. No count is below 0, so all of the chance is in the tail."""
    return only_when(trials, lambda rate, n: n == 0)


@poisson_buckets.sign
def last_bucket_wrong(trials):
    """Every bucket is right but the last. It is P(X >= n), so it brings the sum to exactly 1."""
    return all(
        np.shape(t.got) == t.want.shape and same(t.got[:-1], t.want[:-1], 1e-12) for t in trials
    ) and not same(trials[0].got, trials[0].want, 1e-12)


@poisson_buckets.example("poisson-tail-dropped")
def fifty_is_plenty(rate, n):
    return np.array([*terms(rate, n), sum(terms(rate, 50)[n:])])


@poisson_buckets.example("wrong-only-at-zero")
def starts_from_the_first_term(rate, n):
    exact = [math.exp(-rate)]
    for k in range(1, n):
        exact.append(exact[-1] * rate / k)
    return with_tail(exact)


@poisson_buckets.example("last-bucket-wrong")
def tail_is_one(rate, n):
    return [*terms(rate, n), 1]


expected_rentals = Catalogue(truth.rentals, PANEL)
mistake = expected_rentals.mistake


@expected_rentals.inherit(poisson_buckets, but=["buckets-off-by-one", "tail-bucket-missing"])
def with_wrong_buckets(buckets, rate, cars):
    return np.arange(cars + 1) @ buckets(rate, cars)


def mean_of(rate, rented):
    chances = truth.poisson(rate)
    return chances @ rented(np.arange(len(chances)))


@mistake
def min_of_means(rate, cars):
    """You take the smaller of the stock and the average demand. Take the smaller on each day
    first, and then the average: a busy day can't make up for a quiet one."""
    return min(rate, cars)


@mistake
def rentals_max_not_min(rate, cars):
    """You rent the larger of the stock and the requests. It takes both a car and a customer."""
    return mean_of(rate, lambda requests: np.maximum(requests, cars))


@mistake
def stock_ignored(rate, cars):
    """This is the mean number of requests. A lot can't rent more cars than it has."""
    return rate


@mistake(extra=[-1, 1])
def stock_off_by_one(rate, cars, extra):
    """This is the answer for a lot with one car more or less. A lot can rent every number from 0
    to cars, both included."""
    return truth.rentals(rate, max(cars + extra, 0))


@mistake(extra=[-1, 1])
def weights_off_by_one(rate, cars, extra):
    """Each bucket is weighted by its neighbour's count. In bucket k, exactly k cars are rented."""
    return truth.rentals(rate, cars) + extra


@mistake
def leftover_not_rentals(rate, cars):
    """This is the number of cars that stay on the lot, not of those that are rented."""
    return cars - truth.rentals(rate, cars)


@mistake
def unmet_demand_not_rentals(rate, cars):
    """This is the number of customers who are turned away, not of those who are served."""
    return rate - truth.rentals(rate, cars)


@mistake(pool=[np.sum, np.mean])
def counts_not_weighted(rate, cars, pool):
    """You pool the chances and leave out the counts. A mean weights each count by its chance."""
    return pool(truth.buckets(rate, cars))


@mistake
def mean_divided_again(rate, cars):
    """You divide by the number of buckets. The chances already sum to 1, so a sum is enough."""
    return truth.rentals(rate, cars) / (cars + 1)


@mistake
def terms_not_summed(rate, cars):
    """You return each count times its chance. Add them up into one number."""
    return np.arange(cars + 1) * truth.buckets(rate, cars)


@mistake
def likeliest_not_mean(rate, cars):
    """This is the likeliest number of rentals. The mean weights every number by its chance."""
    return truth.buckets(rate, cars).argmax()


@expected_rentals.sign
def poisson_tail_dropped(trials):
    """You add up requests only as far as a fixed limit, and at a high rate real chance lies beyond
    it. The last bucket of poisson_buckets holds all of those days."""
    return cut_somewhere(trials, lambda r, cars, cut: np.arange(cars + 1) @ cut_off(r, cars, cut))


@expected_rentals.example("poisson-tail-dropped")
def fifty_is_plenty(rate, cars):
    return sum(min(k, cars) * term(rate, k) for k in range(50))


@expected_rentals.example("sampled-not-expected")
def simulated(rate, cars):
    return np.minimum(np.random.poisson(rate, 100_000), cars).mean()
