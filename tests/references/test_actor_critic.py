"""The claims of the actor-critic's lesson, worked out exactly over every possible episode."""

import doctest
import itertools

import numpy as np
import pytest

from checker.course import built_in
from checker.models import MDP
from solutions import f04_actor_critic
from solutions.e04_evaluation import policy_evaluation
from solutions.f04_actor_critic import buffer_gae, sampled_gradient
from solutions.s04_advantage_estimates import gae
from solutions.s05_policy_gradient import policy_gradient, softmax_policy

# Every episode goes from s0 to s1 or s2, and then ends.
P = np.array([[[0, 0.7, 0.3, 0], [0, 0.2, 0.8, 0]], *[[[0, 0, 0, 1]] * 2] * 3])
WORLD = MDP(P, [[1, -2], [4, 0], [-3, 7], [0, 0]], 0.6, [False, False, False, True])
THETA = np.array([[0.3, -0.5], [1.0, 0.2], [-0.7, 0.4], [0, 0]])
POLICY = softmax_policy(THETA)
TRUE_V, WRONG_V = policy_evaluation(WORLD, POLICY), np.array([5.0, -4.0, 9.0, 2.0])


def mean_gradient(V, lam):
    mean, ends = np.zeros(THETA.shape), np.array([False, True])
    for first, middle, second in itertools.product((0, 1), (1, 2), (0, 1)):
        states, actions = np.array([0, middle]), np.array([first, second])
        rewards, no = WORLD.R[states, actions], np.zeros(2, bool)
        A = buffer_gae(rewards, V[states], V[[middle, 3]], ends, no, WORLD.gamma, lam)
        chance = POLICY[states, actions].prod() * P[0, first, middle]
        mean += chance * sampled_gradient(THETA, states, actions, A, ends, WORLD.gamma)
    return mean


@pytest.mark.parametrize(
    ("V", "lam", "is_exact"),
    [(TRUE_V, 0.0, True), (TRUE_V, 0.5, True), (WRONG_V, 1.0, True), (WRONG_V, 0.5, False)],
)
def test_the_mean_is_the_exact_gradient_if_V_is_exact_or_lam_is_one(V, lam, is_exact):
    exact = policy_gradient(WORLD, THETA, np.eye(4)[0])
    assert np.allclose(mean_gradient(V, lam), exact, atol=1e-6) == is_exact


def test_a_buffer_gives_each_episode_the_estimates_of_s04():
    rewards, values = np.random.default_rng(0).normal(size=(2, 9))
    next_values = np.append(values[1:], 3.0)
    next_values[[2, 5]] = 7.0
    A = buffer_gae(rewards, values, next_values, np.arange(9) == 2, np.arange(9) == 5, 0.9, 0.7)
    for t, last_value in zip(np.split(np.arange(9), 3), (0.0, 7.0, 3.0)):
        assert np.allclose(A[t], gae(rewards[t], values[t], last_value, 0.9, 0.7))


def test_the_answers_of_f04_actor_critic_are_true():
    (exercise,) = built_in().select(["f04_actor_critic"])
    names = vars(f04_actor_critic)
    outcome = doctest.testfile(str(exercise.answers), module_relative=False, globs=names)
    assert outcome.attempted and not outcome.failed
