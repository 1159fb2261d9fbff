"""Known mistakes in blackjack_mdp."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable

import numpy as np

from checker.mistakes import HANGS, Catalogue, Identity, Trial, always, each, step
from checker.mistakes.catalogues.building import BAD_ROWS
from checker.mistakes.trials import error_sign
from checker.models import MDP, Array
from checker.models.blackjack import Hand, with_card
from checker.oracle.stories import DECK, blackjack
from checker.stories.situations import table

Draw = Callable[[Hand, int], Hand]
HANDS = list(itertools.product(range(12, 22), (False, True)))
YOURS = np.array([total for total, _ in HANDS])


def game(deck: tuple[int, ...] = DECK, dealer_sticks: int = 17) -> MDP:
    cards, shown = chances(deck), sorted(set(deck))
    your_draw, dealers_draw = draws((with_card, with_card))
    your_most, dealers_most = highest((21, 21))
    stops, pay = stopping(dealer_sticks), payoffs()

    @functools.cache
    def showdown(hand: Hand) -> Array:
        """What each of your hands can expect against this one."""
        if hand[0] > dealers_most:
            return dealer_bust(pay, hand[0])
        if (stop := np.asarray(stops(hand))).all():
            return pay(hand[0])
        later = sum(p * showdown(dealers_draw(hand, card)) for card, p in cards.items())
        return np.where(stop, pay(hand[0]), later)

    hit = np.zeros((len(HANDS), len(HANDS) + 1))  # The last column is for going bust.
    for (h, hand), (card, p) in itertools.product(enumerate(HANDS), cards.items()):
        after = your_draw(hand, card)
        column = HANDS.index(after) if after[0] <= your_most else -1
        hit[h, column] = added(hit[h, column], p)
    states = [(total, card, ace) for total, ace in HANDS for card in shown]
    P, R = np.zeros((len(states) + 1, 2, len(states) + 1)), np.zeros((len(states) + 1, 2))
    P[:-1, 1, :-1] = np.kron(hit[:, :-1], np.eye(len(shown)))
    P[:-1, 1, -1] = hit[:, -1].repeat(len(shown))
    P[:-1, 0, -1], P[-1, :, -1] = 1, staying_over(1.0)
    R[:-1, 0] = np.transpose([showdown(first_card(dealers_draw, card)) for card in shown]).ravel()
    R[:-1, 1] = bust(P[:-1, 1, -1])
    over = np.arange(len(P)) == len(states)
    return MDP(P, R, 1, over, states=[*states, "over"], actions=("stick", "hit"))


@step
def chances(deck: tuple[int, ...]) -> dict[int, float]:
    return {card: count / len(deck) for card, count in Counter(deck).items()}


chances.mistakes(
    cards_equally_likely=lambda deck: chances(tuple(set(deck))),
    deck_hard_coded=[
        lambda deck: chances(DECK),
        lambda deck: {card: deck.count(card) / 13 for card in deck},
    ],
)


@step
def added(so_far: float, chance: float) -> float:
    return so_far + chance


added.mistakes(repeats_overwritten=lambda so_far, chance: chance)


staying_over = Identity[float]()  # The chance that the end leads to itself.
staying_over.mistakes(row_left_empty=always(0))


def for_either(wrong: Draw) -> list[Callable[..., tuple[Draw, Draw]]]:
    """Versions in which both players draw wrongly, only you do, and only the dealer does."""
    return always((wrong, wrong), (wrong, with_card), (with_card, wrong))


def dropping(total: int, usable_ace: bool) -> Hand:
    return (total - 10, False) if total > 21 and usable_ace else (total, usable_ace)


def never_drops(hand: Hand, card: int) -> Hand:
    return (hand[0] + card, True) if hand[1] else with_card(hand, card)


def stays_usable(hand: Hand, card: int) -> Hand:
    total, usable_ace = with_card(hand, card)
    return total, usable_ace or hand[1]


def always_eleven(hand: Hand, card: int) -> Hand:
    return (hand[0] + 11, False) if card == 1 and hand[0] > 10 else with_card(hand, card)


draws = Identity[tuple[Draw, Draw]]()  # How a card changes your hand, and the dealer's.
draws.mistakes(
    ace_never_drops=for_either(never_drops),
    ace_stays_usable=for_either(stays_usable)[:2],
    ace_always_eleven=for_either(always_eleven)[:2],
    drawn_ace_is_one=for_either(lambda hand, card: dropping(hand[0] + card, hand[1]))[:1],
    second_ace_spoils_first=for_either(
        lambda hand, card: dropping(hand[0] + (11 if card == 1 else card), hand[1] or card == 1)
    ),
    usable_ace_forgotten=for_either(
        lambda hand, card: (with_card(hand, card)[0], card == 1 and hand[0] <= 10)
    ),
)


@step
def first_card(draw: Draw, card: int) -> Hand:
    return (11, True) if card == 1 else (card, False)


first_card.mistakes(
    dealers_ace_is_one=lambda draw, card: (card, False),
    ace_never_drops=lambda draw, card: (11 if card == 1 else card, False),
)
first_card.style(lambda draw, card: draw((0, False), card), matters_to=[draws])


highest = Identity[tuple[int, int]]()  # The most that you and the dealer can have, and not be bust.
highest.mistakes(bust_at_21=always((20, 20), (20, 21), (21, 20)))


@step
def stopping(limit: int) -> Callable[[Hand], bool | Array]:
    """Whether the dealer stops on a hand."""
    return lambda hand: hand[0] >= limit


stopping.mistakes(
    dealer_stops_late=lambda limit: stopping(limit + 1),
    dealer_limit_hard_coded=lambda limit: stopping(17),
    dealer_hits_soft=lambda limit: lambda hand: hand[0] >= limit + hand[1],
    dealer_plays_to_win=lambda limit: lambda hand: (hand[0] >= limit) | (hand[0] > YOURS),
)


@step
def payoffs() -> Callable[[int], Array]:
    """What each of your hands gets against the dealer's final total."""
    return paying((-1, 0, 1))


