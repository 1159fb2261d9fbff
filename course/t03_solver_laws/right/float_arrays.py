"""A strategy made of Hypothesis's arrays of floats. A policy is judged by its exact value."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from checker.models import MDP


@st.composite
def mdps(draw):
    S, A = draw(st.integers(1, 4)), draw(st.integers(1, 3))
    weights = draw(arrays(float, (S, A, S), elements=st.floats(0.01, 1)))
    R = draw(arrays(float, (S, A), elements=st.floats(-10, 10)))
    legal = draw(arrays(bool, (S, A)))
    legal[:, 0] = True
    P = weights / weights.sum(axis=2, keepdims=True)
    return MDP(P, R, draw(st.sampled_from([0.5, 0.9, 0.99])), draw(arrays(bool, S)), legal)


@given(mdps())
def test_the_solvers_agree(impl, mdp):
    assert abs(impl.policy_iteration(mdp)[0] - impl.value_iteration(mdp)[0]).max() < 1e-5


@given(mdps())
def test_the_values_are_optimal(impl, mdp):
    for V, _ in impl.policy_iteration(mdp), impl.value_iteration(mdp):
        best = np.where(mdp.legal, mdp.R + mdp.gamma * mdp.P @ V, -np.inf).max(axis=1)
        assert abs(best * ~mdp.terminal - V).max() < 1e-5


@given(mdps())
def test_the_policies_are_optimal(impl, mdp):
    for V, policy in impl.policy_iteration(mdp), impl.value_iteration(mdp):
        assert policy.min() >= 0 and np.allclose((policy * mdp.legal).sum(axis=1), 1)
        going = policy * ~mdp.terminal[:, None]
        system = np.eye(len(V)) - mdp.gamma * np.einsum("sa,sat->st", going, mdp.P)
        assert abs(np.linalg.solve(system, (going * mdp.R).sum(axis=1)) - V).max() < 1e-4
