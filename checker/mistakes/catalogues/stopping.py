"""The steps of the loop that repeats a sweep until it settles, whichever sweep that is."""

import numpy as np

from checker.mistakes import HANGS, Trial, each, only_when, rounds, same, step
from checker.mistakes.catalogue import Excluded
from checker.mistakes.catalogues.backup import MISSHAPEN, Sweep, ended, in_place, stored, swept
from checker.models import MDP, Array
from checker.strategies import loops

# One whose changes cancel, one whose middle state alone moves, and a slower one.
LOOPS = [loops([1, -1, 0], 0.5), loops([0, -3, 0], 0.3), loops([1], 0.85)]
# Inside a loop these are no mistake, or stop it at once, or look just like a mistake of the loop.
ONE_SWEEP_ONLY: list[Excluded] = [
    *MISSHAPEN,
    "sweep-in-place",
    "learning-rate-used",
    "new-values-read",
    "old-values-returned",
    "change-returned",
    "reward-omitted",
    "future-omitted",
    "best-of-each-column",
    "best-of-whole-table",
    (swept, "added-to-old-value"),
    "terminal-inverted",
    "old-value-competes",
]


@step
def settle(sweep: Sweep, mdp: MDP, tol: float) -> Array:
    V = np.zeros(mdp.n_states)
    for count in rounds(10 + 35 / (1 - mdp.gamma) if mdp.gamma < 1 else 300):
        V, old = swept(sweep, read(mdp, V)), V
        if settled(change(mdp, V, old), tol, count + 1):
            break
    return answer(mdp, V, old)


def terminal_worth(value: float, sweep: Sweep, mdp: MDP, tol: float) -> Array:
    return settle(lambda V: np.where(mdp.terminal, value, sweep(V)), mdp, tol)


settle.mistakes(
    old_new_aliased=[
        lambda sweep, mdp, tol: in_place(sweep, np.zeros(mdp.n_states)),
        lambda sweep, mdp, tol: in_place(sweep, sweep(np.zeros(mdp.n_states))),
    ],
    stops_after_one_sweep=lambda sweep, mdp, tol: sweep(np.zeros(mdp.n_states)),
    values_stay_zero=lambda sweep, mdp, tol: np.zeros(mdp.n_states),
    terminal_init_nonzero=each([1.0, -1.0], terminal_worth),
)


@step
def change(mdp: MDP, new: Array, old: Array) -> float:
    return abs(new - old).max()


change.mistakes(
    delta_no_abs=[
        lambda mdp, new, old: (new - old).max(),
        lambda mdp, new, old: (old - new).max(),
        lambda mdp, new, old: abs((new - old).max()),
    ],
    changes_cancel=[lambda mdp, new, old: abs((new - old).sum()), lambda m, V, W: (V - W).sum()],
    delta_last_state_only=[
        lambda mdp, new, old: abs(new - old)[-1],
        lambda mdp, new, old: abs(new - old)[~mdp.terminal][-1:].sum(),
    ],
    delta_first_state_only=lambda mdp, new, old: abs(new - old)[0],
    delta_smallest=[
        lambda mdp, new, old: abs(new - old).min(),
        lambda mdp, new, old: abs(new - old)[~mdp.terminal].min(),
    ],
    span_stop_raw_values=lambda mdp, new, old: np.ptp(new - old),
    relative_tolerance=lambda mdp, new, old: (abs(new - old) - 1e-5 * abs(old)).max(),
)


@step
def settled(change: float, tol: float, sweeps: int) -> bool:
    return change < tol


settled.mistakes(
    stop_test_inverted=lambda change, tol, sweeps: change > tol,
    silent_sweep_cap=each([5, 10, 20], lambda cap, change, tol, n: change < tol or n == cap),
)


@step
def read(mdp: MDP, V: Array) -> Array:
    return V


@step
def answer(mdp: MDP, new: Array, old: Array) -> Array:
    return new


swept.style(in_place, matters_to=[change, settled, stored])
answer.style(lambda mdp, new, old: old, matters_to=[change])
# Ways to treat terminal states that help only if the sweep treats them as well.
read.style(lambda mdp, V: V * ~mdp.terminal, matters_to=[ended])
answer.style(lambda mdp, new, old: new * ~mdp.terminal, matters_to=[ended])


def values(trial: Trial) -> tuple[Array, Array]:
    """The learner's V and the true one. A solver's view starts with them."""
    S = trial.args[0].n_states
    return trial.got[:S], trial.want[:S]


