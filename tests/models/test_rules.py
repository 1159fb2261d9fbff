"""`mdp_from_rules` finds what can be reached, and says what is wrong with bad rules."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings

from checker import oracle
from checker.models import MDP, mdp_from_rules
from checker.models.strategies import mdps


@settings(max_examples=40, derandomize=True, deadline=None)
@given(mdps())
def test_the_rules_of_an_mdp_give_its_values_back(mdp):
    def outcomes(s, a):
        assert not mdp.terminal[s]
        halves = [(p / 2, t, mdp.R[s, a]) for t, p in enumerate(mdp.P[s, a])]
        return halves * 2 if mdp.legal[s, a] else []

    built = mdp_from_rules(1, range(mdp.n_actions), outcomes, mdp.gamma, lambda s: mdp.terminal[s])
    assert built.states[0] == 1
    assert np.allclose(oracle.optimal_value(built), oracle.optimal_value(mdp)[list(built.states)])


def test_states_are_sorted_after_the_start_and_impossible_ones_are_left_out():
    listed = [(0.5, "over", 4), (0.25, 2, 0), (0.25, 1, 0), (0, 7, 9)]
    mdp = mdp_from_rules(3, ["go"], lambda *_: listed, 1, lambda state: state == "over")
    assert mdp.states == (3, 1, 2, "over")
    assert mdp.R[:, 0].tolist() == [2, 2, 2, 0]


@pytest.mark.parametrize(
    ("listed", "words"),
    [
        (None, r"outcomes\('a', 'go'\) gave None"),
        ((1, "a", 0), "must give a list of"),
        ([("a", 1, 0)], r"one entry is \('a', 1, 0\)"),
        ([(5, "a", 0)], "the probability 5"),
        ([(np.nan, "a", 0)], "the probability nan"),
        ([(1, [0, 1], 0)], r"next state \[0, 1\]"),
        ([(0.5, "a", 0)], "state 'a', action 'go' sum to 0.5"),
        ([], "'a' has no legal action.*is_terminal"),
        (((0.5**n, n, 0) if n < 9 else (1e-9, n, 0) for n in itertools.count(1)), "5,000 states"),
    ],
)
def test_bad_rules_are_refused(listed, words):
    with pytest.raises((TypeError, ValueError), match=words):
        mdp_from_rules("a", ["go"], lambda *_: listed, 0.9)


def test_other_starts_add_states_that_the_start_never_reaches():
    mdp = mdp_from_rules(0, ["go"], lambda n, _: [(1, n // 2, 0)], 0.9, other_starts=[5, 0])
    assert mdp.states == (0, 1, 2, 5)


def test_many_actions_lower_the_limit_on_states():
    with pytest.raises(ValueError, match="more than 500 states"):
        mdp_from_rules(0, range(1000), lambda n, a: [(1, n + a, 0)], 0.9)


@pytest.mark.parametrize(
    ("module", "function"), [("e03_tables", "build_mdp"), ("e17_gymnasium", "mdp_from_outcomes")]
)
def test_it_does_not_do_the_exercises_on_filling_arrays(module, function):
    scope = {"__name__": f"exercises.{module}", "build": mdp_from_rules}
    call = "build(0, 'a', lambda *_: [(1, 0, 0)], 0.9)"
    exec(f"def {function}(): {call}\ndef experiment(): return {call}", scope)
    assert scope["experiment"]().n_states == 1
    with pytest.raises(RuntimeError, match=f"{function} may not use"):
        scope[function]()


@pytest.mark.parametrize("legal", [None, [[True, True], [False, False]]])
def test_a_terminal_state_needs_no_row(legal):
    P = [[[0.5, 0.5], [0, 1]], [[0, 0], [0, 0]]]
    mdp = MDP(P, [[2, 3], [0, 0]], 1, [False, True], legal)
    assert np.allclose(oracle.optimal_value(mdp), [4, 0])
    with pytest.raises(ValueError, match="state 1"):
        MDP(P, [[2, 3], [0, 0]], 1, None, legal)
