"""Known mistakes in modified_policy_iteration.

Where a wrong bound stops depends on details that are free to vary, such as how sweeps are counted.
So most are known by a sign: what they make of worlds that stop after the first optimality sweep.
"""

import functools
import itertools

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, rounds, same
from checker.models import MDP
from checker.strategies import loops

from .backup import ONE_WAY
from .optimality import optimality, sweep
from .solving import CLOSE_CALL, PANEL, on, right_values, solver, values
from .stopping import EARLY

# At gamma = 0.8, k is 4. After the first sweep, best = low = high = the reward.
GAIN, LOSS = loops([1], 0.8), loops([-1], 0.8)
LEAKING = MDP([[[0.5, 0.5]], [[0, 1]]], [[1], [0]], 0.8, terminal=[False, True])
modified_policy_iteration = catalogue = solver(
    [*PANEL, GAIN, LOSS, LEAKING, CLOSE_CALL], but=["argmax-for-max"]
)


def iterate(
    mdp,
    sweeps=12,
    tol=1e-10,
    bounds=lambda mdp, change: (change.min(), change.max()),
    error=lambda k, low, high: k * (high - low) / 2,
    answer=lambda V, best, k, low, high: best + k * (low + high) / 2,
    backup=oracle.q_values,
    partial=oracle.q_values,
):
    """Modified policy iteration, with any part replaced."""
    V, k = np.zeros(mdp.n_states), mdp.gamma / (1 - mdp.gamma)
    for _ in rounds(50 + 20 * k):
        Q = backup(mdp, V)
        best, policy = oracle.best(mdp, Q), oracle.greedy(mdp, Q)
        low, high = bounds(mdp, best - V)
        if error(k, low, high) <= tol:
            return answer(V, best, k, low, high) * ~mdp.terminal, policy
        V = best
        for _ in range(sweeps):
            V = (policy * partial(mdp, V)).sum(axis=1)


def example(name, **parts):
    catalogue.example(name)(functools.partial(iterate, **parts))


def first_answers(trials, gain, loss):
    """Whether the backup is right, and the two loops, worth 5 and -5, get these values."""
    found = [on(mdp, trials) for mdp in (ONE_WAY, GAIN, LOSS)]
    if None in found or any(values(trial) is None for trial in found):
        return False
    return right_values(found[0]) and same(
        np.append(*map(values, found[1:])), np.array([gain, loss])
    )


@catalogue.sign
def span_stop_raw_values(trials):
    """You stop once all states change alike, but return values that are still changing. The changes
    that are yet to come must be added: V* is midway between the two bounds, so add low to high."""
    return first_answers(trials, 1, -1) or first_answers(trials, 0, 0)


@catalogue.sign
def bound_factor_wrong(trials):
    """You move to the midpoint by the wrong amount. From `best`, the changes to come add up to
    gamma + gamma ** 2 + ... times the mean of low and high."""
    return any(first_answers(trials, V, -V) for V in (6, 9, 11, 3, 2, 1.8, 1.25, -3))


@catalogue.sign
def midpoint_from_old_values(trials):
    """You move to the midpoint from the V before the optimality sweep. The bounds start from the
    values after it."""
    return first_answers(trials, 4, -4)


@catalogue.sign
def bounds_lose_sign(trials):
    """low and high are taken from the sizes of the changes. They keep their signs: values that are
    falling have further to fall."""
    return first_answers(trials, 5, 3)


@catalogue.sign
def terminal_left_out_of_bounds(trials):
    """Terminal states are left out of low and high, so the bounds suppose that the changes go on
    for ever. A terminal state's change is 0, and it counts."""
    leaking = on(LEAKING, trials)
    right_on_loops = all((t := on(mdp, trials)) and right_values(t) for mdp in (GAIN, LOSS))
    return right_on_loops and bool(leaking) and same(leaking.got, np.array([[5.0, 5], [0, 0]]))


@catalogue.sign
def stops_too_early(trials):
    """Your values head for V*, but you stop before they are sure to be within tol of it. The error
    can be k times half of high - low, so test that, set no limit, and return the midpoint."""
    return all(same(trial.got, trial.want, tol=1e-4) for trial in trials[1:]) and (
        values(trials[0]) is not None
    )


@catalogue.sign
def sweeps_disagree(trials):
    """The bounds never meet. The evaluation sweeps need the optimality sweep's backup, with its
    greedy actions and with terminal states at 0, and each round must build on the last."""
    failed = [trial for trial in trials if trial.wrong]
    return len(failed) >= 2 and all(same(trial.got, HANGS) for trial in failed)


example("span-stop-raw-values", answer=lambda V, best, k, low, high: best)
example("span-stop-raw-values", answer=lambda V, best, k, low, high: best + k * (high - low) / 2)
example("bound-factor-wrong", answer=lambda V, best, k, low, high: best + k * (low + high))
example(
    "bound-factor-wrong", answer=lambda V, best, k, low, high: best + (k + 1) * (low + high) / 2
)
example("midpoint-from-old-values", answer=lambda V, best, k, low, high: V + k * (low + high) / 2)
example("bounds-lose-sign", bounds=lambda mdp, change: (abs(change).min(), abs(change).max()))
example(
    "terminal-left-out-of-bounds",
    bounds=lambda mdp, change: (change[~mdp.terminal].min(), change[~mdp.terminal].max()),
)
example(EARLY, error=lambda k, low, high: high - low)
example(EARLY, error=lambda k, low, high: k * (high - low) / 4)
example(EARLY, answer=lambda V, best, k, low, high: best + k * low)
example(EARLY, error=lambda k, low, high: max(high, -low), answer=lambda V, best, *_: best)
example("sweeps-disagree", partial=lambda mdp, V: mdp.R + mdp.gamma * mdp.P @ V)


@catalogue.mistake(family=EARLY)
def only_one_bound_tested(mdp, sweeps=12, tol=1e-10):
    """You stop once no value rises, though some may still be falling. It is the gap between the two
    bounds that must be small."""
    return iterate(mdp, sweeps, tol, error=lambda k, low, high: k * high)


@catalogue.example(EARLY)
def tol_ignored(mdp, sweeps=12, tol=1e-10):
    return iterate(mdp, sweeps)


@catalogue.example(EARLY)
def a_thousand_rounds_at_most(mdp, sweeps=12, tol=1e-10):
    count = itertools.count(1)
    return iterate(
        mdp, sweeps, tol, error=lambda k, low, high: k * (high - low) / 2 * (next(count) < 1000)
    )


@catalogue.inherit(optimality, but=["argmax-for-max"])
def with_a_wrong_sweep_inside_the_bounds(wrong, mdp, sweeps=12, tol=1e-10):
    def backup(mdp, V):
        return oracle.q_values(mdp, V) + (wrong(mdp, V) - sweep(mdp, V))[:, None]

    return iterate(mdp, sweeps, tol, backup=backup, partial=backup)
