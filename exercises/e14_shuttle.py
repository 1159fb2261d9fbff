"""A free ride and a parking fee (Sutton & Barto, exercise 4.7).

This exercise is practice in changing a model: when the rules change, you edit R and use the same
solvers. You may skip it and go on to e15. It has no new algorithm, and no later exercise needs it.

Two things change for Jack. An employee who works at lot 1 lives near lot 2, and will drive a car
there for free. And parking space is limited: a lot that keeps more than 10 cars overnight must rent
extra space for $4, however many cars go in it.

    cars paid for = max(move - free_moves, 0)  if move > 0, from lot 1 to lot 2
                    abs(move)                  otherwise
    fees          = parking_fee for each lot that holds more than parking_limit after the move

    reward = rental income - move_cost * (cars paid for) - fees

Your solvers need no change, however complicated the rules are: they only compare the numbers in a
table. The states need no change either, since the state and the move are enough to work out both
new amounts. The cars go where they went before, so P is unchanged too. Start from jack_mdp, and
correct R. An MDP's arrays are read-only, so make a copy of R and then a new MDP.

Take lots with room for 3, where a lot pays the fee if it holds more than 1 car, and the state
(2, 1). Its index is 2 * 4 + 1 = 9.

    move   morning   refund   fees   change in R
     -1    (3, 0)      0       4        -4
      0    (2, 1)      0       4        -4
      1    (1, 2)      2       4        -2
      2    (0, 3)      2       4        -2

>>> jack = CarRental(capacity=3, max_move=2)
>>> change = shuttle_mdp(jack, parking_limit=1).R - jack_mdp(jack).R
>>> print(change[9, 1:].round(6))
[-4. -4. -2. -2.]

When this passes, `kata show shuttle` solves the book's problem and draws the policy. The free ride
raises the value of empty lots from 421.41 to 429.95. The fee lowers the value of full lots from
636.99 to 603.54. Look for the states where Jack moves cars just to keep one lot at 10.
"""

import numpy as np

from checker.models import MDP, CarRental

from .e11_one_day import after_move, legal_moves
from .e13_jack_mdp import jack_mdp


def shuttle_mdp(
    jack: CarRental, free_moves: int = 1, parking_limit: int = 10, parking_fee: float = 4.0
) -> MDP:
    """jack_mdp(jack), with the rewards of the lesson.

    The first free_moves cars from lot 1 to lot 2 cost nothing, and still count towards max_move.
    Each lot pays parking_fee once if it holds more than parking_limit cars after the move, not
    counting those that were above capacity and have left. The capacity and the rates are at
    most 20.
    """
    raise NotImplementedError
