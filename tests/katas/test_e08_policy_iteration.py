"""What policy iteration must satisfy. `impl` is the module under test."""

import numpy as np
from hypothesis import example, given

from checker.expect import Mismatch, passes
from checker.models import MDP, chain
from checker.strategies import leaking, loops, relabelled, seesaw, untidy
from checker.strategies.solvers import (
    all_alike,
    all_costs,
    bandits,
    close_call,
    even_bets,
    now_or_later,
    problems,
    rescaled,
    side_by_side,
    stay_or_cash_in,
    swapped,
    toll_road,
)

from .solving import expect_over_20_rounds, expect_solution, expect_solver_has_no_floor
from .speed import note_loops_over_next_states

LATER_SOLVERS = {
    "value_iteration": "e09_value_iteration",
    "modified_policy_iteration": "e19_modified_policy_iteration",
    "linear_program": "e20_linear_program",
}
# A toss for a prize of 4 is worth 0.5 * 0.5 * 4 = 1, which is less than a sure 1.5.
TOSS = MDP(
    P=[[[0, 0.5, 0.5], [0, 0, 1]], [[0, 0, 1]] * 2, [[0, 0, 1]] * 2],
    R=[[0, 1.5], [4, 4], [0, 0]],
    gamma=0.5,
    terminal=[False, False, True],
)


def test_policy_iteration_on_the_chain(impl):
    expect_solution(impl.policy_iteration(chain()), chain(), [0.9, 1, 0])


def test_policy_iteration_calls_no_later_solver(impl):
    def expect_a_solver(name):
        expect_solution(getattr(impl, name)(chain()), chain())

    for called in impl.trace("policy_iteration", chain()).calls:
        module, _, name = called.rpartition(".")
        if name not in LATER_SOLVERS:
            continue
        # A helper of the learner's may only share the name.
        if module.endswith(LATER_SOLVERS[name]) or passes(expect_a_solver, name):
            impl.policy_iteration(chain())  # The last call is the one that is shown.
            law = f"Your policy_iteration calls {name}, which solves the problem for it."
            raise Mismatch(law, mistake="another-solver-called")


@given(mdp=problems)
@example(mdp=all_costs())
@example(mdp=now_or_later())
@example(mdp=TOSS)
@example(mdp=untidy()[0])
@example(mdp=bandits([[1, 0]], 0.9))  # The uniform policy's argmax is the best action already.
def test_policy_iteration_agrees_with_trying_every_policy(impl, mdp):
    expect_solution(impl.policy_iteration(mdp), mdp)


def test_policy_iteration_follows_rewards_and_relabelling(impl):
    for mdp in [chain(), all_costs(), now_or_later()]:
        V = expect_solution(impl.policy_iteration(mdp), mdp)
        result = impl.policy_iteration(rescaled(mdp))
        expect_solution(result, rescaled(mdp), 3 * V[::-1], tol=4e-6, policy_tol=4e-6)


def test_policy_iteration_goes_on_until_no_state_switches(impl):
    road = toll_road(6)
    for mdp in [
        road,  # The last states settle first.
        relabelled(road),  # The first states do.
        swapped(road, 5),  # Some states leave action 0, and must come back to it.
        side_by_side(road, swapped(road, 5)),  # One index rises as another falls.
    ]:
        expect_solution(impl.policy_iteration(mdp), mdp)


def test_policy_iteration_evaluates_accurately(impl):
    for mdp in [
        loops([-1], 0.9),  # The value falls.
        loops([1, -1, 0], 0.9),  # The changes cancel.
        seesaw(),  # The change never reaches 0.
    ]:
        expect_solution(impl.policy_iteration(mdp), mdp)


def test_policy_iteration_switches_for_a_small_gain(impl):
    roads = [toll_road(6, unit=1e-5), toll_road(6, unit=1e-5, base=100)]
    for mdp in [close_call(0.05), close_call(3e-7), *roads]:
        expect_solution(impl.policy_iteration(mdp), mdp)


def test_policy_iteration_ends_when_actions_tie(impl):
    for mdp in [
        stay_or_cash_in(),
        swapped(stay_or_cash_in()),
        even_bets(),
        bandits(np.ones((30, 2)), 0),  # Random choices would hardly ever repeat.
        *(all_alike(7, 0.6, salt) for salt in range(4)),
    ]:
        expect_solution(impl.policy_iteration(mdp), mdp)


def test_policy_iteration_goes_on_for_over_20_rounds(impl):
    expect_over_20_rounds(impl, "policy_iteration")


def test_policy_iteration_goes_on_for_over_10000_sweeps(impl):
    mdp = leaking(20, 0.999, stay=0.999)
    expect_solution(impl.policy_iteration(mdp), mdp)
    note_loops_over_next_states(impl, "policy_iteration")


def test_policy_iteration_lets_values_be_very_low(impl):
    expect_solver_has_no_floor(impl, "policy_iteration")
