"""Mistakes in the loop that repeats a sweep until it settles, whichever sweep that is."""

import numpy as np

from checker.mistakes import Catalogue, rounds, same
from checker.strategies import loops

from .backup import WORLDS

EARLY = "stops-too-early"
# Inside a solver these wrong sweeps look just like wrong loops, whose advice covers them.
LIKE_A_WRONG_LOOP = ["reward-omitted", "future-omitted", "added-to-old-value"]
# Besides the usual worlds: one whose changes cancel, and one that takes 2,300 sweeps.
SLOW_WORLDS = [*WORLDS, loops([1, -1, 0], 0.5), loops([1], 0.99)]


def settle(sweep, mdp, tol, change=lambda new, old: abs(new - old).max()):
    """Sweep from zeros until the change is below tol."""
    V = np.zeros(mdp.n_states)
    for _ in rounds(50 + 40 / (1 - mdp.gamma) if mdp.gamma < 1 else 500):
        V, old = sweep(V), V
        if change(V, old) < tol:
            return V


def at_once(sweep):
    return sweep


def in_place(sweep):
    """The same sweep, a state at a time, each reading the states before it."""

    def ordered(V):
        V = V.copy()
        for s in range(len(V)):
            V[s] = sweep(V)[s]
        return V

    return ordered


def unfinished(trials, sweep_of):
    """Whether every answer lies on the way from zeros to the truth, by `sweep_of(*args)`."""

    def on_the_way(V, sweep, truth):
        here, error = np.zeros(len(truth)), abs(V - truth).max()
        while not same(here, V, tol=1e-9):
            if abs(here - truth).max() < max(error / 2, 1e-11):
                return False
            here = sweep(here)
        return True

    if 0.99 <= trials[0].args[0].gamma < 1 and not isinstance(trials[0].got, str):
        quick = [trial for trial in trials if trial.args[0].gamma < 0.99]
        if trials[0].wrong and not any(trial.wrong for trial in quick):
            return True  # However it starts, it is right wherever a few hundred sweeps are enough.
    for trial in trials:
        sweep, truth = sweep_of(*trial.args), trial.want[: trial.args[0].n_states]
        if isinstance(trial.got, str) or trial.got.shape != trial.want.shape:
            return False
        V = trial.got[: len(truth)]
        close = same(V, truth, tol=1e-9)
        if not (close or on_the_way(V, sweep, truth) or on_the_way(V, in_place(sweep), truth)):
            return False
    V, truth = (side[: trials[0].args[0].n_states] for side in (trials[0].got, trials[0].want))
    return not same(V, truth, tol=1e-14) and any(trial.got.any() for trial in trials)


# Each takes (sweep, mdp, tol) and gives V. A solver inherits them with its own sweep.
stopping = Catalogue(settle, panel=[])


@stopping.mistake(family=EARLY, sign=[1, -1])
def delta_no_abs(sweep, mdp, tol, sign):
    """You stop while values are still moving in one direction, because the change keeps its sign.
    A fall is as much a change as a rise."""
    return settle(sweep, mdp, tol, lambda new, old: (sign * (new - old)).max())


@stopping.mistake(family=EARLY)
def delta_no_abs(sweep, mdp, tol):
    return settle(sweep, mdp, tol, lambda new, old: abs((new - old).max()))


@stopping.mistake(family=EARLY, pool=[np.sum, np.mean])
def changes_cancel(sweep, mdp, tol, pool):
    """You add up the changes before taking their size, so a rise and a fall cancel. Stop only when
    the largest one is small."""
    return settle(sweep, mdp, tol, lambda new, old: abs(pool(new - old)))


@stopping.mistake(family=EARLY)
def delta_last_state_only(sweep, mdp, tol):
    """Only the last state's change decides when you stop. Keep the largest change of the sweep."""
    return settle(sweep, mdp, tol, lambda new, old: abs(new - old)[-1])


@stopping.mistake(family=EARLY)
def delta_last_state_only(sweep, mdp, tol):
    return settle(sweep, mdp, tol, lambda new, old: abs(new - old)[~mdp.terminal][-1:].sum())


