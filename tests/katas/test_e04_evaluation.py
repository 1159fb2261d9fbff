"""What a sweep and a policy's value must satisfy. `impl` is the module under test."""

from functools import partial

import numpy as np
from hypothesis import example, given

from checker import oracle
from checker.expect import expect, expect_at_least, expect_at_most, numbers
from checker.models import MDP, chain, chain_policy
from checker.oracle import sums
from checker.strategies import (
    corridor,
    leaking,
    loops,
    mdps,
    policies,
    relabelled,
    seesaw,
    untidy,
    values,
)

from .speed import WIDE, note_loops_over_next_states


def only_policy(mdp):
    return np.ones((mdp.n_states, 1))


def test_evaluation_sweep_on_the_chain(impl):
    mdp, policy, V = chain(), chain_policy(0.7), np.array([1.0, 2.0, 0.0])
    s0 = 0.5 * (0.9 * 1) + 0.5 * (0.9 * 2)
    s1 = 0.3 * (0.9 * 1) + 0.7 * 1
    law = "One sweep of the chain can be worked by hand."
    working = partial(sums.sweep, mdp, V, policy=policy)
    expect(impl.evaluation_sweep(mdp, policy, V), [s0, s1, 0], law, working=working)


@given(mdp=mdps, policy=policies, V=values)
@example(mdp=chain(gamma=0.99), policy=chain_policy(), V=np.array([1.0, 2.0, 0.0]))
@example(mdp=chain(gamma=1), policy=chain_policy(), V=np.array([1.0, 2.0, 0.0]))
def test_evaluation_sweep_is_the_right_side_of_the_bellman_equation(impl, mdp, policy, V):
    want = (policy * oracle.q_values(mdp, V)).sum(axis=1)
    law = "A sweep gives the policy's mean of R + gamma * (next value), and 0 in terminal states."
    working = partial(sums.sweep, mdp, V, policy=policy)
    expect(impl.evaluation_sweep(mdp, policy, V), want, law, working=working)


@given(mdp=mdps, policy=policies, V=values, W=values)
def test_evaluation_sweep_is_monotone_and_contracts(impl, mdp, policy, V, W):
    higher = np.maximum(V, W)
    low = numbers(impl.evaluation_sweep(mdp, policy, V), V.shape)
    high = impl.evaluation_sweep(mdp, policy, higher)
    expect_at_least(high, low, "Raising V never lowers its sweep.")
    gap = mdp.gamma * (higher - V).max()
    expect_at_most(high, low + gap, "A sweep shrinks the largest gap by a factor of gamma.")


def test_evaluation_sweep_of_a_larger_untidy_mdp(impl):
    mdp, policy, V = untidy()
    want = (policy * oracle.q_values(mdp, V)).sum(axis=1)
    expect(impl.evaluation_sweep(mdp, policy, V), want, "Every outcome counts, however unlikely.")
    note_loops_over_next_states(impl, "evaluation_sweep", oracle.uniform(WIDE), WIDE.R[:, 0])


def test_policy_evaluation_on_the_chain(impl):
    law = "These are the chain's values from the lesson."
    V = impl.policy_evaluation(chain(), chain_policy(0.7))
    expect(V, [0.735123, 0.898483, 0], law, tol=1e-6)
    expect(impl.policy_evaluation(chain(gamma=1), chain_policy(0.7)), [1, 1, 0], law, tol=1e-6)


def expect_value(got, mdp, policy, tol=1e-10):
    V = oracle.policy_value(mdp, policy)
    law = "V must solve the Bellman equation, to within tol * gamma / (1 - gamma)."
    expect(got, V, law, tol=oracle.allowed_error(mdp, V, tol))


@given(mdp=mdps, policy=policies)
def test_policy_evaluation_solves_the_bellman_equation(impl, mdp, policy):
    expect_value(impl.policy_evaluation(mdp, policy), mdp, policy)


def test_policy_evaluation_of_a_larger_untidy_mdp(impl):
    mdp, policy, _ = untidy()
    expect_value(impl.policy_evaluation(mdp, policy), mdp, policy)
    note_loops_over_next_states(impl, "policy_evaluation", oracle.uniform(WIDE))


def test_policy_evaluation_waits_for_every_state(impl):
    for mdp in [
        loops([-1], 0.9),  # The value falls.
        loops([1, -1], 0.9),  # The changes cancel.
        loops([0, 1, 0], 0.9),  # Only the middle state moves.
        loops([1] + [0] * 15, 0.5),  # The mean change is far below the largest.
        loops([1000], 0.5),  # The change is small beside the value.
        corridor(25, 1.0),  # The change stays at 1 while it travels.
    ]:
        expect_value(impl.policy_evaluation(mdp, only_policy(mdp)), mdp, only_policy(mdp))


def test_policy_evaluation_ends_though_rounding_never_settles(impl):
    mdp = seesaw()
    expect_value(impl.policy_evaluation(mdp, only_policy(mdp)), mdp, only_policy(mdp))


def test_policy_evaluation_is_as_accurate_as_tol_asks(impl):
    for mdp, tol in [
        (loops([1], 0.5), 1e-12),
        (loops([1], 0.9), 1e-3),
        (leaking(1, 0.9995, stay=0.9995), 1e-5),  # This takes over 10,000 sweeps.
    ]:
        V = impl.policy_evaluation(mdp, only_policy(mdp), tol=tol)
        expect_value(V, mdp, only_policy(mdp), tol)


@given(mdp=mdps, policy=policies)
@example(mdp=loops([1, -2], 0.5), policy=np.ones((2, 1)))
def test_policy_evaluation_follows_rewards_and_relabelling(impl, mdp, policy):
    V = numbers(impl.policy_evaluation(mdp, policy), (mdp.n_states,))
    # A reward of 1 more in every step adds the discounted number of steps: 1 / (1 - gamma), or
    # fewer where the episode ends.
    steps = oracle.policy_value(MDP(mdp.P, mdp.legal, mdp.gamma, mdp.terminal, mdp.legal), policy)
    changed = relabelled(MDP(mdp.P, 3 * mdp.R + 1, mdp.gamma, mdp.terminal, mdp.legal))
    law = "With rewards of 3 * R + 1 and the states reversed, V becomes 3 * V + steps, reversed."
    expect(impl.policy_evaluation(changed, policy[::-1]), (3 * V + steps)[::-1], law, tol=1e-7)
