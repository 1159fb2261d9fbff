"""Known mistakes in greedy_policy."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, Trial, each, only_when, step
from checker.mistakes.catalogues.arrays import normalised, only
from checker.mistakes.catalogues.worlds import COSTLY, LEAKY, SQUARE, TOLLS
from checker.models import MDP, Array
from checker.strategies.solvers import all_costs, bandits
from course.e02_policies.mistakes import ones_at, policy_as_indices, written


def greedy(mdp: MDP, Q: Array) -> Array:
    return written(mdp, shaped(mdp, Q, chosen(mdp, competing(mdp, merit(mdp, Q)))))


def first(mdp: MDP, Q: Array) -> Array:
    return np.eye(mdp.n_actions)[Q.argmax(axis=1)]


def tied(Q: Array) -> Array:
    return Q.max(axis=1, keepdims=True) == Q


@step
def merit(mdp: MDP, Q: Array) -> Array:
    return Q


merit.mistakes(
    worst_action_chosen=lambda mdp, Q: -Q,
    largest_size_chosen=lambda mdp, Q: abs(Q),
    greedy_on_reward=lambda mdp, Q: mdp.R * ~mdp.terminal[:, None],
    best_never_updated=lambda mdp, Q: np.arange(mdp.n_actions) + 0 * Q,
    whole_numbers_only=lambda mdp, Q: np.trunc(Q),
)


@step
def competing(mdp: MDP, Q: Array) -> Array:
    """Only legal actions may win."""
    return np.where(mdp.legal, Q, -np.inf)


competing.mistakes(
    illegal_actions_count=lambda mdp, Q: Q,
    illegal_q_left_zero=lambda mdp, Q: Q * mdp.legal,
    legal_inverted=lambda mdp, Q: np.where(mdp.legal, -np.inf, Q),
    search_starts_at_illegal=lambda mdp, Q: np.column_stack([Q[:, 0], competing(mdp, Q)[:, 1:]]),
    illegal_action_ties=lambda mdp, Q: np.where(oracle.best(mdp, Q)[:, None] == Q, Q, -np.inf),
    last_action_skipped=lambda mdp, Q: np.column_stack(
        [competing(mdp, Q)[:, :-1], Q[:, 0] - np.inf]
    ),
)


@step
def chosen(mdp: MDP, Q: Array) -> Array:
    return first(mdp, Q)


def above(how: tuple[float, str], mdp: MDP, Q: Array) -> Array:
    """A search that starts from a best value which some states never beat."""
    start, default = how
    rows = {"first": first(mdp, 0 * mdp.R), "legal": first(mdp, mdp.legal), "none": 0 * mdp.R}
    return np.where(Q.max(axis=1, keepdims=True) > start, chosen(mdp, Q), rows[default])


def carried_over(mdp: MDP, Q: Array) -> Array:
    best = Q.max(axis=1)
    return chosen(mdp, Q)[[best[: s + 1].argmax() for s in range(len(Q))]]


def every_record(mdp: MDP, Q: Array) -> Array:
    return (np.maximum.accumulate(Q, axis=1) == Q) & mdp.legal


chosen.style(lambda mdp, Q: normalised(tied(Q)), matters_to=[competing])
chosen.mistakes(
    best_starts_at_zero=each([(v, d) for v in (0, -1) for d in ("first", "legal", "none")], above),
    worst_action_chosen=lambda mdp, Q: first(mdp, -Q),
    index_among_legal=lambda mdp, Q: np.eye(mdp.n_actions)[
        [row[legal].argmax() for row, legal in zip(Q, mdp.legal)]
    ],
    ties_not_shared=lambda mdp, Q: 1.0 * tied(Q),
    ties_shared_among_all=[
        lambda mdp, Q: tied(Q) / mdp.n_actions,
        lambda mdp, Q: tied(Q) / mdp.legal.sum(axis=1, keepdims=True),
    ],
    earlier_best_kept=every_record,
    best_not_reset=carried_over,
    best_of_each_column=[
        lambda mdp, Q: ones_at(mdp, (np.arange(len(Q)), Q.argmax(axis=0))),
        lambda mdp, Q: np.eye(mdp.n_actions)[Q.argmax(axis=0)],
        lambda mdp, Q: Q.max(axis=0) == Q,
    ],
    best_of_whole_table=lambda mdp, Q: Q.max() == Q,
    softmax_for_greedy=lambda mdp, Q: normalised(np.exp(Q - Q.max(axis=1, keepdims=True))),
)


@step
def shaped(mdp: MDP, Q: Array, policy: Array) -> Array:
    """The choices become a policy."""
    return policy


def exploring(epsilon: float, mdp: MDP, Q: Array, policy: Array) -> Array:
    return (1 - epsilon) * policy + epsilon * oracle.uniform(mdp)


shaped.mistakes(
    policy_as_indices=lambda mdp, Q, policy: policy.argmax(axis=1),
    choice_stored_as_probability=lambda mdp, Q, policy: 0 * Q + policy.argmax(axis=1)[:, None],
    value_for_probability=lambda mdp, Q, policy: policy * Q,
    illegal_removed_too_late=[
        lambda mdp, Q, policy: first(mdp, Q) * mdp.legal,
        lambda mdp, Q, policy: normalised(tied(Q) * mdp.legal),
    ],
    action_zero_is_falsy=lambda mdp, Q, policy: only(policy, slice(1, None), 1),
    other_actions_not_cleared=lambda mdp, Q, policy: np.maximum(policy, oracle.uniform(mdp)),
    terminal_row_illegal=[
        lambda mdp, Q, policy: np.where(mdp.terminal[:, None], first(mdp, 0 * Q), policy),
        lambda mdp, Q, policy: np.where(mdp.terminal[:, None], 1 / mdp.n_actions, policy),
    ],
    epsilon_greedy=each([0.01, 0.05, 0.1], exploring),
)
# What a solver is not searched for: it is rare there, or better named by another step.
RARE = [
    "legal-inverted",
    "softmax-for-greedy",
    "epsilon-greedy",
    "value-for-probability",
    "choice-stored-as-probability",
    "rows-shared",
    "ties-shared-among-all",
    "earlier-best-kept",
]


def pooled(policy: Any, mdp: MDP, Q: Array) -> Array:
    """Actions that tie show their total probability, so every tie-break looks the same."""
    worth = competing.right(mdp, Q)
    if np.ndim(policy) == 1:
        return worth[np.arange(len(Q)), np.asarray(policy, int)]
    assert np.shape(policy) == Q.shape
    return ((worth[:, :, None] == worth[:, None]) * np.asarray(policy)[:, None]).sum(axis=2)


def floor_too_high(trials: list[Trial]) -> bool:
    first, *panel = trials
    return oracle.best(*first.args).min() < -1e3 and not any(trial.wrong for trial in panel)


def margin_rounded_away(trials: list[Trial]) -> bool:
    """Huge gains go wrong as well as huge costs, so it is not a floor."""
    return only_when(trials, lambda mdp, Q: abs(Q).max() > 1e9)


def tie_margin_too_wide(trials: list[Trial]) -> bool:
    first, *panel = trials
    if not first.shaped or any(trial.wrong for trial in panel):
        return False
    behind = (oracle.best(*first.args)[:, None] - competing.right(*first.args))[first.got > 0]
    return 0 < behind.max(initial=0) <= 0.5


def table(Q: list[list[float]]) -> tuple[MDP, Array]:
    return bandits(np.zeros(np.shape(Q)).tolist(), 0.5), np.array(Q, dtype=float)


greedy_policy = Catalogue(
    greedy,
    [
        table([[1, 5, 2, 4], [7, 2, 6, 3], [2, 1, 3, 8]]),
        (SQUARE, np.array([[1.0, 4], [2.2, 2.9]])),
        (LEAKY, np.array([[0.0, 0], [5, 2], [-3, 1]])),
        (COSTLY, np.array([[-4.0, -2, 0], [0, -3, -6]])),
        (all_costs(), np.array([[9.0, 3, 1], [2, 5, 9]])),
        (all_costs(), np.array([[1.0, 1, 1], [2, 5, 0]])),
        (all_costs(), np.array([[0.0, 1, 3], [5, 2, 0]])),
        (replace(TOLLS, terminal=np.arange(3) == 1), np.array([[1.0, 2], [0, 0], [4, 3]])),
        table([[-5, -2, -3], [-4, -7, -2], [-2, -6, -9]]),
        table([[2, 2, 1], [0, 3, 3]]),
        table([[1e12, 3e12]]),
    ],
    view=pooled,
    signs=[policy_as_indices, floor_too_high, margin_rounded_away, tie_margin_too_wide],
)
