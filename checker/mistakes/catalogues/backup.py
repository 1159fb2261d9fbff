"""The steps of the backup Q = R + gamma * P @ V, and of a sweep, which every solver takes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker.mistakes import Identity, always, each, step
from checker.mistakes.catalogues.arrays import first_true, is_last, last_true, normalised, only
from checker.models import MDP, Array

Sweep = Callable[[Array], Array]


def q_values(mdp: MDP, V: Array) -> Array:
    P = transitions(mdp.P)
    now, later = terms(discount(mdp.gamma), rewards(mdp) * reward_weight(P), next_value(P, V))
    return filled(ended(over(mdp)[:, None], now, later))


discount = Identity[float]()
discount.mistakes(
    gamma_omitted=always(1.0),
    gamma_twice=lambda gamma: gamma**2,
    gamma_hard_coded=always(0.9, 0.95, 0.99),
    gamma_complemented=lambda gamma: 1 - gamma,
)


transitions = Identity[Array]()
transitions.mistakes(
    transition_transposed=np.transpose,
    state_and_action_swapped=lambda P: P.swapaxes(0, 1) + 0 * P,
    probabilities_ignored=[
        lambda P: 1.0 * (P > 0),
        lambda P: (P > 0) / (P > 0).sum(axis=2, keepdims=True).clip(1),
        np.ones_like,
        lambda P: np.ones_like(P) / len(P),
    ],
    likeliest_outcome_only=[
        lambda P: np.eye(len(P))[P.argmax(axis=2)],
        lambda P: np.eye(len(P))[P.argmax(axis=2)] * P,
    ],
    last_outcome_only=[lambda P: only(P, -1, 2), lambda P: P * last_true(P > 0)],
    first_outcome_only=[lambda P: P * first_true(P > 0), lambda P: 1.0 * first_true(P > 0)],
    last_outcome_skipped=lambda P: only(P, slice(-1), 2),
    mean_for_sum=lambda P: P / len(P),
    probability_twice=np.square,
)


@step
def rewards(mdp: MDP) -> Array:
    return mdp.R


rewards.mistakes(
    reward_omitted=lambda mdp: 0 * mdp.R,
    rewards_negated=lambda mdp: -mdp.R,
    reward_of_next_state=lambda mdp: np.einsum("sat,ta->sa", mdp.P, mdp.R),
    last_reward_dropped=lambda mdp: mdp.R * (mdp.P @ ~mdp.terminal),
)


@step
def reward_weight(P: Array) -> Array | float:
    """The reward may be added once, or inside the sum over next states."""
    return 1.0


reward_weight.style(lambda P: P.sum(axis=2), matters_to=[transitions])
reward_weight.mistakes(reward_once_per_outcome=[lambda P: len(P), lambda P: (P > 0).sum(axis=2)])


@step
def next_value(P: Array, V: Array) -> Array:
    return P @ V


next_value.mistakes(
    future_omitted=lambda P, V: 0 * P[..., 0],
    bootstraps_own_state=lambda P, V: P.sum(axis=2) * V[:, None],
    value_of_action_index=lambda P, V: P.sum(axis=2) * V[: P.shape[1]],
    best_outcome_chosen=lambda P, V: np.where(P > 0, V, V.min()).max(axis=2) * P.sum(axis=2),
    total_not_reset=lambda P, V: (P @ V).cumsum(axis=1),
)


@step
def terms(gamma: float, R: Array, future: Array) -> tuple[Array, Array]:
    """What is earned now, and what later."""
    return R, gamma * future


terms.mistakes(
    gamma_on_reward=lambda gamma, R, future: (gamma * R, gamma * future),
    gamma_on_reward_only=lambda gamma, R, future: (gamma * R, future),
    gamma_added=lambda gamma, R, future: (R, gamma + future),
    future_subtracted=lambda gamma, R, future: (R, -gamma * future),
    reward_averaged_with_future=lambda gamma, R, future: ((1 - gamma) * R, gamma * future),
    total_not_reset=[
        lambda gamma, R, future: (0 * R, (R + gamma * future).cumsum(axis=1)),
        lambda gamma, R, future: (0 * R, (R + gamma * future).cumsum().reshape(R.shape)),
    ],
)


@step
def over(mdp: MDP) -> Array:
    return mdp.terminal


over.mistakes(
    terminal_inverted=lambda mdp: ~mdp.terminal,
    last_state_taken_as_terminal=lambda mdp: is_last(mdp.n_states),
    terminal_states_guessed=[
        lambda mdp: np.isin(np.arange(mdp.n_states), [0, mdp.n_states - 1]),
        lambda mdp: (np.einsum("sas->sa", mdp.P) == mdp.legal).all(axis=1),
    ],
    stops_at_terminal_state=lambda mdp: mdp.terminal.cumsum() > 0,
)


@step
def ended(over: Array, now: Array, later: Array) -> Array:
    return np.where(over, 0.0, now + later)


ended.mistakes(
    terminal_leak=[lambda over, now, later: now + later, lambda over, now, V: now * ~over + V],
    terminal_keeps_reward=lambda over, now, later: now + later * ~over,
)


# The loops reach every state and action, and the array holds what they put in it.
filled = Identity[Array]()
filled.mistakes(
    last_state_skipped=lambda table: only(table, slice(-1)),
    first_state_skipped=lambda table: only(table, slice(1, None)),
    return_inside_loop=lambda table: only(table, 0),
    write_outside_loop=lambda table: only(table, -1),
    last_action_skipped=lambda table: only(table, slice(-1), 1),
    whole_numbers_only=np.trunc,
)


weights = Identity[Array]()
weights.mistakes(
    policy_ignored=[
        np.ones_like,
        lambda policy: np.ones_like(policy) / 4,
        lambda policy: np.ones_like(policy) / policy.shape[1],
        lambda policy: normalised(policy > 0),
    ],
    likeliest_action_only=lambda policy: np.eye(policy.shape[1])[policy.argmax(axis=1)],
    last_action_only=[lambda policy: only(policy, -1, 1), lambda p: p * last_true(p > 0)],
    first_action_only=lambda policy: only(policy, 0, 1),
    mean_over_actions_twice=lambda policy: policy / policy.shape[1],
    probability_twice=lambda policy: policy**2,
    one_policy_row_for_all=lambda policy: 0 * policy + policy[0],
)


@step
def average(Q: Array, policy: Array) -> Array:
    return (weights(policy) * Q).sum(axis=1)


average.mistakes(
    best_action_only=[
        lambda Q, policy: Q.max(axis=1),
        lambda Q, policy: np.where(policy > 0, Q, -np.inf).max(axis=1),
        lambda Q, policy: (policy * Q).max(axis=1),
    ],
    sum_over_states=lambda Q, policy: (policy * Q).sum(axis=0),
    sum_over_everything=lambda Q, policy: (policy * Q).sum(),
    actions_not_summed=lambda Q, policy: policy * Q,
    all_rows_crossed=[lambda Q, policy: policy @ Q.T, lambda Q, policy: Q @ policy.T],
    total_not_reset=lambda Q, policy: average(Q, policy).cumsum(),
)
MISSHAPEN = ["sum-over-states", "sum-over-everything", "actions-not-summed", "all-rows-crossed"]


@step
def swept(sweep: Sweep, V: Array) -> Array:
    return stored(sweep(V))


def in_place(sweep: Sweep, V: Array, clear: bool = False) -> Array:
    """A state at a time, each reading the states before it."""
    V = stored(V).copy()
    for s in range(len(V)):
        V[s] *= not clear
        V[s] = stored(sweep(V))[s]
    return V


swept.mistakes(
    sweep_in_place=in_place,
    added_to_old_value=lambda sweep, V: V + sweep(V),
    value_zeroed_before_backup=lambda sweep, V: in_place(sweep, V, clear=True),
    new_values_read=lambda sweep, V: in_place(sweep, 0 * V),
    learning_rate_used=each([0.1, 0.5], lambda alpha, sweep, V: V + alpha * (sweep(V) - V)),
    old_values_returned=lambda sweep, V: V,
    change_returned=lambda sweep, V: abs(sweep(V) - V).max(),
)


stored = Identity[Array]()
stored.mistakes(whole_numbers_only=lambda V: V.astype(int))


reported = Identity[Any]()
reported.mistakes(rounded=each([2, 3, 4, 6], lambda digits, result: np.round(result, digits)))
