"""Known mistakes in discounted_return."""

import numpy as np

from checker.mistakes import Catalogue, same


def terms(rewards, gamma):
    return np.array([gamma**t * reward for t, reward in enumerate(rewards)])


def total(rewards, gamma):
    return terms(rewards, gamma).sum()


discounted_return = Catalogue(
    total,
    [
        ([3.0, -1.0, 7.0], 0.5),
        ([1.0, 1.0], 0.9),
        ([5.0], 0.3),
        ([0.0, 2.5, 0.0, -4.0, 2.5], 0.7),
        ([-2.0, 1.25, 6.0, 0.5], 0.123),
        ([1.0, 3.0, 9.0], 0.99),
    ],
)
mistake = discounted_return.mistake


@mistake
def discount_reversed(rewards, gamma):
    """You have the return of the reversed list: the last reward counts in full, and the first is
    discounted most. Sooner should be better."""
    return total(rewards[::-1], gamma)


@mistake
def discount_reversed(rewards, gamma):
    return gamma * total(rewards[::-1], gamma)


@mistake
def first_reward_discounted(rewards, gamma):
    """Every reward is discounted once too often. The first comes now, at step 0, in full."""
    return gamma * total(rewards, gamma)


@mistake
def discount_starts_late(rewards, gamma):
    """Every power of gamma is one too low. Steps count from 0, and so do the powers."""
    return total(rewards, gamma) / gamma


@mistake
def discount_starts_late(rewards, gamma):
    return sum(rewards[:1]) + total(rewards[1:], gamma)


@mistake
def gamma_omitted(rewards, gamma):
    """This is the plain sum of the rewards. Later ones must count for less."""
    return sum(rewards)


@mistake(first=[0, 1])
def discount_not_compounded(rewards, gamma, first):
    """Rewards are discounted once, however late they come. The discount grows with every step."""
    return sum(rewards[:first]) + gamma * sum(rewards[first:])


@mistake
def gamma_times_step(rewards, gamma):
    """The weight is gamma times the step. It should be gamma to the power of the step."""
    return sum(gamma * t * reward for t, reward in enumerate(rewards))


@mistake
def power_of_the_wrong_thing(rewards, gamma):
    """The reward, or the step, is raised to a power. Only gamma should be."""
    return sum((gamma * reward) ** t for t, reward in enumerate(rewards))


@mistake
def power_of_the_wrong_thing(rewards, gamma):
    return sum(gamma * reward**t for t, reward in enumerate(rewards))


@mistake
def power_of_the_wrong_thing(rewards, gamma):
    return sum(t**gamma * reward for t, reward in enumerate(rewards))


@mistake
def discount_squared_each_step(rewards, gamma):
    """The discount is multiplied by itself at each step, so it shrinks too fast. Keep the running
    weight apart from gamma."""
    return sum(reward * (gamma**2 ** (t - 1) if t else 1) for t, reward in enumerate(rewards))


@mistake
def discount_squared_each_step(rewards, gamma):
    return sum(reward * gamma**2 ** min(t, 60) for t, reward in enumerate(rewards))


@mistake
def step_found_by_value(rewards, gamma):
    """Equal rewards all get the weight of the first of them, as if you looked up each reward's
    step by its value. Count the steps as you go."""
    return sum(gamma ** rewards.index(reward) * reward for reward in rewards)


@mistake(gamma_used=[0.5, 0.9, 0.99])
def gamma_hard_coded(rewards, gamma, gamma_used):
    """You use one fixed discount, whatever gamma is passed in."""
    return total(rewards, gamma_used)


@mistake
def terms_not_summed(rewards, gamma):
    """You return each discounted reward by itself. The return is one number: their sum."""
    return terms(rewards, gamma)


@mistake
def return_for_every_step(rewards, gamma):
    """You return a list with the return from every step. Only the first of them is wanted."""
    return [total(rewards[t:], gamma) for t in range(len(rewards))]


@mistake
def last_term_only(rewards, gamma):
    """Only the last reward counts, as if each one overwrote the total. They must add up."""
    return terms(rewards, gamma)[-1:].sum()


@mistake
def first_reward_only(rewards, gamma):
    """Only the first reward counts. Is `return` inside the loop, or is the total overwritten?"""
    return sum(rewards[:1])


@mistake
def reset_on_nonzero_reward(rewards, gamma):
    """The running sum is cleared at each reward that is not 0, so what follows it is lost. A reward
    does not end the episode."""
    G = 0.0
    for reward in reversed(rewards):
        G = reward if reward else gamma * G
    return G


@mistake
def stops_at_zero_reward(rewards, gamma):
    """You stop at the first reward of 0. The rewards after it still count."""
    return total(rewards[: [*rewards, 0].index(0)], gamma)


@mistake
def zero_rewards_take_no_time(rewards, gamma):
    """A step that pays 0 does not advance the discount. It is still a step."""
    return total([reward for reward in rewards if reward], gamma)


@mistake
def negative_rewards_lost(rewards, gamma):
    """Negative rewards are dropped, or lose their sign. They lower the return."""
    return total([max(reward, 0) for reward in rewards], gamma)


@mistake
def negative_rewards_lost(rewards, gamma):
    return total([abs(reward) for reward in rewards], gamma)


@mistake
def last_reward_skipped(rewards, gamma):
    """The last reward is left out, as if a range stopped one short."""
    return total(rewards[:-1], gamma)


@mistake(shift=[0, 1])
def first_reward_skipped(rewards, gamma, shift):
    """The first reward is left out, as if a range began at 1."""
    return gamma**shift * total(rewards[1:], gamma)


@mistake
def mean_for_sum(rewards, gamma):
    """You divide by the number of rewards, or by their total weight. A return is a sum."""
    return total(rewards, gamma) / max(len(rewards), 1)


@mistake
def mean_for_sum(rewards, gamma):
    return total(rewards, gamma) / (total([1] * len(rewards), gamma) or 1)


@mistake
def return_broadcast(rewards, gamma):
    """Every reward is multiplied by every discount, as happens when a column meets a row. Each
    reward has one discount of its own."""
    return (np.array(rewards)[:, None] * gamma ** np.arange(len(rewards))).sum()


@discounted_return.sign
def no_rewards_mishandled(trials):
    """Only the empty list goes wrong. There is then no first reward to start from."""
    return not trials[0].args[0] and not any(trial.wrong for trial in trials[1:])


@discounted_return.example("no-rewards-mishandled")
def starts_from_the_first(rewards, gamma):
    return rewards[0] + gamma * total(rewards[1:], gamma)


@discounted_return.sign
def late_rewards_dropped(trials):
    """Short lists are right, but in a long one you stop before the end. Every reward counts."""
    rewards, gamma = trials[0].args
    partial_sums = terms(rewards, gamma).cumsum()[5:-1]
    stopped = any(same(trials[0].got, np.array(partial)) for partial in partial_sums)
    return stopped and not any(trial.wrong for trial in trials[1:])


@discounted_return.example("late-rewards-dropped")
def small_weights_ignored(rewards, gamma):
    return sum(gamma**t * reward for t, reward in enumerate(rewards) if gamma**t > 1e-12)


@discounted_return.example("rounded")
def rounded(rewards, gamma):
    return round(total(rewards, gamma), 1)
