"""Known mistakes in optimality_sweep and value_iteration."""

from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, each, rounds, step
from checker.mistakes.catalogues import stopping
from checker.mistakes.catalogues.arrays import first_true, last_true
from checker.mistakes.catalogues.backup import q_values, swept
from checker.mistakes.catalogues.worlds import UNDISCOUNTED, WORLDS, some_values
from checker.mistakes.steps import cached
from checker.models import MDP, Array
from course.common import solving


@step
def best_backup(mdp: MDP, V: Array) -> Array:
    return largest(mdp, legal_only(mdp, q_values(mdp, V)))


def partial_sums(reward_inside: bool, mdp: MDP, V: Array) -> Array:
    reward = mdp.R[..., None] * (mdp.P.cumsum(axis=2) if reward_inside else 1)
    so_far = reward + mdp.gamma * (mdp.P * V).cumsum(axis=2)
    return oracle.best(mdp, so_far.max(axis=2)) * ~mdp.terminal


best_backup.mistakes(
    old_value_competes=lambda mdp, V: np.maximum(V, best_backup(mdp, V)),
    max_of_each_part=lambda mdp, V: (
        (oracle.best(mdp, mdp.R) + mdp.gamma * oracle.best(mdp, mdp.P @ V)) * ~mdp.terminal
    ),
    max_inside_outcome_loop=each([True, False], partial_sums),
)


@step
def legal_only(mdp: MDP, Q: Array) -> Array:
    return np.where(mdp.legal, Q, -np.inf)


legal_only.mistakes(illegal_q_left_zero=lambda mdp, Q: Q)


@step
def largest(mdp: MDP, Q: Array) -> Array:
    return Q.max(axis=1)


def weighted(Q: Array, weights: Any) -> Array:
    return (np.where(-np.inf < Q, Q, 0) * weights).sum(axis=1)


largest.mistakes(
    best_starts_at_zero=each([0, -1], lambda start, mdp, Q: Q.max(axis=1, initial=start)),
    worst_action_chosen=[lambda mdp, Q: -oracle.best(mdp, -Q), lambda mdp, Q: Q.min(axis=1)],
    mean_for_max=[
        lambda mdp, Q: weighted(Q, oracle.uniform(mdp)),
        lambda mdp, Q: weighted(Q, 1 / mdp.n_actions),
    ],
    sum_for_max=lambda mdp, Q: weighted(Q, 1),
    last_action_only=lambda mdp, Q: weighted(Q, last_true(mdp.legal)),
    first_action_only=lambda mdp, Q: weighted(Q, first_true(mdp.legal)),
    greedy_on_reward=lambda mdp, Q: weighted(Q, oracle.greedy(mdp, mdp.R)),
    largest_size_chosen=lambda mdp, Q: oracle.best(mdp, abs(Q)),
    best_not_reset=lambda mdp, Q: np.where(
        mdp.terminal, 0, np.maximum.accumulate(np.where(mdp.terminal, -np.inf, Q.max(axis=1)))
    ),
    argmax_for_max=lambda mdp, Q: 1.0 * Q.argmax(axis=1),
    best_of_each_column=lambda mdp, Q: Q.max(axis=0),
    best_of_whole_table=lambda mdp, Q: Q.max(),
)


@step
def converged(mdp: MDP, tol: float) -> Array:
    return stopping.settle(lambda V: best_backup(mdp, V), mdp, tol)


def until_the_policy_stays(mdp: MDP, tol: float) -> Array:
    V = np.zeros(mdp.n_states)
    for _ in rounds(100):
        V, old = best_backup(mdp, V), V
        if (solving.with_policy(mdp, V)[1] == solving.with_policy(mdp, old)[1]).all():
            break
    return V


converged.mistakes(stops_when_policy_settles=until_the_policy_stays)
cached_values = cached(converged)


def iterate(mdp: MDP, tol: float = 1e-10) -> Any:
    return solving.with_policy(mdp, cached_values(mdp, tol))


optimality_sweep = Catalogue(
    lambda mdp, V: swept(lambda V: best_backup(mdp, V), V),
    [(mdp, some_values(mdp)) for mdp in [*solving.PANEL[: len(WORLDS) + 2], UNDISCOUNTED]],
    signs=[stopping.floor_too_high],
)
value_iteration = solving.solver(
    iterate, [*solving.PANEL, UNDISCOUNTED], signs=[stopping.threshold_vanishes]
)
