"""A question on expected rentals. A short table takes the place of the Poisson probabilities."""

import random

import numpy as np

from checker.engine.report import Table
from checker.mistakes.catalogue import Mistake
from checker.mistakes.steps import Run
from checker.quiz.questions import Problem, question
from course.e10_poisson.mistakes import mean_rentals, terms

CARS = 3
REQUESTS = np.arange(6)


@question(
    "expected_rentals",
    poisson_tail_dropped="if you leave out the days with more requests than cars",
    tail_off_by_one="if you leave out the days with exactly as many requests as cars",
    stock_ignored="if you take the expected requests, as if the cars never ran out",
    leftover_not_rentals="if you count the cars that are left, and not those that are rented",
)
def expected_rentals(rng: random.Random) -> Problem:
    twentieths = [rng.randrange(1, 7) for _ in REQUESTS]
    while sum(twentieths) != 20:
        twentieths[rng.randrange(len(REQUESTS))] = rng.randrange(1, 7)
    p = np.array(twentieths) / 20

    def solve(version: object = None) -> float:
        changes = version.changes if isinstance(version, Mistake) else {}
        with Run({**changes, terms: lambda rate, n: p[:n]}):
            return mean_rentals(REQUESTS @ p, CARS)

    answer, tail = round(solve(), 2), p[CARS:].sum()
    if answer.is_integer() or sum(twentieths[CARS:]) == 10:  # A guess, or 1 - tail, would do.
        return expected_rentals.draw(rng)
    columns, row = ["Requests", *map(str, REQUESTS)], ["Probability", *(f"{x:.2f}" for x in p)]
    return Problem(
        f"A lot has {CARS} cars in the morning, and gets no more during the day. Each request is "
        "for one car, and a request that finds no car is lost. The table gives the probability "
        "of every possible number of requests.",
        "What is the expected number of cars that the lot rents that day?",
        solve,
        f"P(all 3 are rented) = P(3 or more requests) = {p[3]:g} + {p[4]:g} + {p[5]:g} = {tail:g}\n"
        f"sum of k * P(k are rented) = 0 * {p[0]:g} + 1 * {p[1]:g} + 2 * {p[2]:g} + 3 * {tail:g} "
        f"= {answer:g}",
        [Table("Requests in one day", columns, [row])],
    )
