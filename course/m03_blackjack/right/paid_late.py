"""Totals from 2 up, a state that charges for going bust, and an end that is only absorbing."""

import functools

import numpy as np

from checker.models import MDP


def hit(total, ace, card):
    if card == 1 and total <= 10:
        return total + 11, True
    return (total + card - 10, False) if ace and total + card > 21 else (total + card, ace)


@functools.cache
def finals(total, ace, deck, sticks):
    if total >= sticks:
        return np.eye(32)[total]
    return np.mean([finals(*hit(total, ace, card), deck, sticks) for card in deck], axis=0)


def blackjack_mdp(deck=(*range(1, 10), 10, 10, 10, 10), dealer_sticks=17):
    hands = [(n, False) for n in range(2, 22)] + [(n, True) for n in range(11, 22)]
    states = [(n, shown, ace) for shown in set(deck) for n, ace in hands] + ["bust", "over"]
    index = {state: s for s, state in enumerate(states)}
    P, R = np.zeros((len(states), 2, len(states))), np.zeros((len(states), 2))
    P[:, 1, -1] = P[-2:, 0, -1] = 1
    R[-2] = -1
    for s, (total, shown, ace) in enumerate(states[:-2]):
        ends = finals(*hit(0, False, shown), deck, dealer_sticks)
        R[s, 1] = ends[:total].sum() + ends[22:].sum() - ends[total + 1 : 22].sum()
        for card in deck:
            n, usable = hit(total, ace, card)
            P[s, 0, index["bust" if n > 21 else (n, shown, usable)]] += 1 / len(deck)
    return MDP(P, R, 1, states=states, actions=["hit", "stick"])
