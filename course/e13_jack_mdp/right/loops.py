"""One call to each of the earlier functions for every pair."""

import numpy as np

from checker.models import MDP

from .e11_one_day import legal_moves
from .e12_jack_transitions import jack_reward, jack_transitions


def jack_mdp(jack):
    size, A = jack.capacity + 1, 2 * jack.max_move + 1
    P, R = np.zeros((size**2, A, size**2)), np.zeros((size**2, A))
    legal = np.zeros((size**2, A), dtype=bool)
    for i in range(size):
        for j in range(size):
            for move in legal_moves(jack, (i, j)):
                s, a = i * size + j, move + jack.max_move
                P[s, a] = np.ravel(jack_transitions(jack, (i, j), move))
                R[s, a], legal[s, a] = jack_reward(jack, (i, j), move), True
    return MDP(P, R, jack.gamma, legal=legal)
