"""Known mistakes in lot_transitions, the table of one lot's day."""

import functools

import numpy as np

from checker.mistakes import Catalogue, same
from checker.oracle import jack as truth

from .jack_buckets import cut_off, cut_somewhere, poisson_buckets, small_cases_pass
from .jack_rules import lot_day


def by_buckets(request_rate, return_rate, capacity, requests=truth.buckets, returns=truth.buckets):
    """The table as most people write it: a loop over the cars rented, and one over the returns."""
    table = np.zeros((capacity + 1, capacity + 1))
    arrivals = [returns(return_rate, capacity - left) for left in range(capacity + 1)]
    for cars in range(capacity + 1):
        for rented, chance in enumerate(requests(request_rate, cars)):
            table[cars, cars - rented :] += chance * arrivals[cars - rented]
    return table


def by_days(day, request_rate, return_rate, capacity):
    """The table from every pair of counts, played by `day`."""
    asked, back = truth.poisson(request_rate), truth.poisson(return_rate)
    cars, requests, returns = np.indices((capacity + 1, len(asked), len(back))).reshape(3, -1)
    evening, _ = day(cars, requests, returns, capacity)
    table = np.zeros((capacity + 1, capacity + 1))
    np.add.at(table, (cars, evening), asked[requests] * back[returns])
    return table


def cut_table(request_rate, return_rate, capacity, cut):
    buckets = functools.partial(cut_off, cut=cut)
    return by_buckets(request_rate, return_rate, capacity, buckets, buckets)


def rescaled(*lot_and_cut):
    table = cut_table(*lot_and_cut)
    return table / table.sum(axis=1, keepdims=True)


def topped_up(*lot_and_cut):
    table = cut_table(*lot_and_cut)
    table[:, -1] += 1 - table.sum(axis=1)
    return table


def net_change(cars, requests, returns, capacity):
    return (cars - requests + returns).clip(0, capacity), 0


def large_lots_alone_fail(trials):
    shaped = np.shape(trials[0].got) == trials[0].want.shape
    return shaped and small_cases_pass(trials, lambda *lot: lot[2])


def no_tail(rate, n):
    return truth.buckets(rate, n + 1)[:-1]


lot_transitions = Catalogue(
    truth.lot,
    [(1, 2, 1), (1.5, 0.75, 2), (2, 3, 0), (4, 2.5, 3), (0.5, 1.25, 4), (20, 13, 2), (6, 9, 5)],
    sums_to_one=True,
)
mistake = lot_transitions.mistake
MISSHAPEN = ["buckets-off-by-one", "tail-bucket-missing"]


@lot_transitions.inherit(poisson_buckets, but=[*MISSHAPEN, "e-rounded", "pmf-overflow"])
def with_wrong_buckets(buckets, *lot):
    return by_buckets(*lot, buckets, buckets)


# These have a twin below, look like another, or only run off the end of the table.
UNSEEN = ["same-day-returns-rented", "unmet-demand-subtracted", "unmet-demand-paid"]
UNSEEN += ["rentals-max-not-min", "returns-overflow-kept"]
lot_transitions.inherit(lot_day, but=UNSEEN)(by_days)


@mistake
def same_day_returns_rented(*lot):
    """Today's returns serve today's customers. They arrive after the renting is over: if you
    multiply two tables, check their order."""
    return by_days(
        lambda c, asked, back, n: truth.lot_day((c + back).clip(0, n), asked, 0, n), *lot
    )


@mistake(most=[False, True])
def unmet_demand_takes_same_day_returns(*lot, most):
    """Customers who find no car use up the day's returns. That happens if you add the returns
    before renting, or take away the requests and not the rentals."""

    def day(cars, requests, returns, n):
        if most:  # Both counts come from buckets that end at the capacity.
            requests, returns = requests.clip(0, n), returns.clip(0, n)
        return net_change(cars, requests, returns, n)

    return by_days(day, *lot)


@mistake
def unmet_demand_subtracted(*lot):
    """You take away every request, even those that found no car, so the stock goes below 0 and
    indexes the table from its far end. Only rented cars leave."""
    return by_days(lambda c, q, r, n: (np.minimum(c - q.clip(0, n) + r.clip(0, n), n), 0), *lot)


