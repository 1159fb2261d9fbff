"""Starts from a rental in which moving is free, and bills each car in turn."""

from dataclasses import replace

from checker.models import MDP

from .e11_one_day import after_move
from .e13_jack_mdp import jack_mdp


def shuttle_mdp(jack, free_moves=1, parking_limit=10, parking_fee=4.0):
    mdp = jack_mdp(replace(jack, move_cost=0))
    R = mdp.R.tolist()
    for s, a in zip(*mdp.legal.nonzero()):
        move = a - jack.max_move
        for car in range(abs(move)):
            if move < 0 or car >= free_moves:
                R[s][a] -= jack.move_cost
        m, n = after_move(jack, divmod(s, jack.capacity + 1), move)
        R[s][a] -= parking_fee * (m > parking_limit) + parking_fee * (n > parking_limit)
    return MDP(mdp.P, R, jack.gamma, mdp.terminal, mdp.legal)
