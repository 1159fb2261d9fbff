"""Known mistakes in policy_iteration."""

from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, Identity, Trial, always, rounds, same, step
from checker.mistakes.catalogue import Excluded
from checker.mistakes.catalogues import backup
from checker.mistakes.catalogues.stopping import values
from checker.mistakes.catalogues.worlds import UNDISCOUNTED
from checker.mistakes.steps import cached
from checker.models import MDP, Array
from checker.strategies import relabelled
from checker.strategies.solvers import side_by_side, swapped, toll_road
from course.common import solving
from course.e02_policies.mistakes import written
from course.e04_evaluation.mistakes import evaluate
from course.e07_improvement.mistakes import chosen, competing, greedy, merit, shaped

cached_evaluate = cached(evaluate)


def iterate(mdp: MDP, policy: Array) -> Any:
    """Policy iteration from this start."""
    for count in rounds(6 + 2 * mdp.n_states):
        V = cached_evaluate(mdp, policy, 1e-10)
        Q = improving(mdp, V)
        policy, old = switched(Q, greedy(mdp, candidates(Q, policy)), policy), policy
        if stable(mdp, policy, old) or count + 1 == round_cap(np.inf):
            break
    return solving.returned(mdp, V, policy)


@step
def start(mdp: MDP) -> Array:
    return oracle.uniform(mdp)


start.mistakes(
    illegal_start_policy=[
        lambda mdp: np.eye(mdp.n_actions)[[0] * mdp.n_states],
        lambda mdp: np.full(mdp.legal.shape, 1 / mdp.n_actions),
    ]
)


@step
def improving(mdp: MDP, V: Array) -> Array:
    """The improvement may have a backup of its own, or share the evaluation's and its mistakes."""
    return solving.lookahead(mdp, V)


improving.style(backup.q_values, matters_to=[backup.discount, backup.terms, backup.ended])


@step
def candidates(Q: Array, policy: Array) -> Array:
    return Q


candidates.mistakes(
    greedy_within_old_policy=lambda Q, policy: np.where(policy > 0, Q, -1e300),
    q_weighted_by_old_policy=lambda Q, policy: Q * policy,
)


margin = Identity[float]()
margin.mistakes(tie_margin_too_wide=always(1e-3, 0.1))


@step
def switched(Q: Array, new: Array, old: Array) -> Array:
    """Only a real gain makes a state switch."""
    return np.where(((new - old) * Q).sum(axis=1, keepdims=True) > margin(1e-9), new, old)


def index(policy: Array) -> Array:
    return policy.argmax(axis=1)


switched.mistakes(
    worst_action_chosen=lambda Q, new, old: np.eye(Q.shape[1])[Q.argmin(axis=1)],
    action_zero_is_falsy=lambda Q, new, old: np.where(new[:, :1], old, switched(Q, new, old)),
    uniform_start_looks_stable=lambda Q, new, old: np.where(
        ((new - np.eye(Q.shape[1])[index(old)]) * Q).sum(axis=1, keepdims=True) > 1e-9, new, old
    ),
    other_actions_not_cleared=lambda Q, new, old: np.maximum(old, switched(Q, new, old)),
)


@step
def stable(mdp: MDP, new: Array, old: Array) -> bool:
    return bool((new == old).all())


stable.mistakes(
    stable_flag_last_state=[
        lambda mdp, new, old: (new == old)[-1].all(),
        lambda mdp, new, old: (new == old)[~mdp.terminal][-1].all(),
        lambda mdp, new, old: index(new)[-1] == index(old)[-1],
    ],
    stable_if_any_state_is=[
        lambda mdp, new, old: (new == old).all(axis=1).any(),
        lambda mdp, new, old: (new == old)[~mdp.terminal].all(axis=1).any(),
    ],
    policy_diff_signed=[
        lambda mdp, new, old: (index(new) - index(old)).max() <= 0,
        lambda mdp, new, old: (index(new) - index(old)).min() >= 0,
        lambda mdp, new, old: (index(new) - index(old)).sum() == 0,
    ],
    uniform_start_looks_stable=lambda mdp, new, old: (index(new) == index(old)).all(),
    stops_after_one_round=always(True),
)


round_cap = Identity[float]()
round_cap.mistakes(silent_round_cap=always(3, 5))

start.style(
    lambda mdp: oracle.greedy(mdp, 0 * mdp.R),
    matters_to=[stable, round_cap, margin, switched, candidates, solving.lookahead],
)
switched.style(
    lambda Q, new, old: new, matters_to=[stable, candidates, competing, chosen, solving.lookahead]
)


def ties(mdp: MDP) -> Array:
    """True for each state with more than one best action."""
    V = solving.optimal_value(mdp)
    return (mdp.legal & (V[:, None] - 1e-9 < oracle.q_values(mdp, V))).sum(axis=1) > 1


def tie_flipping(trials: list[Trial]) -> bool:
    """It hangs, and only where actions tie."""
    failed = [trial for trial in trials if trial.wrong]
    stuck = all(trial.got is HANGS and ties(trial.args[0]).any() for trial in failed)
    return stuck and trials[0].wrong and len(failed) < len(trials)


def policy_still_improvable(trials: list[Trial]) -> bool:
    """Each V is the value of some policy, and the shown one is below V*."""

    def of_some_policy(trial: Trial) -> bool:
        mdp, (V, truth) = trial.args[0], values(trial)
        Q = np.where(mdp.legal, oracle.q_values(mdp, V), np.nan)
        # A policy may be a mixture, so V need only lie between the worst Q and the best.
        between = (np.nanmin(Q, axis=1) - 1e-8 <= V) & (np.nanmax(Q, axis=1) + 1e-8 >= V)
        return bool(between.all() and (truth + 1e-8 >= V).all())

    return all(t.shaped and of_some_policy(t) for t in trials) and not same(*values(trials[0]))


def silent_round_cap(trials: list[Trial]) -> bool:
    """Only worlds that take many rounds go wrong."""
    long = all(trial.args[0].n_states > 10 for trial in trials if trial.wrong)
    return long and trials[0].error > 1e-2 and policy_still_improvable(trials)


def tie_margin_too_wide(trials: list[Trial]) -> bool:
    """A margin too small for the panel to show can still leave a tiny gain in the shown case."""
    shown, *panel = trials
    is_tiny = shown.error < 1e-4 and not any(trial.wrong for trial in panel)
    return solving.tie_margin_too_wide(trials) or (is_tiny and policy_still_improvable(trials))


ROAD = toll_road(5)
ROADS = [
    relabelled(toll_road(3)),
    ROAD,
    relabelled(ROAD),
    swapped(ROAD, 4),
    side_by_side(ROAD, swapped(ROAD, 4)),
]
# In a loop of rounds these are rare, or only keep it from ending.
RARE: list[Excluded] = [
    written,
    shaped,
    backup.filled,
    backup.swept,
    backup.average,
    "stop-test-inverted",
    (merit, "worst-action-chosen"),
    (chosen, "worst-action-chosen"),
]
policy_iteration = solving.solver(
    lambda mdp: iterate(mdp, start(mdp)),
    [*solving.PANEL, UNDISCOUNTED, *ROADS],
    without=RARE,
    signs=[tie_flipping, silent_round_cap, tie_margin_too_wide, policy_still_improvable],
)
