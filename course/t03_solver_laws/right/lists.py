"""A draw for each entry, in plain loops."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checker.models import MDP


@st.composite
def rows(draw, size):
    weights = draw(st.lists(st.integers(0, 3), min_size=size, max_size=size).filter(any))
    return [weight / sum(weights) for weight in weights]


@st.composite
def mdps(draw):
    S, A = draw(st.integers(1, 3)), draw(st.integers(1, 3))
    P = [[draw(rows(S)) for _ in range(A)] for _ in range(S)]
    R = [[draw(st.integers(-5, 5)) for _ in range(A)] for _ in range(S)]
    terminal = [draw(st.booleans()) for _ in range(S)]
    legal = [[a == 0 or draw(st.booleans()) for a in range(A)] for _ in range(S)]
    return MDP(P, R, draw(st.sampled_from([0.5, 0.9, 0.99])), terminal, legal)


def q(mdp, V, s, a):
    return 0 if mdp.terminal[s] else mdp.R[s, a] + mdp.gamma * sum(mdp.P[s, a] * V)


@given(mdp=mdps())
def test_the_solvers_agree(impl, mdp):
    assert impl.policy_iteration(mdp)[0] == pytest.approx(impl.value_iteration(mdp)[0], abs=1e-5)


@given(mdp=mdps())
def test_the_values_are_optimal(impl, mdp):
    for V, _ in [impl.policy_iteration(mdp), impl.value_iteration(mdp)]:
        for s in range(mdp.n_states):
            best = max(q(mdp, V, s, a) for a in range(mdp.n_actions) if mdp.legal[s, a])
            assert V[s] == pytest.approx(best, abs=1e-5)


@given(mdp=mdps())
def test_the_policies_are_optimal(impl, mdp):
    for V, policy in [impl.policy_iteration(mdp), impl.value_iteration(mdp)]:
        for s in range(mdp.n_states):
            assert min(policy[s]) >= 0 and sum(policy[s]) == pytest.approx(1)
            for a in range(mdp.n_actions):
                if policy[s, a] > 0:
                    assert mdp.legal[s, a] and q(mdp, V, s, a) >= V[s] - 1e-5
