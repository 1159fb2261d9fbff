"""The course's own check of the law, a Bellman equation, and the chain's known values."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from checker.models import chain, chain_policy
from checker.models.strategies import mdps, policies


@given(mdps(), st.data())
def test_advantages_average_to_zero(impl, mdp, data):
    policy = data.draw(policies(mdp))
    V = impl.policy_evaluation(mdp, policy, tol=1e-12)
    assert impl.check_zero_advantage(impl.advantages(impl.compute_Q(mdp, V), V), policy)


@given(mdps(), st.data())
def test_nothing_counts_after_the_end(impl, mdp, data):
    policy = data.draw(policies(mdp))
    V = impl.policy_evaluation(mdp, policy)
    Q = impl.compute_Q(mdp, V)
    assert not Q[mdp.terminal].any()
    assert impl.V_from_Q(Q, policy) == pytest.approx(V, abs=1e-7)


@pytest.mark.parametrize("gamma, s0, s1", [(0.9, 0.735123, 0.898483), (1, 1, 1)])
def test_advantages_by_hand(impl, gamma, s0, s1):
    V = impl.policy_evaluation(chain(gamma), chain_policy(0.7))
    Q = impl.compute_Q(chain(gamma), V)
    A = impl.advantages(Q, V)
    assert np.allclose(V, [s0, s1, 0], atol=1e-6)
    assert np.allclose(Q[1], [gamma * s0, 1], atol=1e-6)
    assert np.allclose(A[1], [gamma * s0 - s1, 1 - s1], atol=2e-6)
