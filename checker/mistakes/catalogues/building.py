"""The steps of building an MDP from outcomes, which every world's builder takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from checker.mistakes import Identity, Trial, always, each, step
from checker.mistakes.catalogues.arrays import is_last
from checker.mistakes.trials import error_sign
from checker.models import MDP, Array

Outcomes = Sequence[tuple[int, float, float]]  # Each is (next state, probability, reward).


@step
def row(size: int, outcomes: Outcomes) -> Array:
    """P[s, a]."""
    return np.bincount([t for t, _, _ in outcomes], [p for _, p, _ in outcomes], size)


def overwritten(size: int, outcomes: Outcomes) -> Array:
    return row(size, list({outcome[0]: outcome for outcome in outcomes}.values()))


row.mistakes(
    repeats_overwritten=[
        overwritten,
        lambda size, outcomes: overwritten(size, outcomes[::-1]),
        lambda size, outcomes: overwritten(size, outcomes) / overwritten(size, outcomes).sum(),
    ],
    probabilities_ignored=[
        lambda size, outcomes: row(size, [(t, 1 / len(outcomes), r) for t, _, r in outcomes]),
        lambda size, outcomes: row(size, [(t, 1, r) for t, _, r in outcomes]).clip(0, 1),
    ],
    last_outcome_only=lambda size, outcomes: row(size, outcomes[-1:]),
)


@step
def mean_reward(outcomes: Outcomes) -> float:
    """R[s, a]."""
    return sum(p * r for _, p, r in outcomes)


def one_reward_a_state(order: int, outcomes: Outcomes) -> float:
    kept = {t: r for t, _, r in outcomes[::order]}
    return sum(p * kept[t] for t, p, _ in outcomes)


def whole_total(outcomes: Outcomes) -> float:
    total = 0
    for _, p, r in outcomes:
        total = int(total + p * r)
    return total


mean_reward.mistakes(
    reward_not_weighted=[
        lambda outcomes: sum(r for *_, r in outcomes),
        lambda outcomes: sum(r for *_, r in outcomes) / len(outcomes),
    ],
    last_outcome_only=[lambda o: o[-1][2], lambda o: o[-1][1] * o[-1][2]],
    first_outcome_only=[lambda o: o[0][2], lambda o: o[0][1] * o[0][2]],
    mean_for_sum=lambda outcomes: mean_reward(outcomes) / len(outcomes),
    repeats_share_one_reward=each([1, -1], one_reward_a_state),
    repeats_overwritten=lambda outcomes: mean_reward(list({o[0]: o for o in outcomes}.values())),
    repeats_counted_again=lambda outcomes: sum(
        r * sum(p for u, p, _ in outcomes[: i + 1] if u == t)
        for i, (t, _, r) in enumerate(outcomes)
    ),
    whole_numbers_only=whole_total,
)


@step
def built(P: Array, R: Array, gamma: float, terminal: Any, legal: Any) -> MDP:
    """`terminal` and `legal` are None in a world that needs none."""
    terminal = None if terminal is None else given_terminal(terminal)
    legal = None if legal is None else given_legal(legal)
    return MDP(given_P(P), given_R(R, gamma), given_gamma(gamma), terminal, legal)


def staying(P: Array, where: Array) -> Array:
    """P, in which these pairs lead back to their own state."""
    return np.where(where[..., None], np.eye(len(P))[:, None], P)


built.mistakes(
    legal_passed_as_terminal=lambda P, R, gamma, terminal, legal: MDP(P, R, gamma, legal, terminal),
    row_left_empty=lambda P, R, gamma, terminal, legal: built(
        P * ~terminal[:, None, None], R, gamma, terminal, legal
    ),
    illegal_actions_allowed=lambda P, R, gamma, terminal, legal: built(
        P if legal is None else staying(P, ~legal), R, gamma, terminal, None
    ),
)


given_P = Identity[Array]()
given_P.mistakes(
    state_and_action_swapped=lambda P: P.swapaxes(0, 1),
    action_axis_last=lambda P: P.swapaxes(1, 2),
    transition_transposed=lambda P: P.T,
    whole_numbers_only=np.trunc,
)


@step
def given_R(R: Array, gamma: float) -> Array:
    return R


given_R.mistakes(
    reward_omitted=lambda R, gamma: 0 * R,
    rewards_negated=lambda R, gamma: -R,
    gamma_on_reward=lambda R, gamma: gamma * R,
    whole_numbers_only=lambda R, gamma: np.trunc(R * (1 + 1e-14)),
    reward_not_for_each_pair=[
        lambda R, gamma: R[:, 0],
        lambda R, gamma: np.repeat(R[..., None], len(R), axis=2),
    ],
)


given_gamma = Identity[float]()
given_gamma.mistakes(gamma_hard_coded=always(0.9, 0.95, 0.99, 1.0))


given_terminal = Identity[Any]()
given_terminal.mistakes(
    terminal_not_passed=always(None),
    terminal_inverted=lambda terminal: ~terminal,
    terminal_as_indices=np.flatnonzero,
    last_state_taken_as_terminal=lambda terminal: is_last(len(terminal)),
)


given_legal = Identity[Any]()
given_legal.mistakes(legal_not_passed=always(None), legal_inverted=lambda legal: ~legal)


undiscounted = Identity[float]()  # The gamma of 1, where the world fixes it.
undiscounted.mistakes(discount_added=always(0.9, 0.95, 0.99, 0.999))


@step
def both_ends(size: int) -> Array:
    """The terminal states of a world that ends at its first state and at its last."""
    return is_last(size) | is_last(size)[::-1]


both_ends.mistakes(
    one_end_only=each([0, -1], lambda end, size: np.eye(size, dtype=bool)[end]),
    grid_shape_assumed=lambda size: np.isin(np.arange(size), [0, 15]),
)


def graded(mdp: MDP, rows: slice) -> Array:
    """An MDP's fields as one list of numbers, without the rows that are not graded."""
    has_rows = (mdp.P.any(axis=2) == mdp.legal).all()
    parts = mdp.P[rows], mdp.R[rows], mdp.legal[rows], mdp.terminal, mdp.gamma, has_rows
    return np.concatenate([np.ravel(part) for part in parts])


def default_changed(trials: list[Trial]) -> bool:
    return not trials[0].args and not any(trial.wrong for trial in trials[1:])


def row_left_empty(trials: list[Trial]) -> bool:
    """Whatever goes wrong is refused for having an empty row."""
    failed = [trial for trial in trials if trial.wrong]
    return len(failed) > 2 and all(t.says("sum to 0, |has no legal action") for t in failed)


terminal_as_indices = error_sign(
    "terminal-as-indices", r"terminal must .*(not be a set|has shape \(\d*,?\)|only True)"
)

# Those that a story's signs name, and those that are rare in a story.
NOT_IN_STORIES = [
    *["probabilities-ignored", "repeats-share-one-reward", "repeats-counted-again"],
    *["first-outcome-only", "mean-for-sum", "gamma-on-reward", "reward-omitted"],
]
