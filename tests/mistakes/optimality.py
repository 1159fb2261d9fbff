"""Mistakes in the optimality sweep, V = max over legal a of Q, which every solver inherits."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue
from checker.strategies.solvers import now_or_later, swapped

from .backup import SQUARE, WORLDS, backup, some_values


def sweep(mdp, V):
    return oracle.best(mdp, oracle.q_values(mdp, V))


CHOICES = [*WORLDS, swapped(SQUARE)]
optimality = Catalogue(
    sweep,
    [*((mdp, some_values(mdp)) for mdp in CHOICES), (now_or_later(), np.array([1.0, 0, -3, 9, 0]))],
)


@optimality.inherit(backup)
def with_a_wrong_backup(backup, mdp, V):
    return oracle.best(mdp, backup(mdp, V))


@optimality.mistake
def illegal_q_left_zero(mdp, V):
    """An illegal action counts as 0, so it wins wherever every legal action is worth less than
    that. Only the actions in mdp.legal may count."""
    return oracle.q_values(mdp, V).max(axis=1)


@optimality.mistake
def best_starts_at_zero(mdp, V):
    """No value is ever below 0, as if the search for the best action started from 0. Where every
    action has a cost, the best is negative."""
    return sweep(mdp, V).clip(0)


@optimality.mistake
def worst_action_chosen(mdp, V):
    """You take the action with the smallest value. These are rewards, so more is better."""
    return -oracle.best(mdp, -oracle.q_values(mdp, V))


@optimality.mistake(legal_only=[True, False])
def mean_for_max(mdp, V, legal_only):
    """You average over the actions, as for the uniform policy. V* takes the best one."""
    weights = oracle.uniform(mdp) if legal_only else 1 / mdp.n_actions
    return (weights * oracle.q_values(mdp, V)).sum(axis=1)


@optimality.mistake
def sum_for_max(mdp, V):
    """You add up the actions' values. Only one action is taken: the best."""
    return oracle.q_values(mdp, V).sum(axis=1)


@optimality.mistake
def last_action_only(mdp, V):
    """Each state gets the value of its last action, as if each one overwrote the one before."""
    return (oracle.greedy(mdp, mdp.legal.cumsum(axis=1)) * oracle.q_values(mdp, V)).sum(axis=1)


@optimality.mistake
def greedy_on_reward(mdp, V):
    """You choose the action by its immediate reward. Compare whole backups, future included."""
    return (oracle.greedy(mdp, mdp.R) * oracle.q_values(mdp, V)).sum(axis=1)


@optimality.mistake
def max_of_each_part(mdp, V):
    """You add the best reward to the best future, though they may belong to different actions.
    Add first, and then take the best."""
    return (oracle.best(mdp, mdp.R) + mdp.gamma * oracle.best(mdp, mdp.P @ V)) * ~mdp.terminal


@optimality.mistake(reward_inside=[True, False], skip_zeros=[True, False])
def max_inside_outcome_loop(mdp, V, reward_inside, skip_zeros):
    """You compare an action with the best so far while its sum over next states is unfinished, so
    a bad outcome that comes later is overlooked. Finish the sum first."""
    reward = mdp.R[..., None] * (mdp.P.cumsum(axis=2) if reward_inside else 1)
    partial = reward + mdp.gamma * (mdp.P * V).cumsum(axis=2)
    partial = np.where(skip_zeros & (mdp.P == 0), -np.inf, partial)
    return oracle.best(mdp, partial.max(axis=2)) * ~mdp.terminal


@optimality.mistake
def best_outcome_chosen(mdp, V):
    """You take the best next state. You choose the action, but chance chooses what follows it:
    average over the next states."""
    luckiest = np.where(mdp.P > 0, V, -1e300).max(axis=2)
    return oracle.best(mdp, mdp.R + mdp.gamma * luckiest) * ~mdp.terminal


@optimality.mistake
def total_not_reset(mdp, V):
    """Each action's sum starts from the previous action's. Start every action from zero."""
    return oracle.best(mdp, oracle.q_values(mdp, V).cumsum(axis=1))


@optimality.mistake
def best_not_reset(mdp, V):
    """The best value so far is carried from one state to the next. Each state starts afresh."""
    best = np.where(mdp.terminal, -np.inf, sweep(mdp, V))
    return np.where(mdp.terminal, 0, np.maximum.accumulate(best))


@optimality.mistake
def argmax_for_max(mdp, V):
    """You keep the best action's index where its value belongs."""
    return oracle.greedy(mdp, oracle.q_values(mdp, V)).argmax(axis=1)
