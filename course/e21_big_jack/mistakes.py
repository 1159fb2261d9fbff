"""Known mistakes in solve_jack."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker.mistakes import HANGS, Catalogue, Identity, Trial, always, each, rounds, same, step
from checker.mistakes.catalogues.stopping import divides_by_gamma, floor_too_high, never_stops
from checker.models import Array, CarRental
from checker.oracle import jack as truth
from course.common.jack_lots import OFF_THE_TABLE
from course.e13_jack_mdp.mistakes import day, for_P, for_R, wrong_only_in_large_lots


def solve(jack: CarRental, tol: float = 1e-6) -> Any:
    jack = problem(jack)
    most = max(jack.max_move, min(jack.capacity, 5))  # Room for moves that a mistake allows.
    legal, m, n, R, P1, P2 = day(jack, most)
    gamma, V = discount(jack.gamma), np.zeros(R.shape[:2])
    for _ in rounds(10 + 30 / (1 - gamma)):
        Q = competing(legal, backup(gamma, R, ahead(P1, V, P2)[m, n]))
        V, old = best(Q), V
        if settled(V - old, jack.gamma, min(tol, 1e-6)):
            break
    return returned(jack, V, Q.argmax(axis=2) - most)


problem = Identity[CarRental]()
problem.mistakes(
    gamma_hard_coded=lambda jack: replace(jack, gamma=0.9),
    gamma_on_reward=lambda jack: replace(jack, rental_income=jack.gamma * jack.rental_income),
)


discount = Identity[float]()
discount.mistakes(gamma_hard_coded=always(0.9), gamma_twice=lambda gamma: gamma**2)


@step
def ahead(P1: Array, V: Array, P2: Array) -> Array:
    return P1 @ V @ P2.T


ahead.mistakes(
    lot_table_transposed=[lambda P1, V, P2: P1 @ V @ P2, lambda P1, V, P2: P1.T @ V @ P2],
    locations_crossed=[
        lambda P1, V, P2: P1 @ V.T @ P2.T,
        lambda P1, V, P2: P2 @ V.T @ P1.T,
    ],
    tables_multiplied_entrywise=[lambda P1, V, P2: P1 * V * P2.T, lambda P1, V, P2: P1 * V * P2],
    day_skipped=[lambda P1, V, P2: P1 @ V, lambda P1, V, P2: V @ P2.T],
    stops_after_one_sweep=lambda P1, V, P2: 0 * V,
)


@step
def backup(gamma: float, R: Array, future: Array) -> Array:
    return R + gamma * future


backup.mistakes(
    gamma_on_reward=lambda gamma, R, future: gamma * (R + future),
    future_subtracted=lambda gamma, R, future: R - gamma * future,
)


@step
def competing(legal: Array, Q: Array) -> Array:
    return np.where(legal, Q, -np.inf)


competing.mistakes(
    best_starts_at_zero=lambda legal, Q: competing(legal, Q.clip(0)),
    never_moves=lambda legal, Q: competing(np.arange(Q.shape[2]) == Q.shape[2] // 2, Q),
)


@step
def best(Q: Array) -> Array:
    return Q.max(axis=2)


best.mistakes(
    worst_action_chosen=lambda Q: Q.min(axis=2, where=-np.inf < Q, initial=np.inf),
    mean_for_max=lambda Q: Q.mean(axis=2, where=-np.inf < Q),
    full_state_skipped=lambda Q: np.pad(best(Q)[:-1, :-1], (0, 1)),
    whole_numbers_only=lambda Q: np.trunc(best(Q)),
)


@step
def settled(change: Array, gamma: float, tol: float) -> bool:
    return abs(change).max() * gamma <= tol * (1 - gamma)


settled.mistakes(
    delta_no_abs=each([1, -1], lambda sign, c, *rest: settled((sign * c).max().clip(0), *rest)),
    span_stop_raw_values=lambda change, gamma, tol: settled(np.ptp(change), gamma, tol),
)


@step
def returned(jack: CarRental, V: Array, moves: Array) -> Any:
    return V, moves


returned.mistakes(
    pair_swapped=lambda jack, V, moves: (moves, V),
    policy_missing=lambda jack, V, moves: V,
    flattened=lambda jack, V, moves: (V.ravel(), moves.ravel()),
    indices_not_moves=[
        lambda jack, V, moves: (V, moves + jack.max_move),
        lambda jack, V, moves: (V, moves + np.arange(len(V)).clip(max=jack.max_move)),
    ],
    direction_reversed=lambda jack, V, moves: (V, -moves),
    moves_not_kept=lambda jack, V, moves: (V, 0 * moves),
    moves_transposed=lambda jack, V, moves: (V, moves.T),
    worth_of_mornings_returned=lambda jack, V, moves: (
        truth.optimal_q(jack)[..., jack.max_move],
        moves,
    ),
)


def optimum(jack: CarRental, tol: float = 0) -> tuple[Array, Array]:
    Q = truth.optimal_q(jack)
    return Q.max(axis=2), Q.argmax(axis=2) - jack.max_move


def worth(result: Any, jack: CarRental, *_: Any) -> Array:
    """V, and then each move as it is, or the first of the best moves if it is one of them."""
    V, moves = np.array(result, float)
    Q, (V_star, first) = truth.optimal_q(jack), optimum(jack)
    assert V.shape == V_star.shape
    earned = np.where(moves[..., None] == truth.all_moves(jack), Q, -np.inf).max(axis=2)
    # Moves that were chosen by a wrong V say nothing more, unless they can't be moves at all.
    excused = (earned > V_star - 1e-5) | (not same(V, V_star) and moves.max() <= jack.max_move)
    return np.array([V, np.where(excused, first, moves)])


def error(trial: Trial) -> float:
    """How far the worst value is from V*, in units of tol."""
    tol = trial.kwargs.get("tol", 1e-6)
    return abs(trial.got[0] - trial.want[0]).max() / tol if trial.shaped else np.inf


def moves_not_greedy(trials: list[Trial]) -> bool:
    return all(error(trial) <= 1 for trial in trials)


def builds_dense_p(trials: list[Trial]) -> bool:
    return trials[0].says("MemoryError") and trials[0].args[0].capacity > 20


def work_repeated(trials: list[Trial]) -> bool:
    first, *panel = trials
    large = first.args[0].capacity > 20 or first.args[0].gamma > 0.99
    return first.got is HANGS and large and not any(t.wrong and t.got is not HANGS for t in panel)


def change_taken_for_error(trials: list[Trial]) -> bool:
    shares = [(t.args[0].gamma, error(t)) for t in trials if t.args[0].gamma]
    return all(gamma / 1.01 <= share * (1 - gamma) / gamma <= 1.01 for gamma, share in shares)


def stops_too_early(trials: list[Trial]) -> bool:
    """V is exact with no discount to wait for, and elsewhere falls a little short of V*.

    The middle of the bounds may lie on either side, but then only a very slow problem shows it.
    """
    first, *panel = trials
    is_nearly_right = first.shaped and same(first.got[0], first.want[0], tol=0.01)
    if first.args[0].gamma > 0.99 and is_nearly_right and all(error(t) <= 1 for t in panel):
        return error(first) > 1

    def short(trial: Trial) -> bool:
        gamma, (V, V_star) = trial.args[0].gamma, (trial.got[0], trial.want[0])
        allowed = 1e-11 if gamma == 0 else 0.01 if gamma < 0.7 else 1
        on_the_way = (V * (V_star - V) >= 0).all() or error(trial) <= 1
        return on_the_way and abs(V - V_star).max() <= allowed * abs(V_star).max()

    return error(trials[0]) > 1 and all(trial.shaped and short(trial) for trial in trials)


# The prices are high, so that an error of tol is nothing beside any value.
ONE_WAY = CarRental(3, 1, (0.5, 4), (3, 0.25), rental_income=900.0, move_cost=60.0, gamma=0.3)
OTHER_WAY = CarRental(3, 2, (5, 0.75), (0.5, 2), rental_income=1200.0, move_cost=140.0, gamma=0.2)
PANEL = [
    replace(OTHER_WAY, gamma=0.02),  # Even values that should grow without end settle here.
    replace(ONE_WAY, gamma=0.0),
    CarRental(2, 1, (20, 13), (11, 17), rental_income=600.0, move_cost=25.0, gamma=0.0),
    replace(OTHER_WAY, gamma=0.0),
    replace(OTHER_WAY, capacity=2, max_move=0),
    ONE_WAY,
    replace(ONE_WAY, max_move=2, move_cost=2.0, gamma=0.5),
    replace(ONE_WAY, capacity=2, rental_income=-900.0),
    CarRental(2, 1, (20, 13), (11, 17), rental_income=600.0, move_cost=25.0, gamma=0.2),
    replace(ONE_WAY, capacity=1, gamma=0.8),
]
solve_jack = Catalogue(
    optimum,
    [(jack,) for jack in PANEL],
    view=worth,
    model=solve,
    without=[
        *OFF_THE_TABLE,
        "staying-put-missing",
        "transition-transposed",
        "max-move-hard-coded",
        for_P,
        for_R,
        "loss-clipped",
        "move-cost-inside-bracket",
        "move-ignored",
        "overflow-stays-behind",
    ],
    signs=[
        floor_too_high,
        moves_not_greedy,
        divides_by_gamma,
        builds_dense_p,
        work_repeated,
        change_taken_for_error,
        stops_too_early,
        wrong_only_in_large_lots,
        never_stops,
    ],
    seconds=0.3,
)
