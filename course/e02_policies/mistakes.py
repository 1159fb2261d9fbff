"""Known mistakes in uniform_policy and deterministic_policy."""

from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, Trial, always, step
from checker.mistakes.catalogues.arrays import only
from checker.models import MDP, Array


def uniform(mdp: MDP) -> Array:
    return written(mdp, sharing(mdp) / count(mdp))


@step
def sharing(mdp: MDP) -> Array:
    return mdp.legal


sharing.mistakes(
    illegal_actions_included=lambda mdp: np.ones(mdp.legal.shape),
    first_actions_taken_as_legal=lambda mdp: np.sort(mdp.legal)[:, ::-1],
    legal_inverted=lambda mdp: ~mdp.legal,
)


@step
def count(mdp: MDP) -> Any:
    return sharing(mdp).sum(axis=1, keepdims=True)


count.style(lambda mdp: mdp.legal.sum(axis=1, keepdims=True), matters_to=[sharing])
count.mistakes(
    policy_not_normalised=[
        *always(1),
        lambda mdp: mdp.n_actions,
        lambda mdp: mdp.n_states,
        lambda mdp: mdp.legal[0].sum(),
    ],
    whole_table_normalised=lambda mdp: mdp.legal.sum(),
    columns_normalised=lambda mdp: mdp.legal.sum(axis=0),
    counts_broadcast_across=lambda mdp: mdp.legal.sum(axis=1),
    total_not_reset=lambda mdp: count(mdp).cumsum(axis=0),
    counted_while_sharing=lambda mdp: mdp.legal.cumsum(axis=1).clip(1),
)


@step
def written(mdp: MDP, policy: Array) -> Array:
    """Every state's row is stored."""
    return policy


def one_list(mdp: MDP, policy: Array) -> Array:
    row = np.zeros(policy.shape[1])
    for s, a in np.argwhere(policy):
        row[a] = policy[s, a]
    return np.tile(row, (mdp.n_states, 1))


written.mistakes(
    whole_numbers_only=lambda mdp, policy: np.trunc(policy),
    terminal_row_empty=lambda mdp, policy: policy * ~mdp.terminal[:, None],
    write_outside_loop=lambda mdp, policy: only(policy, -1),
    return_inside_loop=lambda mdp, policy: only(policy, 0),
    last_state_skipped=lambda mdp, policy: only(policy, slice(-1)),
    rows_shared=one_list,
)


def certain(mdp: MDP, choices: Array) -> Array:
    return written(mdp, one_hot(mdp, column(mdp, choices)))


@step
def column(mdp: MDP, choices: Array) -> Array:
    return choices


column.mistakes(
    choices_counted_from_one=lambda mdp, choices: choices - 1,
    choices_counted_among_legal=lambda mdp, choices: np.array(
        [np.flatnonzero(row)[choice] for row, choice in zip(mdp.legal, choices)]
    ),
    one_choice_for_all=lambda mdp, choices: 0 * choices + choices[0],
)


@step
def one_hot(mdp: MDP, choices: Array) -> Array:
    return np.eye(mdp.n_actions)[choices]


def ones_at(mdp: MDP, index: Any) -> Array:
    policy = np.zeros(mdp.legal.shape)
    policy[index] = 1
    return policy


one_hot.mistakes(
    policy_as_indices=lambda mdp, choices: choices,
    choices_used_as_rows=[
        lambda mdp, choices: ones_at(mdp, choices),
        lambda mdp, choices: ones_at(mdp, (choices, np.arange(mdp.n_states))),
    ],
    width_not_from_the_mdp=[
        lambda mdp, choices: np.eye(choices.max() + 1)[choices],
        lambda mdp, choices: np.eye(mdp.n_states)[choices],
    ],
    choice_stored_as_probability=lambda mdp, choices: one_hot(mdp, choices) * choices[:, None],
    action_zero_is_falsy=lambda mdp, choices: one_hot(mdp, choices) * (choices != 0)[:, None],
    other_actions_not_cleared=[
        lambda mdp, choices: np.maximum(oracle.uniform(mdp), one_hot(mdp, choices)),
        lambda mdp, choices: np.ones(mdp.legal.shape),
    ],
)


def policy_as_indices(trials: list[Trial]) -> bool:
    """A sign for any function that is given an MDP, and should return a policy."""
    return all(np.shape(trial.got) == (trial.args[0].n_states,) for trial in trials)


def world(legal: list[list[int]], terminal: list[bool] | None = None) -> MDP:
    S, A = np.shape(legal)
    return MDP(np.full((S, A, S), 1 / S), np.zeros((S, A)), 0.9, terminal, legal)


CASES = [
    (world([[1, 1], [1, 1], [1, 1]]), [0, 0, 0]),
    (world([[1, 0], [1, 1]]), [0, 1]),
    (world([[0, 1, 1], [1, 1, 1], [0, 0, 1]]), [2, 0, 2]),
    (world([[1, 1, 0, 1], [0, 1, 1, 0]], [False, True]), [1, 1]),
    (world([[1, 1, 1], [1, 0, 1], [1, 1, 0], [1, 0, 0]], [True, *[False] * 3]), [1, 2, 0, 0]),
    (world([[1, 1, 1]]), [1]),
    (world([[0, 1, 1], [1, 0, 1]]), [1, 0]),
]
uniform_policy = Catalogue(uniform, [(mdp,) for mdp, _ in CASES])
deterministic_policy = Catalogue(certain, [(mdp, np.array(choices)) for mdp, choices in CASES])
