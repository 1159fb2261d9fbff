"""Known mistakes in gae."""

import numpy as np

from checker.mistakes import Catalogue, Trial, always, same, step
from checker.mistakes.catalogues.arrays import powers
from checker.mistakes.trials import error_sign, only_when
from checker.models import Array


def estimates(rewards: Array, values: Array, last_value: float, gamma: float, lam: float) -> Array:
    values = given(values, last_value)
    ahead = following(read_ahead(values, rewards), final(last_value, gamma))
    delta = errors(rewards, values, ahead, gamma, lam)
    return reported(faded(delta, gamma, lam, carried(last_value)), values)


@step
def read_ahead(values: Array, rewards: Array) -> Array:
    return values


read_ahead.mistakes(reward_for_next_value=lambda values, rewards: rewards)


@step
def final(last_value: float, gamma: float) -> float:
    return last_value


final.mistakes(last_value_discounted_twice=lambda last_value, gamma: gamma * last_value)


@step
def given(values: Array, last_value: float) -> Array:
    return values


given.mistakes(last_value_not_appended=lambda values, last_value: values + last_value)


@step
def following(values: Array, last_value: float) -> Array:
    return np.append(values[1:], last_value)


following.mistakes(
    last_value_ignored=[
        lambda V, last: following(V, 0),
        lambda V, last: following(V, V[-1]),
        lambda V, last: following(V, V[0]),
    ],
    last_value_everywhere=lambda V, last: np.full(len(V), last),
    bootstraps_own_state=[lambda V, last: V, lambda V, last: np.append(V[:-1], last)],
    previous_value_for_next=[
        lambda V, last: np.append(last, V[:-1]),
        lambda V, last: np.roll(V, 1),
    ],
    whole_numbers_only=lambda V, last: following(V, last).astype(V.dtype),
)


@step
def errors(rewards: Array, values: Array, ahead: Array, gamma: float, lam: float) -> Array:
    return rewards + gamma * ahead - values


errors.mistakes(
    td_error_not_discounted=lambda r, V, ahead, gamma, lam: r + ahead - V,
    lam_in_td_error=[
        lambda r, V, ahead, gamma, lam: r + gamma * lam * ahead - V,
        lambda r, V, ahead, gamma, lam: r + lam * ahead - V,
    ],
    old_value_not_subtracted=lambda r, V, ahead, gamma, lam: r + gamma * ahead,
    old_value_discounted=lambda r, V, ahead, gamma, lam: r + gamma * (ahead - V),
    gamma_on_reward=lambda r, V, ahead, gamma, lam: gamma * (r + ahead) - V,
    future_subtracted=lambda r, V, ahead, gamma, lam: r - gamma * ahead - V,
    reward_omitted=lambda r, V, ahead, gamma, lam: gamma * ahead - V,
    gamma_on_reward_only=lambda r, V, ahead, gamma, lam: gamma * r + ahead - V,
    future_omitted=lambda r, V, ahead, gamma, lam: r - V,
    reward_of_the_step_before=lambda r, *rest: errors(np.roll(r, 1), *rest),
    values_swapped=lambda r, V, ahead, gamma, lam: r + gamma * V - ahead,
    baseline_added=lambda r, V, ahead, gamma, lam: r + gamma * ahead + V,
    last_step_skipped=[
        lambda *args: np.append(errors(*args)[:-1], 0),
        lambda r, V, ahead, *rest: np.append(
            errors(r[:-1], V[:-1], np.delete(ahead, slice(-2, -1)), *rest), 0
        ),
    ],
)


@step
def fading(gamma: float, lam: float) -> float:
    return gamma * lam


fading.mistakes(
    fades_without_gamma=lambda gamma, lam: lam,
    fades_without_lam=lambda gamma, lam: gamma,
    later_errors_subtracted=lambda gamma, lam: -gamma * lam,
    fade_is_not_a_product=[
        lambda gamma, lam: gamma + lam,
        lambda gamma, lam: gamma**lam,
        lambda gamma, lam: lam**gamma,
    ],
    later_errors_left_out=always(0.0),
    errors_do_not_fade=always(1.0),
    lam_complemented=lambda gamma, lam: gamma * (1 - lam),
)


@step
def carried(last_value: float) -> float:
    return 0.0


carried.mistakes(
    sum_starts_at_last_value=lambda last_value: last_value,
    lambda_return_starts_at_zero=lambda last_value: -last_value,
)


