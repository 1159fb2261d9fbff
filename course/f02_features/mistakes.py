"""Known mistakes in fitted_value_iteration."""

from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, Identity, Trial, always, each, step
from checker.mistakes.catalogues.backup import in_place
from checker.mistakes.catalogues.worlds import COSTLY, LEAKY, NOW_OR_LATER, ONE_WAY, SQUARE, TOLLS
from checker.mistakes.trials import error_sign
from checker.models import MDP, Array, chain
from course.e09_value_iteration.mistakes import best_backup


def fitted(mdp: MDP, features: Array, sweeps: int) -> Any:
    return returned(iterated(mdp, features, counted(sweeps)), features)


counted = Identity[int]()
counted.mistakes(
    fitted_sweeps_one_short=lambda sweeps: sweeps - 1,
    fitted_sweeps_one_long=lambda sweeps: sweeps + 1,
    targets_never_renewed=lambda sweeps: min(sweeps, 1),
)


@step
def fit(features: Array, targets: Array) -> Array:
    return np.linalg.lstsq(features, targets, rcond=None)[0]


def with_penalty(size: float, X: Array, targets: Array) -> Array:
    return np.linalg.solve(X.T @ X + size * np.eye(X.shape[1]), X.T @ targets)


fit.mistakes(
    features_fitted_separately=lambda X, targets: X.T @ targets / (X * X).sum(axis=0),
    fit_not_solved=[lambda X, targets: X.T @ targets, lambda X, targets: X.T @ targets / len(X)],
    fit_has_a_penalty=each([1e-8, 1e-6, 1e-3, 1.0], with_penalty),
    fit_adds_a_constant=lambda X, targets: fit(X - X.mean(axis=0), targets - targets.mean()),
)


@step
def swept(mdp: MDP, V: Array) -> Array:
    return best_backup(mdp, V)


# The fit ignores the targets of terminal states, so right code need not make them 0.
swept.mistakes(
    sweep_in_place=[
        lambda mdp, V: in_place(lambda V: best_backup(mdp, V), V),
        lambda mdp, V: in_place(lambda V: oracle.best(mdp, mdp.R + mdp.gamma * mdp.P @ V), V),
    ]
)


@step
def iterated(mdp: MDP, features: Array, sweeps: int) -> Array:
    w = np.full(features.shape[1], start())
    for _ in range(sweeps):
        w = updated(w, features, swept(mdp, features @ w))
    return w


iterated.mistakes(
    fitted_only_at_the_end=lambda mdp, X, sweeps: fit(X, iterated(mdp, np.eye(len(X)), sweeps))
)


@step
def start() -> float:
    return 0.0


start.mistakes(weights_start_above_zero=always(1.0))


@step
def updated(w: Array, features: Array, targets: Array) -> Array:
    return fit(features, targets)


def gradient_step(alpha: float, w: Array, X: Array, targets: Array) -> Array:
    return w + alpha * X.T @ (targets - X @ w)


updated.mistakes(
    one_gradient_step_for_a_fit=each([0.01, 0.1], gradient_step),
    fit_added_to_old_weights=lambda w, X, targets: w + fit(X, targets),
    change_fitted_for_targets=lambda w, X, targets: fit(X, targets - X @ w),
    whole_numbers_only=lambda w, X, targets: fit(X, targets).astype(X.dtype),
)


@step
def returned(w: Array, features: Array) -> Any:
    return w


returned.mistakes(values_returned_for_weights=lambda w, features: features @ w)


def whole_lstsq_result_kept(trials: list[Trial]) -> bool:
    """One sweep returns all four parts, and a second can't multiply by them."""
    return any(isinstance(trial.result, tuple) and len(trial.result) == 4 for trial in trials)


fitted_value_iteration = Catalogue(
    fitted,
    [
        (chain(0.5), np.array([[1.0], [2.0], [0.0]]), 1),
        (SQUARE, np.eye(2), 2),
        (COSTLY, np.array([[1.0], [3.0]]), 3),
        (ONE_WAY, np.array([[1, 2], [3, 1], [0, 0]]), 2),
        (TOLLS, np.array([[0.0], [2.0], [0.5]]), 2),
        (LEAKY, np.array([[0.0], [1e-3], [-3e-3]]), 3),
        (NOW_OR_LATER, np.array([[1.0, 0], [1, 1], [1, 2], [1, 4], [0, 0]]), 3),
    ],
    # From zeros, and with no features in terminal states, these look just like other mistakes.
    without=[
        "future-omitted",
        "reward-omitted",
        "terminal-inverted",
        "last-state-taken-as-terminal",
    ],
    signs=[whole_lstsq_result_kept, error_sign("fit-needs-a-square-table", "must be square")],
)
