"""Jack's MDP holds each state's legal moves, transitions and rewards. `impl` is under test."""

from dataclasses import replace
from functools import partial

import numpy as np
from hypothesis import example, given

from checker.expect import expect_mdp
from checker.models import MDP
from checker.oracle import jack as truth
from checker.oracle import sums
from checker.strategies.jack import BUSY, COIN_LOTS, EXTREMES, NEIGHBOURS, SMALL, jacks

from .speed import FULL_SIZE, builds_quickly


def expect_jack(impl, jack):
    expect_mdp(impl.jack_mdp(jack), truth.mdp(jack), working=partial(sums.jack_mdp_reward, jack))


def test_jack_mdp_by_hand(impl):
    # The mornings (0, 0), (0, 1), (1, 0) and (1, 1): where each leads, and what it earns.
    lot = [[0.25, 0.75], [0.125, 0.875]]
    leads_to, earns = np.kron(lot, lot), np.array([0, 5, 5, 10])
    # The morning that each state reaches by the moves -1, 0 and 1, or -1 if it may not.
    morning = np.array([[-1, 0, -1], [2, 1, -1], [-1, 2, 1], [2, 3, 1]])
    want = MDP(
        P=leads_to[morning],
        R=earns[morning] - [2, 0, 2],
        gamma=0.9,
        legal=morning >= 0,
        states=[(0, 0), (0, 1), (1, 0), (1, 1)],
        actions=["move -1", "move 0", "move 1"],
    )
    expect_mdp(impl.jack_mdp(COIN_LOTS), want, working=partial(sums.jack_mdp_reward, COIN_LOTS))


@given(jack=jacks)
@example(jack=SMALL)
@example(jack=BUSY)
@example(jack=replace(COIN_LOTS, rental_income=0.0))  # A legal move may earn exactly 0.
def test_jack_mdp_holds_the_average_day_of_each_state_and_move(impl, jack):
    expect_jack(impl, jack)


def test_jack_mdp_has_every_move_even_if_it_is_never_legal(impl):
    for jack in EXTREMES:
        expect_jack(impl, jack)


def test_jack_mdp_does_not_confuse_similar_rentals(impl):
    for jack in NEIGHBOURS:
        expect_jack(impl, jack)


def test_jack_mdp_of_lots_as_large_as_the_books(impl):
    if builds_quickly(impl, "jack_mdp"):
        expect_jack(impl.patiently(30), FULL_SIZE)
    else:
        impl.note(
            "jack_mdp does far more work than it needs to, so it was checked on small lots only, "
            "and the book's 4,221 pairs will be slow. Call lot_transitions once for each lot, "
            'before the loops: see "Two tables" in the lesson of e12.'
        )
