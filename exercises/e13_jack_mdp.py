"""Jack's MDP: hand the whole problem to your solvers.

This is the last of the four steps. You put the numbers of e12 into P and R, and then the solvers
that you wrote in e08 and e09 can find Jack's best policy.

Your solvers know nothing about cars. They take P[s, a, t] and R[s, a], so every state and every
move needs an index. Count the states row by row, and the moves from the lowest up:

    the state (i, j) has the index   s = i * (capacity + 1) + j
    a move has the index             a = move + max_move

Then fill in each legal pair. Its row of P is what jack_transitions gives, flattened. But the book's
problem has 4,221 legal pairs, and that function would work out the same two tables for every one.
(That passes, slowly.) So make the lots' tables P1 and P2 once, before the loop. A move only picks
the morning (m, n) = after_move(jack, (i, j), move), and with it a row of each table:

    P[s, a, k * (capacity + 1) + l] = P1[m, k] * P2[n, l]
    R[s, a] = jack_reward(jack, (i, j), move)

In NumPy, that row of P is `np.outer(P1[m], P2[n]).ravel()`: `outer` makes the table of all the
products, and `ravel` lays its rows end to end.

Not every move can be made in every state, so tell the MDP which are legal. No state is terminal:
the business goes on forever, and only gamma keeps its value finite.

With room for one car, the states are (0, 0), (0, 1), (1, 0), (1, 1) and the moves -1, 0, 1. At a
rate of log(2), a car is rented half the time. So (1, 1) earns $5 at each lot by moving nothing. If
it moves a car, that car is lost and paid for: $5 - $2.

>>> mdp = jack_mdp(CarRental(capacity=1, max_move=1, request_rates=[np.log(2)] * 2))
>>> print(mdp.legal)
[[False  True False]
 [ True  True False]
 [False  True  True]
 [ True  True  True]]
>>> print(mdp.R[3].round(6))
[ 3. 10.  3.]

Solve it
--------

When this passes, run `kata show jack`. It draws the policies that your code finds on the way to the
best one, for the book's problem, CarRental(). Empty lots should be worth $421.41, and full ones
$636.99. In `kata lab`, the panel "Policy iteration" on Jack's page lets you step through the run.

To call the solvers yourself, start small. In `kata try 13`, this has 36 states, and takes a few
seconds at most, even in plain loops:

    # Print the best move in each state.
    small = CarRental(capacity=5, max_move=2)
    V, policy = policy_iteration(jack_mdp(small))
    print(np.argmax(policy, axis=1).reshape(6, 6) - small.max_move)

The book's problem has 441 states and 11 moves, so P has two million entries, and policy iteration
reads them over a thousand times. With a Python loop over next states that takes from several
minutes to half an hour. With `mdp.P[s, a] @ V` on an array V it takes about ten seconds, and with
no loops at all, about one second. So before you try it, follow "From loops to arrays" in e05 to the
end, for evaluation_sweep, policy_evaluation and compute_Q.

P grows with the fourth power of the capacity. jack.require_small() tells you if it would not fit in
memory, and e21 solves the problem without P.

Predict
-------

In the small problem, lot 1 has 3 requests and 3 returns on an average day. Lot 2 has 4 and 2.

1. Does Jack move more cars when he has (5, 0), or when he has (0, 5)? What does he do at (3, 3)?
2. At gamma = 0 he cares only for the next day. Does he still pay to move cars?
3. A rental brings in $10. If a move costs $10 too, is it ever worth making?

`kata answers 13` has the answers.
"""

import numpy as np

from checker.models import MDP, CarRental

from .e11_one_day import after_move, legal_moves
from .e12_jack_transitions import jack_reward, lot_transitions


def jack_mdp(jack: CarRental) -> MDP:
    """MDP(P, R, jack.gamma, legal=legal), indexed as in the lesson.

    There are (capacity + 1) ** 2 states and 2 * max_move + 1 actions, even if some moves are never
    legal. Labels for the states and actions are welcome, and not checked. The capacity and the
    rates are at most 20.
    """
    raise NotImplementedError
