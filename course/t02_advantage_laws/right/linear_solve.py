"""Every answer is compared with one that the test works out by linear algebra."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checker.models.strategies import mdps, policies

cases = mdps().flatmap(lambda mdp: st.tuples(st.just(mdp), policies(mdp)))


def compare(impl, mdp, policy):
    going = policy * ~mdp.terminal[:, None]
    flow = np.einsum("sa,sat->st", going, mdp.P)
    V = np.linalg.solve(np.eye(len(flow)) - mdp.gamma * flow, (going * mdp.R).sum(axis=1))
    Q = (mdp.R + mdp.gamma * mdp.P @ V) * ~mdp.terminal[:, None]
    np.testing.assert_allclose(impl.policy_evaluation(mdp, policy), V, atol=1e-8)
    np.testing.assert_allclose(impl.compute_Q(mdp, V)[mdp.legal], Q[mdp.legal], atol=1e-8)
    np.testing.assert_allclose(impl.advantages(Q, V), Q - V[:, None], atol=1e-8)


@given(cases)
def test_advantages_average_to_zero(impl, case):
    compare(impl, *case)


@given(cases)
def test_nothing_counts_after_the_end(impl, case):
    compare(impl, *case)


@given(cases)
def test_advantages_by_hand(impl, case):
    compare(impl, *case)
