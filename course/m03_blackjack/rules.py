"""The rules of Blackjack, as steps that its model and the helpers of that model all take."""

import functools
from collections import Counter
from collections.abc import Callable
from typing import Any

from checker.mistakes import Identity, always, each, step
from checker.models.blackjack import Hand, with_card
from checker.oracle.stories import DECK

Deck = tuple[int, ...]
Draw = Callable[[Hand, int], Hand]
Cards = Callable[[Deck], dict[int, float]]
Ends = dict[int, float]  # The chance of each of the dealer's final totals.


def for_either(right: Any, *wrongs: Any) -> list[Callable[..., Any]]:
    """Versions in which a rule is wrong for both players, only for you, and only for the dealer."""
    pairs = [[(wrong, wrong), (wrong, right), (right, wrong)] for wrong in wrongs]
    return always(*(pair for some in pairs for pair in some))


def shares(deck: Deck, size: int = 0) -> dict[int, float]:
    return {card: count / (size or len(deck)) for card, count in Counter(deck).items()}


chances = Identity[tuple[Cards, Cards]]()  # Of each card, for you and for the dealer.
chances.mistakes(
    cards_equally_likely=for_either(
        shares, lambda deck: shares(tuple(set(deck))), lambda deck: shares(tuple(range(1, 11)))
    ),
    deck_hard_coded=for_either(shares, lambda deck: shares(DECK), lambda deck: shares(deck, 13)),
    # Where your own chances don't sum to 1, MDP says so.
    dealers_cards_not_weighted=always(
        (shares, lambda deck: shares(deck, 1)),
        (shares, lambda deck: shares(deck, 10)),
        (shares, lambda deck: shares(deck, len(set(deck)))),
        (shares, lambda deck: shares(tuple(set(deck)), len(deck))),
    ),
)


def dropping(total: int, usable_ace: bool, most: int = 21, by: int = 10) -> Hand:
    return (total - by, False) if total > most and usable_ace else (total, usable_ace)


def raised_then_dropped(room: int, most: int, by: int, hand: Hand, card: int) -> Hand:
    """The usual way to add a card. It is right with 21, 21 and 10."""
    if card == 1 and hand[0] + 11 <= room:
        return hand[0] + 11, True
    return dropping(hand[0] + card, hand[1], most, by)


def counted_low(room: int, hand: Hand, card: int) -> Hand:
    """The other way, which is right with 21."""
    lowest = hand[0] + card - 10 * hand[1]
    return (
        (lowest + 10, True) if (hand[1] or card == 1) and lowest + 10 <= room else (lowest, False)
    )


def never_drops(hand: Hand, card: int) -> Hand:
    return (hand[0] + card, True) if hand[1] else with_card(hand, card)


def stays_usable(hand: Hand, card: int) -> Hand:
    total, usable_ace = with_card(hand, card)
    return total, usable_ace or hand[1]


def always_eleven(hand: Hand, card: int) -> Hand:
    return (hand[0] + 11, False) if card == 1 and hand[0] > 10 else with_card(hand, card)


def second_ace_eleven(hand: Hand, card: int) -> Hand:
    return dropping(hand[0] + (11 if card == 1 else card), hand[1] or card == 1)


def never_marked(hand: Hand, card: int) -> Hand:
    total, usable_ace = with_card(hand, card)
    return total, usable_ace and hand[1]


def always_drops(hand: Hand, card: int) -> Hand:
    total, usable_ace = with_card(hand, card)
    return (total - 10, False) if total > 21 else (total, usable_ace)


def twelve(hand: Hand, card: int) -> Hand:
    total, usable_ace = usual()(hand, card)
    return total + (card == 1 and hand[0] <= 10), usable_ace


def usual(room: int = 21, most: int = 21, by: int = 10) -> Draw:
    return functools.partial(raised_then_dropped, room, most, by)


draws = Identity[tuple[Draw, Draw]]()  # How a card changes your hand, and the dealer's.
draws.mistakes(
    ace_never_drops=for_either(with_card, never_drops),
    ace_stays_usable=for_either(with_card, stays_usable)[:2],
    ace_always_eleven=for_either(with_card, always_eleven)[:2],
    drawn_ace_is_one=for_either(with_card, usual(room=0))[:1],
    second_ace_spoils_first=for_either(with_card, second_ace_eleven),
    usable_ace_forgotten=for_either(
        with_card, lambda hand, card: (with_card(hand, card)[0], card == 1 and hand[0] <= 10)
    ),
    ace_not_marked_usable=for_either(with_card, never_marked)[:1],
    ace_limit_off_by_one=always(
        *((draw, draw) for draw in [usual(room=20), usual(most=20), *each([20], counted_low)])
    ),
    drops_without_ace=for_either(with_card, always_drops)[:1],
    ace_counts_twelve=for_either(with_card, twelve)[:1],
    ace_drops_by_eleven=for_either(with_card, usual(by=11))[:1],
)


