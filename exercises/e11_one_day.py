"""One day at Jack's Car Rental (Sutton & Barto, example 4.2).

This is step 2 of 4 towards Jack's MDP. Before you can average over all possible days, you need the
rules of a single day. Here you write them as three short functions, which e12 and e13 use.

Jack has two lots. Each evening he counts his cars, and may move some from one lot to the other
during the night. A CarRental holds his numbers: capacity, max_move, rental_income and move_cost are
the ones that you need here. The rules, in order:

1. A state is (cars at lot 1, cars at lot 2). A positive move takes cars from lot 1 to lot 2, and a
   negative one from lot 2 to lot 1.
2. A move is legal if abs(move) <= max_move and its source lot holds that many cars. Every moved car
   is paid for. Cars above capacity after the move leave the problem.
3. Each lot rents min(requests, cars). Returns (cars that customers bring back) arrive afterwards,
   so they can't be rented that day. Cars above capacity leave the problem.
4. The reward is rental income minus the cost of the move:

    reward = rental_income * (cars rented at both lots) - move_cost * abs(move)

Why are two counts enough for a state? In this model, requests and returns are random, and
independent of all earlier days. If returns depended on how many cars were with customers, that
number would have to be in the state too, like the key in e02.

Nothing is random in this exercise: you are told how many requests and returns the day brings. Here
is a day with room for 5 cars in a lot, $10 for a rental and $2 for a move.

                        lot 1   lot 2
    evening               3       4
    move 2                1       5      the sixth car leaves, but is paid for:  -$4
    requests (3, 2)       0       3      lot 1 has only one car to rent:        +$30
    returns (1, 4)        1       5      two more leave

>>> jack = CarRental(capacity=5, max_move=2)
>>> after_move(jack, (3, 4), 2)
(1, 5)
>>> run_day(jack, (3, 4), 2, requests=(3, 2), returns=(1, 4))
((1, 5), 26.0)

A lot with one car can send only one, but a full lot can always be sent more.

>>> sorted(legal_moves(jack, (1, 5)))
[-2, -1, 0, 1]

The capacity is at most 60, and max_move at most 30. In `kata lab`, "One day" on Jack's page plays
one day or a thousand with your code.
"""

from checker.models import CarRental, State


def legal_moves(jack: CarRental, state: State) -> list[int]:
    """Every move that rule 2 allows, once each and in any order. 0 is always one of them."""
    raise NotImplementedError


def after_move(jack: CarRental, state: State, move: int) -> State:
    """The cars in each lot in the morning, after rule 2. The move is legal."""
    raise NotImplementedError


def run_day(
    jack: CarRental, state: State, move: int, requests: tuple[int, int], returns: tuple[int, int]
) -> tuple[State, float]:
    """The pair (next evening's state, reward). The move is legal.

    requests and returns are counts of cars, each as (at lot 1, at lot 2).
    """
    raise NotImplementedError
