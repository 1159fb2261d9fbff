"""What a softmax must satisfy, and the gradient of a policy's exact value."""

import numpy as np
from hypothesis import example, given

from checker import oracle
from checker.expect import expect
from checker.models import MDP, chain
from checker.models.tables import labels
from checker.oracle import gradients
from checker.strategies import mdps, q_tables, untidy, values
from checker.strategies.samples import all_legal

LAW = "Each row is exp(theta) divided by that row's own sum."


def test_softmax_policy_by_hand(impl):
    theta = np.log([[1.0, 3.0], [4.0, 1.0]])
    expect(impl.softmax_policy(theta), [[1 / 4, 3 / 4], [4 / 5, 1 / 5]], LAW)


@given(theta=q_tables)
@example(theta=np.array([[0, 1, 2], [3, 3, -20]]))  # Whole numbers.
def test_softmax_policy_weights_each_action_by_its_exp(impl, theta):
    expect(impl.softmax_policy(theta), gradients.softmax(theta), LAW)


def test_softmax_policy_depends_only_on_differences_within_a_row(impl):
    law = "Adding a number to a whole row changes nothing, however large it is."
    theta = np.array([[0.0, 1.0], [2.0, 0.0]])
    for shifts in ([[1000], [1000]], [[-1000], [0]], [[9000], [-9000]]):
        expect(impl.softmax_policy(theta + shifts), gradients.softmax(theta), law)
    expect(impl.softmax_policy(np.array([[-1e4, 1e4, 0]])), [[0, 1, 0]], LAW)


def check(impl, mdp, theta, start, relative=1e-6):
    want = gradients.gradient(mdp, theta, start)

    def working(s, a):
        (states, actions), policy = labels(mdp), gradients.softmax(theta)
        V = oracle.policy_value(mdp, policy)
        visits, A = gradients.visits(mdp, policy, start)[s], oracle.q_values(mdp, V)[s, a] - V[s]
        return (
            f"gradient[{states[s]}, {actions[a]}] = visits * policy * A "
            f"= {visits:g} * {policy[s, a]:g} * {A:g} = {want[s, a]:g}"
        )

    law = "Each entry is how fast start @ V rises with that entry of theta."
    gradient = impl.policy_gradient(mdp, theta, start)
    expect(gradient, want, law, tol=1e-6 + relative * abs(want), working=working)


def test_policy_gradient_by_hand(impl):
    one_choice = MDP([[[0, 1]] * 2] * 2, [[0, 8], [0, 0]], 0.5, terminal=[False, True])
    check(impl, one_choice, np.log([[3.0, 1.0], [1.0, 1.0]]), np.array([1.0, 0.0]))
    check(impl, chain(gamma=0.5), np.zeros((3, 2)), np.array([1.0, 0.0, 0.0]))


@given(mdp=mdps, theta=q_tables, weights=values)
def test_policy_gradient_is_the_slope_of_the_value(impl, mdp, theta, weights):
    if mdp.gamma < 1:
        mdp = all_legal(mdp)
    else:  # To stay put would never end, so an action that was illegal ends at once.
        P = np.where(mdp.legal[:, :, None], mdp.P, np.eye(mdp.n_states)[-1])
        mdp = MDP(P, mdp.R, 1.0, mdp.terminal)
    start = abs(weights) + (np.arange(mdp.n_states) == 0)
    check(impl, mdp, theta, start / start.sum())


def test_policy_gradient_counts_no_visits_after_the_end(impl):
    mdp, policy, _ = untidy()
    check(impl, all_legal(mdp), 3 * policy, np.arange(1, 7) / 21)


def test_policy_gradient_takes_large_numbers(impl):
    start = np.array([1.0, 0.0, 0.0])
    check(impl, chain(gamma=0.5), np.array([[800.0, 801.0], [-800.0, -801.0], [0.0, 0.0]]), start)
    once = MDP([[[0, 1]] * 2] * 2, [[0, 500], [0, 0]], 0.5, terminal=[False, True])
    check(impl, once, np.zeros((2, 2)), start[:2])


def test_policy_gradient_counts_late_visits(impl):
    start, theta = np.array([1.0]), np.array([[0.0, 1.0]])
    check(impl, MDP([[[1], [1]]], [[0, 1]], 0.99), theta, start, relative=0)
    check(impl, chain(gamma=1), np.array([[0, 1], [2, 0], [0, 0]]), np.array([0.25, 0.75, 0]))
    slow = MDP([[[0.99, 0.01], [0.9, 0.1]], [[0, 1]] * 2], [[-1, -2], [0, 0]], 1.0, [False, True])
    check(impl, slow, np.array([[1.0, 0.0], [0.0, 0.0]]), np.array([1.0, 0.0]))
