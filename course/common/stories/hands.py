"""Judges the steps towards Blackjack. All totals over 21 are alike: the hand is bust."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from checker.expect import Mismatch, brief, expect, expect_type, pair
from checker.models import Array
from checker.models.blackjack import Hand
from checker.oracle import stories

BUST = 22
TOTALS = [*(f"ends on {total}" for total in range(BUST)), "goes bust"]


def hand_of(got: Any) -> Hand:
    total, usable_ace = pair(got, "(total, usable_ace)")
    if not isinstance(total, Real) or np.ndim(usable_ace):
        law = f"The result should be a total and True or False, but is {brief(got)}."
        raise Mismatch(law, mistake="wrong-type")
    return (BUST, False) if float(total) > 21 else (int(float(total)), bool(usable_ace))


def chances_of(got: Any) -> Array:
    """A dict of the dealer's final totals, as an array with an entry for each of TOTALS."""
    chances = np.zeros(len(TOTALS))
    for total, chance in expect_type(got, dict, "a dict of {total: chance}").items():
        if not (isinstance(total, Integral) and int(total) >= 0 and isinstance(chance, Real)):
            entry = brief({total: chance})
            law = f"Each key should be a total and each value a chance, but yours has {entry}."
            raise Mismatch(law, mistake="wrong-type")
        chances[min(int(total), BUST)] += float(chance)
    return chances


def expect_hand(got: Any, want: Hand) -> None:
    if hand_of(got) != hand_of(want):
        raise Mismatch(f"The new hand is {want} in the story, but {brief(got)} in your code.")


def expect_dealer(got: Any, hand: Hand, deck: tuple[int, ...], sticks: int) -> None:
    yours, right = chances_of(got), stories.dealer(deck, sticks, hand)
    seen = np.flatnonzero((yours != 0) | (right != 0))
    law = "These are the chances of how the dealer's turn ends."
    expect(yours[seen], right[seen], law, axes=[[TOTALS[total] for total in seen]])


def expect_stick(got: Any, total: int, shown: int, deck: tuple[int, ...], sticks: int) -> None:
    ends = stories.dealer(deck, sticks, stories.first_hand(shown))
    law = "The reward is the chance of a win less the chance of a loss."
    expect(got, stories.sticking(total, ends), law, working=lambda: dealers_turn(ends))


def dealers_turn(ends: Array) -> str:
    chances = [f"{n if n < BUST else 'bust'}: {ends[n]:.3g}" for n in np.flatnonzero(ends)]
    return f"In the story, the dealer ends on {', '.join(chances)}."
