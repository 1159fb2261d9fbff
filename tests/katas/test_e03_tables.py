"""What an MDP that is built from tables must hold."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from checker.expect import expect_mdp
from checker.models import MDP, chain
from checker.strategies import mdps, untidy, values

# Labels of several kinds. None are in sorted order, and the integers are not their own indices.
LABELS = [["home", "away", "pub", "bed"], [3, 0, 1, 2], [(1, 0), (0, 1), (0, 0), (1, 1)]]


def test_build_mdp_makes_the_chain(impl):
    transitions = {
        ("s0", "left"): [("s0", 1.0)],
        ("s0", "right"): [("s1", 1.0)],
        ("s1", "left"): [("s0", 1.0)],
        ("s1", "right"): [("s2", 1.0)],
        ("s2", "left"): [("s2", 1.0)],
        ("s2", "right"): [("s2", 1.0)],
    }
    reward = {"s0": 0.0, "s1": 0.0, "s2": 1.0}
    mdp = impl.build_mdp(["s0", "s1", "s2"], ["left", "right"], transitions, reward, {"s2"}, 0.9)
    expect_mdp(mdp, chain())


def test_build_mdp_adds_up_repeats_and_leaves_missing_pairs_illegal(impl):
    transitions = {
        ("dry", "wait"): [("wet", 0.25), ("dry", 0.5), ("wet", 0.25)],
        ("wet", "mop"): [("dry", 1.0), ("wet", 0.0)],
    }
    states, actions = ["wet", "dry"], ["wait", "mop"]
    mdp = impl.build_mdp(states, actions, transitions, {"dry": 2, "wet": -1}, set(), 0.5)
    P = [[[0, 0], [0, 1]], [[0.5, 0.5], [0, 0]]]
    expect_mdp(mdp, MDP(P, [[0, 2], [0.5, 0]], 0.5, None, [[0, 1], [1, 0]], states, actions))


TWO_ENDS = MDP(np.eye(3)[[[1], [2], [0]]], np.zeros((3, 1)), 0.0, terminal=[True, False, True])


@given(mdp=mdps, rewards=values, labels=st.sampled_from(LABELS))
@example(mdp=TWO_ENDS, rewards=np.array([1, -2, 0.5]), labels=LABELS[1])
@example(mdp=TWO_ENDS, rewards=np.array([1, -2, 0.5]), labels=LABELS[2])
def test_build_mdp_recovers_an_mdp_from_its_tables(impl, mdp, rewards, labels):
    recover(impl, mdp, rewards, labels[: mdp.n_states], ["walk", "run", "crawl"][: mdp.n_actions])


def test_build_mdp_recovers_a_larger_untidy_mdp(impl):
    mdp, _, rewards = untidy()
    # An action may have the same label as a state.
    recover(impl, mdp, rewards, [5, 3, 1, 0, 2, 4], [2, 1, 0, -1, -2])


def recover(impl, mdp, rewards, states, actions):
    """Write an MDP down as tables, in an order of their own, and expect it back."""
    rewards = rewards + mdp.terminal  # Entering a terminal state pays too.
    transitions = {
        (states[s], actions[a]): [(t, float(p)) for t, p in zip(states, mdp.P[s, a]) if p]
        for s, a in np.argwhere(mdp.legal)[::-1]
    }
    reward = dict(zip(states[::-1], rewards.tolist()[::-1]))
    terminal = {state for state, ends in zip(states, mdp.terminal) if ends}
    want = MDP(mdp.P, mdp.P @ rewards, mdp.gamma, mdp.terminal, mdp.legal, states, actions)
    expect_mdp(impl.build_mdp(states, actions, transitions, reward, terminal, mdp.gamma), want)
