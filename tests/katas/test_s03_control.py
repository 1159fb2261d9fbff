"""Q must be what the update makes of the steps taken, and those must be epsilon-greedy."""

from dataclasses import replace

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker.expect import Mismatch, expect_type
from checker.oracle import choices, replay
from checker.runtime.child.sampling import RngRecipe, Sample
from checker.strategies import gammas, rewards
from checker.strategies.samples import (
    ENDS_AT_THE_LIMIT,
    ENDS_IN_PLACE,
    HIGH_STAKES,
    alphas,
    envs,
    epsilons,
    line,
    loop,
    maze,
    rngs,
)

from .sampling import expect_chances, expect_epsilon_greedy, expect_updates, learned, played

RNG = RngRecipe()
FORK = line([2, 1], [-8, 4])


def chosen(impl, q, epsilon, rng):
    """The action from each of several calls."""
    results = Sample(*impl.epsilon_greedy(q, epsilon, rng)).results
    for action in results:
        if isinstance(action, np.ndarray) and action.shape == ():
            action = action.item()
        if not 0 <= expect_type(action, int, "an action: one whole number") < len(q):
            raise Mismatch(f"An action is an index of q, from 0 to {len(q) - 1}, but not {action}.")
    return np.array(results, dtype=int)


def check_greedy(impl, q, calls):
    q = np.array(q)
    for action in set(chosen(impl, q, 0.0, RngRecipe(calls=calls))):
        if q[action] < q.max() - 1e-8:
            raise Mismatch(
                f"With epsilon = 0 the action is always a best one, such as {q.argmax()}. "
                f"Yours was {action}."
            )


def test_epsilon_greedy_by_hand(impl):
    check_greedy(impl, [1.0, 5.0, 2.0], calls=500)


@given(q=st.lists(rewards, min_size=1, max_size=5))
@example(q=[-3.0, -1.0, -2.0])
@example(q=[2.0, 0.0, 2.0, 1.0])
@example(q=[-9e12, -8e12])
@example(q=[0.0, 2e-8, -2e-8])
@example(q=[1e6, 1e6 + 0.001])
def test_epsilon_greedy_takes_a_best_action_when_epsilon_is_zero(impl, q):
    check_greedy(impl, q, calls=12)


def test_epsilon_greedy_explores_uniformly_over_all_actions(impl):
    law = "Over many calls, an action that is not the best has the chance epsilon / A."
    for values, epsilon, calls in [
        ([1, 5, 2], 0.75, 1200),
        ([-4, -1], 0.2, 1000),
        ([2, 0, 1, 2, -1, 0], 1.0, 600),
        ([0, 0, 0, 3], 0.04, 1200),
    ]:
        q = np.array(values, float)
        actions = chosen(impl, q, epsilon, RngRecipe(calls=calls))
        best = np.tile(q == q.max(), (len(actions), 1))
        expect_chances(choices.exploring_tallies(best, actions, epsilon), law)


def check_q_learning(impl, env, episodes, gamma, alpha, epsilon, rng=RNG):
    reply = impl.q_learning(env, episodes, gamma, alpha, epsilon, rng)
    Q, steps = learned(reply, episodes, env.mdp.R.shape)
    right = replay.replay(steps, Q.shape, gamma, alpha)
    law = "Each step moves Q[state, action] towards reward + gamma * the best Q of the next state."
    expect_updates(Q, steps, right, gamma, alpha, law)
    expect_epsilon_greedy(steps, right.rows, epsilon)


def check_sarsa(impl, env, episodes, gamma, alpha, epsilon, rng=RNG):
    reply = impl.sarsa(env, episodes, gamma, alpha, epsilon, rng)
    Q, steps = learned(reply, episodes, env.mdp.R.shape)
    right = replay.sarsa(steps, Q, gamma, alpha, epsilon)
    law = "Each step moves Q[state, action] towards reward + gamma * Q of the action taken next."
    expect_updates(Q, steps, right, gamma, alpha, law)
    expect_epsilon_greedy(steps, right.rows, epsilon)


def by_hand(check, impl):
    """One episode more each time, and no state twice in any, so the first wrong step shows."""
    for episodes in range(1, 9):
        check(impl, FORK, episodes, 0.5, 0.25, 1.0)
    check(impl, line([1], [-2]), 3, 1, 1, 0)


