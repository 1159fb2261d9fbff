"""The largest Jack that a learner's solve_jack manages in the time, and how to get further."""

import contextlib
import math
import time
from dataclasses import replace
from functools import partial
from typing import Any

from checker import expect
from checker.demos.learner import BUDGET, Learner, about
from checker.demos.versions import Broken
from checker.models import CarRental
from checker.oracle import jack as oracle
from checker.show.picture import subject
from course.common.jack_demo import BOOK, GOAL, OPTIONS
from course.common.jack_picture import Lots
from course.common.large_jack import OVERFLOW, at_size, solve, states

FIRST = 8  # The capacity to start from.


@subject("big-jack", "e21_big_jack", **OPTIONS)
def big_jack(learner: Learner, **numbers: Any) -> Lots:
    """The largest Jack that your solve_jack manages in 30 seconds.

    The lots grow towards 200 cars, and the moves and the rates grow in proportion.
    With another --capacity, that one problem is solved.
    """
    jack = CarRental(**numbers)
    if jack.capacity != BOOK.capacity:
        return at_size(learner, jack)
    lots, capacity, seconds = solve(learner, _scaled(jack, FIRST)), FIRST, learner.took
    waited, growth = seconds, 3.0  # The time grows as capacity ** growth.
    too_large, error = 0, ""  # The last capacity that gave an error, and that error.
    while True:
        ceiling = (capacity + too_large) // 2 if error else GOAL
        if not (larger := _next_capacity(capacity, waited, growth, learner.time_left, ceiling)):
            break
        try:
            start = time.monotonic()
            lots = solve(learner, _scaled(jack, larger), learner.time_left)
        except Broken as broken:
            if broken.error == "timeout":
                break
            too_large, error = larger, f"At {larger} cars: {broken}"
            continue
        if seconds > 0.05:  # Shorter times are mostly noise.
            growth = min(max(math.log(max(learner.took / seconds, 1), larger / capacity), 3), 6)
        capacity, seconds, waited = larger, learner.took, time.monotonic() - start

    reached = f"{states(capacity)}, with lots of {capacity} cars, in {waited:.1f} seconds"
    lots.notes.append(f"{learner.versions('solve_jack').name} solved {reached}.")
    problem = _poisson_problem(learner, jack) or error
    steps = [problem] if problem else []
    needed = seconds * (GOAL / capacity) ** growth
    if capacity < GOAL and (needed > BUDGET or not steps):
        steps.append(
            f"It would take {about(needed)}, most of it in {_cost(learner, capacity, seconds)}."
        )
    if steps:
        steps.append('The lesson of e21 shows how, under "Reaching 40,401 states".')
        lots.notes.append("\n\n".join([f"What to change, to reach {states(GOAL)}:", *steps]))
    return lots


def _next_capacity(capacity: int, seconds: float, growth: float, left: float, most: int) -> int:
    """Double while that is cheap, then go as far as the time allows. 0 if that gains little."""
    affordable = capacity * (0.7 * left / max(seconds, 0.01)) ** (1 / growth)
    is_last = affordable >= GOAL or affordable < 4 * capacity
    larger = int(min(affordable if is_last else 2 * capacity, most)) // 4 * 4
    return larger if larger > 1.1 * capacity or capacity < larger == GOAL else 0


def _cost(learner: Learner, capacity: int, seconds: float) -> str:
    """Which function took most of the seconds at this capacity, and how to speed it up."""
    with contextlib.suppress(Broken):
        times = []
        for cars in (capacity // 4, capacity // 2):
            learner.each("lot_transitions", [(rate, 2.5, cars) for rate in (3.5, 4.5)], id)
            times.append(max(learner.took, 1e-4))
        if times[1] * max(times[1] / times[0], 8) > seconds / 3:  # The capacity doubles once more.
            return "lot_transitions. In e12, build it from two tables and one @"
    return "solve_jack. In e21, treat all the states and moves at once, with arrays"


def _poisson_problem(learner: Learner, jack: CarRental) -> str:
    """What would go wrong with the Poisson chances at the goal, if anything."""
    rate = max(_scaled(jack, GOAL).request_rates)
    check = partial(expect.expect, want=oracle.buckets(rate, GOAL), law="The chances are wrong.")
    is_written = False
    try:
        is_written = learner.versions("poisson_buckets").verdict != "unwritten"
        learner.call("poisson_buckets", rate, GOAL, check=check)
    except Broken as broken:
        return f"At {GOAL} cars: {broken}\n{OVERFLOW}" if is_written else ""
    return ""


def _scaled(jack: CarRental, capacity: int) -> CarRental:
    k = capacity / jack.capacity
    requests, returns = ((k * x, k * y) for x, y in (jack.request_rates, jack.return_rates))
    grown = replace(jack, capacity=capacity, max_move=min(round(k * jack.max_move), 50))
    return replace(grown, request_rates=requests, return_rates=returns)
