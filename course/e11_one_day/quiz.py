"""Questions on one day at Jack's two lots."""

import random

from checker.engine.report import Table
from checker.models import CarRental, State
from checker.oracle import jack as truth
from checker.oracle import sums
from checker.quiz.questions import Problem, question

RULES = (
    "Jack moves cars overnight, and customers ask for cars during the next day. Each request is "
    "for one car, and a request that finds no car is lost. Returned cars arrive after the day's "
    "last request."
)


def counts(state: State, requests: State, returns: State) -> Table:
    rows = {"Cars before the move": state, "Requests": requests, "Returns": returns}
    cells = [[name, *map(str, pair)] for name, pair in rows.items()]
    return Table("The two lots", ["", "Lot 1", "Lot 2"], cells)


@question(
    "run_day",
    move_cost_signed="if a negative move earns money, when it should cost money",
    unmet_demand_paid="if every request pays, even one that finds no car",
    income_before_move="if you rent from the cars that each lot had before the move",
    same_day_returns_rented="if returned cars are rented again on the same day",
)
def reward(rng: random.Random) -> Problem:
    """Lot 1 has cars to spare. Lot 2 gives some away, and then runs out."""
    income, cost = rng.randrange(5, 10), rng.choice([1.5, 2.5, 3.5])
    jack = CarRental(capacity=16, rental_income=income, move_cost=cost)
    moved, back = rng.sample([2, 3, 4], 2)
    wanted, left = rng.randrange(2, 6), rng.randrange(6, 9)
    state = wanted + rng.randrange(1, 4), left + moved
    requests, returns = (wanted, left + rng.randrange(5, 7)), (rng.randrange(2, 4), back)
    day = jack, state, -moved, requests, returns
    morning = truth.morning(jack, state, -moved)
    return Problem(
        f"{RULES} Each lot has room for {jack.capacity} cars. A rental earns {income}, and moving "
        f"one car costs {cost}. Tonight's move is {-moved}: {moved} cars go from lot 2 to lot 1.",
        "What is the reward for this move and the day that follows it?",
        lambda run_day: run_day(*day)[1],
        f"The morning is {morning}, so lot 1 rents min({wanted}, {morning[0]}) = {wanted} and "
        f"lot 2 rents min({requests[1]}, {left}) = {left}.\n"
        f"rental_income * (cars rented) - move_cost * (cars moved) = "
        f"{income} * ({wanted} + {left}) - {cost} * {moved} = {truth.day(*day)[1]:g}",
        [counts(state, requests, returns)],
    )


@question(
    "run_day",
    overflow_kept="if lot 2 keeps the moved cars for which it has no room",
    move_ignored="if you leave out the move",
    returns_ignored="if you leave out the returns",
)
def evening(rng: random.Random) -> Problem:
    """Lot 2 overflows in the night, and has room for all its returns."""
    jack = CarRental(capacity=rng.randrange(14, 20), max_move=7)
    spaces, lost, back = rng.sample([2, 3, 4], 3)
    move = spaces + lost
    state = rng.randrange(8, 13), jack.capacity - spaces
    requests = rng.randrange(2, 7), back + lost + rng.randrange(1, 4)
    returns = rng.randrange(5, 8), back
    morning = truth.morning(jack, state, move)[1]
    if 2 * requests[1] == morning:  # The cars that are rented could pass for those that are left.
        return evening.draw(rng)
    return Problem(
        f"{RULES} Each lot has room for {jack.capacity} cars, and a car that arrives at a full "
        f"lot is gone for good. Tonight's move is {move}: {move} cars go from lot 1 to lot 2.",
        "How many cars are at lot 2 on the next evening, after the returns?",
        lambda run_day: run_day(jack, state, move, requests, returns)[0][1],
        f"In the morning lot 2 has min({state[1]} + {move}, {jack.capacity}) = {morning} cars, "
        f"and it rents {requests[1]}.\n{sums.lot_day(jack, morning, requests[1], back)}",
        [counts(state, requests, returns)],
    )