def at_a_truncation(check, impl):
    for max_steps, episodes in [(1, 1), (1, 2), (3, 1)]:
        check(impl, loop(8, max_steps=max_steps), episodes, 0.5, 0.25, 0.0)
    check(impl, loop(-1, -2, -4, max_steps=4), 4, 0.5, 0.25, 0.0)


def at_a_termination(check, impl):
    check(impl, ENDS_IN_PLACE, 2, 0.5, 0.25, 0.0)
    check(impl, ENDS_AT_THE_LIMIT, 3, 0.5, 0.25, 0.0)
    check(impl, replace(ENDS_IN_PLACE, max_steps=2), 2, 0.5, 0.25, 0.0)


any_run = given(
    env=envs, episodes=st.integers(1, 3), gamma=gammas, alpha=alphas, epsilon=epsilons, rng=rngs
)


def test_q_learning_by_hand(impl):
    by_hand(check_q_learning, impl)


def test_q_learning_is_greedy_when_epsilon_is_zero(impl):
    check_q_learning(impl, maze(ending=0.3), 12, 0.9, 0.5, 0.0)


def test_q_learning_keeps_the_next_value_at_a_truncation(impl):
    at_a_truncation(check_q_learning, impl)


@any_run
def test_q_learning_updates_at_every_step(impl, env, episodes, gamma, alpha, epsilon, rng):
    check_q_learning(impl, env, episodes, gamma, alpha, epsilon, rng)


def test_q_learning_plays_each_episode_to_the_end(impl):
    check_q_learning(impl, maze(ending=0, max_steps=1100), 1, 0.99, 0.02, 0.0)


def test_q_learning_neither_clips_nor_stops_early(impl):
    for episodes in (2, 45):
        check_q_learning(impl, HIGH_STAKES, episodes, 0.5, 0.75, 0.0)


def test_q_learning_explores_with_the_chance_epsilon(impl):
    check_q_learning(impl, maze(ending=0.5), 1000, 0.9, 0.02, 0.8)


def test_q_learning_drops_the_next_value_at_a_termination(impl):
    at_a_termination(check_q_learning, impl)


def test_sarsa_by_hand(impl):
    by_hand(check_sarsa, impl)


def test_sarsa_is_greedy_when_epsilon_is_zero(impl):
    check_sarsa(impl, maze(ending=0.3), 12, 0.9, 0.5, 0.0)


def test_sarsa_keeps_the_next_value_at_a_truncation(impl):
    at_a_truncation(check_sarsa, impl)


@any_run
def test_sarsa_updates_at_every_step(impl, env, episodes, gamma, alpha, epsilon, rng):
    check_sarsa(impl, env, episodes, gamma, alpha, epsilon, rng)


def test_sarsa_plays_each_episode_to_the_end(impl):
    check_sarsa(impl, maze(ending=0, max_steps=1100), 1, 0.99, 0.02, 0.0)


def test_sarsa_neither_clips_nor_stops_early(impl):
    for episodes in (2, 45):
        check_sarsa(impl, HIGH_STAKES, episodes, 0.5, 0.75, 0.0)


def test_sarsa_explores_with_the_chance_epsilon(impl):
    check_sarsa(impl, maze(ending=0.5), 1000, 0.9, 0.02, 0.8)


def test_sarsa_explores_at_a_truncation_too(impl):
    """After two one-step episodes, Q gives away whether the last choice was the best action."""
    env, calls = loop(8, 8, 8, 8, max_steps=1), 60
    tables, steps = played(impl.sarsa(env, 2, 0.5, 0.25, 1.0, RngRecipe(calls=calls)), 2 * calls)
    strayed = sum(
        replay.sarsa(steps[2 * n : 2 * n + 2], np.array(Q), 0.5, 0.25, 1.0).next_values[1] == 0
        for n, Q in enumerate(tables)
    )
    law = "After a truncation, the next action for the target is epsilon-greedy like any other."
    expect_chances([[choices.Tally("non-greedy actions", strayed, calls, 0.75)]], law)


def test_sarsa_drops_the_next_value_at_a_termination(impl):
    at_a_termination(check_sarsa, impl)
