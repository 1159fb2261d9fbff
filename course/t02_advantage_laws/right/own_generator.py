"""Random worlds from NumPy, with no seed and no Hypothesis."""

import numpy as np

from checker.models import MDP


def worlds():
    rng = np.random.default_rng()
    for _ in range(10):
        P, R = rng.dirichlet(np.ones(4), (4, 2)), rng.normal(size=(4, 2))
        yield MDP(P, R, rng.uniform(0.3, 0.9), [0, 0, 0, 1]), rng.dirichlet([1, 1], 4)


def test_advantages_average_to_zero(impl):
    for mdp, policy in worlds():
        V = impl.policy_evaluation(mdp, policy)
        assert abs((policy * impl.advantages(impl.compute_Q(mdp, V), V)).sum(axis=1)).max() < 1e-8


def test_nothing_counts_after_the_end(impl):
    for mdp, policy in worlds():
        V = impl.policy_evaluation(mdp, policy)
        other = MDP(mdp.P, mdp.R * [[1], [1], [1], [0]], mdp.gamma, mdp.terminal)
        assert abs(impl.policy_evaluation(other, policy) - V).max() < 1e-8
        assert V[3] == 0 and (impl.compute_Q(mdp, V)[3] == 0).all()


def test_advantages_by_hand(impl):
    for gamma, value in (0.5, 2), (0, 1):
        mdp = MDP([[[1], [1]]], [[0, 4]], gamma)
        V = impl.policy_evaluation(mdp, [[0.75, 0.25]])
        Q = impl.compute_Q(mdp, V)
        assert abs(V[0] - value) < 1e-8 and np.allclose(Q, [[value - 1, value + 3]])
        assert np.allclose(impl.advantages(Q, V), [[-1, 3]])
