"""Known mistakes in jack_mdp."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Identity, Trial, each, only_when, step
from checker.mistakes.catalogues.building import built, given_P
from checker.mistakes.trials import error_sign
from checker.models import MDP, Array, CarRental
from checker.oracle import jack as truth
from checker.strategies.jack import BUSY, SMALL
from course.common import jack_lots
from course.common.jack_rules import allowed, morning, moved, reward
from course.e12_jack_transitions.mistakes import earners, evenings, joined


def grid(jack: CarRental, most: int) -> tuple[Array, ...]:
    """i, j and the move, each at [i, j, move + most]."""
    i, j, a = np.indices((jack.capacity + 1, jack.capacity + 1, 2 * most + 1))
    return i, j, a - most


def day(jack: CarRental, most: int) -> tuple[Array, ...]:
    """On the grid: what is legal, each lot's morning, and the reward. Then each lot's table."""
    i, j, move = grid(jack, most)
    legal = allowed(jack, i, j, move)
    cars = np.multiply(morning(jack, i, j, move), legal)
    true_cars = np.clip([i - move, j + move], 0, jack.capacity)
    (P1, first), (P2, second) = jack_lots.lots(jack)
    R = reward(jack, i, j, move, earners(first, second, (i, j), for_R(cars, true_cars)))
    return legal, *for_P(cars, true_cars), R, *tables(evenings(P1), evenings(P2))


@step
def for_P(cars: Array, true_cars: Array) -> Array:
    """P and R may each have a morning of their own, of which only one is wrong."""
    return cars


@step
def for_R(cars: Array, true_cars: Array) -> Array:
    return cars


for_P.style(lambda cars, true_cars: true_cars, matters_to=[moved, morning])
for_R.style(lambda cars, true_cars: true_cars, matters_to=[moved, morning])


@step
def tables(P1: Array, P2: Array) -> tuple[Array, Array]:
    return P1, P2


tables.mistakes(
    locations_crossed=lambda P1, P2: (P2, P1),
    one_lot_for_both=[lambda P1, P2: (P1, P1), lambda P1, P2: (P2, P2)],
)


def build(jack: CarRental) -> MDP:
    jack = sized(jack)
    legal, m, n, R, P1, P2 = day(jack, jack.max_move)
    P = joined(P1[m], P2[n]).reshape(*legal.shape, -1) * legal[..., None]
    P, R, legal = (by_state(by_move(table, legal)) for table in (P, R, legal))
    return built(P, R, jack.gamma, terminal(len(P)), legal)


sized = Identity[CarRental]()
sized.mistakes(
    unused_moves_dropped=lambda jack: replace(jack, max_move=min(jack.max_move, jack.capacity)),
    max_move_hard_coded=lambda jack: replace(jack, max_move=5),
    full_state_skipped=lambda jack: replace(jack, capacity=jack.capacity - 1),
)


@step
def by_move(table: Array, legal: Array) -> Array:
    """A move has the index move + max_move."""
    return table


def packed(table: Array, legal: Array) -> Array:
    order = np.argsort(~legal, kind="stable")
    return np.take_along_axis(table, order[..., None] if table.ndim > 3 else order, axis=2)


by_move.mistakes(
    move_used_as_index=lambda table, legal: np.roll(table, -(table.shape[2] // 2), axis=2),
    legal_moves_renumbered=packed,
    direction_reversed=lambda table, legal: table[:, :, ::-1],
    range_end_missing=lambda table, legal: table[:, :, :-1],
)


@step
def by_state(table: Array) -> Array:
    """(i, j) has the index i * (capacity + 1) + j."""
    return table.reshape(-1, *table.shape[2:])


def by_column(rows_too: bool, table: Array) -> Array:
    if table.ndim > 3:  # P, whose next states are numbered too.
        table = table.reshape(*table.shape[:3], *table.shape[:2]).mT.reshape(table.shape)
    return by_state(table.swapaxes(0, 1) if rows_too else table)


by_state.mistakes(
    states_by_column=[
        *each([True, False], by_column),
        lambda table: by_state(table.swapaxes(0, 1)),
    ],
)


@step
def terminal(size: int) -> Any:
    return None


terminal.mistakes(state_made_terminal=each([0, -1], lambda state, size: np.eye(size)[state]))


def illegal_actions_allowed(trials: list[Trial]) -> bool:
    everything = all(isinstance(t.result, MDP) and t.result.legal.all() for t in trials)
    return trials[0].says("not a finite number") or (everything and trials[0].args[0].max_move > 0)


def poisson_tail_dropped(trials: list[Trial]) -> bool:
    """MDP refuses chances that fall just short of 1, or that do so only where rates are high."""
    return trials[0].says(r"sum to 0\.99\d+, not 1") or (
        trials[0].says(r"sum to 0\.\d+, not 1") and not trials[1].wrong
    )


def full_state_skipped(trials: list[Trial]) -> bool:
    """Some state is never filled in, though the first one is."""
    lots = [trial for trial in trials if trial.args[0].capacity]
    return all(trial.says(r"state (?!0 |\(0, 0\)).* has no legal action") for trial in lots)


def negative_stock(trials: list[Trial]) -> bool:
    """It crashes inside a right function of e10, and only where cars can be moved."""
    inside = getattr(trials[0].result, "module", "") == "e10_poisson"
    return inside and only_when(trials, lambda jack: jack.capacity and jack.max_move)


def legal_judged_by_reward(trials: list[Trial]) -> bool:
    """The move 0 goes missing, and only where it earns nothing."""
    (jack,), mdp = trials[0].args, trials[0].result
    is_lost = isinstance(mdp, MDP) and not mdp.legal[:, mdp.n_actions // 2].all()
    return is_lost and jack.rental_income == 0 and not any(t.wrong for t in trials[1:])


def wrong_only_in_large_lots(trials: list[Trial]) -> bool:
    first, *panel = trials
    return first.args[0].capacity > 10 and first.shaped and not any(t.wrong for t in panel)


NOT_FLAT = r"from shape \((\d+),\1\) into shape \(\d+,\)|but has shape \((\d+, ){3}"
SIZES = [(2, 0), (2, 1), (0, 1), (1, 2), (3, 2)]
jack_mdp = Catalogue(
    truth.mdp,
    [
        (replace(SMALL, capacity=1, max_move=1),),
        (BUSY,),
        *((replace(SMALL, capacity=capacity, max_move=most),) for capacity, most in SIZES),
    ],
    model=build,
    without=[
        *jack_lots.OFF_THE_TABLE,
        (joined, "locations-crossed"),
        "flattened",
        "row-left-empty",
        "income-before-move",
        "lots-not-combined",
        "staying-put-missing",
        (allowed, "range-end-missing"),
        (given_P, "whole-numbers-only"),
    ],
    signs=[
        illegal_actions_allowed,
        legal_judged_by_reward,
        full_state_skipped,
        negative_stock,
        error_sign("transitions-not-flattened", NOT_FLAT),
        poisson_tail_dropped,
        wrong_only_in_large_lots,
    ],
    seconds=2,
)
