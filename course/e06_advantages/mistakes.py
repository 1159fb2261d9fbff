"""Known mistakes in advantages and check_zero_advantage."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Identity, always, each, step
from checker.mistakes.catalogues.backup import filled
from checker.models import Array
from course.e05_q_values.mistakes import TABLES


@step
def baseline(Q: Array, V: Array) -> Any:
    return V[:, None]


baseline.mistakes(
    advantage_no_baseline=always(0),
    advantage_broadcast=[
        lambda Q, V: V,
        lambda Q, V: V[np.arange(Q.shape[1])],
        lambda Q, V: V[:, None, None],
        lambda Q, V: np.tile(V, Q.shape[1]).reshape(Q.shape),
        lambda Q, V: V if len(V) == Q.shape[1] else V[:, None],
    ],
    advantage_pooled_baseline=[
        lambda Q, V: V.mean(),
        lambda Q, V: Q.mean(),
        lambda Q, V: Q.mean(0),
    ],
    advantage_wrong_baseline=each([np.max, np.mean, np.min], lambda f, Q, V: f(Q, axis=1)[:, None]),
    one_baseline_for_all=[lambda Q, V: V[0], lambda Q, V: V[-1]],
)


@step
def difference(Q: Array, baseline: Any) -> Array:
    return Q - baseline


difference.mistakes(
    advantage_sign_flipped=lambda Q, V: V - Q,
    baseline_added=lambda Q, V: Q + V,
    sign_lost=lambda Q, V: abs(Q - V),
    clipped_at_zero=lambda Q, V: (Q - V).clip(0),
    advantage_normalised=[
        lambda Q, V: (Q - V) / V,
        lambda Q, V: Q / V,
        lambda Q, V: (Q - V - (Q - V).mean()) / ((Q - V).std() + 1e-8),
    ],
)

advantages = Catalogue(
    lambda Q, V: filled(difference(Q, baseline(Q, V))),
    [(Q, (policy * Q).sum(axis=1)) for Q, policy in TABLES],
)


def is_zero(A: Array, policy: Array, tol: float = 1e-8) -> Any:
    return verdict(size(means(A, policy)) <= allowed(tol))


@step
def means(A: Array, policy: Array) -> Array:
    return (policy * A).sum(axis=1)


means.mistakes(
    policy_ignored=[lambda A, policy: A.mean(axis=1), lambda A, policy: A.sum(axis=1)],
    each_advantage_tested=[
        lambda A, policy: A,
        lambda A, policy: policy * A,
        lambda A, policy: means(abs(A), policy),
    ],
    states_pooled=[
        lambda A, policy: means(A, policy).sum(keepdims=True),
        lambda A, policy: means(A, policy).mean(keepdims=True),
    ],
    total_not_reset=each([1, -1], lambda order, A, policy: means(A, policy)[::order].cumsum()),
    sum_over_states=lambda A, policy: (policy * A).sum(axis=0),
    mean_over_actions_twice=lambda A, policy: (policy * A).mean(axis=1),
    last_action_only=lambda A, policy: (policy * A)[:, -1],
)


@step
def size(means: Array) -> Array:
    return abs(means)


size.mistakes(
    check_no_abs=[lambda means: means, np.negative, lambda means: abs(means.max(keepdims=True))],
    states_pooled=each([np.mean, np.sum, np.linalg.norm], lambda f, x: np.array([f(abs(x))])),
)


allowed = Identity[float]()


LOOSE = [1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2]
allowed.mistakes(
    tolerance_too_loose=[*always(*LOOSE, 0.1), *each(LOOSE, max)],
    tol_ignored=always(1e-8, 1e-9, 1e-10),
    exact_zero_demanded=always(0),
)


@step
def verdict(passes: Array) -> Any:
    return bool(passes.all())


verdict.mistakes(
    any_state_suffices=lambda passes: passes.any(),
    one_state_only=[lambda passes: passes[0], lambda passes: passes[-1]],
    last_state_skipped=lambda passes: passes[:-1].all(),
    answer_inverted=[lambda passes: not passes.all(), lambda passes: not passes.any()],
    answer_for_each_state=lambda passes: passes,
    constant_answer=always(False, True),
)


def case(
    *means: float,
    tol: float = 1e-8,
    row: Sequence[float] = (-3.0, 1.0),
    weights: Sequence[float] = (0.25, 0.75),
) -> tuple[Array, Array, float]:
    """Arguments that give each state this weighted mean."""
    return np.array([row]) + np.array(means)[:, None], np.tile(weights, (len(means), 1)), tol


# An answer is a single bit, so it takes many cases to tell these mistakes apart.
MEANS = [(0,), (0, 0), (1,), (-1,), (1, -1), (-1, 1), (0, 1), (1, 0), (0, 1, 0), (0, -1, 0), (1, 1)]
NEAR = [(0.09,), (0.09, 0.09), (0.11, 0), (0.11,), (0.3,), (0.09, -0.09), (0.09, -0.15)]
check_zero_advantage = Catalogue(
    is_zero,
    [
        *(case(*means) for means in MEANS),
        *(case(*means, row=(-1.0, 1.0), weights=(0.5, 0.5)) for means in MEANS[:8]),
        *(case(*means, row=(0.0, 0.0)) for means in [(0, 0), (1e-9,), (1, -1), (-1,), (1, 0)]),
        case(0, row=(0.0, 5.0), weights=(1.0, 0.0)),
        case(1, row=(-2.0, 0.0)),
        *(case(size) for size in [5e-9, 3e-8, 3e-6, 3e-4, 3e-2]),
        *(case(*means, tol=0.1) for means in NEAR),
        case(5e-11, tol=1e-11),
    ],
)
