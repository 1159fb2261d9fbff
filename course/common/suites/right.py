"""Right versions. Each takes one liberty that the functions' docstrings allow."""

import functools
from collections.abc import Callable

import numpy as np

from checker import oracle
from checker.models import MDP, Array
from course.common.stories import solve
from course.common.suites.versions import PLAIN, ImplVersion, solved


def shared(mdp: MDP, Q: Array, margin: float = 0.0) -> Array:
    tied = mdp.legal & (oracle.best(mdp, Q)[:, None] - margin <= Q)
    return np.asarray(tied / tied.sum(axis=1, keepdims=True))


def last(mdp: MDP, Q: Array, margin: float = 0.0) -> Array:
    return np.asarray(np.eye(mdp.n_actions)[::-1][shared(mdp, Q, margin)[:, ::-1].argmax(axis=1)])


def breaking_ties(rule: Callable[[MDP, Array, float], Array], mdp: MDP, *_: float) -> object:
    V, Q = solve(mdp)
    return V, rule(mdp, Q, 1e-12)


def rounded(function: str, *args: object) -> Array:
    """Off in the last digit, as if the sums were done in another order."""
    answer: Array = PLAIN[function](*args)
    is_sure = np.isin(answer, (0, 1))
    return np.where(is_sure, answer, answer * (1 + 5e-16))


def roughly(mdp: MDP, V: Array, error: float) -> Array:
    return np.asarray(V - error * ~mdp.terminal)


def stopped(mdp: MDP, V: Array, tol: float) -> Array:
    """Half as far from V as sweeps may be when they stop."""
    return roughly(mdp, V, tol * mdp.gamma / (1 - mdp.gamma if mdp.gamma < 1 else 1) / 2)


def rough_evaluation(mdp: MDP, policy: Array, tol: float = 1e-10) -> Array:
    return stopped(mdp, oracle.policy_value(mdp, policy), tol)


def rough_value_iteration(mdp: MDP, tol: float = 1e-10) -> tuple[Array, Array]:
    V, policy = solved(mdp)
    return stopped(mdp, V, tol), policy


def rough_policy_iteration(mdp: MDP) -> tuple[Array, Array]:
    V, policy = solved(mdp)
    return roughly(mdp, V, 4e-7), policy


def other_illegal_entries(mdp: MDP, V: Array) -> Array:
    return np.where(mdp.legal | mdp.terminal[:, None], oracle.q_values(mdp, V), 99.0)


ONE_SUM = ("uniform_policy", "evaluation_sweep", "compute_Q", "V_from_Q", "optimality_sweep")
RIGHT = [
    ImplVersion(),
    ImplVersion(
        "less-exact",
        "numbers are only as exact as the docstrings promise",
        {
            **{name: functools.partial(rounded, name) for name in ONE_SUM},
            "policy_evaluation": rough_evaluation,
            "policy_iteration": rough_policy_iteration,
            "value_iteration": rough_value_iteration,
        },
        "exactness-demanded",
    ),
    ImplVersion(
        "last-tie",
        "greedy_policy takes the last of the actions that tie",
        {"greedy_policy": last},
        "tie-break-demanded",
    ),
    ImplVersion(
        "shared-ties",
        "greedy_policy shares the probability among actions that tie",
        {"greedy_policy": shared},
        "tie-break-demanded",
    ),
    ImplVersion(
        "near-ties",
        "greedy_policy takes the last of the actions that are within 1e-8 of the best",
        {"greedy_policy": functools.partial(last, margin=9e-9)},
        "exactness-demanded",
    ),
    ImplVersion(
        "shared-near-ties",
        "greedy_policy shares the probability among actions that are within 1e-8 of the best",
        {"greedy_policy": functools.partial(shared, margin=9e-9)},
        "tie-break-demanded",
    ),
    ImplVersion(
        "other-ties",
        "two solvers break ties in different ways",
        {
            "policy_iteration": functools.partial(breaking_ties, last),
            "value_iteration": functools.partial(breaking_ties, shared),
        },
        "tie-break-demanded",
    ),
    ImplVersion(
        "other-illegal-entries",
        "compute_Q puts a number other than 0 at illegal actions",
        {"compute_Q": other_illegal_entries},
        "illegal-entries-checked",
    ),
]
