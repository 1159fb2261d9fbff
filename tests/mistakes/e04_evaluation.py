"""Known mistakes in evaluation_sweep and policy_evaluation."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue

from .backup import WORLDS, backup, some_policy, some_values
from .e05_q_values import V_from_Q, weighted_mean
from .stopping import EARLY, LIKE_A_WRONG_LOOP, SLOW_WORLDS, in_place, settle, stopping, unfinished

MISSHAPEN = ["sum-over-states", "sum-over-everything", "actions-not-summed"]


def sweep(mdp, policy, V):
    return weighted_mean(oracle.q_values(mdp, V), policy)


def sweep_of(mdp, policy):
    return lambda V: sweep(mdp, policy, V)


evaluation_sweep = Catalogue(sweep, [(mdp, some_policy(mdp), some_values(mdp)) for mdp in WORLDS])


@evaluation_sweep.inherit(backup)
def with_a_wrong_backup(backup, mdp, policy, V):
    return weighted_mean(backup(mdp, V), policy)


@evaluation_sweep.inherit(V_from_Q)
def with_a_wrong_mean(mean, mdp, policy, V):
    return mean(oracle.q_values(mdp, V), policy)


@evaluation_sweep.mistake
def best_action_only(mdp, policy, V):
    return oracle.best(mdp, oracle.q_values(mdp, V))


@evaluation_sweep.mistake
def reward_not_weighted(mdp, policy, V):
    """The policy weights the next values, but not the rewards. It decides both."""
    return (mdp.R + policy * (mdp.gamma * mdp.P @ V)).sum(axis=1) * ~mdp.terminal


@evaluation_sweep.mistake
def future_not_weighted(mdp, policy, V):
    """The policy weights the rewards, but not the next values. It decides both."""
    return (policy * mdp.R + mdp.gamma * mdp.P @ V).sum(axis=1) * ~mdp.terminal


@evaluation_sweep.mistake
def future_not_weighted(mdp, policy, V):
    return (policy * mdp.R + mdp.gamma * mdp.P @ V / mdp.n_actions).sum(axis=1) * ~mdp.terminal


@evaluation_sweep.mistake(ends_first=[False, True])
def transition_transposed(mdp, policy, V, ends_first):
    """The policy's table of steps is read backwards, so value flows the wrong way. A row is the
    state that you leave, and a column the state that you enter."""
    live = ~mdp.terminal
    steps = oracle.flow(mdp, policy) if ends_first else np.einsum("sa,sat->st", policy, mdp.P)
    future = mdp.gamma * V @ steps
    return weighted_mean(mdp.R, policy) * live + future * (ends_first or live)


@evaluation_sweep.mistake
def added_to_old_value(mdp, policy, V):
    """The backup is added to the old value. It replaces that value, so start each sum from zero."""
    return V + sweep(mdp, policy, V)


@evaluation_sweep.mistake
def sweep_in_place(mdp, policy, V):
    """Later states read values that this same sweep has already updated. A solver may do that, but
    a synchronous sweep reads only the V that was passed in."""
    return in_place(sweep_of(mdp, policy))(V)


@evaluation_sweep.mistake(each_outcome=[False, True])
def value_zeroed_before_backup(mdp, policy, V, each_outcome):
    """You clear a state's value and add into it while still reading it, so a step that stays put
    sees a partial sum. Add up in a variable of its own."""
    V = V.copy()
    for s in np.flatnonzero(~mdp.terminal):
        V[s] = 0
        for a in range(mdp.n_actions):
            if each_outcome:
                for t in range(mdp.n_states):
                    V[s] += policy[s, a] * mdp.P[s, a, t] * (mdp.R[s, a] + mdp.gamma * V[t])
            else:
                V[s] += policy[s, a] * (mdp.R[s, a] + mdp.gamma * mdp.P[s, a] @ V)
    return V


def value(mdp, policy, tol=1e-10):
    return oracle.policy_value(mdp, policy)


policy_evaluation = Catalogue(value, [(mdp, some_policy(mdp)) for mdp in SLOW_WORLDS])


@policy_evaluation.inherit(evaluation_sweep, but=["sweep-in-place", *MISSHAPEN, *LIKE_A_WRONG_LOOP])
def with_a_wrong_sweep(sweep, mdp, policy, tol=1e-10):
    return settle(lambda V: sweep(mdp, policy, V), mdp, tol)


@policy_evaluation.inherit(stopping)
def with_a_wrong_loop(loop, mdp, policy, tol=1e-10):
    return loop(sweep_of(mdp, policy), mdp, tol)


@policy_evaluation.mistake
def terminal_leak(mdp, policy, tol=1e-10):
    """Your values are what comes out if value keeps flowing after a terminal state. Setting that
    state to 0 at the end is too late: its value has already spread to the others."""
    V = settle(lambda V: weighted_mean(mdp.R + mdp.gamma * mdp.P @ V, policy), mdp, tol)
    return V * ~mdp.terminal


@policy_evaluation.mistake(pays=[False, True])
def terminal_leak(mdp, policy, tol=1e-10, pays=False):
    """Your values are what comes out if value keeps flowing after a terminal state. You cut the
    steps into that state, but it is the steps out of it that never happen."""
    rewards = weighted_mean(mdp.R, policy) * (pays or ~mdp.terminal)
    steps = np.einsum("sa,sat->st", policy, mdp.P) * ~mdp.terminal
    return np.linalg.solve(np.eye(mdp.n_states) - mdp.gamma * steps, rewards)


@policy_evaluation.mistake(weighted=[False, True])
def solve_per_action(mdp, policy, tol=1e-10, weighted=False):
    """Each state is valued as if its own action were taken everywhere. After the first step, it is
    the next state's row of the policy that decides."""
    always = np.eye(mdp.n_actions)[:, None].repeat(mdp.n_states, axis=1)
    table = oracle.policy_value(mdp, always).T
    return weighted_mean(table, policy if weighted else oracle.greedy(mdp, policy))


@policy_evaluation.mistake
def solve_per_action(mdp, policy, tol=1e-10):
    everywhere = policy[:, None].repeat(mdp.n_states, axis=1)
    return oracle.policy_value(mdp, everywhere).diagonal()


@policy_evaluation.sign
def stops_too_early(trials):
    """Your sweeps are right, but you stop before the values have settled. Go on until the largest
    change of any state, up or down, is below the tol that was passed in, however long it takes."""
    return unfinished(trials, sweep_of)


@policy_evaluation.example(EARLY)
def tol_ignored(mdp, policy, tol=1e-10):
    return settle(sweep_of(mdp, policy), mdp, 1e-10)


@policy_evaluation.example(EARLY)
def mean_change(mdp, policy, tol=1e-10):
    return settle(sweep_of(mdp, policy), mdp, tol, lambda new, old: abs(new - old).mean())


@policy_evaluation.example(EARLY)
def ten_thousand_sweeps_at_most(mdp, policy, tol=1e-10):
    V = np.zeros(mdp.n_states)
    for _ in range(10_000):
        V, old = sweep(mdp, policy, V), V
        if abs(V - old).max() < tol:
            break
    return V
