"""A shop's stock: when to order, and how much?

In m01 the hard part was the state. Here it is the step: several things happen in one day, and a
model is right only if they happen in the right order.

The story
---------

You sell one kind of bike, and the shop has room for `capacity` of them. Each day goes like this:

1. In the morning you count your stock, and order any number of bikes that there is room for, or
   none. They arrive at once. Each costs unit_cost, and the van costs `fee`, however many it brings.
   If you order none, no van comes.
2. Customers come, and each wants one bike. The chance that there are exactly k of them is
   demand[k]. Each pays `price` if you still have a bike, and otherwise leaves and never comes back.
3. Every bike that is left at night costs `storage` to keep until morning.

The shop never closes, and tomorrow's money is worth gamma times today's.

One step at a time
------------------

Don't try to write P as one formula. Take one state, one action and one number of customers. What
is left is simple arithmetic: a next state and a reward. Do that for each outcome, and add up:

    P[s, a, t] = the total chance of the outcomes that lead to t
    R[s, a]    = sum over outcomes of (the outcome's chance) * (what it pays)

Take an empty shop that orders 1 bike, for 4 plus a fee of 2. It sells for 10, or costs 1 to keep.

    customers   chance   sold   left   profit
    0           0.25     0      1      -4 - 2 - 1 = -7
    1           0.5      1      0      -4 - 2 + 10 = 4
    2           0.25     1      0      -4 - 2 + 10 = 4

Two outcomes empty the shop, so their chances add up, to 0.75. The mean profit is 1.25.

>>> mdp = inventory_mdp(2, (0.25, 0.5, 0.25), price=10, unit_cost=4, fee=2, storage=1, gamma=0.9)
>>> empty, one = mdp.states.index(0), mdp.actions.index(1)
>>> print(mdp.P[empty, one, empty], mdp.R[empty, one])
0.75 1.25

`mdp_from_rules` from m01 can do this adding for you. Return [] for an order that there is no room
for, which makes it illegal. Start from 0, and pass `other_starts=range(capacity + 1)`. The checks
ask about every stock, even one that an empty shop never reaches.

Why not just use the average day, which has one customer? On that day you always sell the bike, for
a profit of 4. But a busy day can't make up for a quiet one when you have only one bike to sell. The
profit of the average day is not the average profit.

A rule that the solver finds
----------------------------

Solve a larger shop, and look at the best order for each stock from 0 to 10:

>>> from .e09_value_iteration import value_iteration
>>> demand = (0.1, 0.2, 0.4, 0.2, 0.1)
>>> mdp = inventory_mdp(10, demand, price=10, unit_cost=4, fee=8, storage=0.5, gamma=0.95)
>>> V, policy = value_iteration(mdp)
>>> print([int(mdp.actions[np.argmax(policy[mdp.states.index(n)])]) for n in range(11)])
[7, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0]

The solver was free to choose any table, and it chose a rule with two numbers in it: when the stock
is below s, order up to S, and otherwise order nothing. This is called an (s, S) policy.

Why that shape? Once the van is paid for, it no longer matters what you had. A bike in the shop is
as good as a bike from the van, and saves you only its unit_cost. So there is one best stock S to
open with, and every order goes up to it. That leaves the question of whether to order at all. Close
to S, filling up gains less than the fee, so you wait. Far below it, you order.

`kata show inventory` draws the policy of your model for this shop, with the fee and without it.

Predict
-------

1. In the larger shop, make the van free. What happens to the gap between s and S?
2. Go back to a fee of 8, and make storage four times as expensive. Does S rise or fall? Does the
   van come more often, or less?

`kata answers m2` has the answers.
"""

import numpy as np

from checker.models import MDP


def inventory_mdp(
    capacity: int,
    demand: tuple[float, ...],
    price: float,
    unit_cost: float,
    fee: float,
    storage: float,
    gamma: float,
) -> MDP:
    """The shop as an MDP, whose states and actions may come in any order.

    Label a state with the morning's stock, and an action with the number of bikes ordered: each is
    a whole number from 0 to capacity. An order that there is no room for is illegal.
    capacity is from 1 to 20. There may be more customers than that, or fewer. gamma is below 1.
    """
    size = capacity + 1
    P, R = np.zeros((size, size, size)), np.zeros((size, size))
    legal = np.zeros((size, size), dtype=bool)
    for stock in range(size):
        for order in range(size - stock):
            legal[stock, order] = True
            bill = unit_cost * order + (fee if order > 0 else 0)
            for customers, chance in enumerate(demand):
                sold = min(customers, stock + order)
                left = stock + order - sold
                P[stock, order, left] += chance
                R[stock, order] += chance * (price * sold - storage * left - bill)
    return MDP(P, R, gamma, legal=legal, states=range(size), actions=range(size))
