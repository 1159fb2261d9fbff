"""Laws of policies: what must be true of every answer?

Until now you wrote the code and we wrote the checks. Now we swap roles. You write tests for the
functions of e02 and e07, and we provide the code: some versions that are right, and some that are
wrong. Your tests must accept all of the first kind, and catch all of the second.

A test is a function whose name starts with `test_`. It calls the code, and says with `assert` what
must be true of the answer. The code arrives as `impl`, so this is a whole test:

    def test_the_chain(impl):
        policy = impl.uniform_policy(chain())
        assert np.allclose(policy, 0.5)

It is a weak one. The chain has two actions and both are always legal, so a version that returns 0.5
whatever you ask would pass. An example tests what you thought of, and bugs hide in the other cases.

From examples to laws
---------------------

To try inputs that you never thought of, you need something to assert without knowing the answer.
That is a law: a statement that holds for every input. These three say what a policy is:

    policy[s, a] >= 0
    policy[s, a] = 0 if a is illegal in s
    sum over a of policy[s, a] = 1        in every state, terminal or not

Hypothesis is a library that searches for an input that breaks a law. You describe the inputs with a
strategy, and `@given` runs your test on many of them:

    @given(mdp=mdps())
    def test_no_chance_is_negative(impl, mdp):
        assert (impl.uniform_policy(mdp) >= 0).all()

When it finds a failure, it shrinks the input to a simple one that still fails. Here it looks for a
row of weights that is not a policy, and of all such rows it reports the simplest:

>>> from hypothesis import find
>>> find(st.lists(st.integers(0, 9), min_size=2), lambda row: sum(row) != 1)
[0, 0]

Sometimes one input must fit another, as a table of Q must fit its MDP. Then ask for `data` too, and
draw the second inside the test:

    @given(mdp=mdps(), data=st.data())
    def test_the_shape(impl, mdp, data):
        Q = data.draw(q_tables(mdp))
        assert impl.greedy_policy(mdp, Q).shape == Q.shape

Neither too little nor too much
-------------------------------

A test can be wrong in two ways. If it asks too little, wrong code passes. The three laws above
hold for any policy at all, so each function needs one more, which says what is special about it.

If it asks too much, right code fails. That is just as bad, since people learn to ignore such a
test. Ask for what the docstring promises, and nothing else. There are two common traps.

- Ties. It is tempting to work out the greedy policy yourself, and compare. But if Q is (2, 2, 1),
  then (1, 0, 0), (0, 1, 0) and (0.5, 0.5, 0) are all right. What they share is the law: an action
  that is taken is as good as the best legal one, to within 1e-8.
- Rounding. The same sum, done in another order, can differ in its last digit. So compare numbers
  with `np.allclose`, and not with `==`:

>>> print(0.7 + 0.2 + 0.1 == 1, np.allclose(0.7 + 0.2 + 0.1, 1))
False True

Running your tests
------------------

Put a `@given` line above each stub, and write its body. You may add helpers, and more `test_`
functions, which count too. `kata check t1` runs them on the right versions and on the wrong ones,
and describes the first wrong one that passes your tests. It draws the same cases every time,
whatever `@settings` you write. If your tests are in exercises/t01_policy_laws.py, you can also give
that file to pytest in a terminal, as in any project. That runs them on the right versions only.

Predict
-------

1. A test asserts only that each row of greedy_policy sums to 1 and avoids illegal actions. What is
   the simplest wrong version that passes?
2. A test asserts only that `(policy * Q).sum(axis=1)` is each state's best legal Q. Can it accept a
   table that is not a policy at all?

`kata answers t1` has the answers.
"""

from typing import Any

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checker.models import MDP, Array, chain  # noqa: F401
from checker.models.strategies import choices, mdps, q_tables


def assert_is_a_policy(mdp: MDP, policy: Array) -> None:
    assert policy.shape == mdp.legal.shape
    assert (policy >= 0).all()
    assert np.allclose(policy[~mdp.legal], 0)
    assert np.allclose(policy.sum(axis=1), 1)


@given(mdp=mdps())
def test_uniform_policy(impl: Any, mdp: MDP) -> None:
    """impl.uniform_policy(mdp) is a policy, and each state's legal actions are equally likely."""
    policy = impl.uniform_policy(mdp)
    assert_is_a_policy(mdp, policy)
    for row, legal in zip(policy, mdp.legal):
        assert np.allclose(row[legal], row[legal][0])


@given(mdp=mdps(), data=st.data())
def test_deterministic_policy(impl: Any, mdp: MDP, data: st.DataObject) -> None:
    """impl.deterministic_policy(mdp, chosen) is a policy that is sure to take chosen[s] in s.

    data.draw(choices(mdp)) gives a legal action for each state.
    """
    chosen = data.draw(choices(mdp))
    policy = impl.deterministic_policy(mdp, chosen)
    assert_is_a_policy(mdp, policy)
    assert np.allclose(policy[np.arange(mdp.n_states), chosen], 1)


@given(mdp=mdps(), data=st.data())
def test_greedy_policy(impl: Any, mdp: MDP, data: st.DataObject) -> None:
    """impl.greedy_policy(mdp, Q) is a policy that takes only best actions, under any tie-break.

    data.draw(q_tables(mdp)) gives a Q.
    """
    Q = data.draw(q_tables(mdp))
    policy = impl.greedy_policy(mdp, Q)
    assert_is_a_policy(mdp, policy)
    best = np.where(mdp.legal, Q, -np.inf).max(axis=1, keepdims=True)
    shortfall = best - Q
    assert (shortfall[policy > 0] <= 1e-8).all()