@mistake
def rentals_max_not_min(*lot):
    """You rent the larger of the stock and the requests. It takes both a car and a customer."""
    return by_days(lambda c, q, r, n: ((c - np.maximum(c, q) + r).clip(0, n), 0), *lot)


@mistake
def poisson_tail_dropped(*lot):
    return by_buckets(*lot, requests=no_tail)


@mistake
def poisson_tail_dropped(request_rate, return_rate, capacity):
    return cut_table(request_rate, return_rate, capacity, capacity + 1)


@mistake
def poisson_tail_dropped(request_rate, return_rate, capacity):
    def within_stock(rate, cars):  # Takes the first entries of the buckets for a full lot.
        return truth.buckets(rate, capacity)[: cars + 1]

    return by_buckets(request_rate, return_rate, capacity, requests=within_stock)


@mistake
def poisson_tail_dropped(request_rate, return_rate, capacity):
    returns = functools.partial(cut_off, cut=capacity + 1)
    return by_buckets(request_rate, return_rate, capacity, no_tail, returns)


@mistake
def stockout_renormalised(request_rate, return_rate, capacity):
    return rescaled(request_rate, return_rate, capacity, capacity + 1)


@mistake
def stockout_renormalised(*lot):
    return by_buckets(*lot, requests=lambda *args: no_tail(*args) / no_tail(*args).sum())


@mistake
def full_lot_mass_lost(*lot):
    """Days on which more cars come back than there are spaces are left out. They happen, and they
    end with a full lot."""
    return by_buckets(*lot, returns=no_tail)


@mistake
def full_lot_mass_lost(request_rate, return_rate, capacity):
    def within_spaces(rate, spaces):
        return truth.buckets(rate, capacity)[: spaces + 1]

    return by_buckets(request_rate, return_rate, capacity, returns=within_spaces)


@mistake
def returns_bounded_by_rentals(request_rate, return_rate, capacity):
    table = np.zeros((capacity + 1, capacity + 1))
    for cars in range(capacity + 1):
        for rented, chance in enumerate(truth.buckets(request_rate, cars)):
            table[cars, cars - rented : cars + 1] += chance * no_tail(return_rate, rented)
    return table


@mistake(whole=[int, round])
def returns_not_random(request_rate, return_rate, capacity, whole):
    """Exactly the average number of cars comes back every day. Returns are a Poisson count too."""

    def certain(rate, spaces):
        return np.eye(spaces + 1)[min(whole(rate), spaces)]

    return by_buckets(request_rate, return_rate, capacity, returns=certain)


@mistake(rate=[0, 1])
def one_rate_for_both(*lot, rate):
    """Requests and returns use the same rate. Each has its own."""
    return truth.lot(lot[rate], lot[rate], lot[2])


@mistake
def rented_taken_for_left(*lot):
    """You keep the cars that were rented, and not those that are left."""
    return by_buckets(*lot, requests=lambda rate, cars: truth.buckets(rate, cars)[::-1])


@mistake(whole_lot=[False, True])
def last_outcome_only(request_rate, return_rate, capacity, whole_lot):
    """Each day overwrites the others that end with the same cars. Their chances add up: use +=
    on one entry at a time, or np.add.at."""
    table = np.zeros((capacity + 1, capacity + 1))
    for cars in range(capacity + 1):
        for asked, p in enumerate(truth.buckets(request_rate, capacity if whole_lot else cars)):
            left = max(cars - asked, 0)
            spaces = capacity if whole_lot else capacity - left
            for back, q in enumerate(truth.buckets(return_rate, spaces)):
                table[cars, min(left + back, capacity)] = p * q
    return table


@mistake
def tables_multiplied_entrywise(request_rate, return_rate, capacity):
    """You join the two steps with *, entry by entry. One step after another is a matrix product."""
    return truth.lot(request_rate, 1e-300, capacity) * truth.lot(1e-300, return_rate, capacity)


