"""The gridworld: what if nothing is discounted, and some policies never end?

This exercise has three parts, with a function for each. Get each to pass before you read the next.

Part 1: build the grid
----------------------

You walk on a grid until you reach one of two corners (Sutton & Barto, example 4.1). Each step
costs 1 and gamma is 1, so a value is minus the number of steps that you expect to take.

     end  1   2   3       The cell in row r and column c is state r * columns + c.
      4   5   6   7       The actions, from 0 to 3, are up, right, down and left.
      8   9  10  11       A step off the grid leaves you where you are, and still costs 1.
     12  13  14  end

Start with a floor that is not slippery, where each action has one outcome. Down from state 1 leads
to state 5:

>>> mdp = gridworld_mdp()
>>> print(mdp.P[1, 2, 5])
1.0

Then make the floor slippery. With slip = 0.2, a step goes in the chosen direction with probability
0.8, and to each side with 0.1. So each action has three outcomes, and two may land on the same
cell. Try "up" from state 3. Up (0.8) and right (0.1) both hit a wall and stay, and left (0.1)
reaches state 2:

>>> print(gridworld_mdp(slip=0.2).P[3, 0, :4].round(6))
[0.  0.  0.1 0.9]

Part 2: find a way out
----------------------

With no slipping, a random walk reaches a corner sooner or later, and so it has values:

>>> from .e02_policies import uniform_policy
>>> print(policy_evaluation(mdp, uniform_policy(mdp)).round().reshape(4, 4))
[[  0. -14. -20. -22.]
 [-14. -18. -20. -20.]
 [-20. -20. -18. -14.]
 [-22. -20. -14.   0.]]

But think of "always up". From state 1 it walks into the wall forever: V[1] = -1 + V[1], which no
number solves. In e04, the error shrank because of a discount or a terminal state, and here there is
neither. Each sweep subtracts another 1, and evaluation never returns. A policy is called proper if
it is sure to end, from every state. When every step has a cost, only proper policies have finite
values.

To build one, work backwards from the end, and keep a set of the states known to have a way out.

1. At first, only the terminal states are known.
2. Find a state that is not known, but has an action with a positive probability of reaching a known
   state. Give it that action, and never change it. Now that state is known too.
3. Repeat step 2 until every state is known.

On the grid, the known states spread from the corners. Here is the round in which each becomes
known:

      0   1   2   3       State 1 can step left, to the end.
      1   2   3   2       Then state 2 can step left, to state 1.
      2   3   2   1       Then state 3 can step left to state 2, or down to state 7.
      3   2   1   0

Why is any positive probability enough, when you may slip the wrong way? Each state's action can
lead to a state that became known earlier. So wherever you are, a sequence of at most S lucky steps
takes you out. Suppose that such a sequence always has a probability of at least 1 in 100. If it
fails, you are in some state, and get another try. The probability that n tries all fail is at most
0.99 ** n, and that converges to 0.

>>> print(mdp.ends(proper_policy(mdp)).all())  # Can this policy get out from every state?
True

Part 3: find the best way out
-----------------------------

Policy iteration evaluates every policy that it meets, so all of them must be proper. It is enough
that the first one is. By e07, an improved policy is worth at least as much as the old one, whose
values are finite. A policy that might never end pays for infinitely many steps, and so is worth
minus infinity. So the improved policy can't be one of those: it is proper too.

So this is your loop from e08, started from proper_policy. In a corridor of five cells, the best
policy goes to the nearer end:

>>> V, policy = proper_policy_iteration(gridworld_mdp(rows=1, columns=5))
>>> print(V.round(6))
[ 0. -1. -2. -1.  0.]

`kata show gridworld` draws your first policy and your best one as arrows.
"""

import numpy as np

from checker.models import MDP, Array

from .e02_policies import deterministic_policy
from .e04_evaluation import policy_evaluation
from .e05_q_values import V_from_Q, compute_Q
from .e07_improvement import greedy_policy

# What each action adds to (row, column). They go clockwise, so an action's sides lie beside it.
STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def gridworld_mdp(rows: int = 4, columns: int = 4, slip: float = 0.0) -> MDP:
    """A grid of any shape, with gamma = 1. Every action is legal and has the reward -1.

    A step goes in the chosen direction with probability 1 - slip, and to each side with probability
    slip / 2: "up" may go left or right, but never down. slip is from 0 to 1. The first and last
    states are terminal. Their rows of P and R are not graded, but you need every row of P to sum
    to 1. A grid has at most 66 cells.
    """
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    steps = list(STEPS.values())
    P = np.zeros((len(cells), 4, len(cells)))
    for s, (r, c) in enumerate(cells):
        for a in range(4):
            for turn, chance in [(0, 1 - slip), (-1, slip / 2), (1, slip / 2)]:
                dr, dc = steps[(a + turn) % 4]
                inside = 0 <= r + dr < rows and 0 <= c + dc < columns
                P[s, a, s + dr * columns + dc if inside else s] += chance
    terminal = [s in (0, len(cells) - 1) for s in range(len(cells))]
    return MDP(P, np.full((len(cells), 4), -1.0), 1.0, terminal, states=cells, actions=STEPS)


def proper_policy(mdp: MDP) -> Array:
    """A deterministic policy that is sure to end from every state, however slowly: shape (S, A).

    Each row, a terminal state's too, has a 1 at one legal action. You are given any MDP that has
    such a policy, not only a grid. The way out may be long, and a step on it may have a probability
    of only 1e-6.
    """
    choices = mdp.legal.argmax(axis=1)  # Any legal action will do in a terminal state.
    known = mdp.terminal.copy()
    while not known.all():
        chance = mdp.P[:, :, known].sum(axis=2)  # [s, a]: of reaching a known state in one step.
        found = ~known & (chance.max(axis=1) > 0)
        choices[found] = chance.argmax(axis=1)[found]
        known[found] = True
    return deterministic_policy(mdp, choices)


def proper_policy_iteration(mdp: MDP) -> tuple[Array, Array]:
    """(V, policy): V* to 1e-6, and an optimal policy, which must end.

    You are given any MDP in which gamma is 1, some policy is proper, and every legal action of
    every non-terminal state has a negative reward.
    """
    policy = np.array(proper_policy(mdp))
    while True:
        # 1. Evaluate.
        V = np.array(policy_evaluation(mdp, policy))
        Q = np.where(mdp.legal, compute_Q(mdp, V), 0.0)
        # 2. Improve, wherever that is a real gain.
        greedy = np.array(greedy_policy(mdp, Q))
        gain = np.subtract(V_from_Q(Q, greedy), V_from_Q(Q, policy))
        switch = gain > 1e-9
        policy = np.where(switch[:, None], greedy, policy)
        # 3. Stop if no state switched.
        if not switch.any():
            return V, policy
