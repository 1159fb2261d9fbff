"""The dealer draws a card at a time, in states of the MDP, under an action of their own."""

import numpy as np

from checker.models import MDP


def add(total, ace, card):
    aces = ace + (card == 1)
    total += 11 if card == 1 else card
    while total > 21 and aces:
        total, aces = total - 10, aces - 1
    return total, aces > 0


def blackjack_mdp(deck=(*range(1, 10), 10, 10, 10, 10), dealer_sticks=17):
    states = [(n, c, ace) for ace in (True, False) for c in set(deck) for n in range(12, 22)]
    index, steps = {state: s for s, state in enumerate(states)}, []

    def lead(s, a, after, chance, reward=0):
        if after not in index:
            index[after] = len(states)
            states.append(after)
        steps.append((s, a, index[after], chance, reward))

    for s, state in enumerate(states):
        if state == "end":
            lead(s, 2, "end", 1)
        elif len(state) == 3:
            total, shown, ace = state
            lead(s, 1, ("dealer", total, *add(0, False, shown)), 1)
            for card in deck:
                n, usable = add(total, ace, card)
                lead(s, 0, "end" if n > 21 else (n, shown, usable), 1 / len(deck), -(n > 21))
        elif state[2] >= dealer_sticks:
            lead(s, 2, "end", 1, 1 if state[2] > 21 else np.sign(state[1] - state[2]))
        else:
            for card in deck:
                lead(s, 2, (*state[:2], *add(*state[2:], card)), 1 / len(deck))
    P, R = np.zeros((len(states), 3, len(states))), np.zeros((len(states), 3))
    for s, a, t, chance, reward in steps:
        P[s, a, t] += chance
        R[s, a] += chance * reward
    terminal = [state == "end" for state in states]
    return MDP(P, R, 1, terminal, P.any(axis=2), states, ["hit", "stick", "wait"])
