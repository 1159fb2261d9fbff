"""What an MDP made from a table of outcomes must satisfy."""

import numpy as np
from hypothesis import example, given

from checker.expect import expect, expect_terminal_rows
from checker.strategies import gammas
from checker.strategies.episodes import tables


def expect_faithful(got, table, gamma):
    """Each of the table's pairs keeps its chances of going on and of ending, and its reward."""
    mdp = expect_terminal_rows(got)
    S, A = len(table), len(table[0])
    states = [*(f"s{s}" for s in range(S)), "end"]
    law = "The MDP has the table's actions, and its states with one more."
    expect(mdp.R.shape, (S + 1, A), law, axes=[("states", "actions")])
    expect(mdp.gamma, gamma, "The MDP's gamma is not the one that was given.")
    expect(mdp.terminal, [0] * S + [1], "Only the added state is terminal (1).", axes=[states])
    expect(mdp.legal[:S], np.ones((S, A)), "Every action is legal (1).", axes=["s{}", "a{}"])

    def mean(of):
        return [
            [sum(p * of(*rest) for p, *rest in table[s][a]) for a in range(A)] for s in range(S)
        ]

    law = (
        "P[s, a, t] adds up the outcomes that go on to t. Those that are terminated go to the end."
    )
    P = mean(lambda t, reward, terminated: np.arange(S + 1) == (S if terminated else t))
    expect(mdp.P[:S], P, law, axes=["s{}", "a{}", [f"to {state}" for state in states]])
    law = "R[s, a] is the mean reward of all the outcomes, terminated or not."
    expect(mdp.R[:S], mean(lambda t, reward, terminated: reward), law, axes=["s{}", "a{}"])


def test_mdp_from_outcomes_on_the_table_of_the_lesson(impl):
    table = {
        0: {0: [(0.5, 1, 0, False), (0.25, 1, -4, False), (0.25, 1, 8, True)]},
        1: {0: [(1.0, 0, 2, False)]},
    }
    expect_faithful(impl.mdp_from_outcomes(table, 0.9), table, 0.9)


@given(table=tables, gamma=gammas)
# Nothing ever ends.
@example(table={0: {0: [(1.0, 0, 1.5, False)]}}, gamma=0.5)
# As on FrozenLake: one outcome is listed twice, and a hole ends the episode again and again.
@example(table={0: {0: [(1 / 3, 0, 1, False)] * 2 + [(1 / 3, 0, 0, True)]}}, gamma=0.5)
@example(table={0: {0: [(1.0, 1, 1, True)]}, 1: {0: [(1.0, 1, 0, True)]}}, gamma=1.0)
# As in Taxi: one action enters a state to end the episode, and another to carry on.
@example(table={0: {0: [(1.0, 0, 20, True)], 1: [(1.0, 0, -1, False)]}}, gamma=0.5)
# Two different outcomes end the episode.
@example(table={0: {0: [(0.5, 0, 1, True), (0.5, 0, 2, True)]}}, gamma=0.5)
# Many outcomes, one of them rare and costly.
@example(
    table=[[[(0.111111, 0, r, r > 5) for r in range(9)] + [(1e-6, 0, -1e6, False)]]], gamma=0.5
)
# Lists, and dicts whose keys are not in order.
@example(table=[[[(1.0, 1, 1, False)]], [[(1.0, 0, 2, True)]]], gamma=0.5)
@example(table={1: {0: [(1.0, 0, 2, True)]}, 0: {0: [(1.0, 1, 1, False)]}}, gamma=0.5)
@example(table={0: {1: [(1.0, 0, 2, True)], 0: [(1.0, 0, 1, False)]}}, gamma=0.5)
# As in CliffWalking: NumPy's own integers and truth values.
@example(table={0: {0: [(0.5, np.int64(0), -1, np.False_), (0.5, 0, 1, np.True_)]}}, gamma=0.5)
# Nothing leads to the last state, and its actions outnumber the states.
@example(table=[[[(1.0, 0, s - a, a == 3)] for a in range(5)] for s in range(2)], gamma=0.5)
def test_mdp_from_outcomes_keeps_every_chance_and_reward(impl, table, gamma):
    expect_faithful(impl.mdp_from_outcomes(table, gamma), table, gamma)