def paying(amounts: tuple[int, int, int]) -> Callable[[int], Array]:
    return lambda dealers: np.array(amounts)[np.sign(YOURS - dealers) + 1]


payoffs.mistakes(
    draw_not_zero=each([(-1, 1, 1), (-1, -1, 1)], paying),
    loss_is_free=each([(0, 0, 1)], paying),
)


@step
def dealer_bust(pay: Callable[[int], Array], total: int) -> Array:
    return np.ones(len(HANDS))


dealer_bust.mistakes(
    dealer_bust_not_a_win=[lambda pay, total: pay(total), lambda pay, total: 0 * YOURS]
)


@step
def bust(chance: Array) -> Array:
    return -chance


bust.mistakes(
    bust_is_free=lambda chance: 0 * chance,
    bust_not_weighted=lambda chance: -1.0 * (chance > 0),
)


dealer_draws_for_ever = error_sign("dealer-draws-for-ever", "RecursionError")


def dealer_hands_not_kept(trials: list[Trial]) -> bool:
    return trials[0].got is HANGS and not any(trial.wrong for trial in trials[1:])


def aces_mishandled(trials: list[Trial]) -> bool:
    """Not every deck with an ace need show it."""
    decks = [(trial.args or [DECK])[0] for trial in trials if trial.wrong]
    return trials[0].shaped and len(decks) > 2 and all(1 in deck for deck in decks)


blackjack_mdp = Catalogue(
    blackjack,
    [((1, 6, 10, 10), 17), ((6, 10), 17), ((1, 2, 9), 16), ((7, 7, 9), 14), ((1, 3, 8), 19)],
    view=lambda mdp, *rules: table(*rules).values(mdp),
    model=game,
    signs=[*BAD_ROWS, dealer_draws_for_ever, dealer_hands_not_kept, aces_mishandled],
    seconds=0.3,
)
