"""Strikes out stake 0, so that every policy ends, and leaves the rest to earlier exercises."""

import numpy as np

from checker.models import MDP

from .e03_tables import build_mdp
from .e05_q_values import compute_Q
from .e07_improvement import greedy_policy
from .e08_policy_iteration import policy_iteration


def gambler_mdp(goal=100, heads=0.4):
    capitals = list(range(goal + 1))
    transitions = {
        (s, a): [(s + a, heads), (s - a, 1 - heads)]
        for s in capitals
        for a in range(min(s, goal - s) + 1)
    }
    reward = {s: float(s == goal) for s in capitals}
    return build_mdp(capitals, capitals[: goal // 2 + 1], transitions, reward, {0, goal}, 1.0)


def must_bet(mdp):
    legal = np.array(mdp.legal)
    legal[:, 0] = mdp.terminal
    return MDP(mdp.P, mdp.R, mdp.gamma, mdp.terminal, legal)


def winning_chances(mdp):
    return policy_iteration(must_bet(mdp))[0]


def best_stakes(mdp, V):
    return greedy_policy(must_bet(mdp), compute_Q(mdp, V))
