"""Big Jack: solve the problem without building P.

With room for 200 cars and moves of up to 50, Jack has 40,401 states, and P would take over a
terabyte. But a solver never needs P itself, only P @ V, and two small tables are enough for that.

Split a day into two parts. First the move turns the evening (i, j) into the morning (m, n), for
certain. Then each lot changes at random, with the probabilities in its table from lot_transitions.
Keep V as a square table. Then the mean value of the next evening is the sum over k and l of
P1[m, k] * V[k, l] * P2[n, l].

Since the lots are independent, you can average over one and then the other. P1 @ V averages over
lot 1's outcomes, and @ P2.T then averages over lot 2's. So two matrix products give the values of
all mornings:

    income[m, n] = rental_income * (expected rentals of m cars at lot 1 + of n cars at lot 2)
    W            = income + gamma * P1 @ V @ P2.T                  the value of each morning
    best[i, j]   = the largest W[m, n] - move_cost * abs(move), over the legal moves

where (m, n) is after_move(jack, (i, j), move). That is one sweep of value iteration, from V to
`best`. Work out P1, P2 and income once, and repeat the sweep. Stop by the bounds of e19, with low
and high from best - V, and return the midpoint. Or stop as in e09, which takes more sweeps, when

    largest change * gamma / (1 - gamma) <= tol

Either rule keeps V within tol. A limit on the number of sweeps would not.

Take lots with room for one car, which is rented with probability 0.25 at lot 1 and 0.75 at lot 2.
At gamma = 0, W is the income: [[0, 7.5], [2.5, 10]]. At (1, 0), the morning (0, 1) is worth
7.5 - 2 after paying for the move, and that beats 2.5.

>>> jack = CarRental(capacity=1, request_rates=(np.log(4 / 3), np.log(4)), gamma=0)
>>> V, moves = solve_jack(jack)
>>> print(V.round(6).tolist(), moves.tolist())
[[0.0, 7.5], [5.5, 10.0]] [[0, 0], [1, 0]]

The book's problem has the answer that your other solvers found.

>>> V, moves = solve_jack(CarRental())
>>> print(V[0, 0].round(2), moves[20, 0], moves[0, 20])
421.41 5 -4

This is enough to pass, even with plain loops over states and moves. For those, add the line
`from .e11_one_day import after_move, legal_moves` to the imports.

Reaching 40,401 states
----------------------

`kata show 21` solves the largest Jack that your code manages in 30 seconds. Three things decide
whether that is the full size.

1. poisson_buckets must work for 200 cars. Powers and factorials overflow there, so use the
   logarithms from "Two traps" in e10.
2. lot_transitions should not take long. Three nested loops run millions of times, and "Two tables"
   in e12 replaces the inner two with one `@`.
3. Above all, the sweep must have no Python loop over states. There are four million pairs of a
   state and a move, so such a sweep takes seconds, and you need dozens of them at least.

For the third, notice that the mornings never change. Work them all out before the first sweep, in
arrays with the axes [i, j, move]. `None` in an index adds an axis of length 1, which NumPy repeats
as needed. For the lots with room for one car:

>>> cars, moves = np.arange(2), np.array([-1, 0, 1])
>>> m, n = cars[:, None, None] - moves, cars[None, :, None] + moves
>>> legal = (m >= 0) & (n >= 0)
>>> print(legal.shape, legal[1, 0])  # At (1, 0), lot 2 has no car to send.
(2, 2, 3) [False  True  True]

`clip` then keeps the mornings within the lots. An array can be indexed by arrays, so W[m, n] looks
up all of them at once:

>>> m, n = m.clip(0, 1), n.clip(0, 1)
>>> W = np.array([[0, 7.5], [2.5, 10]])
>>> Q = np.where(legal, W[m, n] - 2 * abs(moves), -np.inf)
>>> print(Q[1, 0], Q.max(axis=2).tolist())
[-inf  2.5  5.5] [[0.0, 7.5], [5.5, 10.0]]

The best moves are moves[Q.argmax(axis=2)]. A terabyte problem now takes a few seconds at most.
`kata solution 21 --fast` shows how to bring that down to less than a second.

Predict
-------

1. One state pays 1 forever. If gamma goes from 0.9 to 0.99, about how many times as many sweeps
   does policy_evaluation need? And how much more work is it for exact_evaluation?
2. In e19's example, let tomorrow always be like today. Do low and high approach each other sooner,
   or later?
3. Halve the capacity and all four rates of the book's problem. Are full lots then worth more than
   half of $636.99, or less?

`kata answers 21` has the answers.

Where to go next
----------------

You can now solve any MDP whose rules you know, if its values fit in a table. `kata list` shows the
tracks that come next:

- s01 to s05: learn without P, from experience alone. Monte Carlo, TD, Q-learning and policy
  gradients are the ideas of this course, with samples instead of sums.
- t01 to t03: write the tests yourself, and see which bugs a law can catch.
- m01 to m03: turn a story into an MDP, for a machine that wears out, a shop's stock and blackjack.
- f01 to f04: go further, with deadlines, features instead of a table, a learned model and an
  actor-critic.

And to read or watch:

- Sutton & Barto, Reinforcement Learning: An Introduction, second edition. You have done chapters 3
  and 4. Chapters 5 and 6 learn from samples, and 9 to 13 deal with too many states for a table.
- David Silver's lectures on reinforcement learning, from University College London, follow much the
  same path. Lectures 2 and 3 are this course, so start at 4.
- Puterman, Markov Decision Processes, has the full proofs, and problems with no discount.
- Bertsekas, Dynamic Programming and Optimal Control, goes on to control and to approximation.
- OpenAI's Spinning Up in Deep RL leads from policy gradients to methods with neural networks.
"""

