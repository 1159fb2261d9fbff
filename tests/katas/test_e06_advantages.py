"""What advantages must satisfy, and when their check must pass."""

import numpy as np
from hypothesis import given

from checker.expect import expect, expect_answer
from checker.oracle import sums
from checker.strategies import mdps, policies, q_tables, untidy, values

LAW = "The check is True just when every state's policy-weighted mean of A is within tol of 0."


def test_advantages_by_hand(impl):
    Q, V = np.array([[1.0, 4.0], [10.0, 7.0]]), np.array([2.0, 9.0])

    def working(s, a):
        return f"Q[s{s}, a{a}] - V[s{s}] = {Q[s, a]:g} - {V[s]:g} = {Q[s, a] - V[s]:g}"

    law = "Each row of Q loses its own state's value."
    expect(impl.advantages(Q, V), [[1 - 2, 4 - 2], [10 - 9, 7 - 9]], law, working=working)


@given(mdp=mdps, Q=q_tables, V=values)
def test_advantages_are_Q_less_V(impl, mdp, Q, V):
    want = [[q - v for q in row] for row, v in zip(Q, V)]
    expect(impl.advantages(Q, V), want, "A[s, a] is Q[s, a] - V[s].")


@given(Q=q_tables, policy=policies)
def test_advantages_average_to_zero_under_their_policy(impl, Q, policy):
    V = (policy * Q).sum(axis=1)
    A = expect(impl.advantages(Q, V), (Q.T - V).T, "A[s, a] is Q[s, a] - V[s].")
    expect((policy * A).sum(axis=1), np.zeros(len(V)), "The policy-weighted advantage is 0.")


def test_advantages_keep_every_digit(impl):
    mdp, _, V = untidy()
    Q = V[:, None] + mdp.R**3 * 1e-9
    expect(impl.advantages(Q, V), (Q.T - V).T, "Even a small advantage is not 0.")


def test_check_zero_advantage_by_hand(impl):
    A = np.array([[-3.0, 1.0]])
    for left, passes in [(0.25, True), (0.125, False)]:
        policy = np.array([[left, 1 - left]])
        working = sums.weighted_mean("A", A[0], policy[0])
        expect_answer(impl.check_zero_advantage(A, policy), passes, LAW, working)


@given(Q=q_tables, policy=policies, other=policies)
def test_check_zero_advantage_passes_only_for_a_matching_policy(impl, Q, policy, other):
    A = (Q.T - (policy * Q).sum(axis=1)).T
    expect_answer(impl.check_zero_advantage(A, policy), True, LAW)
    matches = all(abs(weights @ row) < 1e-8 for weights, row in zip(other, A))
    expect_answer(impl.check_zero_advantage(A, other), matches, LAW)


def with_means(*means):
    """Advantages and a policy that give each state this weighted mean."""
    A = np.array([[-3.0, 1.0]]) + np.array(means)[:, None]
    return A, np.tile([0.25, 0.75], (len(means), 1))


def test_check_zero_advantage_looks_at_every_state(impl):
    for means in [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, -1, 0), (1, -1), (-1, -1), (0,) * 9 + (1,)]:
        expect_answer(impl.check_zero_advantage(*with_means(*means)), False, LAW)


def test_check_zero_advantage_keeps_to_tol(impl):
    for size, passes in [(1e-4, False), (2e-8, False), (5e-9, True)]:
        expect_answer(impl.check_zero_advantage(*with_means(size)), passes, LAW)
    for tol in (0.1, 1e-3, 1e-11):
        close = with_means(0.9 * tol, 0.9 * tol, -0.9 * tol, -0.9 * tol)
        expect_answer(impl.check_zero_advantage(*close, tol=tol), True, LAW)
        for far in (with_means(0, 1.1 * tol, 0), with_means(-1.1 * tol, 0)):
            expect_answer(impl.check_zero_advantage(*far, tol=tol), False, LAW)
