"""What the values and the policies of a problem with a deadline must satisfy."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker import oracle
from checker.expect import Mismatch, expect, expect_policy, numbers, pair
from checker.models import MDP, chain
from checker.models.tables import labels
from checker.oracle import sums
from checker.strategies import corridor, mdps, untidy, values
from checker.strategies.solvers import all_costs, close_call, high_stakes

from .solving import expect_no_floor


def shop(gamma=1.0):
    P = [[[1, 0], [0, 1]], [[0, 1], [0, 1]]]
    return MDP(P, [[3, 0], [5, 0]], gamma, actions=["open", "build"])


def true_values(mdp, horizon, final):
    rows = [final]
    for _ in range(horizon):
        rows.append(oracle.best(mdp, oracle.q_values(mdp, rows[-1])))
    return np.array(rows[::-1], dtype=float)


def expect_plan(impl, mdp, horizon, final, want=None):
    want = true_values(mdp, horizon, final) if want is None else np.array(want, dtype=float)
    V, policies = pair(impl.backward_induction(mdp, horizon, final), "(V, policies)")
    axes = ["step {}", labels(mdp)[0]]

    def working(t, s):
        if t == horizon:
            return f"V[{t}] is final."
        return f"At step {t}, from the values of step {t + 1}:\n{sums.sweep(mdp, want[t + 1], s)}"

    numbers(V, want.shape, where=False, name="V, the first of the pair,")  # Only its form.
    law = "V[horizon] is final, and each V[t] is the best legal backup of V[t + 1]."
    expect(V, want, law, axes=axes, working=working)

    shape = (horizon, mdp.n_states, mdp.n_actions)
    earned = []
    for t, policy in enumerate(numbers(policies, shape, name="policies, the second of the pair,")):
        try:
            earned.append((expect_policy(mdp, policy) * oracle.q_values(mdp, want[t + 1])).sum(1))
        except Mismatch as mismatch:
            mismatch.law = f"policies[{t}] is not a policy. {mismatch.law}"
            raise
    law = "Your V is right, but the action of policies[t], followed by V[t + 1], must earn V[t]."
    expect(earned, want[:-1], law, tol=2e-8 + 1e-10 * abs(want[:-1]), axes=axes)


def test_backward_induction_by_hand(impl):
    expect_plan(impl, shop(), 3, np.zeros(2), [[10, 15], [6, 10], [3, 5], [0, 0]])
    expect_plan(impl, shop(0.5), 2, np.array([4.0, 16.0]), [[7, 11.5], [8, 13], [4, 16]])


@given(mdp=mdps, horizon=st.integers(1, 5), final=values)
@example(mdp=chain(), horizon=1, final=np.array([1.0, 2.0, 0.0]))
@example(mdp=chain(), horizon=2, final=np.array([1, 2, 0]))  # Whole numbers.
@example(mdp=all_costs(), horizon=2, final=np.array([-1.0, -7.0]))
@example(mdp=close_call(3e-7), horizon=2, final=np.zeros(2))
@example(mdp=untidy()[0], horizon=3, final=untidy()[2])
def test_backward_induction_takes_the_best_action_at_each_step(impl, mdp, horizon, final):
    expect_plan(impl, mdp, horizon, final)


def test_backward_induction_fills_every_step_of_a_long_horizon(impl):
    expect_plan(impl, shop(), 120, np.zeros(2))  # The values never settle.
    expect_plan(impl, corridor(3, 0.5), 8, np.zeros(3))  # They settle early.


def test_backward_induction_lets_values_be_very_low(impl):
    def expect_worth(impl, value):
        expect_plan(impl, high_stakes(value), 1, np.zeros(1))

    expect_no_floor(impl, expect_worth)