import numpy as np

from checker.models import Array, CarRental

from .e10_poisson import expected_rentals
from .e12_jack_transitions import lot_transitions


def solve_jack(jack: CarRental, tol: float = 1e-6) -> tuple[Array, Array]:
    """The pair (V, moves), both of shape (capacity + 1, capacity + 1): [cars at lot 1, at lot 2].

    V is within tol of V*, or as near as rounding allows. moves[i, j] is a best legal move by that
    V: a number of cars, not an index. gamma is below 1 and may be 0. A rental may make a loss, so
    values can fall as well as rise. The last check has capacity 50 and max_move 12, and there P
    does not fit in the 1 GB that your code may use.
    """
    cars = np.arange(jack.capacity + 1)
    P1 = lot_transitions(jack.request_rates[0], jack.return_rates[0], jack.capacity)
    P2 = lot_transitions(jack.request_rates[1], jack.return_rates[1], jack.capacity)
    rentals1 = [expected_rentals(jack.request_rates[0], m) for m in range(len(cars))]
    rentals2 = [expected_rentals(jack.request_rates[1], n) for n in range(len(cars))]
    income = jack.rental_income * np.add.outer(rentals1, rentals2)

    # The rules of e11 for every state and move at once, on the axes [i, j, move].
    moves = np.arange(-jack.max_move, jack.max_move + 1)
    m, n = cars[:, None, None] - moves, cars[None, :, None] + moves
    cost = np.where((m >= 0) & (n >= 0), jack.move_cost * abs(moves), np.inf)
    m, n = m.clip(0, jack.capacity), n.clip(0, jack.capacity)

    k = jack.gamma / (1 - jack.gamma)
    V = np.zeros(income.shape)
    while True:
        W = income + jack.gamma * (P1 @ V @ np.transpose(P2))
        Q = W[m, n] - cost
        best = Q.max(axis=2)
        low, high = (best - V).min(), (best - V).max()
        if k * (high - low) / 2 <= tol:  # The bounds of e19.
            return best + k * (low + high) / 2, moves[Q.argmax(axis=2)]
        V = best
