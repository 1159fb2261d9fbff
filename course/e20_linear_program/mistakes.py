"""Known mistakes in linear_program. Each program is solved by sweeps, since SciPy loads slowly."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Identity, Trial, step
from checker.mistakes.catalogues import backup, stopping
from checker.mistakes.catalogues.arrays import first_true, last_true
from checker.mistakes.steps import cached
from checker.models import MDP, Array
from course.common import solving
from course.e09_value_iteration.mistakes import legal_only


def solve(mdp: MDP) -> Any:
    return solving.with_policy(mdp, read_off(least_values(mdp)))


@cached
def least_values(mdp: MDP) -> Array:
    return stopping.settle(lambda V: bounded(tightest(mdp, constraints(mdp, V))), mdp, 1e-10)


@step
def constraints(mdp: MDP, V: Array) -> Array:
    """What each legal action asks V to be at least."""
    return legal_only(mdp, backup.q_values(mdp, V))


def stays(mdp: MDP) -> Array:
    return np.einsum("sas->sa", mdp.P) * ~mdp.terminal[:, None]


constraints.mistakes(
    rows_out_of_step=[
        lambda mdp, V: constraints(replace(mdp, R=mdp.R.reshape(mdp.R.T.shape).T), V),
        lambda mdp, V: constraints(replace(mdp, R=mdp.R.T.reshape(mdp.R.shape)), V),
    ],
    self_loop_overwritten=lambda mdp, V: constraints(mdp, V) - mdp.gamma * stays(mdp) * V[:, None],
)


@step
def tightest(mdp: MDP, Q: Array) -> Array:
    return Q.max(axis=1)


tightest.mistakes(
    program_upside_down=lambda mdp, Q: -oracle.best(mdp, -Q),
    one_constraint_a_state=[
        lambda mdp, Q: Q[last_true(mdp.legal)],
        lambda mdp, Q: Q[first_true(mdp.legal)],
        lambda mdp, Q: Q.mean(axis=1, where=mdp.legal),
    ],
)


bounded = Identity[Array]()
bounded.mistakes(lp_default_bounds=lambda V: V.clip(0))


read_off = Identity[Array]()
read_off.mistakes(sign_flipped=np.negative)


def no_answer(trial: Trial) -> bool:
    """Whether the result's x was None, to judge by what became of it."""
    if isinstance(trial.result, tuple) and trial.result:
        return trial.result[0] is None or np.shape(trial.result[0]) == ()
    return trial.says("NoneType|does not have enough dimensions|unbounded|infeasible")


def terminal_constraints_wrong(trials: list[Trial]) -> bool:
    failed = [trial for trial in trials if trial.wrong]
    return trials[0].wrong and all(no_answer(t) and t.args[0].terminal.any() for t in failed)


def inequality_reversed(trials: list[Trial]) -> bool:
    """With the default bounds, 0 is then the least V, or else there is none."""
    zeros = any(t.shaped and t.wrong and not stopping.values(t)[0].any() for t in trials)
    return zeros and any(map(no_answer, trials))


def program_gives_no_values(trials: list[Trial]) -> bool:
    return no_answer(trials[0])


def values_not_minimised(trials: list[Trial]) -> bool:
    """V meets every constraint, and just meets one, but has room to fall elsewhere."""
    solved = [trial for trial in trials if not no_answer(trial)]
    if not (trials[0].shaped and all(trial.shaped for trial in solved)):
        return False
    pairs = [(trial.args[0], stopping.values(trial)[0]) for trial in solved]
    slack = [V - oracle.best(mdp, oracle.q_values(mdp, V)) for mdp, V in pairs]
    pinned = not any(V[mdp.terminal].any() for mdp, V in pairs)
    return pinned and all(abs(gaps.min()) < 1e-7 for gaps in slack) and slack[0].max() > 1e-6


linear_program = solving.solver(
    solve,
    [mdp for mdp in solving.PANEL if mdp.R.any()],
    # A program has no loop of sweeps to get wrong.
    without=[
        stopping.settle,
        stopping.change,
        stopping.settled,
        backup.swept,
        backup.stored,
        "stops-too-early",
        "silent-sweep-cap",
    ],
    signs=[
        stopping.floor_too_high,
        terminal_constraints_wrong,
        inequality_reversed,
        program_gives_no_values,
        values_not_minimised,
    ],
)
