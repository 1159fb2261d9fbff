"""V must be what TD(0) makes of the steps that were taken, and those must follow the policy."""

from dataclasses import replace

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker.oracle import replay
from checker.runtime.child.sampling import RngRecipe
from checker.strategies import gammas, policies
from checker.strategies.samples import (
    ENDS_AT_THE_LIMIT,
    ENDS_IN_PLACE,
    HIGH_STAKES,
    MAZE_POLICY,
    alphas,
    envs,
    line,
    loop,
    maze,
    rngs,
)

from .sampling import expect_follows, expect_updates, learned

LAW = "Each step moves V[state] by alpha of the way to reward + gamma * V[next_state]."
RNG = RngRecipe()


def check(impl, env, policy, episodes, gamma, alpha, rng=RNG):
    reply = impl.td_prediction(env, policy, episodes, gamma, alpha, rng)
    V, steps = learned(reply, episodes, (len(policy),))
    expect_updates(V, steps, replay.td(steps, len(V), gamma, alpha), gamma, alpha, LAW)
    expect_follows(steps, policy)


def test_td_prediction_by_hand(impl):
    for episodes in (1, 2, 3):
        check(impl, line([2], [8]), np.ones((3, 1)), episodes, 0.5, 0.25)


def test_td_prediction_keeps_the_next_value_at_a_truncation(impl):
    for max_steps, episodes in [(1, 1), (1, 2), (3, 1)]:
        check(impl, loop(8, max_steps=max_steps), np.ones((1, 1)), episodes, 0.5, 0.25)


@given(env=envs, policy=policies, episodes=st.integers(1, 4), gamma=gammas, alpha=alphas, rng=rngs)
@example(env=line([1], [2]), policy=np.ones((3, 1)), episodes=3, gamma=1, alpha=1, rng=RNG)
@example(env=line([1], [2]), policy=np.ones((3, 1)), episodes=2, gamma=0.0, alpha=0.1, rng=RNG)
def test_td_prediction_updates_at_every_step(impl, env, policy, episodes, gamma, alpha, rng):
    check(impl, env, policy, episodes, gamma, alpha, rng)


def test_td_prediction_draws_each_action_from_the_policy(impl):
    check(impl, maze(ending=0.25, max_steps=6), MAZE_POLICY, 500, 0.9, 0.01)


def test_td_prediction_plays_each_episode_to_the_end(impl):
    check(impl, maze(ending=0, max_steps=1100), MAZE_POLICY, 1, 0.99, 0.02)


def test_td_prediction_neither_clips_nor_stops_early(impl):
    for episodes in (2, 45):
        check(impl, HIGH_STAKES, np.ones((3, 1)), episodes, 0.5, 0.75)


def test_td_prediction_drops_the_next_value_at_a_termination(impl):
    check(impl, ENDS_IN_PLACE, np.ones((3, 1)), 2, 0.5, 0.25)
    check(impl, ENDS_AT_THE_LIMIT, np.ones((3, 1)), 3, 0.5, 0.25)
    check(impl, replace(ENDS_IN_PLACE, max_steps=2), np.ones((3, 1)), 2, 0.5, 0.25)
