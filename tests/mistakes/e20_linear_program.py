"""Known mistakes in linear_program. Each wrong program is solved by sweeps: SciPy loads slowly."""

import numpy as np

from checker import oracle
from checker.models import MDP
from checker.strategies.solvers import discounted

from .backup import backup
from .optimality import optimality, sweep
from .solving import PANEL, all_but, solver, values, with_policy
from .stopping import settle

# A program has no search for the best action to get wrong, but it has a backup and legal actions.
POSSIBLE = [*(mistake.name for mistake in backup.mistakes), "illegal-q-left-zero"]
linear_program = solver(PANEL, but=all_but(optimality, POSSIBLE))


@linear_program.mistake
def lp_default_bounds(mdp):
    """No value comes out below 0, because linprog takes every unknown to be 0 or more unless it is
    told otherwise. Values can be negative: look at `bounds`."""
    return with_policy(mdp, settle(lambda V: sweep(mdp, V).clip(0), mdp, 1e-11))


def negated(mdp):
    return oracle.optimal_value(MDP(mdp.P, -mdp.R, mdp.gamma, mdp.terminal, mdp.legal))


@linear_program.mistake
def rewards_negated(mdp):
    """You solve the problem with the rewards negated. Turning a >= into a <= changes the sign of
    both sides."""
    return with_policy(mdp, negated(mdp))


@linear_program.mistake
def program_upside_down(mdp):
    """You find the largest V below every backup, which is the value of the worst policy. V* is the
    smallest V above them all."""
    return with_policy(mdp, -negated(mdp))


@linear_program.mistake
def terminal_leak(mdp):
    """Your values are what comes out if value keeps flowing after a terminal state. Setting it to 0
    at the end is too late: pin it inside the program, and give it no other constraint."""
    endless = MDP(mdp.P, mdp.R, mdp.gamma, legal=mdp.legal)
    return with_policy(mdp, oracle.optimal_value(endless) * ~mdp.terminal)


@linear_program.mistake
def self_loop_overwritten(mdp):
    """Where an action can stay put, V[s] appears twice in its constraint, and one coefficient has
    overwritten the other. They add up."""
    away = mdp.P * (1 - np.eye(mdp.n_states))[:, None]
    V = settle(lambda V: oracle.best(mdp, mdp.R + mdp.gamma * away @ V) * ~mdp.terminal, mdp, 1e-11)
    return with_policy(mdp, V)


@linear_program.mistake
def gamma_omitted(mdp):
    """Your constraints have no discount, as if gamma were 1. Where the episode can go on for ever,
    the program then has no answer."""
    undiscounted = discounted(mdp, 1)
    undiscounted.require_finite(oracle.uniform(mdp))
    return with_policy(mdp, settle(lambda V: sweep(undiscounted, V), undiscounted, 1e-11))


def no_answer(trial):
    """Whether the result's x was None, to judge by what became of it."""
    if isinstance(trial.result, tuple) and trial.result:
        return trial.result[0] is None
    traces = ["NoneType", "does not have enough dimensions", "unbounded", "infeasible"]
    return isinstance(trial.result, Exception) and any(t in str(trial.result) for t in traces)


@linear_program.sign
def terminal_constraints_wrong(trials):
    """Your program has no answer when a state is terminal, so the result's x is None. Such a state
    must be pinned to 0, and have no constraint of its own."""
    failed = [trial for trial in trials if trial.wrong]
    return bool(failed) and all(no_answer(t) and t.args[0].terminal.any() for t in failed)


@linear_program.sign
def program_gives_no_values(trials):
    """What you take from linprog is not an array. V is the result's x, and that is None if the
    program has no minimum: print the result. Then check the sign of c, the direction of each
    inequality, and that `bounds` leaves room for any value."""
    return no_answer(trials[0])


@linear_program.sign
def objective_leaves_states_out(trials):
    """Your V meets every constraint, but is too large in some states. Nothing pushes a value down
    unless its state has a positive weight in c."""
    solved = [(t.args[0], values(t)) for t in trials if not no_answer(t)]
    if any(V is None or V[mdp.terminal].any() for mdp, V in solved):
        return False
    slack = [V - sweep(mdp, V) for mdp, V in solved]
    return all(-1e-7 < gaps.min() < 1e-7 for gaps in slack) and slack[0].max() > 1e-6


@linear_program.example("terminal-constraints-wrong")
def terminal_left_free(mdp):
    return (None, None) if mdp.terminal.any() else linear_program.right(mdp)


@linear_program.example("program-gives-no-values")
def maximised(mdp):
    return None, None
