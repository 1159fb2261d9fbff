"""A state for each result, which is paid on entering it. No hitting on a plain 21."""

from collections import Counter

import numpy as np

from checker.models import MDP

PAYS = {"win": 1, "draw": 0, "lose": -1}


def value(low, has_ace):
    return low + 10 if has_ace and low <= 11 else low


def dealer(shown, deck, sticks):
    hands, ends = {(shown, shown == 1): 1.0}, Counter()
    while hands:
        after = Counter()
        for (low, has_ace), chance in hands.items():
            if value(low, has_ace) >= sticks:
                ends[value(low, has_ace)] += chance
            else:
                for card in deck:
                    after[low + card, has_ace or card == 1] += chance / len(deck)
        hands = after
    return ends


def blackjack_mdp(deck=(*range(1, 10), 10, 10, 10, 10), dealer_sticks=17):
    playing = [(n, c, ace) for n in range(12, 22) for c in range(1, 11) for ace in (0, 1)]
    index = {state: s for s, state in enumerate([*PAYS, *playing])}
    ends = {shown: dealer(shown, deck, dealer_sticks) for shown in range(1, 11)}
    P, legal = np.zeros((203, 2, 203)), np.ones((203, 2), dtype=bool)
    P[range(3), :, range(3)] = 1
    for s, (total, shown, ace) in enumerate(playing, 3):
        for theirs, chance in ends[shown].items():
            result = "win" if theirs > 21 or theirs < total else "lose"
            P[s, 0, index["draw" if theirs == total else result]] += chance
        legal[s, 1] = total < 21 or ace
        for card in deck:
            low = total - 10 * ace + card
            after = (value(low, ace), shown, int(value(low, ace) > low))
            P[s, 1, index["lose" if low > 21 else after]] += 1 / len(deck)
    R = P[:, :, :3] @ list(PAYS.values())
    return MDP(P, R, 1, np.arange(203) < 3, legal, index, ["stick", "hit"])
