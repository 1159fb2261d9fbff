"""Corrects all of R at once, illegal pairs included."""

import dataclasses

import numpy as np

from .e13_jack_mdp import jack_mdp


def shuttle_mdp(jack, free_moves=1, parking_limit=10, parking_fee=4.0):
    mdp, moves = jack_mdp(jack), np.arange(-jack.max_move, jack.max_move + 1)
    i, j = np.divmod(np.arange(mdp.n_states)[:, None], jack.capacity + 1)
    crowded = (np.minimum([i - moves, j + moves], jack.capacity) > parking_limit).sum(axis=0)
    R = mdp.R + jack.move_cost * moves.clip(0, free_moves) - parking_fee * crowded
    return dataclasses.replace(mdp, R=R)
