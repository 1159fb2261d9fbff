"""Known mistakes in proper_policy and proper_policy_iteration. The grid has its own module."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, Catalogue, Trial, each, rounds, step
from checker.mistakes.catalogues import backup, stopping
from checker.mistakes.catalogues.arrays import first_true, is_last, last_true
from checker.mistakes.catalogues.worlds import ONE_WAY, TOLLS
from checker.models import MDP, Array
from checker.oracle.episodes import gridworld
from checker.strategies import relabelled
from checker.strategies.episodes import shortcuts, trail
from checker.strategies.solvers import side_by_side
from course.common import solving
from course.e02_policies.mistakes import policy_as_indices
from course.e04_evaluation.mistakes import backed_up
from course.e07_improvement.mistakes import merit
from course.e08_policy_iteration import mistakes as e08
from course.e15_gridworld.mdp_mistakes import gridworld_mdp

__all__ = ["gridworld_mdp", "proper_policy", "proper_policy_iteration"]


@step
def backwards(mdp: MDP) -> Array:
    """Choose an action that can reach a known state, pass after pass, while that finds any."""
    choices, known = mdp.legal.argmax(axis=1), goals(mdp)
    for _ in rounds(2 * mdp.n_states):
        before = known.copy()
        for s in np.flatnonzero(undecided(mdp, known) & ~mdp.terminal):
            if (good := leads_there(mdp.P[s], known)).any():
                choices[s], known[s] = good.argmax(), True
        if searched(known, before):
            break
    return in_terminal_states(mdp, np.eye(mdp.n_actions)[choices])


backwards.mistakes(
    way_out_not_sought=lambda mdp: oracle.greedy(mdp, mdp.R),
    policy_not_deterministic=oracle.uniform,
)


@step
def goals(mdp: MDP) -> Array:
    return mdp.terminal.copy()


goals.mistakes(
    one_terminal_state_only=[
        lambda mdp: first_true(mdp.terminal),
        lambda mdp: last_true(mdp.terminal),
    ],
    last_state_taken_as_terminal=lambda mdp: is_last(mdp.n_states),
)


@step
def undecided(mdp: MDP, known: Array) -> Array:
    return ~known


undecided.mistakes(policy_goes_in_circles=lambda mdp, known: ~mdp.terminal)


@step
def leads_there(P: Array, known: Array) -> Array:
    return P @ known > 0


leads_there.mistakes(
    small_chance_ignored=[
        *each([0.5, 1 - 1e-9], lambda least, P, known: P @ known > least),
        lambda P, known: known[P.argmax(axis=1)] & P.any(axis=1),
    ]
)


@step
def searched(known: Array, before: Array) -> bool:
    return bool((known == before).all())


searched.mistakes(search_stops_early=lambda known, before: True)


@step
def in_terminal_states(mdp: MDP, policy: Array) -> Array:
    return policy


in_terminal_states.mistakes(
    terminal_row_empty=lambda mdp, policy: policy * ~mdp.terminal[:, None],
    terminal_row_illegal=lambda mdp, policy: np.where(
        mdp.terminal[:, None], np.eye(mdp.n_actions)[0], policy
    ),
)


def soundness(policy: Any, mdp: MDP) -> Array:
    """Three rows, all ones for a right answer: a legal distribution, deterministic, and ending."""
    policy = np.asarray(policy, float)
    assert policy.shape == mdp.legal.shape
    return np.array([(policy * mdp.legal).sum(axis=1), policy.max(axis=1), mdp.ends(policy)])


def failing(trials: list[Trial]) -> list[MDP]:
    """The MDPs on which the code goes wrong, or none unless the shown one is among them."""
    return [trial.args[0] for trial in trials if trial.wrong and trials[0].wrong]


def terminal_choice_wrong(trials: list[Trial]) -> bool:
    first = trials[0]
    return first.shaped and first.wrong and (first.got[:, ~first.args[0].terminal] == 1).all()


def policy_not_deterministic(trials: list[Trial]) -> bool:
    first = trials[0]
    return first.shaped and np.allclose(first.got[0], 1) and first.got[1].min() < 1


def one_terminal_state_only(trials: list[Trial]) -> bool:
    return {mdp.terminal.sum() > 1 for mdp in failing(trials)} == {True} and trials[-1].wrong


def small_chance_ignored(trials: list[Trial]) -> bool:
    return {np.isin(mdp.P, [0, 1]).all() for mdp in failing(trials)} == {False}


def search_stops_early(trials: list[Trial]) -> bool:
    """It finds the way from every state that is one step from the end, and then gives up."""

    def only_far_off(trial: Trial) -> bool:
        mdp = trial.args[0]
        near = mdp.P[:, :, mdp.terminal].any(axis=(1, 2))
        return trial.shaped and bool(trial.got[2, near].all())

    return trials[0].wrong and all(map(only_far_off, trials))


def policy_goes_in_circles(trials: list[Trial]) -> bool:
    return trials[0].wrong and all(t.shaped and np.allclose(t.got[:2], 1) for t in trials)


def barred(mdp: MDP) -> MDP:
    """The same MDP, with a first action that is never legal."""
    first = [(0, 0), (1, 0)]
    P, R, legal = np.pad(mdp.P, [*first, (0, 0)]), np.pad(mdp.R, first), np.pad(mdp.legal, first)
    return MDP(P, R, 1.0, mdp.terminal, legal)


NEAR = [trail([0, 1]), trail([1, 0]), gridworld(1, 4)]
FAR = [trail([0, 1, 2, 3]), trail([2, 0, 3, 1]), gridworld(3, 3), barred(trail([1, 0, 2]))]
CHANCY = [trail([0, 1], chance=0.25), trail([2, 1, 0], chance=0.1)]
proper_policy = Catalogue(
    backwards,
    [(mdp,) for mdp in [*NEAR, *FAR, *CHANCY, side_by_side(*NEAR[:2])]],
    view=soundness,
    signs=[
        policy_as_indices,
        terminal_choice_wrong,
        policy_not_deterministic,
        one_terminal_state_only,
        small_chance_ignored,
        search_stops_early,
        policy_goes_in_circles,
    ],
)


@step
def iterate(mdp: MDP) -> Any:
    return e08.iterate(mdp, start(mdp))


iterate.mistakes(
    discount_added=each(
        [0.9, 0.95, 0.99, 0.999, 0.9999], lambda g, m: iterate(replace(m, gamma=g))
    ),
    sign_flipped=lambda mdp: (-iterate(mdp)[0], iterate(mdp)[1]),
)


@step
def start(mdp: MDP) -> Array:
    return backwards.right(mdp)


start.style(oracle.uniform, matters_to=[e08.stable, e08.round_cap])


def stuck(trial: Trial) -> bool:
    return trial.got is HANGS or trial.says("never ends|ingular")


def terminal_leak(trials: list[Trial]) -> bool:
    """It is stuck where every policy ends, but does not hang where the end costs nothing."""
    return (
        stuck(trials[0]) and stuck(trials[2]) and (trials[1].says("ingular") or not trials[1].wrong)
    )


def improper_start_policy(trials: list[Trial]) -> bool:
    """It is right on the first calls, where every policy ends, and is stuck where some don't."""
    untied = any(not e08.ties(t.args[0])[~t.args[0].terminal].any() for t in filter(stuck, trials))
    return trials[0].wrong and untied and not any(trial.wrong for trial in trials[1:3])


