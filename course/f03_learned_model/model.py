"""The counts and the two MDPs, in steps, with the ways to get each step wrong."""

from typing import Any

import numpy as np

from checker.mistakes import step
from checker.models import MDP, Array

Steps = list[tuple[Any, ...]]


@step
def read(steps: Steps) -> Steps:
    return steps


read.mistakes(
    terminated_steps_skipped=lambda steps: [taken for taken in steps if not taken[4]],
    terminated_ignored=lambda steps: [(*taken[:4], False) for taken in steps],
    terminated_inverted=lambda steps: [(*taken[:4], not taken[4]) for taken in steps],
    last_step_skipped=lambda steps: steps[:-1],
)


@step
def tallied(steps: Steps, S: int, A: int) -> Array:
    counts = np.zeros((S, A, S + 1))
    for s, a, _, t, terminated in steps:
        counts[s, a, S if terminated else t] += 1
    return counts


tallied.mistakes(
    repeated_steps_counted_once=lambda *args: np.minimum(tallied(*args), 1),
    counts_start_at_one=lambda *args: tallied(*args) + 1,
    end_is_the_last_real_state=lambda steps, S, A: tallied(
        [(s, a, r, S - 1 if end else t, False) for s, a, r, t, end in steps], S, A
    ),
    step_counted_backwards=lambda steps, S, A: tallied(
        [(s, a, r, t, end) if end else (t, a, r, s, end) for s, a, r, t, end in steps], S, A
    ),
    terminated_outcome_counted_twice=lambda steps, S, A: tallied(
        steps + [(*taken[:4], False) for taken in steps if taken[4]], S, A
    ),
)


@step
def added(rewards: list[float]) -> float:
    return sum(rewards)


def _added_as_integers(rewards: list[float]) -> int:
    total = 0
    for reward in rewards:
        total = int(total + reward)
    return total


added.mistakes(
    pair_total_overwritten=lambda rewards: sum(rewards[-1:]),
    totals_already_averaged=lambda rewards: sum(rewards) / max(len(rewards), 1),
    whole_numbers_only=_added_as_integers,
)


def counted(steps: Steps, S: int, A: int) -> tuple[Array, Array]:
    steps, totals = read(steps), np.zeros((S, A))
    for pair in np.ndindex(S, A):
        totals[pair] = added([taken[2] for taken in steps if taken[:2] == pair])
    return tallied(steps, S, A), totals


def _leading_to(places: Array, counts: Array) -> Array:
    """P, if each state's actions all lead to its row of `places`."""
    return np.broadcast_to(places[:, None], counts.shape)


def _staying(counts: Array) -> Array:
    return _leading_to(np.eye(len(counts), len(counts) + 1), counts)


def _ending(counts: Array) -> Array:
    return _leading_to(np.eye(len(counts) + 1)[-1:], counts)


@step
def untried(counts: Array) -> Array:
    return _ending(counts)


untried.mistakes(
    untried_pair_stays_put=_staying,
    untried_pair_goes_anywhere=[
        lambda counts: np.full(counts.shape, 1 / counts.shape[2]),
        lambda counts: (1 - _ending(counts)) / len(counts),
    ],
)


@step
def tried(counts: Array) -> Array:
    return np.asarray(counts.sum(axis=2))


tried.mistakes(divided_by_the_states_tries=lambda counts: counts.sum(axis=(1, 2))[:, None])


@step
def shares(counts: Array, tries: Array) -> Array:
    return np.asarray(counts / tries[:, :, None])


shares.mistakes(
    counts_not_divided=lambda counts, tries: counts,
    tries_padded=lambda counts, tries: shares(counts, tries + 1),
)


@step
def means(totals: Array, tries: Array) -> Array:
    return np.asarray(totals / tries)


means.mistakes(
    reward_total_not_divided=lambda totals, tries: totals,
    tries_padded=lambda totals, tries: totals / (tries + 1),
    reward_omitted=lambda totals, tries: 0 * totals,
)


@step
def with_an_end(P: Array, R: Array, gamma: float) -> MDP:
    P, R = np.concatenate([P, _ending(P)[:1]]), np.concatenate([R, 0 * R[:1]])
    return MDP(P, R, gamma, np.arange(len(P)) == len(P) - 1)


with_an_end.mistakes(
    terminal_not_passed=lambda *args: MDP((mdp := with_an_end(*args)).P, mdp.R, mdp.gamma)
)


def _tables(counts: Array, totals: Array) -> tuple[Array, Array]:
    tries = tried(counts)
    divisors = np.maximum(tries, 1)
    P = np.where(tries[:, :, None] > 0, shares(counts, divisors), untried(counts))
    return P, means(totals, divisors)


def estimated(counts: Array, totals: Array, gamma: float) -> MDP:
    return with_an_end(*_tables(counts, totals), gamma)


@step
def unknown(tries: Array, enough: int) -> Array:
    return tries < enough


unknown.mistakes(
    enough_tries_still_unknown=lambda tries, enough: tries <= enough,
    known_after_one_try=lambda tries, enough: tries == 0,
    known_and_unknown_swapped=lambda tries, enough: tries >= enough,
    known_by_the_states_tries=lambda tries, enough: tries.sum(axis=1, keepdims=True) < enough,
)


@step
def promise(R: Array, gamma: float, r_max: float) -> Any:
    return r_max / (1 - gamma)


promise.mistakes(
    promise_is_one_reward=lambda R, gamma, r_max: r_max,
    promise_added_to_estimate=lambda R, gamma, r_max: R + promise(R, gamma, r_max),
    promise_sum_wrong=[
        lambda R, gamma, r_max: r_max - gamma,
        lambda R, gamma, r_max: r_max * (1 - gamma),
        lambda R, gamma, r_max: gamma * r_max / (1 - gamma),
    ],
)


@step
def after_the_promise(P: Array) -> Array:
    return _ending(P)


after_the_promise.mistakes(
    unknown_pair_keeps_its_outcomes=[lambda P: P, lambda P: np.maximum(P, _ending(P))],
    unknown_pair_stays_put=_staying,
)


def optimistic(counts: Array, totals: Array, gamma: float, enough: int, r_max: float) -> MDP:
    P, R = _tables(counts, totals)
    pairs = unknown(counts.sum(axis=2), enough)
    P = np.where(pairs[:, :, None], after_the_promise(P), P)
    return with_an_end(P, np.where(pairs, promise(R, gamma, r_max), R), gamma)
