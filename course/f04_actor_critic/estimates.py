"""The steps of the two estimates: advantages over a buffer, and the gradient."""

import numpy as np

from checker.mistakes import step
from checker.mistakes.steps import AnyStep
from checker.models import Array
from checker.oracle.gradients import softmax
from course.s04_advantage_estimates.mistakes import errors, fading, reported


def advantages(
    rewards: Array,
    values: Array,
    next_values: Array,
    terminated: Array,
    truncated: Array,
    gamma: float,
    lam: float,
) -> Array:
    terminated, truncated = flags(terminated, truncated)
    ahead = np.where(no_future(terminated, truncated), 0, reached(values, next_values))
    delta = errors(rewards, values, ahead, gamma, lam)
    return reported(summed(delta, fading(gamma, lam), stops(terminated, truncated)), values)


def _of_next(last: bool | None, flags: Array) -> Array:
    """Each step reads the flag of the step after it. With None, the last step reads its own."""
    return np.append(flags[1:], flags[-1] if last is None else last)


def _of_previous(flags: Array) -> Array:
    return np.append(False, flags[:-1])


@step
def flags(terminated: Array, truncated: Array) -> tuple[Array, Array]:
    return terminated, truncated


flags.mistakes(
    end_flags_ignored=lambda term, trunc: (term & False, trunc & False),
    end_flags_swapped=lambda term, trunc: (trunc, term),
    flag_of_the_next_step=[
        lambda term, trunc: (_of_next(None, term), _of_next(None, trunc)),
        lambda term, trunc: (_of_next(False, term), _of_next(False, trunc)),
        lambda term, trunc: (_of_next(True, term), _of_next(True, trunc)),
    ],
    flag_of_the_step_before=[
        lambda term, trunc: (_of_previous(term), _of_previous(trunc)),
        lambda term, trunc: (np.roll(term, 1), np.roll(trunc, 1)),
    ],
)


@step
def reached(values: Array, next_values: Array) -> Array:
    return next_values


reached.mistakes(
    next_value_from_next_episode=[
        lambda V, ahead: np.append(V[1:], ahead[-1]),
        lambda V, ahead: np.append(V[1:], 0),
    ],
    bootstraps_own_state=lambda V, ahead: V,
)


@step
def no_future(terminated: Array, truncated: Array) -> Array:
    return terminated


no_future.mistakes(
    next_value_kept_at_termination=lambda term, trunc: term & False,
    truncation_taken_as_termination=lambda term, trunc: term | trunc,
    truncation_hides_termination=lambda term, trunc: term & ~trunc,
    end_mask_reversed=lambda term, trunc: ~term,
    flag_of_the_next_step=lambda term, trunc: _of_next(None, term),
)


@step
def stops(terminated: Array, truncated: Array) -> Array:
    return np.logical_or(terminated, truncated)


stops.mistakes(
    sum_crosses_episodes=[lambda term, trunc: term & False, lambda term, trunc: term & trunc],
    sum_crosses_truncation=lambda term, trunc: term,
    sum_crosses_termination=lambda term, trunc: trunc,
    both_flags_miss_the_end=lambda term, trunc: term ^ trunc,
    sum_stopped_one_step_off=[
        lambda term, trunc: _of_next(False, term | trunc),
        lambda term, trunc: _of_previous(term | trunc),
    ],
    end_mask_reversed=lambda term, trunc: ~(term | trunc),
)


@step
def summed(delta: Array, fade: float, ends: Array) -> Array:
    A, later = np.zeros(len(delta)), 0.0
    for t in reversed(range(len(delta))):
        A[t] = later = delta[t] + (0 if ends[t] else fade * later)
    return A


summed.mistakes(
    earlier_errors_summed=lambda delta, fade, ends: summed(delta[::-1], fade, ends[::-1])[::-1],
    one_later_error_only=lambda delta, fade, ends: delta + fade * ~ends * np.append(delta[1:], 0),
)


def gradient(
    theta: Array, states: Array, actions: Array, A: Array, ends: Array, gamma: float
) -> Array:
    chosen = np.eye(theta.shape[1])[actions]
    rows = weights(A, gamma, step_numbers(ends))[:, None] * score(chosen, softmax(theta)[states])
    return averaged(added(rows, states, len(theta)), ends)


@step
def step_numbers(ends: Array) -> Array:
    episodes = ends.cumsum() - ends
    return np.asarray(np.arange(len(ends)) - episodes.searchsorted(episodes))


step_numbers.mistakes(
    step_count_not_reset=lambda ends: np.arange(len(ends)),
    step_count_off_by_one=[
        lambda ends: step_numbers(ends) + 1,
        lambda ends: step_numbers(ends) + (ends.cumsum() > ends),
        lambda ends: step_numbers(_of_next(False, ends)),
    ],
)


@step
def weights(A: Array, gamma: float, k: Array) -> Array:
    return np.asarray(gamma**k * A)


weights.mistakes(
    visits_not_discounted=lambda A, gamma, k: A,
    one_discount_for_all_steps=lambda A, gamma, k: gamma * A,
    advantage_left_out=lambda A, gamma, k: gamma**k,
    gradient_points_downhill=lambda A, gamma, k: -weights(A, gamma, k),
    advantage_normalised=lambda A, gamma, k: weights((A - A.mean()) / (A.std() + 1e-8), gamma, k),
)


@step
def score(chosen: Array, policy: Array) -> Array:
    return chosen - policy


score.mistakes(
    row_not_lowered=lambda chosen, policy: chosen,
    only_chosen_action_moved=lambda chosen, policy: chosen * (1 - policy),
    chosen_action_not_lowered=lambda chosen, policy: chosen - (1 - chosen) * policy,
    row_lowered_by_one_chance=lambda chosen, policy: chosen - policy[chosen == 1][:, None],
    chance_counted_twice=lambda chosen, policy: (chosen - policy) * policy[chosen == 1][:, None],
    log_chance_for_its_gradient=lambda chosen, policy: chosen * np.log(policy),
)


@step
def added(rows: Array, states: Array, n_states: int) -> Array:
    total = np.zeros((n_states, rows.shape[1]))
    np.add.at(total, states, rows)
    return total


def _last_visits(rows: Array, states: Array, n_states: int) -> Array:
    total = np.zeros((n_states, rows.shape[1]))
    total[states] = rows
    return total


added.mistakes(repeated_state_counted_once=_last_visits)


@step
def averaged(total: Array, ends: Array) -> Array:
    return total / int(ends.sum())


averaged.mistakes(
    gradient_not_averaged=lambda total, ends: total,
    gradient_averaged_over_steps=lambda total, ends: total / len(ends),
)

# The agent is checked once both estimates are right, so it has none of these steps' mistakes.
INNER_STEPS: list[AnyStep] = [flags, reached, no_future, errors, fading, stops, summed, reported]
INNER_STEPS += [step_numbers, weights, score, added, averaged]
