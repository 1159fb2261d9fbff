"""Laws of values: what can a law miss?

This time `impl` has the functions of e04, e05 and e06. Their answers are long decimals that nobody
can work out for a random MDP. So how can you test them on one?

A law that ties functions together
----------------------------------

You don't need to know V, Q or A to know how they fit. By e06, for the policy that they belong to:

    sum over a of policy[s, a] * A[s, a] = 0        in every state

Get V from policy_evaluation, Q from compute_Q and A from advantages, and this one line tests all
three. If one of them is wrong, it no longer fits the other two.

How close to 0? Work that out, and don't just increase the margin until the test passes. By e04,
sweeps that stop at a change of 1e-10 may be wrong by 1e-10 * gamma / (1 - gamma). The strategy's
gamma is at most 0.9, so that is about 1e-9, and a margin of 1e-8 leaves room for every right
version. Real bugs are millions of times larger.

Wrong together
--------------

That law compares the code with itself, so it can't see a mistake that V and Q share. Suppose that
both forget that a state is terminal. They are then exactly right, but about another world, one that
never ends. The law holds in every world, so it holds in that one:

>>> from checker.models import chain, chain_policy
>>> mdp, policy = chain(), chain_policy(right=0.7)
>>> leaky_V = np.array([7.35123, 8.98483, 10])  # Ten times too large.
>>> leaky_Q = np.array([[6.61610, 8.08635], [6.61610, 10], [10, 10]])
>>> print(np.allclose(policy[1] @ (leaky_Q[1] - leaky_V[1]), 0, atol=1e-5))  # In s1.
True

To find the next test, ask of each law: what is a wrong answer that obeys it? Then find a fact about
the world that this answer breaks. Here, a terminal state is worth 0, and so is each action in it.

Even that law misses code that collects rewards after the episode ends, and sets the terminal states
to 0 just before it returns. So here is another kind of law. Change the input in a way that should
make no difference, and assert that it makes none. Nothing is collected after the end, so V can't
depend on a terminal state's rewards. `MDP` can't be changed, but you can build a second one:

>>> richer = MDP(mdp.P, mdp.R + 5 * mdp.terminal[:, None], mdp.gamma, mdp.terminal, mdp.legal)
>>> print(richer.R[2])
[6. 6.]

An example with a known answer
------------------------------

All of these laws still hold if every value is doubled, or if every advantage changes its sign. Laws
say that answers fit together. To show that they are right, you also need a few answers that you
know in another way.

So work out a case by hand, in a world so small that you can't go wrong. Take one state, with two
actions that both stay there and pay 1 and 3. A policy that tosses a coin earns 2 a step, so by e01:

    V = 2 / (1 - gamma)

You can work out Q and A from there. Choose the numbers of an example so that they can't hide a
mistake. A reward of 0 looks the same whether it is discounted or not, and if every example has the
same gamma, then nothing shows that gamma is read at all.

>>> tiny = MDP(P=[[[1], [1]]], R=[[1, 3]], gamma=0.5)
>>> print(tiny.n_states, tiny.n_actions)
1 2

Predict
-------

1. advantages returns all zeros, whatever it is given. Which of your three tests notices?
2. Add 1 to every reward of an MDP with no terminal state. What happens to V, to Q and to A? Does
   that make a law?

`kata answers t2` has the answers.
"""

from typing import Any

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checker.models import MDP
from checker.models.strategies import mdps, policies


def test_advantages_average_to_zero(impl: Any, mdp: MDP, data: st.DataObject) -> None:
    """Under any policy, the policy-weighted mean of its advantages is 0 in every state.

    data.draw(policies(mdp)) gives a policy. Use impl.policy_evaluation(mdp, policy), then
    impl.compute_Q(mdp, V) and impl.advantages(Q, V).
    """
    raise NotImplementedError


def test_nothing_counts_after_the_end(impl: Any, mdp: MDP, data: st.DataObject) -> None:
    """V and Q are 0 in terminal states, and V does not depend on the rewards there."""
    raise NotImplementedError


def test_advantages_by_hand(impl: Any) -> None:
    """V, Q and A are what you work out by hand, at two gammas or more. This needs no @given."""
    raise NotImplementedError