def evaluation_cut_short(trials: list[Trial]) -> bool:
    """The shown V is just above V*, which no policy's value is, and a short walk is exact."""
    if not trials[0].shaped or trials[1].error > 1e-11:
        return False
    V, truth = stopping.values(trials[0])
    return bool((truth - 1e-9 <= V).all()) and 1e-7 < (V - truth).max() < 0.01 * abs(truth).max()


SAFE = [
    replace(ONE_WAY, R=-abs(ONE_WAY.R), gamma=1),
    shortcuts(4, gain=0.5),
    relabelled(shortcuts(2, gain=0.25)),
    replace(TOLLS, gamma=1),
]
TRAPS = [trail([0, 1, 2]), trail([1, 0], chance=0.6), gridworld(2, 3), gridworld(2, 2, slip=0.3)]
proper_policy_iteration = solving.solver(
    iterate,
    [*SAFE, *TRAPS],
    without=[
        *e08.RARE,
        goals,
        undecided,
        leads_there,
        searched,
        in_terminal_states,
        backup.discount,
        backup.terms,
        backup.transitions,
        backup.weights,
        backup.over,
        backup.rewards,
        backup.next_value,
        backup.ended,
        backed_up,
        e08.candidates,
        merit,
        solving.lookahead,
        "best-starts-at-zero",
        "values-stay-zero",
        "index-among-legal",
        "delta-first-state-only",
    ],
    signs=[
        terminal_leak,
        improper_start_policy,
        e08.tie_flipping,
        e08.silent_round_cap,
        e08.policy_still_improvable,
        evaluation_cut_short,
    ],
)
