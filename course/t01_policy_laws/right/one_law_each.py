"""A test for each law, under names of their own."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checker.models.strategies import choices, mdps, q_tables


@given(mdp=mdps())
def test_legal_actions_share_equally(impl, mdp):
    assert np.allclose(impl.uniform_policy(mdp) * mdp.legal.sum(axis=1)[:, None], mdp.legal)


@given(mdp=mdps(), data=st.data())
def test_the_choice_is_certain(impl, mdp, data):
    chosen = data.draw(choices(mdp))
    assert np.allclose(impl.deterministic_policy(mdp, chosen), np.eye(mdp.n_actions)[chosen])


@given(mdp=mdps(), data=st.data())
def test_greedy_rows_sum_to_one_over_legal_actions(impl, mdp, data):
    policy = impl.greedy_policy(mdp, data.draw(q_tables(mdp)))
    assert np.allclose((policy * mdp.legal).sum(axis=1), 1)


@given(mdp=mdps(), data=st.data())
def test_no_greedy_chance_is_negative(impl, mdp, data):
    assert impl.greedy_policy(mdp, data.draw(q_tables(mdp))).min() >= 0


@given(mdp=mdps(), data=st.data())
def test_no_legal_action_beats_the_greedy_policy(impl, mdp, data):
    Q = data.draw(q_tables(mdp))
    gets = (impl.greedy_policy(mdp, Q) * Q).sum(axis=1)
    assert (Q - gets[:, None])[mdp.legal].max() <= 2e-8