@mistake
def full_state_skipped(*lot):
    """A full lot is left out. A lot holds from 0 to capacity cars, which makes capacity + 1."""
    return np.vstack([truth.lot(*lot)[:-1], np.zeros(lot[2] + 1)])


@mistake
def full_state_skipped(request_rate, return_rate, capacity):
    return by_buckets(request_rate, return_rate, capacity - 1)


@lot_transitions.sign
def poisson_tail_dropped(trials):
    """You add up counts only as far as a fixed limit, and at a high rate real chance lies beyond
    it. poisson_buckets keeps all of it in its last bucket."""

    def one_cut(count):
        return lambda *args: by_buckets(*args[:3], **{count: lambda r, n: cut_off(r, n, args[3])})

    if large_lots_alone_fail(trials) and trials[0].got.sum(axis=1).min() < 1 - 1e-9:
        return (trials[0].got <= trials[0].want + 1e-12).all()
    versions = [cut_table, topped_up, one_cut("requests"), one_cut("returns")]
    return any(cut_somewhere(trials, version) for version in versions)


@lot_transitions.sign
def unmet_demand_takes_same_day_returns(trials):
    """Customers who find no car use up the day's returns. That happens if you add the returns
    before renting, or take away the requests and not the rentals."""
    quiet = [trial for trial in trials if max(trial.args[:2]) < 5]  # No cut-off shows in these.
    return all(same(t.got, by_days(net_change, *t.args), 1e-3) for t in quiet)


@lot_transitions.sign
def stockout_renormalised(trials):
    """You drop counts beyond a fixed limit, and scale each row up to sum to 1. The busy days must
    keep their own chance: poisson_buckets has it in its last bucket."""
    return cut_somewhere(trials, rescaled)


def wrong_only_in(trials, part):
    """Whether every table is right but for one part. A table of one or two rows proves nothing."""

    def right_elsewhere(trial):
        elsewhere = np.ones(trial.want.shape, bool)
        elsewhere[part] = False
        return same(trial.got[elsewhere], trial.want[elsewhere], 1e-11)

    if any(np.shape(trial.got) != trial.want.shape for trial in trials):
        return False
    return all(map(right_elsewhere, trials)) and any(t.wrong and len(t.want) > 2 for t in trials)


@lot_transitions.sign
def wrong_only_at_a_full_lot(trials):
    """Your table is right except where the lot starts or ends full. Check where your ranges stop,
    and what happens to returns that find no space."""
    return wrong_only_in(trials, np.s_[-1]) or wrong_only_in(trials, np.s_[:, -1])


@lot_transitions.sign
def wrong_only_at_an_empty_lot(trials):
    """Your table is right except where the lot starts or ends empty. Check where your ranges
    start. An empty lot rents nothing, but still takes returns."""
    return wrong_only_in(trials, np.s_[0]) or wrong_only_in(trials, np.s_[:, 0])


@lot_transitions.sign
def wrong_only_in_large_lots(trials):
    """Small lots are right. Look for a fixed limit, such as the book's 20 cars, or for a power or
    factorial that overflows."""
    return large_lots_alone_fail(trials)


@lot_transitions.example("wrong-only-in-large-lots")
def twenty_returns_at_most(*lot):
    def returns(rate, spaces):
        return np.pad(truth.buckets(rate, min(spaces, 20)), (0, max(spaces - 20, 0)))

    return by_buckets(*lot, returns=returns)


@lot_transitions.example("poisson-tail-dropped")
def thirty_is_plenty(*lot):
    return cut_table(*lot, 30)


@lot_transitions.example("stockout-renormalised")
def twelve_and_rescale(*lot):
    return rescaled(*lot, 12)


@lot_transitions.example("wrong-only-at-a-full-lot")
def full_lot_stays_full(*lot):
    return np.vstack([truth.lot(*lot)[:-1], np.eye(lot[2] + 1)[-1]])


@lot_transitions.example("wrong-only-at-an-empty-lot")
def empty_lot_stays_empty(*lot):
    return np.vstack([np.eye(lot[2] + 1)[0], truth.lot(*lot)[1:]])
