"""Blackjack, solved exactly.

Sutton & Barto use this game (example 5.1) to show a world that is easy to play but hard to write
as a table, so they estimate its values from half a million games. You will write the table anyway,
and get the exact values.

The story
---------

Each card is drawn from `deck`, where every entry is equally likely, and is then put back. The usual
deck has an ace, written as 1, the cards 2 to 9, and four cards that count 10.

A hand's total is the sum of its cards, except that one ace counts 11 if that does not take the
total over 21. Such an ace is called usable. A hand over 21 is bust.

1. The dealer draws one card, which you can see. You draw until you have at least 12, since below
   that a card can do no harm. Your choices start here.
2. You may "hit" and draw a card, as often as you like. If you go bust, you lose at once.
3. Or you "stick". The dealer then draws, and stops as soon as the total is dealer_sticks or more,
   with a usable ace or without. If the dealer goes bust, you win. If not, the higher total wins,
   and equal totals are a draw.

A win pays 1, a loss -1 and a draw 0, and nothing is discounted. A 21 is just a 21, however it was
made.

What can be left out?
---------------------

Use the method of m01. The cards go back, so those that you have seen say nothing about the next
one. Of your own hand, the total is not quite enough. Ace and 6 is 17, and so is 10 and 7. But draw
a 9, and the first hand becomes 16, as its ace drops to 1, while the second is bust. So a state is
your total, the dealer's card, and whether you have a usable ace. Two aces are never usable at once,
since they would make 22.

A step runs from one choice to the next
---------------------------------------

The dealer may draw many cards, but you make no choice then. So the dealer's whole turn can be the
random part of one step, your "stick". You only need the chance of each final total.

Build the model from three helpers, in order. Each is checked as soon as you have written it. Only
`blackjack_mdp` earns the mark, so you may also solve it in your own way.

First, `add_card` gives a hand after one more card. You and the dealer both use it.

>>> print(add_card(0, False, 1), add_card(17, True, 9), add_card(17, False, 9))
(11, True) (16, False) (26, False)

Second, `dealer_ends` gives the chance of each final total. That is a small problem of the kind that
you have been solving all along. To know how a hand ends, look one card ahead:

    ends(hand) = the hand's own total, for certain, if that is dealer_sticks or more
    ends(hand) = the mean over the cards of ends(hand with that card), if not

Take a deck of just 6 and 10, and a dealer who has a 10. Half the time the next card makes 20. The
other half it makes 16, and then either card is bust:

>>> for total, chance in sorted(dealer_ends(10, False, (6, 10), 17).items()):
...     print(total, chance)
20 0.5
22 0.25
26 0.25

Many orders of cards lead to the same hand. Work each hand out only once, or the full deck will be
very slow. The line `@functools.cache` above the `def` does that for you.

Third, `stick_reward` weights each win, loss and draw by its chance. Against that dealer, a 16 wins
half the games and loses the rest. A 20 wins half and draws the rest:

>>> print(stick_reward(16, 10, (6, 10), 17), stick_reward(20, 10, (6, 10), 17))
0.0 0.5

Now list the outcomes of one step, for `mdp_from_rules` from m01. A "stick" has one outcome, which
ends the game. A "hit" has one for each card in the deck. Start from a state "deal", in which the
dealer's card is drawn. There, and below 12, only "hit" is legal: return [] for "stick".

The game ends, so you need a state "over", and `is_terminal=lambda state: state == "over"`. With no
discount, that is how a solver knows that the game ends. Without it, the equation for the end is
V = 0 + V, which is true for any V. If you fill the arrays yourself, let "over" lead to itself and
pay 0: the checks ask for that row.

The book's number
-----------------

The book follows the policy "stick only on 20 or 21", from a 13 with a usable ace against a 2. After
a hundred million games it reports -0.27726 (example 5.4). Your model needs no games at all:

>>> from .e04_evaluation import policy_evaluation
>>> mdp = blackjack_mdp()
>>> policy = mdp.legal / mdp.legal.sum(axis=1, keepdims=True)
>>> for s, label in enumerate(mdp.states):
...     if isinstance(label, tuple) and len(label) == 3:
...         choice = "stick" if label[0] >= 20 else "hit"
...         policy[s] = [action == choice for action in mdp.actions]
>>> print(round(policy_evaluation(mdp, policy)[mdp.states.index((13, 2, True))], 6))
-0.277204

`kata show twenty-one` draws the best play in your model, as in the book's figure 5.2.

Predict
-------

1. You have 13 and no usable ace. It is a poor hand, and a card is more likely to help than to bust
   you. Do you hit against a dealer's 6? Against a 7?
2. You have 17 with a usable ace. Is there any dealer's card against which you should stick?

`kata answers m3` has the answers.
"""

import functools
import itertools  # noqa: F401 (in case you list the states yourself)
from typing import Any

import numpy as np  # noqa: F401 (in case you fill the arrays yourself)

from checker.models import MDP, mdp_from_rules

DECK = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)


def add_card(total: int, usable_ace: bool, card: int) -> tuple[int, bool]:
    """A hand's (total, usable_ace) after one more card, from 1 to 10.

    An empty hand is (0, False). The hand is not bust yet, but the new total may be over 21.
    """
    raise NotImplementedError


def dealer_ends(
    total: int, usable_ace: bool, deck: tuple[int, ...], dealer_sticks: int
) -> dict[int, float]:
    """The chance of each total that the dealer may end on from this hand, as {total: chance}.

    Any total over 21 means bust.
    """
    raise NotImplementedError


def stick_reward(total: int, shown: int, deck: tuple[int, ...], dealer_sticks: int) -> float:
    """The expected reward for sticking on `total`, when the dealer has only the card `shown`."""
    raise NotImplementedError


def blackjack_mdp(deck: tuple[int, ...] = DECK, dealer_sticks: int = 17) -> MDP:
    """The game as an MDP, with the actions "stick" and "hit", and its states in any order.

    Label each state in which you choose (your total, the dealer's card, whether you have a usable
    ace), such as (13, 2, True). Totals go from 12 to 21, and the dealer's ace is 1. You may leave
    out those that the deck can't deal, and add any others, such as totals below 12.
    The deck holds cards from 1 to 10. dealer_sticks is from 12 to 21. Work out each of the dealer's
    hands only once, or it will be too slow.
    """
    raise NotImplementedError
