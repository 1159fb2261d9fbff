"""The worlds that the track "Model it yourself" tells as stories, each as one of its MDPs."""

import functools
import itertools

import numpy as np

from checker.models import MDP, Array
from checker.models.blackjack import Hand, with_card

Numbers = tuple[float, ...]
DECK = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
CHORES = ("run", "service", "replace")


@functools.lru_cache(maxsize=64)
def machine(
    profits: Numbers, risks: Numbers, service_cost: float, price: float, rush: float, gamma: float
) -> MDP:
    shape = len(profits), len(risks)
    age, dirt = np.indices(shape).reshape(2, -1)
    profit, risk, to = np.array(profits)[age], np.array(risks)[dirt], np.eye(len(age))
    worn = to[np.ravel_multi_index((age + 1, dirt + 1), shape, mode="clip")]
    P = [worn + risk[:, None] * (to[0] - worn), to[age * shape[1]], to[0 * age]]
    R = np.broadcast_arrays(profit - risk * (profit + rush), -service_cost, -price)
    states = ["new", *range(1, len(age))]
    return MDP(np.stack(P, axis=1), np.stack(R, axis=1), gamma, states=states, actions=CHORES)


@functools.lru_cache(maxsize=64)
def inventory(
    capacity: int,
    demand: Numbers,
    price: float,
    unit_cost: float,
    fee: float,
    storage: float,
    gamma: float,
) -> MDP:
    stock, order = np.indices((capacity + 1, capacity + 1))
    on_sale = np.minimum(stock + order, capacity)
    nights = np.eye(capacity + 1)[(on_sale[..., None] - np.arange(len(demand))).clip(0)]
    P = np.array(demand) @ nights
    left = P @ np.arange(capacity + 1)
    R = price * (on_sale - left) - unit_cost * order - fee * order.clip(0, 1) - storage * left
    return MDP(P, R, gamma, legal=stock + order <= capacity)


@functools.lru_cache(maxsize=64)
def blackjack(deck: tuple[int, ...] = DECK, dealer_sticks: int = 17) -> MDP:
    """It has only the hands that can be dealt from this deck."""
    hands, draw = _hands(deck)
    totals = np.array([total for total, _ in hands])
    yours = np.flatnonzero((totals >= 12) & (totals <= 21))
    cards = sorted(set(deck))
    hit = np.kron(draw[np.ix_(yours, yours)], np.eye(len(cards)))

    P, R = np.zeros((len(hit) + 1, 2, len(hit) + 1)), np.zeros((len(hit) + 1, 2))
    P[:-1, 1, :-1] = hit
    P[:, :, -1] = (1 - P.sum(axis=2)).round(14)
    R[:-1, 1] = -P[:-1, 1, -1]
    dealers = np.array([dealer(deck, dealer_sticks, first_hand(card)) for card in cards])
    R[:-1, 0] = sticking(totals[yours, None], dealers.T).ravel().round(14)
    states = [(hands[h][0], card, hands[h][1]) for h, card in itertools.product(yours, cards)]
    over = np.arange(len(P)) == len(hit)
    return MDP(P, R, 1, over, states=[*states, "over"], actions=("stick", "hit"))


def first_hand(card: int) -> Hand:
    return with_card((0, False), card)


def sticking(total: int | Array, ends: Array) -> Array:
    """The mean reward against these chances of the dealer's totals. To go bust is to score 0."""
    return np.asarray(np.sign(total - np.arange(23) % 22) @ ends)


def dealer(deck: tuple[int, ...], sticks: int, hand: Hand) -> Array:
    """The chance of each total that the dealer may end on, where 22 stands for bust."""
    hands, draw = _hands(deck)
    totals = np.array([total for total, _ in hands])
    move = np.where(totals[:, None] < sticks, draw, np.eye(len(hands)))
    chances = np.linalg.matrix_power(move, 32)[hands.index(hand)]
    return np.bincount(totals.clip(0, 22), chances, 23)


@functools.lru_cache(maxsize=64)
def _hands(deck: tuple[int, ...]) -> tuple[list[Hand], Array]:
    """Every hand that a deck can make, and the chances that a card turns one into another."""
    hands = [(0, False)]
    for hand in hands:
        if hand[0] <= 21:
            hands += {with_card(hand, card) for card in deck}.difference(hands)
    hands.sort(key=lambda hand: hand[::-1])
    draw = np.zeros((len(hands), len(hands)))
    for (h, hand), card in itertools.product(enumerate(hands), deck):
        if hand[0] <= 21:
            draw[h, hands.index(with_card(hand, card))] += 1 / len(deck)
    return hands, draw
