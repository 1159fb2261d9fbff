"""The two estimates must follow their formulas, and the agent must follow from its own steps."""

import itertools
from dataclasses import replace

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker.expect import Mismatch, expect, pair
from checker.oracle.gradients import softmax
from checker.runtime.child.sampling import RngRecipe
from checker.strategies import gammas, rewards
from checker.strategies.samples import ENDS_WITH_BOTH_FLAGS, alphas, envs, line, loop, maze, rngs

from .sampling import expect_follows, played

RNG = RngRecipe()
FORK = line([2, 1], [-8, 4])
ON, TERMINATED, TRUNCATED, BOTH = (False, False), (True, False), (False, True), (True, True)
ENDINGS = {
    ON: "has no flag",
    TERMINATED: "is terminated",
    TRUNCATED: "is truncated",
    BOTH: "has both flags",
}


def true_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    """The TD errors, and for each step their faded sum to the end of its episode."""
    delta = rewards + gamma * next_values * ~terminated - values
    ends = np.append(np.flatnonzero(terminated | truncated), len(delta) - 1)
    rests = [delta[t : ends[ends.searchsorted(t)] + 1] for t in range(len(delta))]
    return delta, np.array([rest @ (gamma * lam) ** np.arange(len(rest)) for rest in rests])


def check_buffer(impl, steps, gamma, lam):
    """Each step is (reward, value, the next value if nothing follows it, flags)."""
    rewards, values, last, flags = map(np.array, zip(*steps))
    ends = np.append(flags.any(axis=1)[:-1], True)
    next_values = np.where(ends, last, np.roll(values, -1))
    terminated, truncated = flags.T.copy()
    args = rewards, values, next_values, terminated, truncated, gamma, lam
    delta, want = true_advantages(*args)

    def working(t):
        ahead = "" if terminated[t] else f" + {gamma:g} * {next_values[t]:g}"
        later = "" if ends[t] else f" + {gamma:g} * {lam:g} * {want[t + 1]:g}"
        return (
            f"Step {t} {ENDINGS[steps[t][3]]}.\n"
            f"delta[{t}] = {rewards[t]:g}{ahead} - {values[t]:g} = {delta[t]:g}\n"
            f"A[{t}] = delta[{t}]{later} = {want[t]:g}"
        )

    law = "Only terminated removes the next value, but either flag stops the sum of TD errors."
    expect(impl.buffer_gae(*args), want, law, axes=["step {}"], working=working)


def test_buffer_gae_by_hand(impl):
    check_buffer(impl, [(1.0, 3.0, 0.0, ON), (2.0, 8.0, 4.0, ON)], 0.5, 0.25)


def test_buffer_gae_keeps_episodes_apart(impl):
    for flags in (TERMINATED, TRUNCATED, BOTH):
        first = [(1.0, 3.0, 0.0, ON), (2.0, 8.0, 4.0, flags)]
        check_buffer(impl, [*first, (5.0, 2.0, 0.0, ON), (7.0, 6.0, 12.0, flags)], 0.5, 0.25)


buffers = st.lists(
    st.tuples(rewards, rewards, rewards, st.sampled_from([ON, *ENDINGS])), min_size=1, max_size=7
)


@given(steps=buffers, gamma=gammas, lam=gammas)
@example(steps=[(1, 2, 0, ON), (0, 1, 3, TRUNCATED), (3, 1, 2, ON)], gamma=0.9, lam=0.7)
@example(steps=[(1.0, 2.0, 3.0, flags) for flags in [BOTH, *ENDINGS, ON]], gamma=1.0, lam=1.0)
@example(steps=[(1.0, 2.0, 3.0, ON), (4.0, 5.0, 6.0, TRUNCATED)], gamma=0.123456789, lam=0.0)
@example(steps=[(1.0, 2.0, 3.0, ON), (4.0, 5.0, 6.0, TRUNCATED)], gamma=0.0, lam=0.5)
def test_buffer_gae_sums_each_episodes_td_errors(impl, steps, gamma, lam):
    check_buffer(impl, steps, gamma, lam)


