"""Known mistakes in lot_transitions, jack_transitions and jack_reward."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Identity, Trial, each, only_when, same, step
from checker.models import Array, CarRental, State
from checker.oracle import jack as truth
from checker.strategies.jack import BUSY
from course.common import jack_lots, jack_rules
from course.common.jack_lots import OFF_THE_TABLE, lot, lots, poisson_tail_dropped
from course.common.jack_rules import morning, reward
from course.e11_one_day.mistakes import EVENINGS


@step
def table(request_rate: float, return_rate: float, capacity: int) -> Array:
    return lot(request_rate, return_rate, capacity, capacity)[0]


def overwriting(whole_lot: bool, request_rate: float, return_rate: float, top: int) -> Array:
    table = np.zeros((top + 1, top + 1))
    for cars in range(top + 1):
        for asked, p in enumerate(truth.buckets(request_rate, top if whole_lot else cars)):
            left = max(cars - asked, 0)
            for back, q in enumerate(truth.buckets(return_rate, top if whole_lot else top - left)):
                table[cars, min(left + back, top)] = p * q
    return table


def carrying(request_rate: float, return_rate: float, top: int) -> Array:
    table = np.zeros((top + 1, top + 1))
    for morning_cars in range(top + 1):
        cars = morning_cars
        for asked, p in enumerate(truth.buckets(request_rate, cars)):
            cars = max(cars - asked, 0)
            table[morning_cars, cars:] += p * truth.buckets(return_rate, top - cars)
    return table


table.mistakes(
    stock_carried_between_outcomes=carrying,
    repeats_overwritten=each([False, True], overwriting),
    full_state_skipped=[
        lambda a, b, top: np.vstack([table(a, b, top)[:-1], np.zeros(top + 1)]),
        lambda a, b, top: table(a, b, top - 1),
    ],
    chances_added=lambda a, b, top: (
        truth.lot(a, 1e-99, top) @ np.triu(np.ones((top + 1,) * 2))
        + np.tril(np.ones((top + 1,) * 2)) @ truth.lot(1e-99, b, top)
    ),
)


def wrong_only_in(trials: list[Trial], *parts: Any) -> bool:
    """Whether every table is right but for one part. A table of one or two rows proves nothing."""

    def right_elsewhere(trial: Trial, part: Any) -> bool:
        elsewhere = np.ones(trial.want.shape, bool)
        elsewhere[part] = False
        return trial.shaped and same(trial.got[elsewhere], trial.want[elsewhere], 1e-11)

    telling = trials[0].wrong and any(trial.wrong and len(trial.want) > 2 for trial in trials)
    return telling and any(all(right_elsewhere(t, part) for t in trials) for part in parts)


def wrong_only_at_a_full_lot(trials: list[Trial]) -> bool:
    return wrong_only_in(trials, np.s_[-1], np.s_[:, -1])


def wrong_only_at_an_empty_lot(trials: list[Trial]) -> bool:
    return wrong_only_in(trials, np.s_[0], np.s_[:, 0])


def overruns(trials: list[Trial], spare: int) -> bool:
    """Whether each lot of some size indexes past an axis of its capacity, plus `spare`."""
    sized = [trial for trial in trials if trial.args[2]]
    return all(t.says(rf"index \d+ is out .* size {t.args[2] + spare}$") for t in sized)


def returns_overflow_kept(trials: list[Trial]) -> bool:
    return overruns(trials, spare=1)


def full_state_skipped(trials: list[Trial]) -> bool:
    return overruns(trials, spare=0)


def wrong_only_in_large_lots(trials: list[Trial]) -> bool:
    return trials[0].shaped and all(len(t.want) > 10 for t in trials if t.error > 1e-11)


lot_transitions = Catalogue(
    truth.lot,
    [
        (1.5, 0.75, 2),
        (20, 13, 2),
        (1, 2, 1),
        (2, 3, 0),
        (4, 2.5, 3),
        (0.5, 1.25, 4),
        (6, 9, 5),
        (9, 7, 12),
    ],
    model=lambda a, b, capacity: table(*jack_lots.lot_rates(a, b), capacity),
    without=[*OFF_THE_TABLE, jack_lots.earning],
    signs=[
        poisson_tail_dropped,
        returns_overflow_kept,
        full_state_skipped,
        wrong_only_in_large_lots,
        wrong_only_at_a_full_lot,
        wrong_only_at_an_empty_lot,
    ],
    seconds=2,
)


def transitions(jack: CarRental, state: State, move: int) -> Array:
    (m, n), ((P1, _), (P2, _)) = morning(jack, state[0], state[1], move), lots(jack)
    return joined(evenings(P1)[m], evenings(P2)[n])


evenings = Identity[Array]()
evenings.mistakes(day_skipped=lambda P: np.eye(len(P)))


@step
def joined(first: Array, second: Array) -> Array:
    """The chances of both lots' evenings. Any axes before the last are kept."""
    return first[..., :, None] * second[..., None, :]


joined.mistakes(
    lots_not_combined=[
        np.multiply,
        lambda first, second: (first * second).sum(axis=-1),
        lambda first, second: first[..., :, None] + second[..., None, :],
        lambda first, second: np.stack([first, second]),
    ],
    locations_crossed=lambda first, second: joined(second, first),
    flattened=lambda first, second: joined(first, second).ravel(),
)


def overflow_kept(trials: list[Trial]) -> bool:
    overflows = only_when(trials, lambda jack, s, m: max(s[0] - m, s[1] + m) > jack.capacity)
    return overflows and trials[0].says("IndexError")


PANEL = [EVENINGS[0], (BUSY, (2, 1), 0), *EVENINGS[1:-1]]
jack_transitions = Catalogue(
    transitions,
    PANEL,
    without=[*OFF_THE_TABLE, jack_lots.earning],
    signs=[poisson_tail_dropped, overflow_kept],
    seconds=2,
)


def mean_reward(jack: CarRental, state: State, move: int) -> float:
    m, n = morning(jack, state[0], state[1], move)
    (_, first), (_, second) = lots(jack, max(m, n))
    return reward(jack, state[0], state[1], move, earners(first, second, state, (m, n)))


@step
def earners(first: Array, second: Array, evening: Any, morning: Any) -> tuple[Any, Any]:
    """Each lot's mean rentals, from its table by stock."""
    return first[morning[0]], second[morning[1]]


earners.mistakes(
    income_before_move=lambda first, second, evening, _: (first[evening[0]], second[evening[1]]),
    locations_crossed=lambda first, second, evening, cars: (first[cars[1]], second[cars[0]]),
    incomes_added_entrywise=lambda first, second, evening, cars: (first[cars[1]], second[cars[1]]),
    stock_for_rentals=lambda first, second, evening, morning: morning,
)

jack_reward = Catalogue(
    mean_reward,
    [*PANEL, (replace(BUSY, move_cost=9), (1, 2), 1)],
    # What happens in the evening earns nothing today.
    without=[
        jack_rules.remaining,
        jack_rules.arriving,
        jack_rules.full,
        jack_lots.return_chances,
        "transition-transposed",
        "tables-multiplied-entrywise",
        jack_lots.lot_rates,
        "move-ignored",
        "unmet-demand-paid",
        "all-or-nothing",
        "capacity-hard-coded",
    ],
    signs=[poisson_tail_dropped],
    seconds=2,
)
