"""What modified policy iteration must satisfy. `impl` is the module under test."""

from hypothesis import example, given
from hypothesis import strategies as st

from checker import oracle
from checker.expect import expect, passes
from checker.models import MDP, chain
from checker.strategies import leaking, loops, seesaw, untidy
from checker.strategies.solvers import (
    all_costs,
    close_call,
    discounted,
    discounted_problems,
    many_actions,
    now_or_later,
    toll_road,
)

from .solving import expect_over_20_rounds, expect_solution, expect_solver_has_no_floor
from .speed import lines_run

LEAKING = leaking(1, 0.9, stay=0.9)
# Moving to the second state looks far worse at first, and turns out to be best.
LATE_BLOOMER = MDP([[[1, 0], [0, 1]], [[0, 1], [1, 0]]], [[3, 1], [4, 4]], 0.9)


def expect_within(result, mdp, tol=1e-10):
    """A policy that is greedy for such a V loses at most 2 * tol in each step."""
    V_star = oracle.optimal_value(mdp)
    rounding, loss = oracle.allowed_error(mdp, V_star, 0), 2 * tol * oracle.horizon(mdp)
    expect_solution(result, mdp, V_star, tol=tol + rounding, policy_tol=loss + 1e-6)


def test_modified_policy_iteration_on_the_lessons_examples(impl):
    expect_solution(impl.modified_policy_iteration(chain()), chain(), [0.9, 1, 0])
    expect_solution(impl.modified_policy_iteration(loops([1], 0.99)), loops([1], 0.99), [100])


@given(mdp=discounted_problems)
@example(mdp=all_costs())
@example(mdp=now_or_later())
@example(mdp=untidy()[0])
@example(mdp=close_call(3e-7))
@example(mdp=loops([1, -1], 0.0))
@example(mdp=loops([1, -1, 0], 0.9))
@example(mdp=LEAKING)
@example(mdp=seesaw())
@example(mdp=many_actions())
@example(mdp=discounted(toll_road(12), 0.99))
def test_modified_policy_iteration_agrees_with_trying_every_policy(impl, mdp):
    expect_within(impl.modified_policy_iteration(mdp), mdp)


@given(
    mdp=discounted_problems, sweeps=st.sampled_from([1, 2, 30]), tol=st.sampled_from([0.1, 1e-4])
)
@example(mdp=many_actions(), sweeps=1, tol=1e-8)
@example(mdp=LATE_BLOOMER, sweeps=1, tol=1e-8)
def test_modified_policy_iteration_is_within_tol_for_any_sweeps(impl, mdp, sweeps, tol):
    expect_within(impl.modified_policy_iteration(mdp, sweeps=sweeps, tol=tol), mdp, tol)


def test_modified_policy_iteration_stops_only_when_the_bounds_are_close(impl):
    for mdp in [
        loops([1, 0], 0.9),  # V* is at the upper bound in one state, and the lower in the other.
        loops([-2, -1], 0.9),
        LEAKING,  # Only the terminal state's change keeps the bounds apart.
        leaking(-1, 0.9, stay=0.9),
    ]:
        for tol in [0.5, 0.02]:
            expect_within(impl.modified_policy_iteration(mdp, sweeps=1, tol=tol), mdp, tol)


def test_modified_policy_iteration_goes_on_for_as_long_as_tol_asks(impl):
    for mdp, sweeps, tol in [
        (loops([0.1, 0], 0.5), 1, 1e-13),
        (leaking(1, 0.996, stay=0.999), 1, 5e-4),  # This takes over 1,000 rounds.
    ]:
        expect_within(impl.modified_policy_iteration(mdp, sweeps=sweeps, tol=tol), mdp, tol)
    note_shortcuts(impl)


def test_modified_policy_iteration_finds_a_distant_gain(impl):
    expect_over_20_rounds(impl, "modified_policy_iteration", gamma=0.999)


def test_modified_policy_iteration_lets_values_be_very_low(impl):
    expect_solver_has_no_floor(impl, "modified_policy_iteration")


def note_shortcuts(impl):
    """Parts of the lesson can be left out, and the answer is still right."""

    def expect_sweeps_to_change_nothing():
        for tol in (0.5, 0.01):
            few, many = (
                impl.modified_policy_iteration(loops([1, 0], 0.9), sweeps=n, tol=tol)[0]
                for n in (1, 40)
            )
            expect(few, many, "", tol=0)

    def expect_the_end_to_be_worth_nothing():
        expect(impl.modified_policy_iteration(LEAKING, tol=0.5)[0][1], 0, "")

    if passes(expect_sweeps_to_change_nothing):
        impl.note(
            "V is the same to the last digit with sweeps=1 and sweeps=40, so step 3 seems to be "
            "skipped, or its result thrown away. Those cheap sweeps are what makes this quicker "
            "than value iteration: the last of them must become the next V."
        )
    if not passes(expect_the_end_to_be_worth_nothing):
        impl.note(
            "V is within tol of V*, but it is not 0 in a terminal state. That value is known, so "
            "leave it at 0 when you move the others to the midpoint."
        )
    near, far = (
        lines_run(impl, "modified_policy_iteration", loops([1], gamma)) for gamma in (0.25, 0.95)
    )
    if far > 3 * near > 0:
        impl.note(
            "With one state the bounds meet in the first round, but your code goes on sweeping. "
            "Step 2 stops once the changes are alike, however large: look at high - low."
        )
