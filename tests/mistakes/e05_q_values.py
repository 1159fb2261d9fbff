"""Known mistakes in compute_Q and V_from_Q."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue

from .backup import WORLDS, backup, legal_part, some_policy, some_values

compute_Q = Catalogue(backup.right, backup.panel, view=legal_part, mistakes=[*backup.mistakes])


@compute_Q.mistake
def total_not_reset(mdp, V):
    """Each action's sum starts from the previous action's. Start every pair from zero."""
    future = (mdp.gamma * mdp.P @ V).cumsum(axis=1)
    return (mdp.R + future) * ~mdp.terminal[:, None]


@compute_Q.example("whole-numbers-only")
def integer_array(mdp, V):
    Q = np.zeros_like(mdp.legal, dtype=int)
    Q[:] = oracle.q_values(mdp, V)
    return Q


@compute_Q.example("transposed")
def actions_first(mdp, V):
    return oracle.q_values(mdp, V).T


def weighted_mean(Q, policy):
    return (policy * Q).sum(axis=1)


TABLES = [(oracle.q_values(mdp, some_values(mdp)), some_policy(mdp)) for mdp in WORLDS]
V_from_Q = Catalogue(weighted_mean, TABLES)


@V_from_Q.mistake
def policy_ignored(Q, policy):
    """Every action counts alike. Each should count by the chance that the policy takes it."""
    return Q.mean(axis=1)


@V_from_Q.mistake
def policy_ignored(Q, policy):
    return Q.sum(axis=1)


@V_from_Q.mistake
def policy_ignored(Q, policy):
    return (Q * (policy > 0)).sum(axis=1) / (policy > 0).sum(axis=1)


@V_from_Q.mistake
def best_action_only(Q, policy):
    """You take each state's best action. This is the value of the given policy, good or bad."""
    return Q.max(axis=1)


@V_from_Q.mistake
def likeliest_action_only(Q, policy):
    """You follow only the policy's likeliest action. Each one counts, by its probability."""
    return Q[np.arange(len(Q)), policy.argmax(axis=1)]


@V_from_Q.mistake
def last_action_only(Q, policy):
    """Only the last action counts, as if each one overwrote the total. They must add up."""
    return policy[:, -1] * Q[:, -1]


@V_from_Q.mistake
def mean_over_actions_twice(Q, policy):
    """You weight by the policy and then divide by the number of actions. The weights already sum
    to 1, so their weighted sum is the mean."""
    return (policy * Q).mean(axis=1)


@V_from_Q.mistake
def sum_over_states(Q, policy):
    """You add up each column, over the states. A state's value adds up its own row."""
    return (policy * Q).sum(axis=0)


@V_from_Q.mistake
def sum_over_everything(Q, policy):
    """You add up the whole table. Each state has a value of its own."""
    return (policy * Q).sum()


@V_from_Q.mistake
def actions_not_summed(Q, policy):
    """Each action is weighted, but the actions of a state are never added up."""
    return policy * Q
