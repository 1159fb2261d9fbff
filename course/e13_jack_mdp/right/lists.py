"""Nested lists, with labels of its own and rubbish in the rows of illegal moves."""

import itertools

from checker.models import MDP

from .e11_one_day import legal_moves
from .e12_jack_transitions import jack_reward, jack_transitions


def jack_mdp(jack):
    states = list(itertools.product(range(jack.capacity + 1), repeat=2))
    moves = range(-jack.max_move, jack.max_move + 1)

    def entry(state, move):
        if move not in legal_moves(jack, state):
            return [7] * len(states), float("-inf"), 0
        chances = jack_transitions(jack, state, move)
        return [chances[i][j] for i, j in states], jack_reward(jack, state, move), 1

    table = [[entry(state, move) for move in moves] for state in states]
    P, R, legal = ([[cell[part] for cell in row] for row in table] for part in range(3))
    return MDP(P, R, jack.gamma, [False] * len(states), legal, map(str, states), map(str, moves))
