"""What an optimality sweep and value iteration must satisfy. `impl` is the module under test."""

from functools import partial

import numpy as np
from hypothesis import example, given

from checker import oracle
from checker.expect import expect, expect_at_least, expect_at_most, numbers
from checker.models import chain
from checker.oracle import sums
from checker.strategies import corridor, leaking, loops, mdps, relabelled, seesaw, untidy, values
from checker.strategies.solvers import (
    all_costs,
    close_call,
    high_stakes,
    now_or_later,
    problems,
    rescaled,
    toll_road,
)

from .solving import expect_over_20_rounds, expect_solution, expect_solver_has_no_floor
from .speed import WIDE, note_loops_over_next_states


def test_optimality_sweep_on_the_chain(impl):
    mdp, V = chain(), np.array([1.0, 2.0, 0.0])
    s0, s1 = max(0.9 * 1, 0.9 * 2), max(0.9 * 1, 1)
    law = "One sweep of the chain can be worked by hand."
    expect(impl.optimality_sweep(mdp, V), [s0, s1, 0], law, working=partial(sums.sweep, mdp, V))
    note_loops_over_next_states(impl, "optimality_sweep", WIDE.R[:, 0])


@given(mdp=mdps, V=values)
@example(mdp=all_costs(), V=np.array([-1.0, -2.0]))
@example(mdp=all_costs(), V=np.array([-1e12, -2e12]))
@example(mdp=high_stakes(-9e12), V=np.zeros(1))
@example(mdp=untidy()[0], V=untidy()[2])
@example(mdp=close_call(3e-7), V=np.zeros(2))
@example(mdp=relabelled(chain()), V=np.array([0.0, -1.0, -2.0]))
@example(mdp=chain(gamma=0.99), V=np.array([1.0, 2.0, 0.0]))
@example(mdp=chain(gamma=1), V=np.array([1.0, 2.0, 0.0]))
def test_optimality_sweep_is_the_best_legal_backup(impl, mdp, V):
    law = "A sweep gives the best legal R + gamma * (next value), and 0 in terminal states."
    want = oracle.best(mdp, oracle.q_values(mdp, V))
    expect(impl.optimality_sweep(mdp, V), want, law, working=partial(sums.sweep, mdp, V))


@given(mdp=mdps, V=values, W=values)
def test_optimality_sweep_is_monotone_and_contracts(impl, mdp, V, W):
    higher = np.maximum(V, W)
    low = numbers(impl.optimality_sweep(mdp, V), V.shape)
    high = impl.optimality_sweep(mdp, higher)
    expect_at_least(high, low, "Raising V never lowers its sweep.")
    gap = mdp.gamma * (higher - V).max()
    expect_at_most(high, low + gap, "A sweep shrinks the largest gap by a factor of gamma.")


def expect_converged(result, mdp, tol=1e-10):
    """V may be tol * gamma / (1 - gamma) from V*, as when the last change was below tol."""
    V_star = oracle.optimal_value(mdp)
    return expect_solution(result, mdp, V_star, tol=oracle.allowed_error(mdp, V_star, tol))


def test_value_iteration_on_the_chain(impl):
    expect_solution(impl.value_iteration(chain()), chain(), [0.9, 1, 0])


@given(mdp=problems)
@example(mdp=all_costs())
@example(mdp=now_or_later())
@example(mdp=untidy()[0])
@example(mdp=toll_road(4))
@example(mdp=close_call(3e-7))
def test_value_iteration_agrees_with_trying_every_policy(impl, mdp):
    expect_converged(impl.value_iteration(mdp), mdp)


def test_value_iteration_follows_rewards_and_relabelling(impl):
    for mdp in [chain(), all_costs(), now_or_later()]:
        V = expect_converged(impl.value_iteration(mdp), mdp)
        expect_solution(impl.value_iteration(rescaled(mdp)), rescaled(mdp), 3 * V[::-1])


def test_value_iteration_waits_for_every_state(impl):
    for mdp in [
        loops([-1], 0.9),  # The value falls.
        loops([1, -1], 0.9),  # The changes cancel.
        loops([0, 1, 0], 0.9),  # Only the middle state moves.
        loops([1] + [0] * 15, 0.5),  # The mean change is far below the largest.
        loops([1000], 0.5),  # The change is small beside the value.
        corridor(12, 1.0),  # The change stays at 1 while it travels.
    ]:
        expect_converged(impl.value_iteration(mdp), mdp)


def test_value_iteration_ends_though_rounding_never_settles(impl):
    expect_converged(impl.value_iteration(seesaw()), seesaw())


def test_value_iteration_is_as_accurate_as_tol_asks(impl):
    for mdp, tol in [
        (loops([1], 0.5), 1e-12),
        (loops([1], 0.9), 1e-3),
        (leaking(1, 0.9995, stay=0.9995), 1e-5),  # This takes over 10,000 sweeps.
    ]:
        expect_converged(impl.value_iteration(mdp, tol=tol), mdp, tol)
    note_loops_over_next_states(impl, "value_iteration")


def test_value_iteration_finds_a_distant_gain(impl):
    expect_over_20_rounds(impl, "value_iteration")


def test_value_iteration_lets_values_be_very_low(impl):
    expect_solver_has_no_floor(impl, "value_iteration")