@step
def summed(delta: Array, fade: float, later: float) -> Array:
    return np.array([later := error + fade * later for error in delta[::-1]])[::-1]


summed.mistakes(
    earlier_errors_summed=lambda delta, fade, later: summed(delta[::-1], fade, later)[::-1],
    one_later_error_only=lambda delta, fade, _: delta + fade * np.append(delta[1:], 0),
    discounted_from_episode_start=lambda delta, fade, later: (
        summed(delta, fade, later) * powers(fade, delta)
    ),
    power_inside_recursion=lambda delta, fade, later: np.linalg.solve(
        np.eye(len(delta)) - np.diag(powers(fade, delta)[:-1], k=1), delta
    ),
    own_error_faded=[
        lambda delta, fade, later: fade * summed(delta, fade, later),
        lambda delta, fade, later: fade * summed(delta, 1.0, later),
    ],
    own_error_for_later_ones=[
        lambda delta, fade, _: delta + fade * delta,
        lambda delta, fade, later: delta * summed(np.ones(len(delta)), fade, later),
    ],
    own_error_left_out=[
        lambda delta, fade, later: summed(delta, fade, later) - delta,
        lambda delta, fade, later: np.append(summed(delta, fade, later)[1:], 0),
    ],
    one_fade_for_all=lambda delta, fade, later: summed(delta, 1.0, later) * powers(fade, delta),
    added_to_running_return=lambda delta, fade, later: summed(delta, 1 + fade, later),
)


@step
def faded(delta: Array, gamma: float, lam: float, later: float) -> Array:
    return summed(delta, fading(gamma, lam), later)


faded.mistakes(
    estimates_scaled_by_lam=[
        lambda delta, gamma, lam, later: (1 - lam) * faded(delta, gamma, lam, later),
        lambda delta, gamma, lam, later: lam * faded(delta, gamma, lam, later),
    ],
    power_of_one_factor=[
        lambda delta, gamma, lam, later: gamma * summed(delta, lam, later),
        lambda delta, gamma, lam, later: lam * summed(delta, gamma, later),
    ],
)


@step
def reported(A: Array, values: Array) -> Array:
    return A


reported.mistakes(
    returns_for_advantages=lambda A, values: A + values,
    old_value_subtracted_twice=lambda A, values: A - values,
    returns_left_backwards=lambda A, values: A[::-1],
    first_step_skipped=lambda A, values: np.append(0, A[1:]),
    advantage_normalised=[
        lambda A, values: (A - A.mean()) / (A.std() + 1e-8),
        lambda A, values: A - A.mean(),
    ],
    first_estimate_only=lambda A, values: A[0],
)


def whole_numbers_only(trials: list[Trial]) -> bool:
    whole = ["i" in (t.args[0].dtype.kind, t.args[1].dtype.kind) for t in trials]
    return [trial.wrong for trial in trials] == whole


def long_sum_cut_short(trials: list[Trial]) -> bool:
    """Only the long run is wrong, and not near its end. Its TD errors are all positive."""
    if not (trials[0].shaped and only_when(trials, lambda rewards, *_: len(rewards) > 100)):
        return False
    got, want = trials[0].got, trials[0].want
    return same(got[-3:], want[-3:]) and bool((got <= want + 1e-9).all())


TOO_SHORT = "out of bounds|out of range|could not be broadcast"
gae = Catalogue(
    estimates,
    [
        (np.array([1.5, -2.0, 4.0]), np.array([3.0, 7.5, -1.0]), 5.5, 0.6, 0.7),
        (np.array([2.5]), np.array([1.0]), -3.0, 0.8, 0.3),
        (np.array([0.0, 0.0, 1.0, 6.0]), np.array([0.5, 2.0, 0.25, 9.0]), 0.0, 1.0, 0.4),
        (np.array([1.0, 3.5]), np.array([-2.0, 4.5]), 1.25, 0.7, 1.0),
        (np.array([5.0, 1.0, 2.0]), np.array([1.0, 8.0, 3.0]), 2.0, 0.3, 0.0),
        (np.array([4, -1, 2]), np.array([1, 3, 7]), 2.5, 0.85, 0.55),
    ],
    signs=[
        whole_numbers_only,
        long_sum_cut_short,
        error_sign("last-value-not-appended", TOO_SHORT),
    ],
)
