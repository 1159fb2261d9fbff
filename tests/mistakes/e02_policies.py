"""Known mistakes in uniform_policy and deterministic_policy."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue
from checker.models import MDP


def world(legal, terminal=None):
    S, A = np.shape(legal)
    return MDP(np.full((S, A, S), 1 / S), np.zeros((S, A)), 0.9, terminal, legal)


WORLDS = [
    world([[1, 1], [1, 1], [1, 1]]),
    world([[1, 0], [1, 1]]),
    world([[0, 1, 1], [1, 1, 1], [0, 0, 1]]),
    world([[1, 1, 0, 1], [0, 1, 1, 0]], terminal=[False, True]),
    world([[1, 1, 1], [1, 0, 1], [1, 1, 0], [1, 0, 0]], terminal=[True, False, False, False]),
    world([[1, 1, 1]]),
    world([[0, 1, 1], [1, 0, 1]]),
]
CHOICES = [[0, 0, 0], [0, 1], [2, 0, 2], [1, 1], [1, 0, 0, 0], [1], [1, 0]]

uniform_policy = Catalogue(oracle.uniform, [(mdp,) for mdp in WORLDS], sums_to_one=True)


@uniform_policy.mistake
def illegal_actions_included(mdp):
    """Every action gets a share, even the illegal ones. `mdp.legal` says which may be taken."""
    return np.full(mdp.legal.shape, 1 / mdp.n_actions)


@uniform_policy.mistake
def illegal_actions_included(mdp):
    return np.ones(mdp.legal.shape) / mdp.legal.sum(axis=1, keepdims=True)


@uniform_policy.mistake
def policy_not_normalised(mdp):
    """The right actions get a share, but a row does not sum to 1. Divide by the number of actions
    that are legal in that state."""
    return mdp.legal / mdp.n_actions


@uniform_policy.mistake(count=[lambda m: 1, lambda m: m.n_states, lambda m: m.legal[0].sum()])
def policy_not_normalised(mdp, count):
    return mdp.legal / count(mdp)


@uniform_policy.mistake
def whole_table_normalised(mdp):
    """The whole table sums to 1. Each row should, by itself."""
    return mdp.legal / mdp.legal.sum()


@uniform_policy.mistake
def columns_normalised(mdp):
    """Each column sums to 1. Each row should: a row is one state's choice among its actions."""
    return mdp.legal / mdp.legal.sum(axis=0)


@uniform_policy.mistake
def counts_broadcast_across(mdp):
    """The states' counts of legal actions are lined up with the columns. NumPy matches the last
    axes of two arrays, so one number for each row must be made a column."""
    return mdp.legal / mdp.legal.sum(axis=1)


@uniform_policy.mistake
def first_actions_taken_as_legal(mdp):
    """A state with n legal actions shares among its first n. The legal ones may be anywhere."""
    count = mdp.legal.sum(axis=1, keepdims=True)
    return (np.arange(mdp.n_actions) < count) / count


@uniform_policy.mistake
def policy_of_whole_numbers(mdp):
    """The shares are stored in an array of integers or booleans, which can't hold fractions."""
    return oracle.uniform(mdp).astype(int)


@uniform_policy.mistake
def terminal_row_empty(mdp):
    """A terminal state's row is left at 0. Every row of a policy sums to 1."""
    return oracle.uniform(mdp) * ~mdp.terminal[:, None]


@uniform_policy.mistake
def rows_shared(mdp):
    """All the rows come out alike, as happens when a list holds the same row several times."""
    row = [0.0] * mdp.n_actions
    for s, a in np.argwhere(mdp.legal):
        row[a] = 1 / mdp.legal[s].sum()
    return [row] * mdp.n_states


def certain(mdp, choices):
    return np.eye(mdp.n_actions)[choices]


deterministic_policy = Catalogue(
    certain, [(mdp, np.array(choices)) for mdp, choices in zip(WORLDS, CHOICES)], sums_to_one=True
)


@deterministic_policy.mistake
def choices_returned(mdp, choices):
    """You return the choices themselves. A policy is a table of probabilities, of shape (S, A)."""
    return choices


@deterministic_policy.mistake
def whole_columns_set(mdp, choices):
    """Every state takes every action that any state chose. Pair each row with its own choice, and
    make sure that the rows are not one list, repeated."""
    policy = np.zeros(mdp.legal.shape)
    policy[:, choices] = 1
    return policy


@deterministic_policy.mistake
def choices_used_as_rows(mdp, choices):
    """The choices pick rows of the table. Rows are states, and a choice picks a column."""
    policy = np.zeros(mdp.legal.shape)
    policy[choices] = 1
    return policy


@deterministic_policy.mistake
def choices_used_as_rows(mdp, choices):
    policy = np.zeros(mdp.legal.shape)
    policy[choices, np.arange(mdp.n_states)] = 1
    return policy


@deterministic_policy.mistake
def width_not_from_the_mdp(mdp, choices):
    """The table's width comes from the choices, or from the states. It has a column for each of the
    MDP's actions, even one that is never chosen."""
    return np.eye(choices.max() + 1)[choices]


@deterministic_policy.mistake
def width_not_from_the_mdp(mdp, choices):
    return np.eye(mdp.n_states)[choices]


@deterministic_policy.mistake
def choice_stored_as_probability(mdp, choices):
    """The table holds the number of the action. It should hold its probability."""
    return certain(mdp, choices) * choices[:, None]


@deterministic_policy.mistake
def action_zero_is_falsy(mdp, choices):
    """A choice of action 0 is lost, as it is when an `if` takes 0 to mean no choice."""
    return certain(mdp, choices) * (choices != 0)[:, None]


@deterministic_policy.mistake
def choices_counted_from_one(mdp, choices):
    """Each choice lands one column early. Actions are numbered from 0."""
    return certain(mdp, choices - 1)


@deterministic_policy.mistake
def choices_counted_among_legal(mdp, choices):
    """You take a choice to count only the legal actions. It is a column of the whole table."""
    return certain(mdp, [np.flatnonzero(row)[choice] for row, choice in zip(mdp.legal, choices)])


@deterministic_policy.mistake(row=[0, -1])
def policy_write_outside_loop(mdp, choices, row):
    """Only one state gets its choice. Check what is inside the loop over states."""
    policy = np.zeros(mdp.legal.shape)
    policy[row, choices[row]] = 1
    return policy


@deterministic_policy.mistake
def other_actions_not_cleared(mdp, choices):
    """The actions that were not chosen keep some probability. They should have none."""
    return np.maximum(oracle.uniform(mdp), certain(mdp, choices))


@deterministic_policy.mistake
def terminal_row_empty(mdp, choices):
    """A terminal state's row is left at 0. Every row of a policy sums to 1."""
    return certain(mdp, choices) * ~mdp.terminal[:, None]
