"""What an exact evaluation must satisfy. `impl` is the module under test."""

import numpy as np
from hypothesis import example, given

from checker import oracle
from checker.expect import expect, numbers
from checker.models import MDP, chain, chain_policy
from checker.strategies import loops, mdps, policies, relabelled, untidy

ALMOST_ONE = 1 - 2.0**-30  # A float holds this exactly.


def test_exact_evaluation_on_the_chain(impl):
    law = "These are the chain's values, as in e04."
    V = impl.exact_evaluation(chain(), chain_policy(0.7))
    expect(V, [0.735123, 0.898483, 0], law, tol=1e-6)
    expect(impl.exact_evaluation(chain(gamma=1), chain_policy(0.7)), [1, 1, 0], law, tol=1e-6)


@given(mdp=mdps, policy=policies)
@example(mdp=relabelled(chain(gamma=1)), policy=chain_policy(0.7))
@example(mdp=untidy()[0], policy=untidy()[1])
@example(mdp=loops([1, -2], 0.9), policy=np.ones((2, 1)))
def test_exact_evaluation_solves_the_bellman_equation_to_rounding(impl, mdp, policy):
    V = oracle.policy_value(mdp, policy)
    law = "V must solve the Bellman equation exactly, but for rounding."
    expect(impl.exact_evaluation(mdp, policy), V, law, tol=1e-12 * (1 + abs(V).max()))


def test_exact_evaluation_scales_with_the_rewards_however_small(impl):
    mdp, policy = loops([1, -2], 0.9), np.ones((2, 1))
    V = numbers(impl.exact_evaluation(mdp, policy), (2,))
    tiny = MDP(mdp.P, mdp.R * 1e-20, mdp.gamma)
    law = "A solve has no tolerance: rewards 1e-20 times the size give values 1e-20 times the size."
    expect(impl.exact_evaluation(tiny, policy), V * 1e-20, law, tol=1e-28)


def test_exact_evaluation_is_exact_near_gamma_one(impl):
    for gamma in [0.9999, ALMOST_ONE]:
        mdp = MDP(P=[[[0, 1]], [[1, 0]]], R=[[3], [-1]], gamma=gamma)
        V = np.array([3 - gamma, 3 * gamma - 1]) / ((1 - gamma) * (1 + gamma))
        law = "Two states take turns, so V[0] = (3 - gamma) / (1 - gamma ** 2)."
        expect(impl.exact_evaluation(mdp, np.ones((2, 1))), V, law, tol=1e-14 / (1 - gamma) * V)


def test_exact_evaluation_is_exact_at_gamma_one(impl):
    mdp = MDP(np.eye(2)[[[0, 1], [1, 1]]], R=[[-1, -1], [5, 5]], gamma=1, terminal=[False, True])
    for chance in [2.0**-10, 2.0**-30]:
        policy = np.array([[1 - chance, chance], [0.5, 0.5]])
        law = f"Each step costs 1 and ends with probability 1 / {1 / chance:.0f}."
        expect(impl.exact_evaluation(mdp, policy), [-1 / chance, 0], law, tol=1e-14 / chance**2)
