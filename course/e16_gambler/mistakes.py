"""Known mistakes in winning_chances and best_stakes. gambler_mdp has its own module."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, Identity, Trial, always, each, same, step
from checker.mistakes.catalogues import stopping
from checker.mistakes.catalogues.arrays import last_true
from checker.mistakes.catalogues.building import undiscounted
from checker.models import MDP, Array
from checker.oracle.episodes import best_chances, gambler
from course.e02_policies.mistakes import policy_as_indices
from course.e16_gambler.mdp_mistakes import GAMES, gambler_mdp

__all__ = ["best_stakes", "gambler_mdp", "winning_chances"]


def chances(mdp: MDP) -> Array:
    mdp = game(mdp)
    gamma, (goal, prize), least = undiscounted(1.0), payoffs((0, 1)), first_guess(0.0)
    at_ends = np.array([ruin(0), *[0] * (mdp.n_states - 2), goal])
    legal = stakes_tried(mdp.legal)

    def sweep(V: Array) -> Array:
        Q = prize * mdp.R + gamma * (mdp.P @ np.where(mdp.terminal, at_ends, V.clip(least)))
        return np.where(mdp.terminal, at_ends, pooled(Q, legal))

    return cleared(mdp, stopping.settle(sweep, mdp, 1e-10))


game = Identity[MDP]()
game.mistakes(
    coin_assumed=each([0.4, 0.5], lambda heads, mdp: gambler(mdp.n_states - 1, heads)),
    coin_reversed=lambda mdp: gambler(mdp.n_states - 1, mdp.P[1, 1, 0]),
    reward_not_weighted=lambda mdp: replace(mdp, R=mdp.R > 0),
    reward_weighted_twice=lambda mdp: replace(mdp, R=mdp.R**2),
)


payoffs = Identity[tuple[int, int]]()  # The value of the goal, and the reward for reaching it.
payoffs.mistakes(
    goal_counted_twice=always((1, 1)), goal_value_kept=always((1, 0)), win_never_paid=always((0, 0))
)


ruin = Identity[int]()  # The value of having nothing left.
ruin.mistakes(terminal_init_nonzero=always(1))


@step
def cleared(mdp: MDP, V: Array) -> Array:
    return V


cleared.style(lambda mdp, V: V * ~mdp.terminal, matters_to=[payoffs])


first_guess = Identity[float]()  # No value falls below this, since a stake of 0 keeps it.
first_guess.mistakes(started_too_high=always(0.5, 1.0))


def smallest_stake(legal: Array) -> Array:
    return last_true(legal & (np.arange(legal.shape[1]) < 2))


stakes_tried = Identity[Array]()
stakes_tried.mistakes(always_bold=last_true, always_timid=smallest_stake)


@step
def pooled(Q: Array, legal: Array) -> Array:
    return Q.max(axis=1, where=legal, initial=0)


pooled.mistakes(mean_for_max=lambda Q, legal: Q.mean(axis=1, where=legal))


def terminal_init_nonzero(trials: list[Trial]) -> bool:
    return all(trial.shaped and trial.got[0] > 0 for trial in trials)


def started_too_high(trials: list[Trial]) -> bool:
    """The values solve the Bellman equation, but lie above V*."""

    def stuck_above(mdp: MDP, V: Array, truth: Array) -> bool:
        solves = same(V, oracle.best(mdp, oracle.q_values(mdp, V)), tol=1e-4)
        return solves and bool((truth - 1e-3 <= V).all())

    return trials[0].error > 1e-2 and all(
        t.shaped and stuck_above(t.args[0], *stopping.values(t)) for t in trials
    )


# `ties`, since a random first guess is at fault for being too high, not for being random.
winning_chances = Catalogue(
    best_chances,
    [(gambler(*game),) for game in GAMES[1:]],
    view=lambda V, mdp: [*V, np.asarray(V).dtype.kind == "i"],
    model=chances,
    without=[
        *stopping.ONE_SWEEP_ONLY,
        stopping.answer,
        "values-stay-zero",
        "value-zeroed-before-backup",
    ],
    signs=[
        stopping.low_precision,
        terminal_init_nonzero,
        started_too_high,
        stopping.stops_too_early,
        stopping.never_stops,
    ],
    seconds=0.2,
)


def stakes(mdp: MDP, V: Array) -> Array:
    """The smallest of the best stakes above 0."""
    useful = (np.arange(mdp.n_actions) > 0) | mdp.terminal[:, None]
    Q = np.where(stakes_tried(mdp.legal & useful), compared(mdp, V), -np.inf)
    best = Q.max(axis=1, keepdims=True) - 1e-9 <= Q
    return staked(mdp, best.argmax(axis=1))


@step
def compared(mdp: MDP, V: Array) -> Array:
    return oracle.q_values(mdp, V)


compared.mistakes(
    coin_assumed=lambda mdp, V: compared(gambler(mdp.n_states - 1, 0.4), V),
    policy_ignores_reward=lambda mdp, V: mdp.P @ V,
    greedy_on_reward=lambda mdp, V: mdp.R,
    goal_counted_twice=lambda mdp, V: compared(mdp, V) + mdp.R,
    worst_action_chosen=lambda mdp, V: -compared(mdp, V),
)


@step
def staked(mdp: MDP, choices: Array) -> Array:
    return np.eye(mdp.n_actions)[choices]


staked.mistakes(
    terminal_row_empty=lambda mdp, choices: staked(mdp, choices) * ~mdp.terminal[:, None],
    terminal_row_illegal=lambda mdp, choices: staked(mdp, choices.clip(1)),
)


def worth(policy: Any, mdp: MDP, V: Array) -> Array:
    """A policy's chances of winning, the totals of its rows, and whether it ends."""
    assert np.shape(policy) == mdp.legal.shape
    value = oracle.policy_value(replace(mdp, gamma=1 - 1e-12), np.asarray(policy, float))
    totals = (policy * mdp.legal).sum(axis=1), np.sum(policy, axis=1)
    return np.array([value, *totals, mdp.ends(policy)])


