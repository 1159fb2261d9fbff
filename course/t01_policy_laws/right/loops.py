"""Plain loops and pytest.approx, with settings that the checks ignore."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.models.strategies import choices, mdps, q_tables


@settings(max_examples=1)
@given(mdps())
def test_uniform_policy(impl, mdp):
    policy = impl.uniform_policy(mdp)
    for s in range(mdp.n_states):
        for a in range(mdp.n_actions):
            assert policy[s, a] == pytest.approx(mdp.legal[s, a] / sum(mdp.legal[s]))


@settings(max_examples=5000, deadline=None)
@given(mdps(), st.data())
def test_deterministic_policy(impl, mdp, data):
    chosen = data.draw(choices(mdp))
    for s, row in enumerate(impl.deterministic_policy(mdp, list(chosen))):
        assert list(row) == [a == chosen[s] for a in range(mdp.n_actions)]


@given(mdps().flatmap(lambda mdp: st.tuples(st.just(mdp), q_tables(mdp))))
def test_greedy_policy(impl, case):
    mdp, Q = case
    for s, row in enumerate(impl.greedy_policy(mdp, Q=Q)):
        best = max(Q[s][mdp.legal[s]])
        if min(row) < 0 or abs(sum(row) - 1) > 1e-9:
            pytest.fail(f"row {s} is no distribution")
        for a, chance in enumerate(row):
            assert chance == 0 or (mdp.legal[s, a] and Q[s, a] >= best - 1e-8)
