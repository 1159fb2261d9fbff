"""Known mistakes in expected_rentals. Those in poisson_buckets are in jack_buckets.py."""

import numpy as np

from checker.mistakes import Catalogue
from checker.oracle import jack as truth

from .jack_buckets import PANEL, cut_off, cut_somewhere, poisson_buckets, term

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


@mistake
def capacity_hard_coded(rate, cars):
    """You never rent more than the book's 20 cars. Only `cars` limits the rentals."""
    return truth.rentals(rate, min(cars, 20))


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
