"""The picture of a Jack that is too large for an MDP, from a learner's solve_jack."""

import math
from dataclasses import replace
from typing import Any

from checker import expect
from checker.demos.learner import Learner, drawable
from checker.demos.versions import Broken
from checker.models import Array, CarRental
from course.common.jack_demo import size
from course.common.jack_picture import Lots

OVERFLOW = (
    "rate ** k and k! outgrow a float long before their ratio does. In e10, work with logarithms: "
    "exp(k * log(rate) - rate - lgamma(k + 1))."
)


def at_size(learner: Learner, jack: CarRental) -> Lots:
    small = replace(jack, capacity=min(jack.capacity, 12), max_move=min(jack.max_move, 3))
    with learner.forecast(math.prod(size(jack)) / math.prod(size(small)), "solve_jack", small):
        return solve(learner, jack)


def solve(learner: Learner, jack: CarRental, seconds: float = math.inf) -> Lots:
    def check(got: Any) -> tuple[Array, Array]:
        V, moves = (drawable(a, (jack.capacity + 1,) * 2) for a in expect.pair(got, "(V, moves)"))
        if (moves != moves.round()).any() or abs(moves).max() > jack.max_move:
            raise expect.Mismatch("Its moves are not all whole numbers within max_move of 0.")
        return V, moves.astype(int)

    learner.stage = f"Solving {states(jack.capacity)}"
    try:
        V, moves = learner.call("solve_jack", jack, check=check, seconds=seconds)
    except Broken as broken:
        broken.problem += f". {OVERFLOW}" if broken.error == "OverflowError" else ""
        raise
    return Lots(f"Jack's Car Rental, with {states(jack.capacity)}", [moves], V)


def states(capacity: int) -> str:
    return f"{(capacity + 1) ** 2:,} states"
