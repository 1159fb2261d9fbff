"""No Hypothesis: a fixture, and examples that are chosen with care."""

import numpy as np
import pytest

from checker.models import MDP


@pytest.fixture
def mdp():
    legal = [[True, True, False], [False, True, True], [True, True, True]]
    return MDP(np.full((3, 3, 3), 1 / 3), np.zeros((3, 3)), 0.9, [False, False, True], legal)


def test_uniform_policy(impl, mdp):
    np.testing.assert_allclose(impl.uniform_policy(mdp) * 6, [[3, 3, 0], [0, 3, 3], [2, 2, 2]])


@pytest.mark.parametrize("chosen", [[0, 1, 2], pytest.param([1, 2, 0], id="other")])
def test_deterministic_policy(impl, mdp, chosen):
    np.testing.assert_allclose(impl.deterministic_policy(mdp, chosen), np.eye(3)[chosen])


@pytest.mark.parametrize(
    ("Q", "best"),
    [
        ([[1, 2, 9], [0, -1, -4], [0, 0, 0]], [[0, 1, 0], [0, 1, 0], [1, 1, 1]]),
        ([[2, 2, 2], [0, 1, 3], [5, 1, 5]], [[1, 1, 0], [0, 0, 1], [1, 0, 1]]),
    ],
)
def test_greedy_policy(impl, mdp, Q, best):
    policy = impl.greedy_policy(mdp, Q)
    np.testing.assert_allclose(abs(policy).sum(axis=1), 1)
    np.testing.assert_allclose((policy * best).sum(axis=1), 1)