def test_buffer_gae_counts_late_steps(impl):
    check_buffer(impl, [(1.0, 0.0, 0.0, ON)] * 150, 0.999, 0.99)


def true_gradient(theta, states, actions, A, ends, gamma):
    """Total the weights of each pair, and take from each its share of the row's total."""
    totals = np.zeros(theta.shape)
    for t in np.split(np.arange(len(ends)), np.flatnonzero(ends[:-1]) + 1):
        np.add.at(totals, (states[t], actions[t]), gamma ** np.arange(len(t)) * A[t])
    return (totals - softmax(theta) * totals.sum(axis=1, keepdims=True)) / ends.sum()


def gradient_arguments(theta, episodes, gamma):
    """Each step of an episode is (state, action, advantage)."""
    ends = [k == len(episode) - 1 for episode in episodes for k in range(len(episode))]
    return np.array(theta), *map(np.array, zip(*itertools.chain(*episodes))), np.array(ends), gamma


def check_gradient(impl, theta, episodes, gamma):
    args = gradient_arguments(theta, episodes, gamma)
    want, policy = true_gradient(*args), softmax(args[0])

    def working(s, a):
        terms = [
            f"{gamma:g}**{k} * {advantage:g} * ({int(action == a)} - {policy[s, a]:g})"
            for episode in episodes
            for k, (state, action, advantage) in enumerate(episode)
            if state == s
        ]
        total = " + ".join(terms) or "0"
        return f"gradient[{s}, {a}] = ({total}) / {len(episodes)} = {want[s, a]:g}"

    law = (
        "Step k of an episode adds gamma**k * its advantage * (1 for its action, minus the "
        "policy) to its state's row. The total is divided by the number of episodes."
    )
    expect(impl.sampled_gradient(*args), want, law, axes=["s{}", "a{}"], working=working)


def test_sampled_gradient_by_hand(impl):
    theta = [[0.0, 0.0], [np.log(3), 0.0]]
    check_gradient(impl, theta, [[(0, 1, 2.0), (1, 0, 8.0)]], 0.5)
    check_gradient(impl, theta, [[(0, 1, 2.0), (1, 0, 8.0)], [(1, 0, 4.0), (0, 0, -6.0)]], 0.5)


preferences = st.sampled_from([0.0, 1.0, -2.0, 0.5, 3.0])
thetas = st.lists(st.tuples(preferences, preferences, preferences), min_size=4, max_size=4)
episode = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2), rewards), min_size=1, max_size=4)


@given(theta=thetas, episodes=st.lists(episode, min_size=1, max_size=3), gamma=gammas)
@example(theta=[[1.0, 0.0]], episodes=[[(0, 1, 3), (0, 1, 1), (0, 0, 2)], [(0, 0, 5)]], gamma=0.9)
@example(theta=[[1.0, 0.0]], episodes=[[(0, 1, 3.0), (0, 0, 1.0)], [(0, 0, 5.0)]], gamma=0.0)
@example(theta=[[900.0, 901.0], [-900.0, -900.0]], episodes=[[(0, 1, 3.0), (1, 0, 1.0)]], gamma=0.5)
def test_sampled_gradient_is_the_mean_over_episodes(impl, theta, episodes, gamma):
    check_gradient(impl, theta, episodes, gamma)


