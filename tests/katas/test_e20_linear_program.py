"""What the linear program's answer must satisfy. `impl` is the module under test."""

import contextlib

from hypothesis import example, given

from checker.expect import Mismatch, expect_at_most, expect_policy, pair, passes
from checker.models import MDP, chain
from checker.runtime.child.accidents import Accident
from checker.strategies import loops, relabelled
from checker.strategies.solvers import (
    all_costs,
    bandits,
    close_call,
    discounted,
    discounted_problems,
    high_stakes,
    now_or_later,
    rescaled,
    toll_road,
)

from .solving import expect_solution, expect_solver_has_no_floor


def test_linear_program_on_the_chain(impl):
    expect_solution(impl.linear_program(chain()), chain(), [0.9, 1, 0])


def test_linear_program_lets_values_be_negative_or_large(impl):
    mdp = bandits([[-1, -3]], 0.5)
    expect_solution(impl.linear_program(mdp), mdp, [-2])
    mdp = loops([-1e6, 1e6 / 3], 0.5)
    expect_solution(impl.linear_program(mdp), mdp, [-2e6, 2e6 / 3])


def test_linear_program_holds_terminal_states_at_zero(impl):
    for prize in [1.99, 2.01]:  # For ending. Staying is worth 2, so any more or less would tip it.
        mdp = MDP([[[1, 0], [0, 1]], [[0, 1], [0, 1]]], [[1, prize], [3, 3]], 0.5, [False, True])
        expect_solution(impl.linear_program(mdp), mdp, [max(2, prize), 0])


@given(mdp=discounted_problems)
@example(mdp=all_costs())
@example(mdp=now_or_later())
@example(mdp=rescaled(now_or_later()))
@example(mdp=discounted(toll_road(12), 0.99))
@example(mdp=relabelled(chain()))
@example(mdp=close_call(1e-5))
@example(mdp=loops([1, -1], 0.0))
def test_linear_program_agrees_with_trying_every_policy(impl, mdp):
    expect_solution(impl.linear_program(mdp), mdp)


def test_linear_program_lets_values_be_very_low(impl):
    expect_solver_has_no_floor(impl, "linear_program")
    # Bounds such as (-1e9, 1e9) fail on a large gain too. But they leave a sound policy.
    mdp = high_stakes(-9e12)
    with contextlib.suppress(Accident):
        V, policy = pair(impl.linear_program(mdp), "(V, policy)")
        if passes(expect_policy, mdp, policy):
            expect_at_most(V, [-8e12], "V* is -9e12, and only None in `bounds` means no limit.")


def test_linear_program_lets_values_be_very_high(impl):
    def expect_worth(value):
        mdp = high_stakes(value)
        expect_solution(impl.linear_program(mdp), mdp, [value], tol=1e-9 * abs(value))

    # Large values swallow a margin for ties, which is no mistake. That would spoil the cost too.
    if passes(expect_worth, -9e12):
        expect_worth(9e12)


def test_linear_program_solves_a_linear_program(impl):
    mdp = discounted(toll_road(3), 0.9)
    result, _, calls = impl.trace("linear_program", mdp)
    expect_solution(result, mdp)
    solvers = {name.rpartition(".")[2] for name in calls if name.startswith("scipy.optimize.")}
    if not solvers & {"linprog", "milp"}:
        law = (
            "The answer is right, but scipy.optimize.linprog was never called. This exercise is "
            "to write V* as a linear program, with a row of A_ub for each state and legal action."
        )
        raise Mismatch(law, mistake="no-linear-program")
