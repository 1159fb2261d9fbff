"""What generalised advantage estimates must satisfy."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker.expect import expect
from checker.strategies import gammas, rewards

AXES = ["step {}"]
runs = st.lists(st.tuples(rewards, rewards), min_size=1, max_size=5)


def check(impl, rewards, values, last_value, gamma, lam):
    V = [*values, last_value]
    delta = [reward + gamma * V[t + 1] - V[t] for t, reward in enumerate(rewards)]
    want = [np.polyval(delta[t:][::-1], gamma * lam) for t in range(len(delta))]

    def working(t):
        error = f"delta[{t}] = {rewards[t]:g} + {gamma:g} * {V[t + 1]:g} - {V[t]:g} = {delta[t]:g}"
        later = f" + {gamma:g} * {lam:g} * {want[t + 1]:g}" if t + 1 < len(want) else ""
        return f"{error}\nA[{t}] = delta[{t}]{later} = {want[t]:g}"

    law = "A[t] is the step's TD error, plus gamma * lam * A[t + 1]."
    A = impl.gae(np.array(rewards), np.array(values), last_value, gamma, lam)
    expect(A, want, law, axes=AXES, working=working)


def test_gae_by_hand(impl):
    check(impl, [1.0, 2.0], [3.0, 8.0], 4.0, 0.5, 0.0)
    check(impl, [1.0, 2.0, 4.0], [3.0, 8.0, 2.0], 12.0, 0.5, 0.25)


@given(run=runs, last_value=rewards, gamma=gammas, lam=gammas)
@example(run=[(1, 2), (0, 1), (3, 0)], last_value=0.5, gamma=0.9, lam=0.7)  # Whole numbers.
@example(run=[(1.0, 2.0)], last_value=3.0, gamma=0.123456789, lam=0.5)
@example(run=[(1.0, 0.0), (0.0, 0.0), (2.0, -1.0)], last_value=0.0, gamma=0.0, lam=0.5)
@example(run=[(3000.0, -500.0), (-50_000.0, 2000.0)], last_value=9000.0, gamma=0.5, lam=0.5)
def test_gae_sums_the_faded_td_errors(impl, run, last_value, gamma, lam):
    check(impl, *zip(*run), last_value, gamma, lam)


@given(run=runs, last_value=rewards, gamma=gammas)
def test_gae_at_lam_one_is_the_return_less_the_value(impl, run, last_value, gamma):
    rewards, values = np.array(run).T
    returns = [np.polyval([last_value, *rewards[t:][::-1]], gamma) for t in range(len(run))]
    law = "With lam = 1 the values in between cancel, and leave the return less values[t]."
    expect(impl.gae(rewards, values, last_value, gamma, 1.0), returns - values, law, axes=AXES)


def test_gae_counts_late_steps(impl):
    rewards, values = np.ones(300), np.zeros(300)
    for gamma, lam in [(0.999, 0.99), (0.1, 0.1)]:
        want = (1 - (gamma * lam) ** np.arange(300, 0, -1)) / (1 - gamma * lam)
        law = "Equal TD errors make a geometric series in gamma * lam."
        expect(impl.gae(rewards, values, 0.0, gamma, lam), want, law, axes=AXES)
