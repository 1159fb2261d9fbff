"""Known mistakes in td_prediction."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from checker.mistakes import Trial, same, step
from checker.mistakes.sampled import MAX_REPLAYED, Sampled
from checker.models import Array
from checker.runtime.child.sampling import RngRecipe, Sample, Transition
from checker.strategies.samples import MAZE_POLICY, line, loop, maze
from course.common.learning import Moment, learn
from course.common.playing import following, policy_choices, steps_by_policy
from course.common.playing_signs import (
    POLICY_FAULTS,
    POLICY_SIGNS,
    TABLE_SIGNS,
    large_numbers_clipped,
    returned,
    samples_in,
)


def played(env: Any, policy: Array, episodes: int, gamma: float, alpha: float, rng: Any) -> Array:
    return learned(steps_by_policy(env, policy, episodes, rng), len(policy), gamma, alpha)


def replayed(env: Any, policy: Array, *args: Any) -> Array:
    _, gamma, alpha, _, steps = args
    return learned(steps, len(policy), gamma, alpha)


def learned(steps: Iterable[Transition], n_states: int, gamma: float, alpha: float) -> Array:
    moves = ((taken._replace(action=0), 0) for taken in steps)
    V = np.zeros((n_states, 1))
    return learn(V, moves, gamma, alpha, next_value)[:, 0]


@step
def next_value(V: Array, now: Moment) -> float:
    return float(V[now.step.next_state, 0])


next_value.mistakes(next_value_of_all_states=[lambda V, _: V.max(), lambda V, _: V.mean()])


def old_steps_learned_again(trials: list[Trial]) -> bool:
    def fits(trial: Trial, sample: Sample) -> bool:
        steps = sample.steps
        again = [taken for n in range(len(sample.seeds)) for taken in steps if taken.episode <= n]
        return same(returned(sample), replayed(*trial.args, again))

    short = [(t, s) for t, s in samples_in(trials) if len(s.steps) <= MAX_REPLAYED]
    return any(len(s.seeds) > 1 for _, s in short) and all(fits(*pair) for pair in short)


td_prediction = Sampled(
    played,
    [
        (line([7.5]), np.ones((2, 1)), 1, 0.6, 0.3, RngRecipe()),
        (line([13], [-5], [31]), np.ones((4, 1)), 3, 0.7, 0.4, RngRecipe()),
        (loop(9.5, max_steps=3), np.ones((1, 1)), 1, 0.8, 0.35, RngRecipe()),
        (line([0]), np.ones((2, 1)), 1, 0.6, 0.3, RngRecipe()),
        (maze(ending=0, max_steps=4), MAZE_POLICY, 2, 0.45, 0.8, RngRecipe(1)),
        (maze(ending=0.3, seed=1), MAZE_POLICY, 4, 0.85, 0.6, RngRecipe(2)),
        (maze(ending=0.3, seed=2), MAZE_POLICY, 300, 0.6, 0.2, RngRecipe(3)),
    ],
    following,
    policy_choices,
    replayed,
    without=["error-measured-from-best", "whole-row-updated"],  # V has one entry for each state.
    faults=POLICY_FAULTS,
    signs=[large_numbers_clipped, old_steps_learned_again, *TABLE_SIGNS, *POLICY_SIGNS],
)
