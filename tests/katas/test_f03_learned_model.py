"""The model must be the means of the steps, and each episode must follow its optimistic plan."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker import oracle
from checker.expect import Mismatch, expect, expect_mdp, numbers, pair
from checker.models import MDP
from checker.runtime.child.sampling import EnvRecipe, RngRecipe
from checker.strategies import rewards
from checker.strategies.samples import ENDS_WITH_BOTH_FLAGS, envs, line, loop, maze, rngs

from .sampling import place, played

FIELDS = ("state", "action", "reward", "next_state", "terminated")
RNG = RngRecipe()
# Two states and three actions. The pairs that are tried have three tries, two and one.
STEPS = [
    (0, 1, 1.0, 1, False),
    (1, 0, -2.5, 0, False),
    (0, 1, 4.0, 0, False),
    (0, 1, 2.5, 1, False),
    (1, 2, 8.0, 1, True),
    (1, 0, 0.0, 1, False),
]

step_lists = st.lists(
    st.tuples(st.integers(0, 2), st.integers(0, 1), rewards, st.integers(0, 2), st.booleans()),
    max_size=12,
)
discounts = st.sampled_from([0.5, 0.0, 0.25, 0.75])
enoughs = st.integers(0, 3)
ceilings = st.sampled_from([10.0, 0.0, 2.5, 1])


def counted(steps, S, A):
    table = np.array(steps, float).reshape(-1, 5)
    state, action, reward, next_state, terminated = table.T
    pairs = (state * A + action).astype(int)
    places = pairs * (S + 1) + np.where(terminated, S, next_state).astype(int)
    counts = np.bincount(places, minlength=S * A * (S + 1)).reshape(S, A, S + 1)
    return counts, np.bincount(pairs, reward, S * A).reshape(S, A).astype(float)


def model(counts, totals, gamma, enough=0, r_max=0):
    S, A = totals.shape
    P, R = np.tile(np.eye(S + 1)[S], (S + 1, A, 1)), np.zeros((S + 1, A))
    for s, a in np.ndindex(S, A):
        if (tries := counts[s, a].sum()) < enough:
            R[s, a] = r_max / (1 - gamma)
        elif tries:
            P[s, a], R[s, a] = counts[s, a] / tries, totals[s, a] / tries
    states, actions = [*(f"s{s}" for s in range(S)), "end"], [f"a{a}" for a in range(A)]
    return MDP(P, R, gamma, np.arange(S + 1) == S, states=states, actions=actions)


def check_counts(impl, steps, S, A):
    counts, totals = pair(impl.count_steps(steps, S, A), "(counts, totals)")
    want_counts, want_totals = counted(steps, S, A)
    numbers(counts, want_counts.shape, name="counts")
    numbers(totals, want_totals.shape, name="totals")
    law = "counts[s, a, t] is how often a took s to t. A step that terminated goes to the end."
    places = [*(f"to s{s}" for s in range(S)), "to the end"]
    expect(counts, want_counts, law, axes=["s{}", "a{}", places])
    law = "totals[s, a] is the sum of the rewards that a paid in s."
    expect(totals, want_totals, law, axes=["s{}", "a{}"])


def test_count_steps_by_hand(impl):
    check_counts(impl, STEPS, 2, 3)


@given(steps=step_lists)
@example(steps=[])
@example(steps=[(2, 1, 0.1, 0, False)] * 300)
def test_count_steps_counts_every_step(impl, steps):
    check_counts(impl, steps, 3, 2)


def test_count_steps_in_a_bandit(impl):
    check_counts(impl, [(0, 1, 2, 0, False), (0, 1, 3, 0, True)], 1, 2)


def check_model(function, counts, totals, gamma, *optimism):
    want = model(counts, totals, gamma, *optimism)

    def working(s, a):
        tries = counts[s, a].sum()
        if optimism and tries < optimism[0]:
            reason = f"Its number of tries is {tries:g}, and enough is {optimism[0]}"
            return f"{reason}: {optimism[1]:g} / (1 - {gamma:g}) = {want.R[s, a]:g}"
        if not tries:
            return "That pair was never tried, so it pays 0."
        return f"totals / tries = {totals[s, a]:g} / {tries:g} = {want.R[s, a]:g}"

    got = function(counts, totals, gamma, *optimism)
    expect_mdp(got, want, where=~want.terminal, working=working)


def test_estimated_mdp_by_hand(impl):
    check_model(impl.estimated_mdp, np.array([[[3.0, 1.0]]]), np.array([[8.0]]), 0.5)
    check_model(impl.estimated_mdp, *counted(STEPS, 2, 3), 0.9)


@given(steps=step_lists, gamma=discounts)
@example(steps=[], gamma=1.0)
@example(steps=[(0, 0, 1.0, 1, False)] * 2000 + [(0, 0, -7.0, 2, False)], gamma=0.99)
def test_estimated_mdp_takes_the_means(impl, steps, gamma):
    check_model(impl.estimated_mdp, *counted(steps, 3, 2), gamma)


def test_optimistic_mdp_by_hand(impl):
    check_model(impl.optimistic_mdp, *counted(STEPS, 2, 3), 0.75, 2, 10.0)


@given(steps=step_lists, gamma=discounts, enough=enoughs, r_max=ceilings)
@example(steps=[], gamma=0.999, enough=1, r_max=1)
@example(steps=[(0, 0, 1.0, 1, False)], gamma=0.5, enough=0, r_max=2.5)
@example(steps=[(0, 0, 1.0, 1, False)] * 40, gamma=0.3, enough=41, r_max=1)
def test_optimistic_mdp_changes_just_the_unknown_pairs(impl, steps, gamma, enough, r_max):
    check_model(impl.optimistic_mdp, *counted(steps, 3, 2), gamma, enough, r_max)


def check_explore(impl, env, episodes, gamma, enough, r_max, rng=RNG):
    (got,), taken = played(impl.explore(env, episodes, gamma, enough, r_max, rng), episodes)
    steps = [step[1:6] for step in taken]
    law = "The list holds each step that was taken, as (state, action, reward, next_state, "
    expect(got, steps, law + "terminated).", axes=["step {}", FIELDS])
    for t, step in enumerate(taken):
        if t == 0 or step.episode != taken[t - 1].episode:
            mdp = model(*counted(steps[:t], *env.mdp.R.shape), gamma, enough, r_max)
            Q = oracle.q_values(mdp, oracle.optimal_value(mdp))
        if Q[step.state, step.action] < Q[step.state].max() - 1e-6:
            row = ", ".join(f"{value:g}" for value in Q[step.state])
            raise Mismatch(
                "Each episode follows a best policy of the optimistic MDP of the episodes before "
                f"it. But in {place(taken, t)}, your code took a{step.action} in s{step.state}, "
                f"where that MDP's Q was [{row}]."
            )


def test_explore_by_hand(impl):
    check_explore(impl, line([1, 3, 2]), 8, 0.5, 2, 5.0)
    check_explore(impl, line([1, 3]), 12, 0.5, 5, 5.0)


def test_explore_goes_on_from_a_truncation_but_not_from_a_termination(impl):
    check_explore(impl, loop(1, 3, max_steps=2), 3, 0.25, 1, 5.0)
    check_explore(impl, ENDS_WITH_BOTH_FLAGS, 3, 0.25, 1, 10.0)


def test_explore_plans_a_way_to_what_it_does_not_know(impl):
    check_explore(impl, maze(ending=0.2, max_steps=4), 10, 0.5, 2, 4.0)


def test_explore_keeps_its_plan_for_the_whole_episode(impl):
    """An agent that plans at every step has one action left to try in the second episode."""
    for seed, payments in enumerate([(1, 2, 3, 4, 5, 6), (6, 5, 4, 3, 2, 1)] * 2):
        check_explore(impl, loop(*payments, max_steps=5), 2, 0.25, 1, 8.0, RngRecipe(seed))


def test_explore_plans_with_the_numbers_that_it_is_given(impl):
    """Action 0 pays 1 and ends. Action 1 pays 0.6 and goes on, which is better if gamma > 0.4."""
    mdp = MDP([[[0, 1], [1, 0]], [[0, 1], [0, 1]]], [[1, 0.6], [0, 0]], 1.0, [False, True])
    for gamma in (0.35, 0.45):
        check_explore(impl, EnvRecipe(mdp, max_steps=1), 4, gamma, 1, 1.0)
    check_explore(impl, line([2, 3]), 3, 0.25, 1, 0.5)
    check_explore(impl, line([200, 300]), 3, 0.25, 1, 400.0)


def test_explore_solves_each_model_accurately(impl):
    """In s0, action 0 pays 1 and ends. Action 1 leads to s1 for good, which is worth a bit more."""
    P, R = np.eye(3)[[[2, 1], [1, 1], [2, 2]]], [[1, 0], [1.001, 1.001], [0, 0]]
    env = EnvRecipe(MDP(P, R, 1.0, [False, False, True]), max_steps=2)
    check_explore(impl, env, 4, 0.5, 1, 2.0)


@given(env=envs, episodes=st.integers(1, 4), enough=enoughs, r_max=ceilings, rng=rngs)
def test_explore_follows_each_plan(impl, env, episodes, enough, r_max, rng):
    check_explore(impl, env, episodes, 0.25, enough, r_max, rng)


def test_explore_remembers_every_step(impl):
    """Action 1 is tried once. However long ago that was, it is known to pay less."""
    check_explore(impl, loop(3, 1, max_steps=300), 5, 0.25, 1, 5.0)


def test_explore_lets_each_episode_have_its_own_luck(impl):
    played(impl.explore(maze(ending=1), 101, 0.25, 1, 4.0, RNG), 101)


def test_explore_plays_each_episode_to_the_end(impl):
    check_explore(impl, loop(1, max_steps=1100), 1, 0.25, 1, 1.0)
