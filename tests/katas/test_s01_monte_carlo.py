"""An episode must list what really happened, and V must be the mean of its first-visit returns."""

import itertools

import numpy as np
from hypothesis import example, given

from checker.expect import Mismatch, brief, expect, expect_type
from checker.oracle.replay import first_visit_returns
from checker.runtime.child.sampling import RngRecipe
from checker.strategies import gammas, policies
from checker.strategies.samples import (
    HIGH_STAKES,
    MAZE_POLICY,
    envs,
    episode_lists,
    line,
    maze,
    rngs,
)

from .sampling import expect_follows, played

PARTS = ("state", "action", "reward")


def check_episodes(impl, env, policy, rng):
    results, steps = played(impl.run_episode(env, policy, rng), episodes=rng.calls)
    for result, (_, episode) in zip(results, itertools.groupby(steps, lambda step: step.episode)):
        expect_listed(result, [(step.state, step.action, step.reward) for step in episode])
    expect_follows(steps, policy)


def expect_listed(got, want):
    if isinstance(got, list) and got == want:
        return
    expect_type(got, list | tuple, "a list of (state, action, reward)")
    for item in got:
        if not (isinstance(item, list | tuple) and len(item) == 3 and all(map(np.isscalar, item))):
            raise Mismatch(
                f"Each step is three numbers, (state, action, reward), not {brief(item)}."
            )
    if len(got) != len(want):
        raise Mismatch(
            f"The list has one entry for each step. Yours is {brief(got)}, of length {len(got)}, "
            f"but what happened was {brief(want)}, of length {len(want)}."
        )
    law = "Each step lists the state that it started in, its action, and what that paid."
    expect(got, want, law, axes=[[f"step {t + 1}" for t in range(len(want))], PARTS])


def test_run_episode_by_hand(impl):
    policy = np.array([[0.0, 1.0], [1.0, 0.0], [0.0, 1.0]])
    check_episodes(impl, line([2, 5], [7, 3]), policy, RngRecipe())
    check_episodes(impl, HIGH_STAKES, np.ones((3, 1)), RngRecipe())


def test_run_episode_stops_when_it_is_truncated(impl):
    check_episodes(impl, line([2], [7], [4], max_steps=2), np.ones((4, 1)), RngRecipe())


@given(env=envs, policy=policies, rng=rngs)
def test_run_episode_lists_what_happened(impl, env, policy, rng):
    check_episodes(impl, env, policy, rng)


def test_run_episode_draws_each_action_from_the_policy(impl):
    check_episodes(impl, maze(ending=0.25), MAZE_POLICY, RngRecipe(calls=400))


def test_run_episode_goes_on_to_the_end(impl):
    check_episodes(impl, maze(ending=0, max_steps=1100), MAZE_POLICY, RngRecipe())


def check_values(impl, episodes, n_states, gamma):
    returns = first_visit_returns(episodes, n_states, gamma)

    def working(s):
        if not returns[s]:
            return f"V[s{s}] = 0, because no episode visits s{s}"
        listed = ", ".join(f"{G:g}" for G in returns[s][:8]) + ", ..." * (len(returns[s]) > 8)
        return f"V[s{s}] = the mean of its first-visit returns ({listed}) = {np.mean(returns[s]):g}"

    want = [np.mean(seen) if seen else 0 for seen in returns]
    law = "V[s] is the mean return from the first visit to s, over the episodes that visit it."
    V = impl.mc_prediction(episodes, n_states, gamma)
    expect(V, want, law, axes=["s{}"], working=working)


def test_mc_prediction_by_hand(impl):
    check_values(impl, [[(0, 1, 1.0), (1, 0, 2.0), (2, 1, 8.0)]], 3, 0.5)
    check_values(impl, [[(0, 1, 1.0), (1, 0, 2.0)], [(1, 1, 8.0)]], 3, 0.5)
    check_values(impl, [[(0, 1, 1.0), (1, 0, 2.0), (0, 0, 8.0)]], 2, 0.5)


@given(episodes=episode_lists, gamma=gammas)
@example(episodes=[], gamma=0.9)
@example(episodes=[[(0, 0, 3000.0), (1, 0, -50_000.0)]], gamma=0.5)
@example(episodes=[[(0, 0, 1)], [(0, 0, 0)], [(0, 0, 0)], [(0, 0, 2)]], gamma=1)  # Whole numbers.
@example(episodes=[[(1, 0, 0.0), (1, 0, 4.0), (1, 0, -4.0)], [(1, 0, 0.0)]], gamma=1.0)
@example(
    episodes=[[(2, 0, 1.0), (0, 0, 3.0)], [(2, 0, 1.0), (0, 1, 3.0)], [(0, 0, 0.1)]], gamma=0.0
)
def test_mc_prediction_averages_first_visits(impl, episodes, gamma):
    check_values(impl, episodes, 4, gamma)


def test_mc_prediction_counts_every_step_of_every_episode(impl):
    check_values(impl, [[(t // 500, 0, 1.0) for t in range(1100)]], 3, 0.999)
    check_values(impl, [[(n % 2, 0, float(n))] for n in range(300)], 2, 0.9)
