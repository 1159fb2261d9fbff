"""Known mistakes in optimality_sweep and value_iteration."""

from dataclasses import replace

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, Catalogue, rounds, same

from .optimality import optimality, sweep
from .solving import PANEL, SLOW, solver, values, with_policy
from .stopping import EARLY, LIKE_A_WRONG_LOOP, in_place, settle, stopping, unfinished


def sweep_of(mdp):
    return lambda V: sweep(mdp, V)


optimality_sweep = Catalogue(sweep, optimality.panel, mistakes=[*optimality.mistakes])


@optimality_sweep.mistake
def sweep_in_place(mdp, V):
    """Later states read values that this same sweep has already updated. A solver may do that, but
    a synchronous sweep reads only the V that was passed in."""
    return in_place(sweep_of(mdp))(V)


@optimality_sweep.mistake
def old_value_competes(mdp, V):
    """A state keeps its old value unless an action beats it, so no value can ever fall. The old
    value is only a guess: the best backup replaces it."""
    return np.maximum(V, sweep(mdp, V))


@optimality_sweep.mistake
def added_to_old_value(mdp, V):
    """The best backup is added to the old value. It replaces that value."""
    return V + sweep(mdp, V)


@optimality_sweep.mistake
def max_over_states(mdp, V):
    """You take the best of each column, over the states. A state's value is the best of its row."""
    return np.where(mdp.legal, oracle.q_values(mdp, V), -np.inf).max(axis=0)


@optimality_sweep.mistake
def max_over_everything(mdp, V):
    """You take the best of the whole table. Each state has a best of its own."""
    return sweep(mdp, V).max()


@optimality_sweep.mistake(floor=[-1e3, -1e9])
def floor_too_high(mdp, V, floor):
    """A large negative number stands in for "worse than anything", but a value can be lower still.
    Floats have a true minus infinity."""
    return np.maximum(sweep(mdp, V), floor)


value_iteration = solver([*PANEL, SLOW], but=LIKE_A_WRONG_LOOP)


@value_iteration.inherit(stopping)
def with_a_wrong_loop(loop, mdp, tol=1e-10):
    return with_policy(mdp, loop(sweep_of(mdp), mdp, tol))


@value_iteration.mistake(family=EARLY)
def stops_when_policy_settles(mdp, tol=1e-10):
    """You stop once the greedy policy stays the same. That happens long before the values have
    settled, and it may yet change again. Stop by the change in V."""
    V, policy = with_policy(mdp, np.zeros(mdp.n_states))
    for _ in rounds(1000):
        (V, policy), before = with_policy(mdp, sweep(mdp, V)), policy
        if (policy == before).all():
            return V, policy


@value_iteration.mistake(start=[1.0, -1.0])
def terminal_init_nonzero(mdp, tol=1e-10, start=1.0):
    """A terminal state keeps the value that you started it with, and passes it on to the others. It
    is worth 0, from the start."""
    V = settle(lambda V: np.where(mdp.terminal, start, sweep(mdp, V)), mdp, tol)
    return with_policy(mdp, V)


@value_iteration.sign
def stops_too_early(trials):
    """Your sweeps are right, but you stop before the values have settled. Go on until the largest
    change of any state, up or down, is below the tol that was passed in, however long it takes."""
    if any(values(trial) is None for trial in trials):
        return False
    return unfinished([replace(t, got=values(t), want=t.want[:, 0]) for t in trials], sweep_of)


@value_iteration.sign
def threshold_vanishes(trials):
    """Your loop ends only when there is a discount. A threshold with a factor of 1 - gamma is 0 at
    gamma = 1, and no change is below 0. Compare the change with tol itself."""
    first, *panel = trials
    return first.args[0].gamma == 1 and same(first.got, HANGS) and not any(t.wrong for t in panel)


@value_iteration.example("threshold-vanishes")
def threshold_shrinks_with_gamma(mdp, tol=1e-10):
    return with_policy(mdp, settle(sweep_of(mdp), mdp, tol * (1 - mdp.gamma)))


@value_iteration.example(EARLY)
def tol_ignored(mdp, tol=1e-10):
    return with_policy(mdp, settle(sweep_of(mdp), mdp, 1e-10))


@value_iteration.example(EARLY)
def mean_change(mdp, tol=1e-10):
    return with_policy(mdp, settle(sweep_of(mdp), mdp, tol, lambda new, old: abs(new - old).mean()))


@value_iteration.example(EARLY)
def ten_thousand_sweeps_at_most(mdp, tol=1e-10):
    left = iter(range(9_999, -1, -1))
    V = settle(sweep_of(mdp), mdp, tol, lambda new, old: next(left) and abs(new - old).max())
    return with_policy(mdp, V)


@value_iteration.example("tie-margin-too-wide")
def isclose_by_default(mdp, tol=1e-10):
    V = oracle.optimal_value(mdp)
    best = np.isclose(oracle.q_values(mdp, V), V[:, None]) & mdp.legal
    return V, best / best.sum(axis=1, keepdims=True)


@value_iteration.example("lookahead-given-q")
def q_for_v(mdp, tol=1e-10):
    V = oracle.optimal_value(mdp)
    return V, oracle.greedy(mdp, V)


@value_iteration.example("divides-by-gamma")
def threshold_from_the_bound(mdp, tol=1e-10):
    threshold = min(tol, tol / mdp.gamma)
    return with_policy(mdp, settle(sweep_of(mdp), mdp, threshold))
