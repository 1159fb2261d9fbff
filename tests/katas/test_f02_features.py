"""What the weights of fitted value iteration must satisfy."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker import oracle
from checker.expect import expect
from checker.models import MDP, chain
from checker.strategies import loops, mdps, untidy
from checker.strategies.solvers import all_costs, high_stakes

from .solving import expect_no_floor

AXES = ["w[{}]"]
LAW = "Each sweep fits features @ w, by least squares, to the optimality sweep of the old values."
TRAP = MDP(P=[[[0, 1]], [[0, 1]]], R=[[-8], [2]], gamma=0.9)
rows = st.tuples(*[st.sampled_from([1.0, 0.0, 2.0, -1.0, 0.5, 3.0])] * 3)


def usable(mdp, table):
    """The table with 0 for terminal states, and without columns that depend on earlier ones."""
    table, kept = np.array(table)[: mdp.n_states] * ~mdp.terminal[:, None], []
    for k in range(table.shape[1]):
        if np.linalg.matrix_rank(table[:, [*kept, k]]) > len(kept):
            kept.append(k)
    return table[:, kept]


def expect_weights(impl, mdp, features, sweeps, want, law, working=None):
    w = impl.fitted_value_iteration(mdp, features, sweeps)
    expect(w, want, law, tol=1e-8 * (1 + np.abs(want).max()), axes=AXES, working=working)


def expect_fitted(impl, mdp, features, sweeps):
    w, lines = np.zeros(features.shape[1]), []
    for n in range(1, sweeps + 1):
        targets = oracle.best(mdp, oracle.q_values(mdp, features @ w))
        w = np.linalg.pinv(features) @ targets
        lines.append(f"Sweep {n}: the targets are {listed(targets)}, so w = {listed(w)}")
    expect_weights(impl, mdp, features, sweeps, w, LAW, lambda k: "\n".join(lines))


def listed(numbers):
    return "(" + ", ".join(f"{round(x, 10):zg}" for x in numbers) + ")"


def test_fitted_value_iteration_on_the_chain(impl):
    features = np.array([[1.0], [2.0], [0.0]])
    for sweeps, w, working in [
        (1, 0.4, "The targets are (0, 1, 0), so w = (1 * 0 + 2 * 1) / (1 + 4) = 0.4"),
        (2, 0.544, "The second targets are (0.72, 1, 0), so w = (1 * 0.72 + 2 * 1) / 5 = 0.544"),
        (0, 0.0, "Before the first sweep, w is 0."),
    ]:
        expect_weights(impl, chain(), features, sweeps, [w], LAW, lambda k, text=working: text)


@given(mdp=mdps, table=st.tuples(*[rows] * 4), width=st.integers(1, 3), sweeps=st.integers(1, 4))
@example(mdp=all_costs(), table=[[1.0], [3.0]], width=1, sweeps=3)
@example(mdp=chain(), table=[[1, 2], [3, 1], [0, 0]], width=2, sweeps=3)  # Whole numbers.
@example(mdp=chain(), table=[[1e-4], [2e-4], [0.0]], width=1, sweeps=2)
@example(mdp=chain(), table=[[1.0, 0.0], [1.0, 3e3], [0.0, 0.0]], width=2, sweeps=2)
@example(mdp=untidy()[0], table=np.vander(np.arange(6) / 3, 3), width=3, sweeps=4)
def test_fitted_value_iteration_fits_each_sweep(impl, mdp, table, width, sweeps):
    features = usable(mdp, [row[:width] for row in table])
    if features.size:
        expect_fitted(impl, mdp, features, sweeps)


def test_fitted_value_iteration_with_a_table_is_value_iteration(impl):
    law = "With a feature for each state, w is the V of value iteration after that many sweeps."
    want = np.array([10, -20]) * (1 - 0.9**200)
    expect_weights(impl, loops([1, -2], 0.9), np.eye(2), 200, want, law)


def test_fitted_value_iteration_diverges_on_two_states(impl):
    law = "Here each sweep multiplies the distance from w to 10 by 1.08. Let it diverge."
    for sweeps in (10, 300):
        expect_weights(impl, TRAP, np.array([[1.0], [2.0]]), sweeps, [10 - 10 * 1.08**sweeps], law)


def test_fitted_value_iteration_lets_values_be_very_low(impl):
    def expect_worth(impl, value):
        expect_fitted(impl, high_stakes(value), np.ones((1, 1)), 1)

    expect_no_floor(impl, expect_worth)
