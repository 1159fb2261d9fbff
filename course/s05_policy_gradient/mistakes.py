"""Known mistakes in softmax_policy and policy_gradient."""

from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, Catalogue, Identity, Trial, always, each, same, step
from checker.mistakes.trials import only_when
from checker.models import MDP, Array, chain
from checker.oracle.gradients import softmax
from checker.strategies import untidy
from checker.strategies.samples import all_legal


@np.errstate(all="ignore")
def probabilities(theta: Array) -> Array:
    return normalised(weighted(theta, offset(theta)), theta)


@step
def offset(theta: Array) -> Any:
    return theta.max(axis=1, keepdims=True)


offset.mistakes(
    softmax_overflows=always(0.0),
    wrong_offset_subtracted=[
        np.max,
        lambda theta: theta.max(axis=0),
        lambda theta: theta.min(axis=1, keepdims=True),
        lambda theta: theta.mean(axis=1, keepdims=True),
        lambda theta: abs(theta).max(axis=1, keepdims=True),
    ],
    largest_starts_at_zero=lambda theta: theta.max(axis=1, keepdims=True, initial=0),
    row_total_broadcast=lambda theta: theta.max(axis=1),
)


@step
def weighted(theta: Array, largest: Any) -> Array:
    return np.exp(theta - largest)


weighted.mistakes(
    exp_omitted=lambda theta, largest: theta - largest,
    preferences_negated=lambda theta, largest: np.exp(largest - theta),
    largest_misplaced=[
        lambda theta, largest: np.exp(theta) - largest,
        lambda theta, largest: np.exp(theta / largest),
    ],
)


@step
def normalised(weights: Array, theta: Array) -> Array:
    return weights / weights.sum(axis=1, keepdims=True)


normalised.mistakes(
    softmax_not_by_rows=[lambda w, _: w / w.sum(), lambda w, _: w / w.sum(axis=0)],
    softmax_not_normalised=lambda w, _: w,
    row_total_broadcast=lambda w, _: w / w.sum(axis=1),
    divided_by_another_sum=[
        lambda w, theta: w / theta.sum(axis=1, keepdims=True),
        lambda w, theta: w / np.exp(theta).sum(axis=1, keepdims=True),
    ],
    total_carried_over=lambda w, _: w / w.sum(axis=1).cumsum()[:, None],
)


def softmax_not_by_rows(trials: list[Trial]) -> bool:
    small = [t for t in trials[1:] if abs(t.args[0]).max() < 100]
    axes = [None, 0]
    return any(all(t.shaped and np.allclose(t.got.sum(axis), 1) for t in small) for axis in axes)


def row_total_broadcast(trials: list[Trial]) -> bool:
    return any(trial.says("could not be broadcast") for trial in trials)


def softmax_overflows(trials: list[Trial]) -> bool:
    overflows = any(t.wrong and t.args[0].min() > 100 for t in trials)
    return overflows and all(t.wrong <= (abs(t.args[0]).max() > 100) for t in trials)


def small_number_added(trials: list[Trial]) -> bool:
    return all(t.shaped and 0 < t.error < 1e-4 and (t.got <= t.want).all() for t in trials[1:])


softmax_policy = Catalogue(
    probabilities,
    [
        (np.array([[0.5, 2.0], [3.0, -1.0]]),),
        (np.array([[1.0, -2.0, 0.25], [4.0, 4.5, 7.0]]),),
        (np.array([[0.3, 1.0, 2.0], [2.0, 0.7, 0.1], [-1.0, 5.0, 3.0]]),),
        (np.array([[1.5, 0.5]]),),
        (np.array([[900.0, 901.0], [902.0, 900.5]]),),
        (np.array([[900.0, 901.0], [1.0, 0.5]]),),
        (np.array([[-900.0, 901.0]]),),
        (np.array([[-735.0, -736.5]]),),  # exp gives so few digits here that the answer is wrong.
    ],
    signs=[softmax_not_by_rows, row_total_broadcast, softmax_overflows, small_number_added],
)


def gradient(mdp: MDP, theta: Array, start: Array) -> Array:
    policy = softmax(theta)
    V = oracle.policy_value(mdp, policy)
    steps = stopped(flow(mdp, policy), mdp.terminal)
    weights = scaled(visits(discount(mdp.gamma) * steps, starts(start)), mdp.gamma)
    A = scores(action_values(mdp, V), state_values(V, start), policy)
    return product(weights, shares(policy, theta), A, V[:, None])


@step
def action_values(mdp: MDP, V: Array) -> Array:
    return oracle.q_values(mdp, V)


action_values.mistakes(reward_for_q=lambda mdp, V: mdp.R)


@step
def state_values(V: Array, start: Array) -> Array:
    return V


state_values.mistakes(start_value_as_baseline=lambda V, start: np.full(len(V), start @ V))


@step
def flow(mdp: MDP, policy: Array) -> Array:
    return np.einsum("sa,sat->st", policy, mdp.P)


flow.mistakes(
    policy_ignored=lambda mdp, policy: mdp.P.mean(axis=1),
    last_action_only=lambda mdp, policy: policy[:, -1:] * mdp.P[:, -1],
)


@step
def stopped(flow: Array, terminal: Array) -> Array:
    return flow * ~terminal[:, None]


stopped.mistakes(
    visits_after_the_end=lambda flow, terminal: flow,
    visits_flow_backwards=lambda flow, terminal: stopped(flow, terminal).T,
)


