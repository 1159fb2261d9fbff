"""Known mistakes in jack_transitions and jack_reward. Those in one lot are in jack_lots.py."""

import functools
from dataclasses import replace

import numpy as np

from checker.mistakes import Catalogue, same
from checker.oracle import jack as truth
from checker.strategies.jack import BUSY

from .e10_poisson import expected_rentals
from .e11_one_day import EVENINGS, after_move, moved
from .jack_buckets import cut_somewhere, only_when
from .jack_lots import cut_table, lot_transitions
from .jack_rules import reward

PANEL = [*EVENINGS[:-1], (BUSY, (2, 1), 0)]


def all_but(catalogue, *names):
    """For `inherit`: leave out every mistake but these."""
    return {mistake.name for mistake in catalogue.mistakes} - set(names)


# Ways to read the wrong rates from a rental: (jack) -> another rental.
rates = Catalogue(lambda jack: jack, panel=[])


@rates.mistake(order=[(-1, -1), (-1, 1), (1, -1)])
def rates_crossed(jack, order):
    """A lot gets a rate that belongs to the other. Each pair of rates is (lot 1, lot 2)."""
    requests, returns = jack.request_rates[:: order[0]], jack.return_rates[:: order[1]]
    return replace(jack, request_rates=requests, return_rates=returns)


@rates.mistake(
    kinds=[["request_rates", "return_rates"], ["request_rates"], ["return_rates"]], lot=[0, 1]
)
def one_lot_for_both(jack, kinds, lot):
    """Both lots get the same lot's rate. Each has its own requests and its own returns."""
    return replace(jack, **{kind: [getattr(jack, kind)[lot]] * 2 for kind in kinds})


@rates.mistake
def rates_paired_wrongly(jack):
    """You give lot 1 both request rates, and lot 2 both return rates. Each lot takes one entry of
    each pair."""
    (a, b), (c, d) = jack.request_rates, jack.return_rates
    return replace(jack, request_rates=(a, c), return_rates=(b, d))


@rates.mistake
def requests_and_returns_swapped(jack):
    """The request and return rates have changed places. Requests are what takes cars away."""
    return replace(jack, request_rates=jack.return_rates, return_rates=jack.request_rates)


@rates.mistake
def rates_hard_coded(jack):
    """You use the book's rates. Read them from jack."""
    return replace(jack, request_rates=(3, 4), return_rates=(3, 2))


def transitions(jack, state, move, morning=truth.morning, lot=truth.lot, join=np.outer):
    lots = zip(jack.request_rates, jack.return_rates, morning(jack, state, move))
    return join(*(lot(asked, back, jack.capacity)[cars] for asked, back, cars in lots))


jack_transitions = Catalogue(transitions, PANEL)
mistake = jack_transitions.mistake
# Without its cut, a lot runs off the end of the table, and the error says enough.
OFF_THE_TABLE = ["overflow-kept", "capacity-hard-coded", "capacity-off-by-one", "max-not-min"]
MAIN_LOT_MISTAKES = all_but(
    lot_transitions,
    *["poisson-tail-dropped", "full-lot-mass-lost", "same-day-returns-rented"],
    *["unmet-demand-takes-same-day-returns", "returns-bounded-by-rentals", "returns-not-random"],
)


@jack_transitions.inherit(after_move, but=OFF_THE_TABLE)
def with_a_wrong_morning(morning, *evening):
    return transitions(*evening, morning=morning)


@jack_transitions.inherit(lot_transitions, but=MAIN_LOT_MISTAKES)
def with_a_wrong_lot(lot, *evening):
    return transitions(*evening, lot=lot)


@jack_transitions.inherit(rates)
def with_wrong_rates(misread, jack, state, move):
    return transitions(misread(jack), state, move)


@mistake
def column_for_row(*evening):
    """You read a column of each lot's table. The morning picks the row."""
    return transitions(*evening, lot=lambda *lot: truth.lot(*lot).T)


@mistake(join=[np.multiply, np.dot, np.add.outer, lambda *rows: np.array(rows)])
def lots_not_combined(*evening, join):
    """Every count at lot 1 can go with every count at lot 2, and their two chances multiply. That
    makes a table: the outer product of the two rows."""
    return transitions(*evening, join=join)


