"""Signs of a solve_jack whose sweeps are right. Those that are not are in jack_sweeps.py."""

from dataclasses import replace

import numpy as np

from checker.mistakes import HANGS, same

from .jack_buckets import small_cases_pass
from .jack_sweeps import optimum, solve, solve_jack, sweeper


def error(trial):
    """How far the worst value is from V*."""
    return abs(trial.got - trial.want).max() if np.shape(trial.got) == trial.want.shape else np.inf


def asked_for(trial):
    return trial.kwargs.get("tol", 1e-6)


def moves_are(trials, change):
    """Whether V is right, and the moves are a change of the right ones. The panel has no ties."""
    return all(error(trial) <= asked_for(trial) for trial in trials) and all(
        np.array_equal(t.result[1], change(optimum(*t.args)[1], *t.args)) for t in trials[1:]
    )


@solve_jack.sign
def indices_not_moves(trials):
    """Your `moves` are positions in a list of moves. Return the numbers of cars, with signs."""
    return moves_are(trials, lambda moves, jack: moves + jack.max_move) or moves_are(
        trials, lambda moves, jack: moves + np.arange(jack.capacity + 1).clip(max=jack.max_move)
    )


@solve_jack.sign
def direction_reversed(trials):
    """Your moves go the wrong way. A positive move takes cars from lot 1 to lot 2."""
    return moves_are(trials, lambda moves, _: -moves)


@solve_jack.sign
def moves_not_kept(trials):
    """V is right, but `moves` is all zeros. Note which move gives each state its maximum."""
    return moves_are(trials, lambda moves, _: 0 * moves)


@solve_jack.sign
def moves_transposed(trials):
    """V is right, but `moves` is transposed. Its rows belong to lot 1, as those of V do."""
    return moves_are(trials, lambda moves, _: moves.T)


@solve_jack.sign
def moves_not_greedy(trials):
    """V is right, and only `moves` is wrong. For each state, give the legal move, with its sign,
    that wins the maximum in the last sweep."""
    return all(error(t) <= asked_for(t) and np.shape(t.result[1]) == t.want.shape for t in trials)


@solve_jack.sign
def divides_by_gamma(trials):
    """You divide by gamma, which may be 0. Multiply the other side of your test by it instead."""
    return all(
        same(t.got, "ZeroDivisionError") if t.args[0].gamma == 0 else not t.wrong for t in trials
    )


@solve_jack.sign
def builds_dense_p(trials):
    """Small lots are right, but this one does not fit in memory. Make no array over states, moves
    and next states: the two lots' tables are all that a sweep needs."""
    return same(trials[0].got, "MemoryError") and trials[0].args[0].capacity > 20


@solve_jack.sign
def work_repeated(trials):
    """Smaller problems are right, so this is most likely slow and not endless. Work out the two
    tables and the income once, and W once a sweep: never for each state or move."""
    jack = trials[0].args[0]
    return same(trials[0].got, HANGS) and (jack.capacity > 20 or jack.gamma > 0.99)


@solve_jack.sign
def change_taken_for_error(trials):
    """You stop when the change is below tol, but all the changes still to come can add up to
    gamma / (1 - gamma) times as much. It is V itself that must be within tol of V*."""

    def share(trial):
        gamma = trial.args[0].gamma
        return error(trial) * (1 - gamma) / (gamma * asked_for(trial))

    shares = [(t.args[0].gamma, share(t)) for t in trials if t.args[0].gamma]
    return all(gamma / 1.01 <= share <= 1.01 for gamma, share in shares)


@solve_jack.sign
def stops_too_early(trials):
    """Your sweeps are right, but you stop before V is within tol of V*. Go by the largest change
    and the tol that was passed in, with no limit on the sweeps. If you stop on the span, add the
    correction."""

    def on_the_way(trial):
        if not asked_for(trial) < error(trial) < np.inf:
            return error(trial) < np.inf
        if trial.args[0].gamma >= 0.99:
            return True  # The quicker problems came first, and were right.
        sweep, V = sweeper(*trial.args), np.zeros_like(trial.want)
        change = sweep(trial.got).max(axis=2) - trial.got
        if trial.args[0].gamma and np.ptp(change) < 0.01 * abs(change).min():
            return True  # All that is missing is the same step everywhere.
        while abs(V - trial.want).max() > error(trial) / 2:
            if same(V := sweep(V).max(axis=2), trial.got, 1e-11):
                return True
        return False

    return error(trials[0]) > asked_for(trials[0]) and all(map(on_the_way, trials))


@solve_jack.sign
def wrong_only_in_large_lots(trials):
    """Small lots are right. Look for a fixed limit, such as the book's 20 cars or 5 moves."""
    return error(trials[0]) < np.inf and small_cases_pass(trials, lambda jack: jack.capacity)


def with_moves(change):
    return lambda jack, tol=1e-6: (optimum(jack)[0], change(optimum(jack)[1], jack))


def fails_at(error, condition):
    def version(jack, tol=1e-6):
        if condition(jack):
            raise error
        return optimum(jack)

    return version


def stopping_when(test):
    return lambda jack, tol=1e-6: solve(jack, settled=lambda change: test(change, jack, tol))


def ten_thousand_sweeps_at_most(jack, tol=1e-6):
    countdown = iter(range(9_999, -1, -1))
    return stopping_when(
        lambda c, *_: abs(c).max() < tol * (1 - jack.gamma) or not next(countdown)
    )(jack)


for name, version in [
    ("indices-not-moves", with_moves(lambda moves, jack: moves + jack.max_move)),
    ("direction-reversed", with_moves(lambda moves, _: -moves)),
    ("moves-not-kept", with_moves(lambda moves, _: 0 * moves)),
    ("moves-transposed", with_moves(lambda moves, _: moves.T)),
    ("moves-not-greedy", with_moves(lambda moves, _: abs(moves))),
    ("wrong-only-in-large-lots", lambda j, tol=0: optimum(replace(j, max_move=min(j.max_move, 5)))),
    ("divides-by-gamma", fails_at(ZeroDivisionError, lambda jack: jack.gamma == 0)),
    ("builds-dense-p", fails_at(MemoryError, lambda jack: jack.capacity > 40)),
    ("change-taken-for-error", stopping_when(lambda change, _, tol: abs(change).max() < tol)),
    (
        "stops-too-early",
        stopping_when(lambda change, j, _: abs(change).max() < 1e-6 * (1 - j.gamma)),
    ),
    ("stops-too-early", stopping_when(lambda c, j, tol: j.gamma * np.ptp(c) < tol * (1 - j.gamma))),
    ("stops-too-early", stopping_when(lambda c, j, tol: c[0, 0] < tol * (1 - j.gamma))),
    ("stops-too-early", ten_thousand_sweeps_at_most),
]:
    solve_jack.example(name)(version)
