"""Laws of solvers: how do you know that an answer is the best?

Now `impl` has policy_iteration, optimality_sweep and value_iteration, from e08 and e09. Two methods
that have little in common should reach the same V*. So the first test is easy: run both, and
compare. Their policies may differ, since actions can tie. Their values may differ only by the 1e-6
that policy_iteration promises, plus the far smaller error of value_iteration. Allow 1e-5.

Write your own strategy
-----------------------

A law finds a bug only on an input that triggers it, so the inputs are half of the test. Those of
t01 are too easy for a solver. This time you write the strategy. Under `@st.composite`, a function
that builds one value becomes a strategy, and `draw` takes a value from any other strategy:

>>> @st.composite
... def distributions(draw, size):
...     weights = np.array(draw(st.lists(st.integers(0, 3), min_size=size, max_size=size)))
...     weights[draw(st.integers(0, size - 1))] += 1  # So that they are never all 0.
...     return weights / weights.sum()
>>> from hypothesis import find
>>> print(find(distributions(3), lambda row: row.max() < 1).sum())
1.0

You call it without `draw`, as in `@given(row=distributions(3))`. Notice that it repairs a row of
zeros, where it could have thrown the row away. Build inputs that are valid, and none is wasted.

Write one that draws S and A, then P, R, gamma, terminal and legal, and returns an `MDP`. Keep it
small: a bug that shows with a hundred states nearly always shows with three. But include every case
in which a solver can go wrong. Think back to your own bugs:

- terminal states, with rewards in their rows that must not be collected;
- illegal actions (but leave each state a legal one);
- costs, so that the 0 of an illegal action looks better than the legal actions;
- a gamma such as 0.99, where stopping early shows. Stay below 1, or V may be infinite.

Two can agree and both be wrong
-------------------------------

Your own two solvers both call compute_Q. If that is wrong, they solve the same wrong problem, and
agree to the last digit. A comparison helps only if the two methods are independent.

There is a better way, since an answer is far easier to check than to find. By e09, the Bellman
optimality equation has just one solution. So a V that obeys it is V*, wherever it came from:

    V[s] = max over legal a of (R[s, a] + gamma * sum over t of P[s, a, t] * V[t])
    V[s] = 0 if s is terminal

That takes one sweep and no loop. Write it in the test, from the MDP's arrays. If you borrow
impl.optimality_sweep, the code under test checks itself, and can hide its own mistake.

On the chain, V* is (0.9, 1, 0), and a sweep leaves it where it is. Two solvers that both ignore the
terminal state would agree on (9, 10, 10), but a sweep moves that:

>>> for s0, s1, s2 in [(0.9, 1.0, 0.0), (9.0, 10.0, 10.0)]:
...     print(max(0.9 * s0, 0.9 * s1), max(0.9 * s0, 1 + 0.9 * s2), 0.0)
0.9 1.0 0.0
9.0 10.0 0.0

The policy is half of the answer, and a right V does not make it right. By e08, a policy is optimal
if it takes only actions that have the largest Q, where Q comes from V*. That is the law of t01
again.

Predict
-------

1. A sweep moves your V by only 0.001, at gamma = 0.99. How far from V* can it be?
2. Why not assert that the two solvers return the same policy? Find the smallest MDP on which right
   solvers can differ.

`kata answers t3` has the answers.
"""

from typing import Any

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checker.models import MDP, Array


def test_the_solvers_agree(impl: Any, mdp: MDP) -> None:
    """impl.policy_iteration(mdp) and impl.value_iteration(mdp) find the same V.

    Each returns (V, policy). Give all three tests your own strategy for MDPs.
    """
    raise NotImplementedError


def test_the_values_are_optimal(impl: Any, mdp: MDP) -> None:
    """Each solver's V obeys the Bellman optimality equation."""
    raise NotImplementedError


def test_the_policies_are_optimal(impl: Any, mdp: MDP) -> None:
    """Each solver's policy is a policy, and takes only legal actions that are best by its V."""
    raise NotImplementedError
