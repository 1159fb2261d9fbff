"""Jack's transitions: the average over every possible day.

This is step 3 of 4, and the hardest. You combine the probabilities of e10 with the rules of e11, to
get the numbers that go into P and R. After this, e13 only has to put them into arrays.

run_day plays one day. To plan, Jack needs the probability of each next state, and the mean reward.
You could play every combination of four counts, but there is a shorter way: once the move is made,
the two lots are independent. So work out one lot at a time.

A lot's day has two steps. Requests use up its cars, and then returns use up its free spaces:

    P(rented cars go out)   = poisson_buckets(request_rate, cars)[rented]
    spaces                  = capacity - (cars - rented)
    P(arrived cars come in) = poisson_buckets(return_rate, spaces)[arrived]

The lot ends the day with cars - rented + arrived. Multiply the probabilities of the two steps, and
add up those of all the days that end with the same number of cars.

Take a lot with room for one car, where the probability of no requests is 0.5, and that of no
returns is 0.25. If it starts empty, it stays empty with probability 0.25. If it starts full, it
ends empty only if the car is rented and none comes back: 0.5 * 0.25 = 0.125.

>>> print(lot_transitions(request_rate=np.log(2), return_rate=np.log(4), capacity=1))
[[0.25  0.75 ]
 [0.125 0.875]]

Two tables
----------

Three nested loops, over cars, rented and arrived, are right, and they pass. For large lots there is
a quicker way. Give each step a table of its own: renting[cars, left] is the probability that `left`
cars remain after the requests, and returning[left, evening] the probability that the returns raise
that number to `evening`. Each row is one call of poisson_buckets, put into a part of a row of
zeros: `renting[cars, : cars + 1] = chances[::-1]` fills the first cars + 1 entries, in reverse,
because more cars rented means fewer cars left. `returning[left, left:] = chances` fills the last
entries. Then

    table[cars, evening] = sum over left of renting[cars, left] * returning[left, evening]

Multiply and add up, along a shared index: that is `@` again, as in e05. For the lot above:

>>> renting = np.array([[1, 0], [0.5, 0.5]])
>>> returning = np.array([[0.25, 0.75], [0, 1]])
>>> print(renting @ returning)
[[0.25  0.75 ]
 [0.125 0.875]]

Both lots
---------

The lots are independent, so their probabilities multiply too. If the move leaves (m, n) in the
morning, and P1 and P2 are the tables of the two lots (lot 1 has the rates jack.request_rates[0] and
jack.return_rates[0], and lot 2 those at index 1):

    probability of (i, j) next evening = P1[m, i] * P2[n, j]
    mean reward = rental_income * (expected rentals at both lots) - move_cost * abs(move)

np.outer(x, y) is the table of every x[i] * y[j].

With two such lots, moving the only car to lot 2 gives the morning (0, 1). Both lots end empty with
probability 0.25 * 0.125 = 0.03125, and the reward is $10 * 0.5 - $2.

>>> jack = CarRental(capacity=1, request_rates=[np.log(2)] * 2, return_rates=[np.log(4)] * 2)
>>> print(jack_transitions(jack, (1, 0), move=1))
[[0.03125 0.21875]
 [0.09375 0.65625]]
>>> print(round(jack_reward(jack, (1, 0), move=1), 6))
3.0

The capacity is at most 23. Rates go up to 20, and at that rate even a count of 50 matters. In
`kata lab`, "One Bellman backup" on Jack's page shows these sums for any state, term by term.
"""

import numpy as np

from checker.models import Array, CarRental, State

from .e10_poisson import expected_rentals, poisson_buckets
from .e11_one_day import after_move


def lot_transitions(request_rate: float, return_rate: float, capacity: int) -> Array:
    """One lot's day: the probability of [cars in the morning, cars next evening].

    The shape is (capacity + 1, capacity + 1), and each row sums to 1: no tail is dropped.
    """
    raise NotImplementedError


def jack_transitions(jack: CarRental, state: State, move: int) -> Array:
    """The probability of each next state, as [cars at lot 1, cars at lot 2]. The move is legal.

    The shape is (capacity + 1, capacity + 1), and the whole array sums to 1.
    """
    raise NotImplementedError


def jack_reward(jack: CarRental, state: State, move: int) -> float:
    """The mean of run_day's reward, over every possible day. The move is legal."""
    raise NotImplementedError
