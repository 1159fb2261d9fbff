"""A failure shows the sum for the wrong entry, and the policy that the learner returned."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from checker.course import built_in
from checker.engine import tables
from checker.engine.impl import Call
from checker.expect import Mismatch, expect, expect_ends
from checker.models import chain
from checker.oracle import jack as truth
from checker.oracle import sums
from checker.strategies.episodes import trail
from checker.strategies.jack import SMALL
from checker.terminal import render


def test_a_wrong_sweep_is_worked_out_with_its_inputs(verdict, code_with):
    source = "\nevaluation_sweep = lambda mdp, policy, V: V + 0"
    failure = verdict("e04", code_with(e04=source)).failures[0]
    assert failure.working.splitlines() == [
        "Q[s0, left] = R + gamma * (P * V[s0]) = 0 + 0.9 * (1 * 1) = 0.9",
        "Q[s0, right] = R + gamma * (P * V[s1]) = 0 + 0.9 * (1 * 2) = 1.8",
        "new V[s0] = sum of policy * Q = 0.5 * 0.9 + 0.5 * 1.8 = 1.35",
    ]
    assert "1.8 = 1.35" in render.plain(render.failure(failure, Path()), 80)


def test_each_sum_about_jack_adds_up_to_the_expected_number():
    P, (table, _) = truth.mdp(SMALL, 1, 1, 4.0), truth.lots(SMALL)
    terms = {"free_moves": 1, "parking_limit": 1, "parking_fee": 4.0}
    cases = [(sums.lot_transition(1.5, 2.5, 3, *at), table[at]) for at in np.ndindex(4, 4)]
    cases += [(sums.jack_mdp_reward(SMALL, *at, **terms), P.R[*at]) for at in np.argwhere(P.legal)]
    cases += [(sums.jack_transition(SMALL, (2, 1), 1, 0, 3), P.P[9, 3, 3])]
    cases += [(sums.rentals(2.5, 3), truth.rentals(2.5, 3))]
    for working, want in cases:
        *_, figures, total = working.split(" = ")
        assert [eval(figures), float(total)] == pytest.approx([want, want], rel=1e-4)


def test_a_policy_that_never_ends_is_shown_with_where_it_leads():
    with pytest.raises(Mismatch) as raised:
        expect_ends(trail([0, 1, 2]), np.eye(3)[[1, 1, 0]])
    table, pointer = tables.compare(raised.value, ["s{}"])
    assert table.columns == ["", "your action", "leads to", "yours"]
    assert table.rows == [
        ["s0", "a1", "s1", "never ends"],
        ["s1", "a1", "s0", "never ends"],
        ["s2", "a0", "(terminal)", "ends"],
    ]
    assert pointer == "Look at s0."


@pytest.mark.parametrize(
    ("is_own", "shape", "axes", "place"),
    [
        (False, (3, 2), (), "s0, left"),
        (False, (3, 3), (), "[0], [0]"),
        (True, (3, 2), (), "[0], [0]"),
        (True, (3,), (), "[0]"),
        (True, (3, 3), ("day {}", "s{}"), "day 0, s0"),
    ],
)
def test_rows_are_called_states_only_if_that_is_known(is_own, shape, axes, place):
    exercise = replace(built_in().find("5"), is_own=is_own)
    with pytest.raises(Mismatch) as raised:
        expect(np.ones(shape), np.zeros(shape), "It is 0.", axes=axes)
    table, _ = tables.compare(raised.value, tables.axes_of(Call("f", (chain(),), {}), exercise))
    assert table.rows[0][0] == place
