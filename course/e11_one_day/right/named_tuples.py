"""Named tuples for results, and a range for the moves."""

from collections import namedtuple

Lots = namedtuple("Lots", "first second")
Day = namedtuple("Day", "state reward")


def legal_moves(jack, state):
    return range(max(-jack.max_move, -state[1]), min(jack.max_move, state[0]) + 1)


def kept(jack, *cars):
    return Lots(*(min(count, jack.capacity) for count in cars))


def after_move(jack, state, move):
    return kept(jack, state[0] - move, state[1] + move)


def run_day(jack, state, move, requests, returns):
    morning = after_move(jack, state, move)
    rented = Lots(*map(min, morning, requests))
    evening = kept(jack, *(cars - out + back for cars, out, back in zip(morning, rented, returns)))
    return Day(evening, sum(rented) * jack.rental_income - abs(move) * jack.move_cost)
