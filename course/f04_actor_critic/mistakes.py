"""Known mistakes in buffer_gae, sampled_gradient and actor_critic."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Trial
from checker.models import Array
from checker.runtime.child.sampling import RngRecipe
from checker.strategies.samples import ENDS_WITH_BOTH_FLAGS, line, loop, maze
from course.common.playing_signs import (
    POLICY_FAULTS,
    episodes_miscounted,
    one_action_for_the_episode,
    one_episode_only,
    samples_in,
)
from course.f04_actor_critic import agent, estimates


def _buffer(endings: str, gamma: float, lam: float, kind: type = float) -> tuple[Any, ...]:
    """A letter for each step: T if it terminates, C if it is cut short, and B for both."""
    rewards, values, last = np.random.default_rng(len(endings)).uniform(-9, 9, (3, len(endings)))
    terminated, truncated = (np.isin(list(endings), [letter, "B"]) for letter in "TC")
    next_values = np.where(terminated | truncated, last, np.append(values[1:], last[-1]))
    numbers: Array = np.round([rewards, values, next_values], 1).astype(kind)
    return *numbers, terminated, truncated, gamma, lam


def whole_numbers_only(trials: list[Trial]) -> bool:
    return all(trial.wrong == (trial.args[0].dtype.kind == "i") for trial in trials)


buffer_gae = Catalogue(
    estimates.advantages,
    [
        _buffer("...", 0.6, 0.7),
        _buffer(".T", 0.8, 0.3),
        _buffer("..T..C", 0.9, 0.4),
        _buffer(".C..T..", 0.7, 1.0),
        _buffer("TC.B", 0.3, 0.0),
        _buffer(".B.CT", 1.0, 0.6),
        _buffer("..T.C...", 0.85, 0.55, int),
    ],
    signs=[whole_numbers_only],
)

THETA = np.array([[0.5, -1.0, 0.2], [1.5, 0.3, -0.4]])


def _episodes(gamma: float, *episodes: list[tuple[int, int, float]]) -> tuple[Any, ...]:
    """Each step is (state, action, advantage)."""
    columns = map(np.array, zip(*(taken for episode in episodes for taken in episode)))
    ends = [k == len(episode) - 1 for episode in episodes for k in range(len(episode))]
    return THETA, *columns, np.array(ends), gamma


sampled_gradient = Catalogue(
    estimates.gradient,
    [
        _episodes(1.0, [(0, 1, 2.5)]),
        _episodes(0.6, [(1, 2, -3.5), (0, 0, 7.0)]),
        _episodes(0.7, [(0, 2, 1.5)], [(1, 1, 4.5)]),
        _episodes(1.0, [(1, 0, 2.0), (1, 0, -5.5), (0, 1, 3.0)]),
        _episodes(0.8, [(0, 1, 6.5), (1, 0, -1.5), (0, 2, 2.0)], [(1, 2, 3.5), (0, 1, -4.0)]),
    ],
)


def batches_miscounted(trials: list[Trial]) -> bool:
    return any(len(s.seeds) != t.args[1] * t.args[2] for t, s in samples_in(trials[:1]))


def tables_in_wrong_order(trials: list[Trial]) -> bool:
    results = [sample.results[0] for _, sample in samples_in(trials[:1])]
    pairs = [result for result in results if isinstance(result, tuple | list)]
    return any([getattr(table, "ndim", 0) for table in pair] == [1, 2] for pair in pairs)


# These count the episodes from one argument, or expect a policy that never becomes sure.
NOT_FOR_BATCHES = [episodes_miscounted, one_episode_only, one_action_for_the_episode]
LOOP_FAULTS = [sign for sign in POLICY_FAULTS if sign not in NOT_FOR_BATCHES]
FORK = line([1.3, 0.7], [-0.5, 3.1])
actor_critic = agent.SampledPair(
    agent.played,
    [
        (FORK, 1, 1, 0.6, 0.7, 0.3, 0.8, RngRecipe()),
        (FORK, 3, 2, 0.7, 0.4, 0.6, 0.25, RngRecipe(1)),
        (loop(2.5, -1.5, max_steps=3), 2, 2, 0.8, 0.5, 0.35, 0.15, RngRecipe(2)),
        (replace(FORK, ends_in_place=True), 2, 1, 0.9, 0.3, 0.45, 0.7, RngRecipe(3)),
        (ENDS_WITH_BOTH_FLAGS, 2, 2, 0.9, 0.3, 0.45, 0.7, RngRecipe(3)),
        (maze(0.3, max_steps=2, seed=1), 3, 5, 0.75, 0.6, 0.4, 0.2, RngRecipe(4)),
        (line([2, -1, 0.5]), 2, 250, 0.9, 0.5, 0.5, 3.0, RngRecipe(5)),
    ],
    agent.acting,
    agent.choices,
    agent.replayed,
    without=estimates.INNER_STEPS,
    faults=[*LOOP_FAULTS, batches_miscounted, tables_in_wrong_order],
)