@mistake
def flattened(*evening):
    """Your chances are right, but in one long row. Keep them as [cars at lot 1, cars at lot 2]."""
    return transitions(*evening).ravel()


@jack_transitions.sign
def poisson_tail_dropped(trials):
    """You add up counts only as far as a fixed limit, and at a high rate real chance lies beyond
    it. lot_transitions keeps all of it."""

    def version(jack, state, move, cut):
        return transitions(jack, state, move, lot=functools.partial(cut_table, cut=cut))

    return cut_somewhere(trials, version)


@jack_transitions.sign
def overflow_kept(trials):
    """Only moves that overfill a lot go wrong. Those cars leave before the day starts, and
    after_move sees to that."""
    overflows = only_when(trials, lambda jack, *move: moved(*move).max() > jack.capacity)
    return overflows and same(trials[0].got, "IndexError")


@jack_transitions.example("overflow-kept")
def not_cut_back(*evening):
    return transitions(*evening, morning=lambda _, state, move: moved(state, move))


@jack_transitions.example("sampled-not-expected")
def simulated(jack, state, move):
    counts = np.random.poisson([*jack.request_rates, *jack.return_rates], (10_000, 4)).T
    table = np.zeros((jack.capacity + 1,) * 2)
    np.add.at(table, truth.day(jack, state, move, counts[:2], counts[2:])[0], 1 / 10_000)
    return table


def mean_reward(jack, state, move, morning=truth.morning, rentals=truth.rentals, pay=reward.right):
    lots = zip(jack.request_rates, morning(jack, state, move))
    return pay(jack, state, move, [rentals(rate, int(cars)) for rate, cars in lots])


jack_reward = Catalogue(
    mean_reward, [*PANEL, EVENINGS[-1], (replace(BUSY, move_cost=9), (1, 2), 1)]
)
MAIN_RENTAL_MISTAKES = all_but(
    expected_rentals,
    *["min-of-means", "poisson-tail-dropped", "stockout-renormalised", "rentals-max-not-min"],
    *["stock-ignored", "stock-off-by-one"],
)


@jack_reward.inherit(after_move, but=["move-not-balanced", "capacity-hard-coded"])
def with_a_wrong_morning(morning, *evening):
    return mean_reward(*evening, morning=morning)


@jack_reward.inherit(expected_rentals, but=MAIN_RENTAL_MISTAKES)
def with_wrong_rentals(rentals, *evening):
    return mean_reward(*evening, rentals=rentals)


@jack_reward.inherit(reward)
def with_a_wrong_reward(pay, *evening):
    return mean_reward(*evening, pay=pay)


@jack_reward.mistake(lot=[0, 1])
def one_lot_for_both(jack, state, move, lot):
    """Both lots get the same lot's request rate. Each has its own."""
    return mean_reward(replace(jack, request_rates=[jack.request_rates[lot]] * 2), state, move)


@jack_reward.mistake
def requests_and_returns_swapped(jack, state, move):
    """You work out the rentals from the return rates. It is requests that earn money."""
    return mean_reward(replace(jack, request_rates=jack.return_rates), state, move)


@jack_reward.mistake
def rates_hard_coded(jack, state, move):
    """You use the book's rates. Read them from jack."""
    return mean_reward(replace(jack, request_rates=(3, 4)), state, move)


@jack_reward.mistake
def lots_pooled(jack, state, move):
    """You treat both lots as one. A customer at one lot can't rent a car that is at the other."""
    rented = truth.rentals(sum(jack.request_rates), sum(truth.morning(jack, state, move)))
    return reward.right(jack, state, move, [rented])


@jack_reward.mistake(cut_first=[True, False])
def same_day_returns_rented(jack, state, move, cut_first):
    """Today's returns serve today's customers. They arrive after the renting is over, so the
    return rates have no part in the reward."""
    most = jack.capacity if cut_first else 999
    lots = zip(truth.morning(jack, state, move), jack.request_rates, jack.return_rates)
    rented = [
        sum(
            p * truth.rentals(asked, min(cars + k, most)) for k, p in enumerate(truth.poisson(back))
        )
        for cars, asked, back in lots
    ]
    return reward.right(jack, state, move, rented)