discount = Identity[float]()
discount.mistakes(visits_not_discounted=always(1.0))


starts = Identity[Array]()
starts.mistakes(
    start_ignored=[
        np.ones_like,
        lambda start: np.full(len(start), 1 / len(start)),
        lambda start: np.eye(len(start))[0],
    ],
)


@step
def visits(flow: Array, start: Array) -> Array:
    return np.linalg.solve(np.eye(len(start)) - flow.T, start)


def _first_terms(count: int, flow: Array, start: Array) -> Array:
    return visits(flow, start - start @ np.linalg.matrix_power(flow, count))


visits.mistakes(
    visits_left_out=lambda flow, start: np.ones_like(start),
    start_for_visits=lambda flow, start: start,
    first_visit_not_counted=lambda flow, start: visits(flow, start) - start,
    visits_cut_short=each([2, 10, 50, 100, 200, 500, 1000], _first_terms),
)


@step
def scaled(visits: Array, gamma: float) -> Array:
    return visits


scaled.mistakes(
    visits_normalised=[
        lambda visits, gamma: visits / visits.sum(),
        lambda visits, gamma: visits * (1 - gamma),
    ],
)


@step
def scores(Q: Array, V: Array, policy: Array) -> Array:
    return Q - V[:, None]


scores.mistakes(
    q_for_advantage=lambda Q, V, policy: Q,
    softmax_slope_incomplete=[
        lambda Q, V, policy: Q * (1 - policy),
        lambda Q, V, policy: scores(Q, V, policy) * (1 - policy),
    ],
    state_value_for_advantage=lambda Q, V, policy: V[:, None] + 0 * Q,
    baseline_added=lambda Q, V, policy: Q + V[:, None],
    gradient_points_downhill=lambda Q, V, policy: V[:, None] - Q,
    advantage_wrong_baseline=[
        lambda Q, V, policy: Q - Q.mean(axis=1, keepdims=True),
        lambda Q, V, policy: Q - Q.max(axis=1, keepdims=True),
    ],
)


@step
def shares(policy: Array, theta: Array) -> Array:
    return policy


shares.mistakes(
    gradient_without_policy=[
        lambda policy, theta: np.ones_like(policy),
        lambda policy, theta: theta,
        lambda policy, theta: np.log(policy),
    ]
)


@step
def product(visits: Array, policy: Array, A: Array, V: Array) -> Array:
    return visits[:, None] * policy * A


product.mistakes(
    row_total_broadcast=lambda visits, policy, A, V: visits * policy * A,
    policy_weights_q_alone=[
        lambda visits, policy, A, V: visits[:, None] * policy * (A + V) - V,
        lambda visits, policy, A, V: visits[:, None] * (policy * (A + V) - V),
    ],
    visits_added=lambda visits, policy, A, V: visits[:, None] + policy * A,
)


def _case(mdp: MDP, start: list[float]) -> tuple[MDP, Array, Array]:
    theta = np.sin(np.arange(mdp.R.size) ** 2).reshape(mdp.R.shape)
    return mdp, theta, np.array(start)


def visits_after_the_end(trials: list[Trial]) -> bool:
    return all(trial.wrong <= trial.args[0].terminal.any() for trial in trials) and any(
        trial.says("Singular") or trial.got is HANGS for trial in trials
    )


def _weights(trials: list[Trial]) -> Array:
    """How many times the right row each of the learner's rows is. NaN if it is no multiple."""
    if not all(trial.shaped for trial in trials):
        return np.array([np.nan])
    rows = [row for t in trials for row in zip(t.got, t.want) if abs(row[1]).max() > 1e-6]
    factors = [(got @ want / (want @ want), got, want) for got, want in rows]
    return np.array([k if same(got, k * want, tol=1e-6) else np.nan for k, got, want in factors])


def visits_cut_short(trials: list[Trial]) -> bool:
    weights = _weights(trials)
    return bool(((weights > 0.8) & (weights < 1 + 1e-6)).all() and weights.min() < 1 - 1e-6)


def visits_miscounted(trials: list[Trial]) -> bool:
    return bool(np.ptp(_weights(trials)) > 1e-3)


def gradient_overflows(trials: list[Trial]) -> bool:
    return only_when(trials, lambda mdp, theta, start: abs(theta).max() > 700)


_MIXING = [[[0.7, 0.3], [0.1, 0.9]], [[0.5, 0.5], [0.8, 0.2]]]
_LEAKING = [[[0.4, 0.6], [0.9, 0.1]], [[1.0, 0.0], [1.0, 0.0]]]
policy_gradient = Catalogue(
    gradient,
    [
        _case(MDP(_MIXING, [[1, -2], [4, 3]], 0.6), [0.8, 0.2]),
        _case(MDP(_MIXING, [[0, 3], [-1, 2]], 0.3), [0.0, 1.0]),
        _case(MDP(_LEAKING, [[2, 1], [0, 0]], 0.7, [False, True]), [1.0, 0.0]),
        _case(chain(0.8), [0.25, 0.75, 0.0]),
        _case(all_legal(untidy()[0]), [0.1, 0.1, 0.3, 0.2, 0.0, 0.3]),
        _case(MDP([[[1], [1]]], [[0, 1]], 0.95), [1.0]),
    ],
    signs=[
        gradient_overflows,
        row_total_broadcast,
        visits_after_the_end,
        visits_cut_short,
        visits_miscounted,
    ],
)
