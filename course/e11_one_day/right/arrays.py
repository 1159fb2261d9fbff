"""Both lots at once, in NumPy."""

import numpy as np


def legal_moves(jack, state):
    moves = np.arange(-jack.max_move, jack.max_move + 1)
    return moves[(moves <= state[0]) & (-moves <= state[1])]


def after_move(jack, state, move):
    return np.clip(np.add(state, [-move, move]), 0, jack.capacity)


def run_day(jack, state, move, requests, returns):
    morning = after_move(jack, state, move)
    left = np.maximum(morning - requests, 0)
    reward = jack.rental_income * (morning - left).sum() - jack.move_cost * np.abs(move)
    return tuple(np.minimum(left + returns, jack.capacity)), reward