def check_agent(impl, env, batches, size, gamma, lam, alpha, beta, rng=RNG):
    reply = impl.actor_critic(env, batches, size, gamma, lam, alpha, beta, rng)
    (result,), steps = played(reply, batches * size)
    got_theta, got_V = pair(result, "(theta, V)")
    theta, V, followed = np.zeros(env.mdp.R.shape), np.zeros(env.mdp.n_states), []
    for _, batch in itertools.groupby(steps, lambda step: step.episode // size):
        batch = list(batch)
        followed.append((batch, softmax(theta)))
        _, states, actions, paid, after, terminated, truncated = map(np.array, zip(*batch))
        _, A = true_advantages(paid, V[states], V[after], terminated, truncated, gamma, lam)
        gradient = true_gradient(theta, states, actions, A, terminated | truncated, gamma)
        means = np.array([A[states == s].mean() if s in states else 0 for s in range(len(V))])
        old_theta, old_V = theta, V
        theta, V = theta + beta * gradient, V + alpha * means

    def critic_working(s):
        own = ", ".join(f"{x:g}" for x in A[states == s][:8]) or "nothing"
        more = ", ..." if (states == s).sum() > 8 else "."
        return (
            f"In the last batch, A for your steps from s{s} holds {own}{more}\n"
            f"V[{s}] = {old_V[s]:g} + {alpha:g} * {means[s]:g} = {V[s]:g}"
        )

    def actor_working(s, a):
        return (
            f"In the last batch, the sampled gradient there is {gradient[s, a]:g}.\n"
            f"theta[{s}, {a}] = {old_theta[s, a]:g} + {beta:g} * {gradient[s, a]:g} "
            f"= {theta[s, a]:g}"
        )

    law = "After each batch, V[s] gains alpha times the mean of A over your steps from s."
    expect(got_V, V, law, axes=["V[s{}]"], working=critic_working)
    law = "After each batch, theta gains beta times the sampled gradient of your steps."
    expect(got_theta, theta, law, axes=["theta[s{}]", "a{}"], working=actor_working)
    for batch, policy in followed:
        expect_follows(batch, policy)


def test_actor_critic_by_hand(impl):
    for batches, size in [(1, 1), (1, 3), (2, 1), (3, 2)]:
        check_agent(impl, FORK, batches, size, 0.5, 0.25, 0.5, 0.125)


def test_actor_critic_tells_the_two_flags_apart(impl):
    check_agent(impl, maze(0.3, max_steps=2), 3, 6, 0.5, 0.25, 0.5, 0.125)
    check_agent(impl, loop(8, 2, max_steps=2), 2, 2, 0.5, 0.25, 0.5, 0.125)
    check_agent(impl, replace(FORK, ends_in_place=True), 2, 1, 0.5, 0.25, 0.5, 0.125)
    check_agent(impl, ENDS_WITH_BOTH_FLAGS, 3, 1, 0.5, 0.25, 0.5, 0.125)


counts, betas = st.integers(1, 3), st.sampled_from([0.1, 0.02, 0.0])


@given(
    env=envs,
    batches=counts,
    size=counts,
    gamma=gammas,
    lam=gammas,
    alpha=alphas,
    beta=betas,
    rng=rngs,
)
def test_actor_critic_learns_after_each_batch(
    impl, env, batches, size, gamma, lam, alpha, beta, rng
):
    check_agent(impl, env, batches, size, gamma, lam, alpha, beta, rng)


def test_actor_critic_plays_each_episode_to_the_end(impl):
    check_agent(impl, loop(1, -1, max_steps=220), 1, 1, 0.9, 0.5, 0.5, 0.1)


def test_actor_critic_draws_from_its_latest_policy(impl):
    check_agent(impl, line([2, -1, 0], [-2, 0, 2]), 3, 250, 0.9, 0.5, 0.5, 2.0)


def test_actor_critic_uses_new_random_numbers_in_each_episode(impl):
    """Each episode is one step from a random start. With beta = 0, the policy stays the same."""
    _, steps = played(impl.actor_critic(maze(ending=1), 2, 60, 0.5, 0.25, 0.5, 0.0, RNG), 120)
    starts, actions = [step.state for step in steps], [step.action for step in steps]
    if len(set(starts[:60])) == 1 or starts[:60] == starts[60:]:
        law = "The first state of each episode is random, but your episodes repeat their starts."
        raise Mismatch(law, mistake="seeds-repeat")
    if actions[:60] == actions[60:]:
        raise Mismatch(
            "Both batches took the same 60 actions, as if each started a new generator with a "
            "fixed seed. Use the `rng` that is passed in."
        )
