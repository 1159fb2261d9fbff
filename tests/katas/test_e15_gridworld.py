"""What a grid, a proper policy and an undiscounted solver must satisfy."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker.expect import (
    expect,
    expect_ends,
    expect_mdp,
    expect_optimal,
    expect_policy,
    expect_terminal_rows,
    pair,
)
from checker.models import MDP
from checker.oracle.episodes import DIRECTIONS, gridworld, least_cost
from checker.strategies import untidy
from checker.strategies.episodes import as_maze, mazes, shortcuts, trail, waiting_rooms
from checker.strategies.solvers import side_by_side

from .solving import expect_no_floor, expect_over_20_rounds

sides = st.integers(1, 5)


def test_gridworld_mdp_on_two_rows_of_three(impl):
    mdp = expect_terminal_rows(impl.gridworld_mdp(2, 3, 0.0))
    law = "A grid has a state for each cell, and four actions."
    expect(mdp.R.shape, (6, 4), law, axes=[("states", "actions")])
    #  end  1   2
    #   3   4  end
    lands = [[1, 2, 4, 0], [2, 2, 5, 1], [0, 4, 3, 3], [1, 5, 4, 3]]
    law = "With 2 rows of 3 and no slip, each action leads to one state: 0 1 2 are above 3 4 5."
    axes = [[f"from state {s}" for s in range(1, 5)], DIRECTIONS]
    expect(mdp.P[1:5] @ np.arange(6), lands, law, axes=axes)


@given(rows=sides, columns=sides, slip=st.sampled_from([0.0, 0.2, 0.5, 0.75, 1.0]))
@example(rows=2, columns=3, slip=0.0)
@example(rows=3, columns=2, slip=0.0)
@example(rows=3, columns=3, slip=0.2)
@example(rows=1, columns=3, slip=1.0)
@example(rows=4, columns=1, slip=0.125)
@example(rows=4, columns=4, slip=0.0)
@example(rows=6, columns=11, slip=0.01)
def test_gridworld_mdp_has_any_shape_and_slips_sideways(impl, rows, columns, slip):
    want = gridworld(rows, columns, slip)
    expect_mdp(
        expect_terminal_rows(impl.gridworld_mdp(rows, columns, slip)), want, where=~want.terminal
    )


def test_gridworld_mdp_is_by_default_the_books(impl):
    want = gridworld(4, 4, 0.0)
    expect_mdp(expect_terminal_rows(impl.gridworld_mdp()), want, where=~want.terminal)


def expect_proper(got, mdp):
    policy = expect_policy(mdp, got)
    expect(policy.max(axis=1), np.ones(mdp.n_states), "The largest entry in each row must be 1.")
    expect_ends(mdp, policy.round())


def test_proper_policy_on_a_trail(impl):
    expect_proper(impl.proper_policy(trail([0, 1])), trail([0, 1]))


@given(mdp=mazes)
@example(mdp=trail([0, 1, 2]))
@example(mdp=trail([2, 1, 0]))
@example(mdp=trail([2, 0, 3, 1]))  # No single pass over the states finds this way.
@example(mdp=trail([0, 1, 2], chance=1e-6))  # The likeliest outcome leads nowhere.
@example(mdp=side_by_side(trail([0, 1]), trail([1, 0])))  # Each part has its own way out.
@example(mdp=gridworld(3, 3))
@example(mdp=gridworld(2, 4, slip=0.2))
@example(mdp=as_maze(untidy()[0]))
@example(mdp=trail(range(24)))
def test_proper_policy_is_deterministic_and_ends(impl, mdp):
    expect_proper(impl.proper_policy(mdp), mdp)


def expect_solved(got, mdp, V_star, tol=1e-6):
    V, policy = pair(got, "(V, policy)")
    expect(V, V_star, "V must be V*: minus the least cost of getting out.", tol=tol)
    expect_optimal(mdp, policy, V_star)


def test_proper_policy_iteration_heads_for_the_nearer_corner(impl):
    mdp = gridworld(2, 4)
    steps = np.array([0, 1, 2, 1, 1, 2, 1, 0])
    expect_solved(impl.proper_policy_iteration(mdp), mdp, -steps)


@given(mdp=mazes)
@example(mdp=trail([0, 1, 2]))  # No constant policy ends, and nor does the cheapest step.
@example(mdp=trail([1, 0], chance=0.25))  # The way out is not sure to be taken.
@example(mdp=gridworld(2, 3, slip=0.5))
@example(mdp=as_maze(untidy()[0]))
@example(mdp=shortcuts(3, gain=1e-5))
@example(mdp=shortcuts(12, gain=0.5))
def test_proper_policy_iteration_finds_the_cheapest_way_out(impl, mdp):
    expect_solved(impl.proper_policy_iteration(mdp), mdp, least_cost(mdp))


def test_proper_policy_iteration_ends_when_all_actions_tie(impl):
    last = np.arange(12) == 11
    mdp = MDP(np.tile(last, (12, 4, 1)), np.full((12, 4), -1), 1.0, terminal=last)
    expect_solved(impl.proper_policy_iteration(mdp), mdp, last - 1)


def test_proper_policy_iteration_switches_for_a_small_gain(impl):
    dearer = -1 - 3e-7
    mdp = waiting_rooms([[dearer, -1], [-1, dearer]], steps=5)
    expect_solved(impl.proper_policy_iteration(mdp), mdp, [-5, -5, 0])


def test_proper_policy_iteration_lets_values_be_very_low(impl):
    def expect_worth(impl, value):
        mdp = waiting_rooms([[0, value - abs(value) / 50, value]], steps=1)
        expect_solved(impl.proper_policy_iteration(mdp), mdp, [value, 0], tol=1e-9 * abs(value))

    expect_no_floor(impl, expect_worth)


def test_proper_policy_iteration_goes_on_for_over_20_rounds(impl):
    expect_over_20_rounds(impl, "proper_policy_iteration")


def test_proper_policy_iteration_goes_on_for_over_10000_sweeps(impl):
    mdp = waiting_rooms([[-2]], steps=500)
    expect_solved(impl.proper_policy_iteration(mdp), mdp, [-1000, 0])
