"""Known mistakes in modified_policy_iteration."""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker.mistakes import HANGS, Trial, always, each, rounds, same, step
from checker.mistakes.catalogues import backup, stopping
from checker.models import MDP, Array
from checker.strategies import loops
from course.common import solving
from course.e07_improvement.mistakes import first
from course.e09_value_iteration.mistakes import largest, legal_only


@step
def iterate(mdp: MDP, sweeps: int, tol: float) -> Any:
    V, k = np.zeros(mdp.n_states), factor(mdp.gamma)
    for _ in rounds(8 + 40 / (1 - mdp.gamma) / (sweeps + 1)):
        Q = legal_only(mdp, backup.q_values(mdp, V))
        best, policy = largest(mdp, Q), first(mdp, Q)
        low, high = bounds(mdp, best - V)
        if close_enough(k, low, high, tol):
            break
        V = evaluated(mdp, policy, best, sweeps)
    return solving.returned(mdp, moved(mdp, V, best, midpoint(k, low, high)), policy)


@step
def factor(gamma: float) -> float:
    return gamma / (1 - gamma)


factor.mistakes(
    bound_factor_wrong=[
        lambda gamma: 1 / (1 - gamma),
        lambda gamma: (1 - gamma) / gamma,
        lambda gamma: gamma,
        *always(1),
    ]
)


@step
def bounds(mdp: MDP, change: Array) -> tuple[float, float]:
    return change.min(), change.max()


bounds.mistakes(
    bounds_lose_sign=lambda mdp, change: bounds(mdp, abs(change)),
    bounds_swapped=lambda mdp, change: bounds(mdp, change)[::-1],
    change_reversed=lambda mdp, change: bounds(mdp, -change),
    terminal_left_out_of_bounds=lambda mdp, change: bounds(mdp, change[~mdp.terminal]),
)


@step
def close_enough(k: float, low: float, high: float, tol: float) -> bool:
    return k * (high - low) / 2 <= tol


close_enough.mistakes(
    only_one_bound_tested=lambda k, low, high, tol: k * high <= tol,
    stops_after_one_sweep=always(True),
)


@step
def midpoint(k: float, low: float, high: float) -> float:
    return k * (low + high) / 2


midpoint.mistakes(
    span_stop_raw_values=[*always(0), lambda k, low, high: k * (high - low) / 2],
    bound_factor_wrong=[
        lambda k, low, high: k * (low + high),
        lambda k, low, high: (low + high) / 2,
        lambda k, low, high: k * (low + high / 2),
    ],
)


@step
def moved(mdp: MDP, V: Array, best: Array, shift: float) -> Array:
    return best + shift * ~mdp.terminal


moved.mistakes(
    midpoint_from_old_values=lambda mdp, V, best, shift: moved(mdp, V, V, shift),
    span_stop_raw_values=lambda mdp, V, best, shift: V,
)
moved.style(lambda mdp, V, best, shift: best + shift, matters_to=[backup.ended])
moved.style(lambda mdp, V, best, shift: (best + shift) * ~mdp.terminal, [backup.ended])


@step
def evaluated(mdp: MDP, policy: Array, V: Array, sweeps: int) -> Array:
    for _ in range(sweeps):
        V, old = (policy * backup.q_values(mdp, V)).sum(axis=1), V
        if (old == V).all():
            break
    return V


def until_stable(how: tuple[bool, bool], mdp: MDP, sweeps: int, tol: float) -> Any:
    """Stop when the greedy actions repeat, with V from before or after the optimality sweep."""
    V, policy = np.zeros(mdp.n_states), np.zeros(0)
    for _ in rounds(30):
        Q = legal_only(mdp, backup.q_values(mdp, V))
        best, policy, before = largest(mdp, Q), first(mdp, Q), policy
        if np.array_equal(policy, before):
            break
        V = evaluated(mdp, policy, best, sweeps)
    after, shifted = how
    shift = midpoint(factor(mdp.gamma), *bounds(mdp, best - V)) * ~mdp.terminal
    return solving.returned(mdp, best + shift * shifted if after else V, policy)


iterate.mistakes(
    stops_when_policy_settles=each([(False, False), (True, False), (True, True)], until_stable)
)


def first_answers(trials: list[Trial], *rules: Callable[[float, float], float]) -> bool:
    """Whether the backup is right, and a lone state gets `rule(its reward, k)` for some rule.

    How a wrong bound comes out elsewhere depends on details that are free to vary.
    """
    lone = [(t.got, t.args[0].R[0, 0], factor(t.args[0].gamma)) for t in trials[1:3]]
    fits = any(all(same(got, np.full(2, rule(r, k))) for got, r, k in lone) for rule in rules)
    return fits and not trials[3].wrong


def span_stop_raw_values(trials: list[Trial]) -> bool:
    return first_answers(trials, lambda r, k: r, lambda r, k: 0)


def bound_factor_wrong(trials: list[Trial]) -> bool:
    wrong = [lambda k: k + 1, lambda k: 2 * k, lambda k: 1, lambda k: 1 / k, lambda k: k / (k + 1)]
    return first_answers(trials, *each(wrong, lambda factor, r, k: r + factor(k) * r))


def midpoint_from_old_values(trials: list[Trial]) -> bool:
    return first_answers(trials, lambda r, k: k * r)


def bounds_lose_sign(trials: list[Trial]) -> bool:
    return first_answers(trials, lambda r, k: r + k * abs(r))


def sweeps_disagree(trials: list[Trial]) -> bool:
    """It is right where the first optimality sweep is enough, and otherwise it hangs."""
    failed = [trial for trial in trials if trial.wrong]
    return 2 <= len(failed) < len(trials) and all(trial.got is HANGS for trial in failed)


def stops_too_early(trials: list[Trial]) -> bool:
    """Only a loose tol, or a slow world, shows an error, and that is a small one."""
    shown, *panel = trials
    missed = shown.kwargs.get("tol", 1e-10) < shown.error < abs(shown.want).max()
    return missed and all(trial.error < 1e-6 for trial in panel)


# In the first two the bounds meet after one sweep, and in the third if they ignore the end.
LONE = [loops([1.3], 0.8), loops([-2.1], 0.7)]
LEAKING = MDP([[[0.5, 0.5]], [[0.0, 1.0]]], [[1], [0]], 0.8, terminal=[False, True])
modified_policy_iteration = solving.solver(
    lambda mdp, sweeps=12, tol=1e-10: iterate(mdp, sweeps, tol),
    [*LONE, *solving.PANEL[:2], LEAKING, *solving.PANEL[2:]],
    without=[backup.filled, "argmax-for-max"],
    signs=[
        span_stop_raw_values,
        bound_factor_wrong,
        midpoint_from_old_values,
        bounds_lose_sign,
        sweeps_disagree,
        stopping.floor_too_high,
        stopping.low_precision,
        stops_too_early,
    ],
)
