"""Hypothesis draws only a seed, and NumPy builds the MDP from it."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checker.models import MDP


def build(seed):
    rng = np.random.default_rng(seed)
    legal = rng.random((4, 3)) < 0.6
    legal[range(4), rng.integers(3, size=4)] = True
    P, R = rng.dirichlet(np.ones(4), (4, 3)), rng.uniform(-2, 1, (4, 3))
    return MDP(P, R, rng.choice([0.6, 0.99]), rng.random(4) < 0.2, legal)


mdps = st.integers(0, 10**6).map(build)
solvers = st.sampled_from(["policy_iteration", "value_iteration"])


def q_values(mdp, V):
    return np.where(mdp.legal, (mdp.R + mdp.gamma * mdp.P @ V) * ~mdp.terminal[:, None], -1e9)


@given(mdps)
def test_the_solvers_agree(impl, mdp):
    assert np.allclose(impl.policy_iteration(mdp)[0], impl.value_iteration(mdp)[0], atol=2e-6)


@given(mdps, solvers)
def test_the_values_are_optimal(impl, mdp, solver):
    V, _ = getattr(impl, solver)(mdp)
    assert np.allclose(q_values(mdp, V).max(axis=1), V, atol=2e-6)


@given(mdps, solvers)
def test_the_policies_are_optimal(impl, mdp, solver):
    V, policy = getattr(impl, solver)(mdp)
    assert np.allclose(policy.clip(0).sum(axis=1), 1)
    assert np.allclose((policy * q_values(mdp, V)).sum(axis=1), V, atol=1e-5)
