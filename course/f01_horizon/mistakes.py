"""Known mistakes in backward_induction."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, Identity, same, step
from checker.mistakes.catalogues.stopping import floor_too_high
from checker.mistakes.catalogues.worlds import (
    COSTLY,
    LEAKY,
    NOW_OR_LATER,
    ONE_WAY,
    SQUARE,
    TOLLS,
    some_values,
    world,
)
from checker.models import MDP, Array
from course.common import solving
from course.e07_improvement import mistakes as choosing
from course.e09_value_iteration.mistakes import best_backup

SHOP = world(P=np.eye(2)[[[0, 1], [1, 1]]], R=[[3, 0], [5, 0]], gamma=1)


def induction(mdp: MDP, horizon: int, final: Array) -> Any:
    V = table(mdp, steps(horizon), at_deadline(final, mdp.gamma, horizon))
    policies = [choosing.greedy(mdp, solving.lookahead(mdp, row)) for row in ahead(V)]
    return returned(V, kept(np.array(policies)))


steps = Identity[int]()
steps.mistakes(horizon_one_short=lambda n: n - 1, horizon_one_long=lambda n: n + 1)


@step
def at_deadline(final: Array, gamma: float, horizon: int) -> Array:
    return final


at_deadline.mistakes(
    final_values_ignored=lambda final, gamma, n: 0 * final,
    final_values_discounted_twice=[
        lambda final, gamma, n: gamma * final,
        lambda final, gamma, n: gamma**n * final,
    ],
)


@step
def table(mdp: MDP, horizon: int, final: Array) -> Array:
    V = np.zeros((horizon + 1, mdp.n_states))
    V[horizon] = final
    for t in reversed(range(horizon)):
        V[t] = stored(best_backup(seen_at(mdp, t), following(V, t)), final)
    return V


table.mistakes(
    final_values_ignored=lambda mdp, n, final: np.vstack([table(mdp, n, 0 * final)[:-1], final]),
    first_step_skipped=lambda mdp, n, final: np.vstack([0 * final, table(mdp, n, final)[1:]]),
    horizon_one_short=lambda mdp, n, final: np.vstack([table(mdp, n - 1, final), 0 * final]),
)


@step
def seen_at(mdp: MDP, t: int) -> MDP:
    return mdp


seen_at.mistakes(
    discount_depends_on_step=[
        lambda mdp, t: replace(mdp, gamma=mdp.gamma**t),
        lambda mdp, t: replace(mdp, gamma=mdp.gamma ** (t + 1)),
        lambda mdp, t: replace(mdp, R=mdp.R * mdp.gamma**t, gamma=1),
    ]
)


@step
def following(V: Array, t: int) -> Array:
    return np.asarray(V[t + 1])


following.mistakes(
    every_step_is_the_last=lambda V, t: V[-1],
    row_read_before_it_is_filled=[
        lambda V, t: V[-1] * (t == len(V) - 2),  # The loop runs forwards.
        lambda V, t: V[t - 1],
    ],
)


@step
def stored(row: Array, final: Array) -> Array:
    return row


stored.mistakes(whole_numbers_only=lambda row, final: row.astype(final.dtype))


@step
def ahead(V: Array) -> Array:
    """The values for which each step's policy is greedy."""
    return V[1:]


ahead.mistakes(policy_from_own_step=lambda V: V[:-1])

kept = Identity[Array]()
kept.mistakes(
    policies_in_reverse_order=lambda policies: policies[::-1],
    one_policy_for_every_step=[
        lambda policies: 0 * policies + policies[0],
        lambda policies: 0 * policies + policies[-1],
        lambda policies: policies[0],
    ],
    policies_as_indices=lambda policies: policies.argmax(axis=2),
)


@step
def returned(V: Array, policies: Array) -> Any:
    return V, policies


returned.mistakes(
    steps_in_reverse_order=lambda V, policies: (V[::-1], policies[::-1]),
    final_row_missing=lambda V, policies: (V[:-1], policies),
    first_row_only=lambda V, policies: (V[0], policies),
    pair_swapped=lambda V, policies: (policies, V),
)


def worth(result: Any, mdp: MDP, horizon: int, final: Array) -> Array:
    """V, and then what each step's policy earns, so that every tie-break looks the same.

    Policies that were built on a wrong V say nothing more, so they are left out.
    """
    V, policies = (np.asarray(part, dtype=float) for part in result)
    if V.ndim == 3:
        return np.append(policies, solving.SWAPPED)
    if not same(V, table(mdp, horizon, final)):
        return np.append(V, V[:-1])
    if policies.shape != (horizon, *mdp.R.shape):
        return np.append(V, policies.shape)
    Q = np.array([oracle.q_values(mdp, row) for row in V[1:]])
    valid = abs((policies * mdp.legal).sum(2) - 1) + abs(abs(policies).sum(2) - 1) < 1e-6
    flaw = solving.NO_POLICY * (1 + policies.sum(axis=2))
    return np.append(V, np.where(valid, (policies * Q).sum(axis=2), flaw))


backward_induction = Catalogue(
    induction,
    [
        (SHOP, 3, np.zeros(2)),
        (replace(SHOP, gamma=0.5), 2, np.array([4.0, 16.0])),
        (SQUARE, 2, np.array([3, -7])),
        *((mdp, 2, some_values(mdp)) for mdp in [ONE_WAY, TOLLS, COSTLY, LEAKY, NOW_OR_LATER]),
        (solving.BARRED, 1, np.zeros(2)),
    ],
    view=worth,
    without=[*solving.LOOK_ALIKE, *choosing.RARE, "policy-as-indices"],
    signs=[floor_too_high],
)
