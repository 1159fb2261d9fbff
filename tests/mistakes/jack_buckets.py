"""Known mistakes in poisson_buckets, which later functions inherit."""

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


def compared(buckets, rate, n):
    """Once the formula is wrong, it no longer matters how the tail was worked out."""
    buckets = np.asarray(buckets) + 0.0
    if buckets.shape == (n + 1,) and not same(buckets[:-1], truth.buckets(rate, n)[:-1], 1e-11):
        return with_tail(buckets[:-1])
    return buckets


def small_cases_pass(trials, size):
    """Whether every call that goes wrong is a large one, by `size(*args)`."""
    return size(*trials[0].args) > 10 and not any(t.wrong for t in trials if size(*t.args) <= 10)


poisson_buckets = Catalogue(truth.buckets, PANEL, view=compared, sums_to_one=True)
mistake = poisson_buckets.mistake


@mistake
def poisson_tail_dropped(rate, n):
    """The days that sell out are not all counted: the last bucket is too small, or a sum stops
    short of it. It stands for every count from the stock up: all that the smaller ones leave."""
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
def factorial_one_short(rate, n):
    """You divide by (k - 1)! and not by k!. Remember that range(1, k) stops before k."""
    return by_formula(rate, n, lambda rate, k: term(rate, k) * max(k, 1))


@mistake
def factorial_one_long(rate, n):
    """You divide by (k + 1)! and not by k!. Both 0! and 1! are 1."""
    return by_formula(rate, n, lambda rate, k: term(rate, k) / (k + 1))


@mistake
def integer_division(rate, n):
    """You divide with //, which throws away the fraction. Use /."""
    return by_formula(rate, n, lambda r, k: math.exp(-r) * (r**k // math.factorial(k)))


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


@mistake(widths=[("i8", "O"), ("O", "i8"), ("i8", "i8"), ("i4", "i4")])
def pmf_overflow(rate, n, widths):
    """Small cases are right, but rate ** k or k! overflows in NumPy's fixed-width integers. Use
    floats, Python's own integers, or logarithms."""
    k = np.arange(n)
    powers, factorials = rate ** k.astype(widths[0]), k.clip(1).astype(widths[1])
    factorials = factorials.cumprod(dtype=widths[1])
    return with_tail(math.exp(-rate) * powers.astype(float) / factorials.astype(float))


@poisson_buckets.sign
def poisson_tail_dropped(trials):
    """You add up counts only as far as a fixed limit, and at a high rate real chance lies beyond
    it. The tail is all that the smaller counts leave."""

    def short_tail(rate, n, cut, past_n):
        return np.array([*terms(rate, n), truth.poisson(rate)[n : cut + n * past_n].sum()])

    def cut_short(rate, n, cut):
        return compared(cut_off(rate, n, cut), rate, n)

    versions = [cut_short, lambda *a: short_tail(*a, False), lambda *a: short_tail(*a, True)]
    return any(cut_somewhere(trials, version) for version in versions)


@poisson_buckets.sign
def factorial_one_short(trials):
    """You ask for the factorial of a negative number. The formula divides by k!, not (k - 1)!."""
    return "factorial() not defined for negative" in str(trials[0].result) and trials[0].args[1] > 0


@poisson_buckets.sign
def small_chances_dropped(trials):
    """You treat very small chances as 0. Keep them all: there are only n."""
    if any(np.shape(trial.got) != trial.want.shape for trial in trials):
        return False
    got, want = (np.concatenate(side) for side in zip(*((t.got[:-1], t.want[:-1]) for t in trials)))
    lost = want[abs(got - want) > 1e-12]
    return lost.size > 0 and lost.max() < min(1e-3, got[got > 0].min(initial=1))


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


@poisson_buckets.example("factorial-one-short")
def factorial_of_the_count_before(rate, n):
    return by_formula(rate, n, lambda r, k: math.exp(-r) * r**k / math.factorial(k - 1))


@poisson_buckets.example("small-chances-dropped")
def negligible(rate, n):
    return with_tail([chance * (chance > 1e-8) for chance in terms(rate, n)])


@poisson_buckets.example("wrong-only-at-zero")
def starts_from_the_first_term(rate, n):
    exact = [math.exp(-rate)]
    for k in range(1, n):
        exact.append(exact[-1] * rate / k)
    return with_tail(exact)


@poisson_buckets.example("last-bucket-wrong")
def tail_is_one(rate, n):
    return [*terms(rate, n), 1]