def shortfall(trial: Trial, shift: int = 0) -> float:
    """How far the worst stake that is taken, or the one `shift` above it, falls short of V*."""
    mdp, V = trial.args
    if not trial.shaped or np.shape(trial.result) != mdp.legal.shape:
        return np.inf
    taken = np.roll(trial.result, shift, axis=1)[1:-1] > 0
    gaps = np.where(mdp.legal, V[:, None] - oracle.q_values(mdp, V), np.inf)[1:-1]
    return gaps[taken].max() if taken.any(axis=1).all() else np.inf


def stake_off_by_one(trials: list[Trial]) -> bool:
    return trials[0].wrong and max(shortfall(trial, shift=1) for trial in trials) < 1e-8


def ties_not_shared(trials: list[Trial]) -> bool:
    return max(map(shortfall, trials)) < 1e-4 and trials[0].got[1].max() > 1.5


def zero_stake_chosen(trials: list[Trial]) -> bool:
    greedy = max(map(shortfall, trials)) < 1e-4
    return greedy and np.asarray(trials[0].result)[1:-1, 0].max() > 1 - 1e-9


def tie_margin_too_wide(trials: list[Trial]) -> bool:
    gaps = [shortfall(trial) for trial in trials]
    return gaps[0] > 1e-8 and max(gaps) < 0.011 and not trials[1].wrong


best_stakes = Catalogue(
    stakes,
    [(mdp, best_chances(mdp)) for (mdp,) in winning_chances.panel],
    view=worth,
    signs=[
        policy_as_indices,
        ties_not_shared,
        stake_off_by_one,
        zero_stake_chosen,
        tie_margin_too_wide,
    ],
)