def low_precision(trials: list[Trial]) -> bool:
    if not all(trial.shaped for trial in trials):
        return False
    got, want = (np.concatenate(side) for side in zip(*map(values, trials)))
    return same(got, want, 1e-4) and (got == np.float32(got)).all() and (got != want).sum() > 3


def floor_too_high(trials: list[Trial]) -> bool:
    """Only huge costs go wrong."""
    first, *panel = trials
    long_wait = first.args[0].gamma == 1 and first.args[0].R.min() > -1e3
    huge = first.want.min() < -1e3 and not long_wait and first.error > 1
    return huge and all(trial.error < 1e-5 for trial in panel)


def terminal_init_nonzero(trials: list[Trial]) -> bool:
    """A terminal state has a value even on the first call of the panel, where it earns nothing."""
    if not all(t.shaped and (t.args[0].terminal.any() or not t.wrong) for t in trials):
        return False
    ends = values(trials[1])[0][trials[1].args[0].terminal]
    return trials[0].wrong and bool(abs(ends).max(initial=0) > 1e-6)


def sweeps_made(trials: list[Trial]) -> Array:
    """Where each state stays put or ends, a wrong V tells how many sweeps from zeros were made."""
    made = []
    for trial in trials:
        mdp = trial.args[0]
        stay, end = mdp.P[:, 0].diagonal(), mdp.P[:, 0] @ mdp.terminal
        alone = (mdp.terminal | (stay + end > 1 - 1e-12)).all() and same(mdp.P.min(1), mdp.P.max(1))
        if trial.shaped and trial.wrong and alone and stay.all():
            V, truth = values(trial)
            s = abs(truth).argmax()
            made.append(np.log(1 - V[s] / truth[s]) / np.log(mdp.gamma * stay[s]))
    return np.array(made)


def stops_too_early(trials: list[Trial]) -> bool:
    """V is that of a whole number of sweeps. Or it is exact where a few finish the job, and
    elsewhere close, or on its way from 0."""
    if not all(trial.shaped for trial in trials) or same(*values(trials[0]), tol=1e-14):
        return False
    made = sweeps_made(trials)
    if len(made) > 1 and made.min() > 0.5 and abs(made - made.round()).max() < 1e-4:
        return True
    for index, trial in enumerate(trials):
        mdp, (V, truth) = trial.args[0], values(trial)
        steps = mdp.P.sum(axis=1) * np.outer(~mdp.terminal, ~mdp.terminal)
        finishes = index == 1 or not np.linalg.matrix_power(steps, 5).any()
        slow = (index == 0 or (mdp.gamma > 0.8 and mdp.n_actions == 1)) and (
            V * (truth - V) >= -1e-9
        ).all()
        allowed = 1e-11 if finishes else np.inf if slow else 0.05
        if abs(V - truth).max() > allowed * (1 + abs(truth).max()):
            return False
    return True


def silent_sweep_cap(trials: list[Trial]) -> bool:
    """It always makes the same round number of sweeps."""
    made = sweeps_made(trials) if stops_too_early(trials) else np.zeros(0)
    steady = len(made) > 0 and float(np.ptp(made)) < 0.1
    return steady and made[0] > 9 and (made[0] + 1.1) % 50 < 2.2


def threshold_vanishes(trials: list[Trial]) -> bool:
    return trials[0].got is HANGS and only_when(trials, lambda mdp, *_: mdp.gamma == 1)


def divides_by_gamma(trials: list[Trial]) -> bool:
    failed = [trial for trial in trials if trial.wrong]
    return trials[0].wrong and all(
        trial.args[0].gamma in (0, 1) and trial.says("ZeroDivision") for trial in failed
    )


def added_to_old_value(trials: list[Trial]) -> bool:
    """V overflows even on the first call of the panel, where no state comes twice."""
    got = trials[1].got
    return not isinstance(got, str) and not trials[0].shaped and not np.isfinite(got).all()


def never_stops(trials: list[Trial]) -> bool:
    """It hangs even on the first call of the panel, which a few sweeps solve."""
    return (trials[0].got is HANGS or trials[0].is_zeros) and trials[1].got is HANGS


SIGNS = [
    low_precision,
    floor_too_high,
    terminal_init_nonzero,
    silent_sweep_cap,
    stops_too_early,
    divides_by_gamma,
    added_to_old_value,
]