@stopping.mistake(family=EARLY)
def delta_smallest(sweep, mdp, tol):
    """You stop as soon as any one state has settled. All of them must."""
    return settle(sweep, mdp, tol, lambda new, old: abs(new - old).min())


@stopping.mistake(family=EARLY)
def span_stop_raw_values(sweep, mdp, tol):
    """You stop once all states change by the same amount, though they are all still changing."""
    return settle(sweep, mdp, tol, lambda new, old: np.ptp(new - old))


@stopping.mistake(family=EARLY)
def relative_tolerance(sweep, mdp, tol):
    """You stop when the change is small beside the values, as np.allclose does unless it is told
    otherwise. The change itself must be below tol."""
    return settle(sweep, mdp, tol, lambda new, old: (abs(new - old) - 1e-5 * abs(old)).max())


@stopping.mistake(family=EARLY)
def stop_test_inverted(sweep, mdp, tol):
    """Your test for stopping is the wrong way round: you stop while the values are changing, and
    go on when they have settled."""
    return settle(sweep, mdp, tol, lambda new, old: -1 if abs(new - old).max() > tol else tol)


@stopping.inherit(stopping)
def with_sweeps_in_place(loop, sweep, mdp, tol):
    """Each mistake so far, in a solver that updates V a state at a time."""
    return loop(in_place(sweep), mdp, tol)


@stopping.mistake(family=EARLY)
def stops_after_one_sweep(sweep, mdp, tol):
    """You stop after one sweep. Either the old and new values are one array, so that the change
    reads 0, or `return` is inside the loop, or no sweep builds on the one before."""
    return sweep(np.zeros(mdp.n_states))


@stopping.mistake(family=EARLY, first=[False, True])
def old_new_aliased(sweep, mdp, tol, first):
    """The old and new values become one array under two names, so the change reads 0 and you stop
    at once. Assigning an array does not copy it."""
    V = np.zeros(mdp.n_states)
    return in_place(sweep)(V if first else sweep(V))


@stopping.mistake(family=EARLY, cap=[20, 50, 100, 200, 500, 1000], order=[at_once, in_place])
def silent_sweep_cap(sweep, mdp, tol, cap, order):
    """You give up after a fixed number of sweeps. The closer gamma is to 1, the more it takes:
    let tol alone decide when to stop."""
    countdown = iter(range(cap - 1, -1, -1))
    return settle(order(sweep), mdp, tol, lambda new, old: next(countdown) and abs(new - old).max())


@stopping.mistake
def value_zeroed_before_backup(sweep, mdp, tol):
    """You clear a state's value before working out its new one, so a step that stays put reads 0
    or a partial sum. Add up in a variable of its own."""

    def cleared(V):
        V = V.copy()
        for s in range(len(V)):
            V[s] = 0
            V[s] = sweep(V)[s]
        return V

    return settle(cleared, mdp, tol)


@stopping.mistake
def terminal_init_nonzero(sweep, mdp, tol):
    """A terminal state keeps the value that you started it with, and the others inherit that. It
    is worth 0 from the start."""
    return settle(lambda V: sweep(np.where(mdp.terminal, 1, V)), mdp, tol) + mdp.terminal


@stopping.mistake
def values_stay_zero(sweep, mdp, tol):
    """Your values never leave 0. Either the loop makes no sweep, because its condition is false
    from the start or the wrong way round, or no reward is ever added."""
    return np.zeros(mdp.n_states)


@stopping.mistake
def never_stops(sweep, mdp, tol):
    """The change that you measure never shrinks. Does each sweep start from the last one's result,
    and replace it outright? Is the largest change reset for each sweep?"""
    largest = abs(sweep(np.zeros(mdp.n_states))).max()
    for _ in rounds(1):
        if largest < tol:
            return np.zeros(mdp.n_states)


@stopping.mistake
def never_stops(sweep, mdp, tol):
    """Your loop does not end even when there is nothing to learn, because every reward is 0. Its
    test for stopping is never met: is the change measured afresh in each sweep?"""
    for _ in rounds(1):
        pass
