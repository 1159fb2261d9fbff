"""MDPs that are built to show what a solver gets wrong, where small random ones seldom would."""

from collections.abc import Sequence

import numpy as np

from checker.models import MDP
from checker.strategies import discounted_mdps, mdps, relabelled

# There is something to solve: at least one state is not terminal.
problems = mdps.filter(lambda mdp: not mdp.terminal.all())
discounted_problems = discounted_mdps.filter(lambda mdp: not mdp.terminal.all())


def bandits(rewards: Sequence[Sequence[float]], gamma: float) -> MDP:
    """Every action stays put, and pays rewards[s][a]: V* = the row's largest / (1 - gamma)."""
    S, A = np.shape(rewards)
    return MDP(np.eye(S)[:, None].repeat(A, axis=1), rewards, gamma)


def close_call(gap: float) -> MDP:
    """The second action wins by `gap` in the first state, and the first action in the second."""
    return bandits([[1, 1 + gap], [1 + gap, 1]], 0.9)


def all_costs() -> MDP:
    """Every legal action has a cost, so the 0 at an illegal pair looks best. V* = (-2, -4)."""
    free = bandits([[0, -3, -1], [-2, -5, 0]], 0.5)
    return MDP(free.P, free.R, 0.5, legal=free.R < 0)


def now_or_later() -> MDP:
    """Take 2 and stop, or wait a step for a prize. At gamma = 0.5, 3 is too little and 5 enough."""
    P = np.eye(5)[[[4, 2], [4, 3], [4, 4], [4, 4], [4, 4]]]
    return MDP(P, [[2, 0], [2, 0], [3, 3], [5, 5], [1, 1]], 0.5, np.arange(5) == 4)


def toll_road(length: int, unit: float = 1.0, base: float = 0.0) -> MDP:
    """Quit for nothing, or pay 1 to walk on. A prize at the far end makes every toll worth paying.

    But walking on is a loss until the next state walks too, so policy iteration wins over about one
    state a round. Rewards count in `unit`, and every way to end pays `base` as well.
    """
    P = np.eye(length + 1)[[[length, min(s + 1, length)] for s in range(length + 1)]]
    R = np.tile([0.0, -unit], (length + 1, 1))
    R[length - 1, 1] = length * unit
    terminal = np.arange(length + 1) == length
    return MDP(P, R + base * P[:, :, length], 1, terminal, actions=["quit", "walk"])


def forked_roads(rounds: int) -> list[MDP]:
    """Two toll roads. On at least one, policy iteration needs over this many rounds from any start.

    Each ends in a fork, with a cheap way out down one branch and an expensive one down the other.
    They differ only in which is which, so a start that has not looked that far gains nothing from
    the fork on one of them. There every state first learns to quit, and then one a round learns to
    walk. Every step has a cost, and every policy ends.
    """
    fork, left, right, end = range(rounds, rounds + 4)
    leads_to = [[end, s + 1] for s in range(fork)] + [[left, right]] + [[end, end]] * 3
    P, terminal = np.eye(end + 1)[leads_to], np.arange(end + 1) == end
    quitting = -2.0 * rounds - 4
    roads = []
    for cheap, expensive in [(left, right), (right, left)]:
        R = np.tile([quitting, -1.0], (end + 1, 1))
        R[fork], R[cheap], R[expensive] = -1, -1, 2 * quitting
        # The states run backwards, so that a pass in their order meets the fork first.
        roads.append(relabelled(MDP(P, R, 1, terminal)))
    return roads


def discounted(mdp: MDP, gamma: float) -> MDP:
    return MDP(mdp.P, mdp.R, gamma, mdp.terminal, mdp.legal, actions=mdp.actions)


def swapped(mdp: MDP, states: int | None = None) -> MDP:
    """The same MDP with the actions in reverse order, in all of its states or in the first few."""
    P, R, legal = (
        np.concatenate([table[:states, ::-1], table[states or len(table) :]])
        for table in (mdp.P, mdp.R, mdp.legal)
    )
    return MDP(P, R, mdp.gamma, mdp.terminal, legal)


def side_by_side(one: MDP, other: MDP) -> MDP:
    """Two MDPs with the same gamma and number of actions, as one. Neither leads to the other."""
    S, n = one.n_states + other.n_states, one.n_states
    P = np.zeros((S, one.n_actions, S))
    P[:n, :, :n], P[n:, :, n:] = one.P, other.P
    R, legal = np.vstack([one.R, other.R]), np.vstack([one.legal, other.legal])
    return MDP(P, R, one.gamma, np.append(one.terminal, other.terminal), legal)


def stay_or_cash_in() -> MDP:
    """1 a step for ever ties with 2 at once, but sweeps value it a shade too low."""
    return MDP(np.eye(2)[[[0, 1], [1, 1]]], [[1, 2], [0, 0]], 0.5, [False, True])


def even_bets() -> MDP:
    """Two ways to earn the same, where a linear solve rounds in favour of the one not chosen."""
    worth, stay = np.array([[29], [63], [0]]), np.array([[0.4, 0.9], [0.3, 0.8], [0, 0]])
    P = stay[..., None] * np.eye(3)[:, None] + (1 - stay[..., None]) * np.eye(3)[2]
    return MDP(P, worth * (1 - 0.9 * stay), 0.9, [False, False, True])


def all_alike(states: int, gamma: float, salt: int) -> MDP:
    """Every step pays 0.7, so all policies tie. Uneven probabilities leave rounding to choose."""
    weights = (np.arange(salt, salt + states * 3 * states) ** 3 % 101 + 1).reshape(
        states, 3, states
    )
    return MDP(weights / weights.sum(axis=2, keepdims=True), np.full((states, 3), 0.7), gamma)


def many_actions() -> MDP:
    """Eight actions with no round numbers. Most of them are far behind the best."""
    noise = np.sin(np.arange(1, 5 * 8 * 5 + 1) ** 2).reshape(5, 8, 5)
    weights = np.exp(4 * noise)
    return MDP(weights / weights.sum(axis=2, keepdims=True), np.cos(40 * noise[:, :, 0]), 0.8)


def rescaled(mdp: MDP) -> MDP:
    """Rewards are tripled, and states and actions reversed: V* is tripled and reversed."""
    P, R, legal = mdp.P[::-1, ::-1, ::-1], mdp.R[::-1, ::-1], mdp.legal[::-1, ::-1]
    return MDP(P, 3 * R, mdp.gamma, mdp.terminal[::-1], legal)


def high_stakes(value: float) -> MDP:
    """One state that is worth `value`, with an illegal action. At gamma = 0 nothing is rounded."""
    free = bandits([[0, value - abs(value) / 50, value]], 0.0)
    return MDP(free.P, free.R, 0.0, legal=free.R != 0)
