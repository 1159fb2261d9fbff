"""Known mistakes in discounted_return."""

from collections.abc import Sequence

import numpy as np

from checker.mistakes import Catalogue, Identity, Trial, always, only_when, same, step
from checker.mistakes.catalogues.backup import reported
from checker.models import Array


def total_return(rewards: Sequence[float], gamma: float) -> float:
    paid = counted(np.array(rewards, float))
    return reported(total(paid, weight(discount(gamma), times(paid))))


counted = Identity[Array]()
counted.mistakes(
    first_reward_only=lambda r: r[:1],
    last_reward_skipped=lambda r: r[:-1],
    first_reward_skipped=[lambda r: r[1:], lambda r: r * (np.arange(len(r)) > 0)],
    rewards_shifted=[lambda r: np.append(0, r[:-1]), lambda r: np.roll(r, 1)],
    stops_at_zero_reward=lambda r: r * (r != 0).cumprod(),
    reset_on_nonzero_reward=lambda r: r * ((r != 0).cumsum() == 1),
    zero_rewards_take_no_time=lambda r: r[r != 0],
    negative_rewards_lost=[lambda r: r.clip(0), np.abs],
    one_reward_for_all=[lambda r: 0 * r + r[:1], lambda r: 0 * r + r[-1:]],
    running_sum_discounted=np.cumsum,
)


@step
def times(rewards: Array) -> Array:
    return np.arange(len(rewards))


times.mistakes(
    discount_reversed=[lambda r: times(r)[::-1], lambda r: times(r)[::-1] + 1],
    first_reward_discounted=lambda r: times(r) + 1,
    discount_starts_late=[lambda r: times(r) - 1, lambda r: (times(r) - 1).clip(0)],
    discount_not_compounded=[lambda r: times(r).clip(1, 1), lambda r: times(r).clip(0, 1)],
    discount_squared_each_step=[lambda r: 2.0 ** times(r), lambda r: 2.0 ** times(r) // 2],
    discount_compounded_twice=[lambda r: times(r).cumsum(), lambda r: 2 * times(r)],
    step_found_by_value=lambda r: np.array([list(r).index(reward) for reward in r]),
    one_power_for_all=[lambda r: np.full(len(r), len(r)), lambda r: np.full(len(r), len(r) - 1)],
)


discount = Identity[float]()
discount.mistakes(
    gamma_omitted=always(1.0),
    gamma_hard_coded=always(0.5, 0.9, 0.95, 0.99),
    total_added_to_itself=lambda gamma: 1 + gamma,
    gamma_complemented=lambda gamma: 1 - gamma,
)


@step
def weight(gamma: float, t: Array) -> Array:
    return float(gamma) ** t


weight.mistakes(
    gamma_times_step=[lambda gamma, t: gamma * t, lambda gamma, t: gamma * (t + 1)],
    power_of_the_wrong_thing=lambda gamma, t: t**gamma,
    divided_by_discount=lambda gamma, t: gamma**-t,
)


@step
def total(rewards: Array, weights: Array) -> float:
    return float(rewards @ weights)


total.mistakes(
    terms_not_summed=lambda r, w: r * w,
    return_for_every_step=lambda r, w: [r[t:] @ w[: len(r) - t] for t in range(len(r))],
    last_term_only=lambda r, w: (r * w)[-1:].sum(),
    mean_for_sum=[lambda r, w: r @ w / max(len(r), 1), lambda r, w: r @ w / (w.sum() or 1)],
    return_broadcast=lambda r, w: r.sum() * w.sum(),
    power_of_the_wrong_thing=[
        lambda r, w: r ** np.arange(len(r)) @ w,
        lambda r, w: (r ** np.arange(len(r))).sum() * w[1:2].sum(),
    ],
    whole_numbers_only=lambda r, w: np.trunc(r * w).sum(),
)


def no_rewards_mishandled(trials: list[Trial]) -> bool:
    return only_when(trials, lambda rewards, _: not rewards)


def whole_numbers_only(trials: list[Trial]) -> bool:
    """Only rewards that are integers go wrong, and give an integer."""
    integers = only_when(trials, lambda rewards, _: np.array(rewards).dtype.kind == "i")
    return integers and trials[0].shaped and trials[0].got % 1 == 0


def late_rewards_dropped(trials: list[Trial]) -> bool:
    first, *panel = trials
    rewards, gamma = first.args
    sums = (rewards * weight(gamma, times(rewards))).cumsum()[5:-1]
    return any(same(first.got, np.array(s)) for s in sums) and not any(t.wrong for t in panel)


discounted_return = Catalogue(
    total_return,
    [
        ([3.0, -1.0, 7.0], 0.6),
        ([1.5, 1.5], 0.9),
        ([5.5], 0.3),
        ([0.0, 2.5, 0.0, -4.0, 2.5], 0.7),
        ([-2.0, 1.25, 6.0, 0.5], 0.123),
        ([1.0, 3.0, 9.0], 0.99),
        ([2.5, 4.0, 8.0], 1.0),
    ],
    signs=[whole_numbers_only, no_rewards_mishandled, late_rewards_dropped],
)
