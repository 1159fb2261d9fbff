"""The true values behind f03: its answers, and what optimism finds in the river."""

import doctest

import numpy as np
import pytest

from checker import oracle
from checker.course import built_in
from checker.models import Env
from course.f03_learned_model.picture import river
from solutions import f03_learned_model as f03


def learned(enough):
    env = Env(river(), max_steps=15, seed=0)
    steps = f03.explore(env, 30, 0.9, enough, 1.0, np.random.default_rng(0))
    V, policy = f03.value_iteration(f03.estimated_mdp(*f03.count_steps(steps, 6, 2), 0.9))
    return V[0], oracle.policy_value(river(), policy[:6])[0]


def test_the_answers_are_true():
    answers = str(built_in().find("f03").answers)
    outcome = doctest.testfile(answers, module_relative=False, globs=dict(vars(f03)))
    assert outcome.attempted and not outcome.failed


def test_optimism_finds_the_far_reward():
    best = oracle.optimal_value(river())[0]
    believed, earned = learned(enough=8)
    assert earned == pytest.approx(best)
    assert believed == pytest.approx(best, rel=0.3)
    assert best > 2


def test_without_optimism_the_agent_keeps_the_near_reward():
    assert learned(enough=0) == pytest.approx((0.1 / (1 - 0.9),) * 2)


@pytest.mark.parametrize(("enough", "low", "high"), [(1, 0.5, 0.51), (5, 0.03, 0.035)])
def test_how_often_bad_luck_hides_the_better_action(enough, low, high):
    """The coin pays 10 or 0, and is dropped once it is known and its mean is below 1."""
    wins, dropped = np.ones(1), 0.0  # The probability of each number of wins, if still played.
    for tries in range(1, 200):
        wins = np.convolve(wins, [0.5, 0.5])
        if tries >= enough:
            looks_worse = 10 * np.arange(tries + 1) < tries
            dropped += wins[looks_worse].sum()
            wins[looks_worse] = 0
    assert low < dropped < high