@step
def first_card(draw: Draw, card: int) -> Hand:
    return (11, True) if card == 1 else (card, False)


first_card.mistakes(
    dealers_ace_is_one=[lambda draw, card: (card, False), lambda draw, card: (card, card == 1)],
    dealers_ace_not_usable=lambda draw, card: (11 if card == 1 else card, False),
    dealers_card_ignored=always((0, False)),
)
first_card.style(lambda draw, card: draw((0, False), card), matters_to=[draws])
draws.style(lambda both: (usual(), usual()), matters_to=[first_card])


highest = Identity[tuple[int, int]]()  # The most that you and the dealer can have, and not be bust.
highest.mistakes(
    bust_at_21=always((20, 20), (20, 21), (21, 20)), dealer_survives_22=always((21, 22))
)


@step
def stopping(limit: int) -> Callable[[int], tuple[int, int]]:
    """From your total, those at which the dealer stops: without a usable ace, and with one."""
    return lambda yours: (limit, limit)


stopping.mistakes(
    dealer_stops_late=lambda limit: stopping(limit + 1),
    dealer_stops_early=lambda limit: stopping(limit - 1),
    dealer_limit_hard_coded=lambda limit: stopping(17),
    dealer_hits_soft=lambda limit: lambda yours: (limit, limit + 1),
    dealer_plays_to_win=[
        lambda limit: lambda yours: (min(limit, yours + 1),) * 2,
        lambda limit: lambda yours: (max(limit, yours),) * 2,
        lambda limit: lambda yours: (yours, yours),
    ],
)


@step
def merging() -> Callable[[float, float, float], float]:
    """A total's chance, from what it had so far, a card's chance, and its chance after that."""
    return lambda so_far, card, later: so_far + card * later


merging.mistakes(
    dealers_totals_overwritten=always(lambda so_far, card, later: card * later),
    later_chance_dropped=always(lambda so_far, card, later: so_far + card),
)


@step
def lumping() -> int:
    """Totals from this one up share an entry."""
    return 99


lumping.style(lambda: 22, matters_to=[merging])


@step
def listed(cards: dict[int, float], deck: Deck) -> list[tuple[int, float]]:
    """Cards of one value may be a single outcome, or an outcome each."""
    return list(cards.items())


listed.style(lambda cards, deck: [(card, 1 / len(deck)) for card in deck], matters_to=[merging])


def dealer(deck: Deck, draw: Draw) -> Callable[[Hand, tuple[int, int]], Ends]:
    """How a hand ends, given the totals at which the dealer stops."""
    cards = listed(chances((shares, shares))[1](deck), deck)
    merge, top = merging(), lumping()

    @functools.cache
    def ends(hand: Hand, limits: tuple[int, int]) -> Ends:
        if hand[0] > 21 or hand[0] >= limits[hand[1]]:
            return {min(hand[0], top): 1.0}
        found: Ends = {}
        for card, chance in cards:
            for total, later in ends(draw(hand, card), limits).items():
                found[total] = merge(found.get(total, 0.0), chance, later)
        return found

    return ends


# For a loss, a draw, a win and a dealer who is bust. None if a bust total is compared like others.
payoffs = Identity[tuple[int, int, int, int | None]]()
payoffs.mistakes(
    draw_not_zero=always((-1, 1, 1, 1), (-1, -1, 1, 1)),
    loss_is_free=always((0, 0, 1, 1)),
    higher_total_wins_nothing=always((-1, 0, 0, 1)),
    winner_reversed=always((1, 0, -1, 1), (1, 0, -1, -1)),
    loss_counted_as_win=always((1, 0, 1, 1)),
    dealer_bust_not_a_win=always((-1, 0, 1, None), (-1, 0, 1, 0)),
)


draw_at_21 = Identity[int]()
draw_at_21.mistakes(twenty_one_always_wins=always(1))


def sticking(deck: Deck, dealer_sticks: int) -> Callable[[int, int], float]:
    """The reward for sticking, from your total and the dealer's card."""
    draw, most = draws((with_card, with_card))[1], highest((21, 21))[1]
    ends, limits = dealer(deck, draw), stopping(dealer_sticks)
    loss, tie, win, bust = payoffs((-1, 0, 1, 1))
    top_tie = draw_at_21(tie)
    first = functools.cache(lambda shown: first_card(draw, shown))

    def pay(yours: int, dealers: int) -> int:
        if dealers > most and bust is not None:
            return bust
        if yours == dealers:
            return top_tie if yours == 21 else tie
        return win if yours > dealers else loss

    def reward(yours: int, shown: int) -> float:
        finals = ends(first(shown), limits(yours))
        return sum(chance * pay(yours, total) for total, chance in finals.items())

    return reward
