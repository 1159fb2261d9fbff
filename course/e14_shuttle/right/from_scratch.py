"""Builds every row anew, without jack_mdp."""

import numpy as np

from checker.models import MDP

from .e11_one_day import after_move, legal_moves
from .e12_jack_transitions import jack_reward, jack_transitions


def shuttle_mdp(jack, free_moves=1, parking_limit=10, parking_fee=4.0):
    S, A = (jack.capacity + 1) ** 2, 2 * jack.max_move + 1
    P, R = np.zeros((S, A, S)), np.zeros((S, A))
    for s in range(S):
        state = divmod(s, jack.capacity + 1)
        for move in legal_moves(jack, state):
            a, morning = move + jack.max_move, after_move(jack, state, move)
            P[s, a] = np.ravel(jack_transitions(jack, state, move))
            paid_for = max(move - free_moves, 0) if move > 0 else -move
            R[s, a] = jack_reward(jack, morning, 0) - jack.move_cost * paid_for
            for cars in morning:
                if cars > parking_limit:
                    R[s, a] -= parking_fee
    return MDP(P, R, jack.gamma, legal=P.any(axis=2))
