"""What the solvers share: each chooses greedily for its V, and returns (V, policy)."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, Trial, each, same, step
from checker.mistakes.catalogue import Excluded, Test
from checker.mistakes.catalogues.stopping import LOOPS, ONE_SWEEP_ONLY, SIGNS, never_stops, values
from checker.mistakes.catalogues.worlds import SQUARE, WORLDS
from checker.mistakes.steps import Function
from checker.models import MDP, Array
from checker.oracle.episodes import least_cost
from checker.strategies.solvers import bandits
from course.e07_improvement import mistakes as choosing

# Stand-ins, in the view, for a policy that has no value.
NO_POLICY, ENDLESS, INDICES, SWAPPED = 1e9, 2e9, 3e9, 4e9
CLOSE_CALL = bandits([[1, 1 + 3e-6], [1 + 3e-6, 1]], 0.5)
BARRED = MDP(
    np.eye(2)[[[1] * 3] * 2], [[0, 1.5, 2.5]] * 2, 0.5, [False, True], [[0, 1, 1], [1, 1, 1]]
)
PANEL = [
    *WORLDS,
    replace(SQUARE, P=SQUARE.P[:, ::-1], R=SQUARE.R[:, ::-1]),
    bandits([[1, 3, 3], [-2, -1, -5]], 0.2),
    BARRED,
    CLOSE_CALL,
    *LOOPS,
]
# An illegal action's Q is 0 in a solver, so these are all one mistake: illegal-q-left-zero.
LOOK_ALIKE = [
    "illegal-actions-count",
    "search-starts-at-illegal",
    "illegal-action-ties",
    "illegal-removed-too-late",
]


@functools.lru_cache(maxsize=256)
def optimal_value(mdp: MDP) -> Array:
    return least_cost(mdp) if mdp.gamma == 1 else oracle.optimal_value(mdp)


def solve(mdp: MDP, *_: Any, **__: Any) -> tuple[Array, Array]:
    return optimal_value(mdp), oracle.greedy(mdp, oracle.q_values(mdp, optimal_value(mdp)))


def worth(result: Any, mdp: MDP, *_: Any) -> Array:
    """V, and then the policy's exact value, which every optimal policy shares.

    A policy that was built on a wrong V says nothing more, so there V comes twice.
    """
    V, policy = (np.asarray(part, dtype=float) for part in result)
    if policy.ndim == 1:
        return np.append(V, INDICES) if V.ndim == 1 else np.append(policy, SWAPPED)
    assert V.shape == (mdp.n_states,)
    if not same(V, optimal_value(mdp)):
        return np.append(V, V)
    valid = abs((policy * mdp.legal).sum(axis=1) - 1) + abs(abs(policy).sum(axis=1) - 1) < 1e-6
    if not valid.all():
        return np.append(V, np.where(valid, V, NO_POLICY))
    if mdp.gamma == 1 and not mdp.ends(policy).all():
        return np.append(V, np.full_like(V, ENDLESS))
    return np.append(V, oracle.policy_value(mdp, policy))


@step
def lookahead(mdp: MDP, V: Array) -> Array:
    """The Q by which a policy is chosen."""
    return oracle.q_values(mdp, V)


lookahead.mistakes(
    policy_ignores_gamma=lambda mdp, V: mdp.R + mdp.P @ V,
    policy_ignores_reward=lambda mdp, V: mdp.P @ V,
    greedy_on_reward=lambda mdp, V: mdp.R,
    last_outcome_only=lambda mdp, V: mdp.P[..., -1] * (mdp.R + mdp.gamma * V[-1]),
    probabilities_ignored=lambda mdp, V: mdp.R + mdp.gamma * (mdp.P > 0) @ V,
    transition_transposed=lambda mdp, V: mdp.R + mdp.gamma * mdp.P.T @ V,
)


@step
def returned(mdp: MDP, V: Array, policy: Array) -> Any:
    return V, policy


returned.mistakes(
    rounded=each([2, 3, 4], lambda digits, mdp, V, policy: (V.round(digits), policy)),
    pair_swapped=lambda mdp, V, policy: (policy, V),
    policy_missing=lambda mdp, V, policy: V,
    policy_as_indices=lambda mdp, V, policy: (V, policy.argmax(axis=1)),
    policy_never_improved=lambda mdp, V, policy: (V, oracle.uniform(mdp)),
    q_returned=lambda mdp, V, policy: (V, oracle.q_values(mdp, V)),
)


def with_policy(mdp: MDP, V: Array) -> Any:
    return returned(mdp, V, choosing.greedy(mdp, lookahead(mdp, V)))


def lookahead_given_q(trials: list[Trial]) -> bool:
    """It runs only where there are as many actions as states."""
    shapes = [(t, t.args[0].legal.shape) for t in trials if min(t.args[0].legal.shape) > 1]
    return len(shapes) > 3 and all(t.says("broadcast") == (S != A) for t, (S, A) in shapes)


def tie_margin_too_wide(trials: list[Trial]) -> bool:
    """The close call goes wrong, and every policy falls short by only a little."""
    close = [trial for trial in trials if trial.args[0] is CLOSE_CALL and trial.wrong]
    near = all(t.error < 0.3 * oracle.horizon(t.args[0]) for t in trials if t.args[0].gamma < 1)
    single = [trial for trial in trials if trial.args[0].n_actions == 1]
    return bool(close) and near and trials[0].wrong and not any(trial.wrong for trial in single)


def policy_not_greedy(trials: list[Trial]) -> bool:
    return trials[0].wrong and all(trial.shaped and same(*values(trial)) for trial in trials)


def solver(
    model: Function,
    panel: Sequence[MDP],
    without: Collection[Excluded] = (),
    signs: Sequence[Test] = (),
) -> Catalogue:
    return Catalogue(
        solve,
        [(mdp,) for mdp in panel],
        view=worth,
        model=model,
        without=[*without, *ONE_SWEEP_ONLY, *LOOK_ALIKE, *choosing.RARE],
        signs=[
            *signs,
            tie_margin_too_wide,
            *SIGNS,
            lookahead_given_q,
            policy_not_greedy,
            never_stops,
        ],
    )
