"""What the gambler's MDP, her chances and her stakes must satisfy."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker.expect import expect, expect_mdp, expect_optimal, expect_terminal_rows, passes
from checker.oracle.episodes import best_chances, gambler
from checker.strategies.episodes import sticky_gambler

goals = st.integers(2, 9)
coins = st.sampled_from([0.4, 0.25, 0.5, 0.75, 0.9, 0.1, 0.0, 1.0])


def test_gambler_mdp_with_a_goal_of_two(impl):
    mdp = expect_terminal_rows(impl.gambler_mdp(2, 0.4))
    law = "With a goal of 2, the capitals are 0, 1 and 2, and the stakes are 0 and 1."
    expect(mdp.R.shape, (3, 2), law, axes=[("states", "actions")])
    law = "From a capital of 1, a stake of 0 stays put. A stake of 1 is lost, or reaches the goal."
    expect(mdp.P[1], [[0, 1, 0], [0.6, 0, 0.4]], law, axes=["stake {}", "to capital {}"])
    law = "From a capital of 1, the expected reward is the chance of reaching the goal at once."
    expect(mdp.R[1], [0, 0.4], law, axes=["stake {}"])


@given(goal=goals, heads=coins)
@example(goal=4, heads=0.25)
@example(goal=5, heads=0.4)
@example(goal=7, heads=0.555)
@example(goal=104, heads=0.4)
def test_gambler_mdp_has_any_goal_and_coin(impl, goal, heads):
    want = gambler(goal, heads)
    expect_mdp(expect_terminal_rows(impl.gambler_mdp(goal, heads)), want, where=~want.terminal)


def test_gambler_mdp_is_by_default_the_books(impl):
    want = gambler(100, 0.4)
    expect_mdp(expect_terminal_rows(impl.gambler_mdp()), want, where=~want.terminal)


def test_winning_chances_with_a_goal_of_four(impl):
    want = [0, 0.4 * 0.4, 0.4, 0.4 + 0.6 * 0.4, 0]
    law = "These are the chances that the lesson works by hand."
    by_hand = [
        "The game is over: 0",
        "Win twice: heads * V[2] = 0.4 * 0.4 = 0.16",
        "Stake it all: heads = 0.4",
        "Win, or fall to 2: heads + (1 - heads) * V[2] = 0.4 + 0.6 * 0.4 = 0.64",
        "The game is over: 0",
    ]
    expect(impl.winning_chances(gambler(4, 0.4)), want, law, tol=1e-6, working=lambda s: by_hand[s])


def expect_random_walk(impl, goal, heads):
    odds, capital = (1 - heads) / heads, np.arange(goal)
    want = [*((1 - odds**capital) / (1 - odds**goal)), 0]
    law = "With a kind coin it is best to stake 1 each time, and the chances have a closed form."
    expect(impl.winning_chances(gambler(goal, heads)), want, law, tol=1e-6)


def test_winning_chances_with_a_kind_coin_are_those_of_a_random_walk(impl):
    expect_random_walk(impl, 6, 0.55)


@given(goal=goals, heads=coins)
def test_winning_chances_are_those_of_the_best_play(impl, goal, heads):
    mdp = gambler(goal, heads)
    law = "V must be the best chance of winning from each capital, and 0 once the game is over."
    expect(impl.winning_chances(mdp), best_chances(mdp), law, tol=1e-6)


def test_winning_chances_go_on_for_thousands_of_sweeps(impl):
    def expect_even_chances():
        got = impl.patiently(1).winning_chances(sticky_gambler(tosses=200))
        expect(got, [0, 0.5, 0], "The coin is fair.", tol=3e-7)

    # A real game this slow takes plain loops many seconds. The sticky one needs as many sweeps,
    # of three states, so code that solves it is spared the real one. Only the real one counts.
    if not passes(expect_even_chances):
        expect_random_walk(impl.patiently(40), 32, 0.52)


def test_best_stakes_with_a_goal_of_four(impl):
    mdp, V = gambler(4, 0.25), np.array([0, 1, 4, 7, 0]) / 16
    expect_optimal(mdp, impl.best_stakes(mdp, V), V)


@given(goal=goals, heads=coins, rounding=st.sampled_from([0.0, 1e-13, -1e-13]))
@example(goal=4, heads=0.4, rounding=1e-13)  # Stake 0 comes out a hair ahead.
@example(goal=6, heads=0.6, rounding=0.0)  # Bold play is not always best.
@example(goal=4, heads=0.0, rounding=0.0)  # Every stake ties, at 0.
@example(goal=8, heads=0.49999, rounding=0.0)  # The best stakes are only just the best.
@example(goal=8, heads=0.50001, rounding=0.0)
@example(goal=16, heads=0.499999, rounding=0.0)  # A margin of 1e-6 takes worse stakes for ties.
@example(goal=40, heads=0.4, rounding=-1e-13)
def test_best_stakes_are_optimal_and_end(impl, goal, heads, rounding):
    mdp = gambler(goal, heads)
    V = best_chances(mdp)
    rounded = V * (1 + rounding * (-1) ** np.arange(goal + 1))
    expect_optimal(mdp, impl.best_stakes(mdp, rounded), V)
