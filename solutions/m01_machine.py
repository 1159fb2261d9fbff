"""A machine that wears out: what is the state?

So far you were told what the states are. In real work nobody tells you. You get a story, and the
solver is the easy part: you wrote it in e09, and it never changes. Your job is the model.

The story
---------

Your workshop has one machine. Each Monday you choose one of three things, and it takes the week.

- "run": the machine works. It gets dirtier as it works, so it may break down. The chance of that is
  risks[j], if it has run for j weeks since it was last clean. If not, you earn profits[k],
  where k is the number of weeks that it had run before, in its whole life. If it breaks, you earn
  nothing, and you pay rush_price to have a new one there by next Monday.
- "service": you pay service_cost, and the machine is clean again. It is no younger, and no older.
- "replace": you pay price, and next Monday you have a new one.

A new machine is clean. Both lists count from 0, and when a count goes past the end of its list, the
last entry is used from then on. The workshop never closes, and next week's money is worth gamma
times this week's.

Finding the state
-----------------

Recall the test of e02: if two pasts lead to the same state, every action must have the same chances
and the same expected reward after both. That gives you a method, which works for any story.

1. Write down what the next step depends on: the reward, and the chances of what follows.
2. Ask what you must know about the past to work those out. That is your first try at a state.
3. Check that you can keep it up to date: the old state, the action and the luck of the week must
   be enough to give the new state. If they are not, add what is missing, and check again.
4. Merge states that have the same future. This is what keeps the number of states finite.

Too much in the state only costs time. Too little is far worse, because you get no error. The solver
finds the best policy for the world that you wrote down, but that is not the real one.

To test a state, look for two pasts that give the same state but have different futures. Is
"what I did last week" a state? After "run" and after "run, run" it is the same, yet the next week
brings profits[1] in one case and profits[2] in the other. So it is not.

Costs and luck
--------------

A solver looks for the largest value, so a cost is a negative reward. If the reward depends on luck,
R holds its mean, as in e03:

    R[s, a] = sum over outcomes of (the outcome's chance) * (what it pays)

Say that a new machine earns 100, but breaks one time in ten, and a rushed one costs 300. Then a
week of running is worth 0.9 * 100 - 0.1 * 300 = 60. If nothing ever wears, you get that every week,
and at gamma = 0.9 the workshop is worth 60 / (1 - 0.9):

>>> from .e09_value_iteration import value_iteration
>>> mdp = machine_mdp((100,), (0.1,), service_cost=20, price=150, rush_price=300, gamma=0.9)
>>> new, run = mdp.states.index("new"), mdp.actions.index("run")
>>> V, policy = value_iteration(mdp)
>>> print(mdp.R[new, run].round(2), V[new].round(2))
60.0 600.0

From rules to arrays
--------------------

You filled P and R by hand in e03. From now on `mdp_from_rules` can do it. Give it a start state,
the actions, and a function that lists each (probability, next_state, reward) of one step. It finds
every state that can be reached. Here is a lamp that lights nine times in ten:

>>> from checker.models import mdp_from_rules
>>> def outcomes(state, action):
...     if action == "wait":
...         return [(1.0, state, 0)]
...     return [(0.9, "on", 5), (0.1, "off", -1)]
>>> lamp = mdp_from_rules("off", ["wait", "press"], outcomes, gamma=0.9)
>>> print(lamp.states, lamp.P[0, 1], lamp.R[0, 1])
('off', 'on') [0.1 0.9] 4.4

How a model is checked
----------------------

You choose the states, so the checks don't compare arrays. They start from the state that you label
"new", follow plans such as "run, run, service, run", and ask what each is worth. If you fill the
arrays yourself, pass your labels as `MDP(P, R, gamma, states=..., actions=...)`. Either way,
`print(mdp)` gives a table that you can read.

`kata show machine` draws the best policy of your model, for a machine that ages over ten weeks.

Predict
-------

1. Let profits be (100, 50) and risks (0.0,), with a price of 20 and gamma = 0.9. A new machine
   earns twice as much as an old one. Is it worth replacing the old one?
2. Let profits be (100,) and risks (0.0, 0.2), and let service be free. How expensive must a
   rushed machine be before you service after every run? Take gamma close to 1.

`kata answers m1` has the answers.
"""

from typing import Any

import numpy as np  # noqa: F401 (in case you fill the arrays yourself)

from checker.models import MDP, mdp_from_rules


def machine_mdp(
    profits: tuple[float, ...],
    risks: tuple[float, ...],
    service_cost: float,
    price: float,
    rush_price: float,
    gamma: float,
) -> MDP:
    """The workshop as an MDP, with the actions "run", "service" and "replace" in any order.

    Label the state of a new machine "new". The other states, and their labels, are your choice.
    Each list has from 1 to 10 entries, and either may be the longer. gamma is below 1.
    """
    # The profit depends on the age and the risk on the dirt, so the state is both. Past the end
    # of its list a count changes nothing more, so it can stop there.
    oldest, dirtiest = len(profits) - 1, len(risks) - 1

    def outcomes(state: Any, action: str) -> list[tuple[float, Any, float]]:
        age, dirt = (0, 0) if state == "new" else state
        if action == "replace":
            return [(1.0, "new", -price)]
        if action == "service":
            return [(1.0, (age, 0), -service_cost)]
        worn = min(age + 1, oldest), min(dirt + 1, dirtiest)
        return [(1 - risks[dirt], worn, profits[age]), (risks[dirt], "new", -rush_price)]

    return mdp_from_rules("new", ["run", "service", "replace"], outcomes, gamma)
