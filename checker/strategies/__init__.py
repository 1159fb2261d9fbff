"""Hypothesis strategies for small MDPs, and for the arrays that go with them.

Within one case, `policies`, `values` and `q_tables` fit the MDP that `mdps` gave.

Each number is looked up in a short table by one random byte. That is quick to draw, makes exact
ties common, and shrinks to cases that can be worked by hand: a byte of 0 picks the plainest entry.
"""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st

from checker.models import MDP, Array

NUMBERS = np.array([0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 1.25, -1.75, 5, -5, 0.1, -0.3, 10])
SHARES = np.array([0, 0, 0.5, 0.25, 0.75, 0.125, 0.9, 0.3])  # Of a second or third outcome.
WEIGHTS = np.array([0, 1, 0, 1, 2, 3, 4, 9])  # Of the actions in a policy.
MAX_STATES, MAX_ACTIONS = 4, 3
GAMMAS = (0.5, 0.9, 0.0, 1.0, 0.75, 0.25)


def pick(table: Array, codes: Array) -> Array:
    """The entries of a table that these bytes stand for."""
    return np.asarray(table[codes % len(table)])


def _codes(size: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=size, max_size=size)


def _unpack(raw: bytes, *shape: int) -> Array:
    return np.frombuffer(raw, np.uint8)[: np.prod(shape)].astype(int).reshape(shape)


def _build_mdp(raw: bytes, gammas: Sequence[float]) -> MDP:
    """Three bytes for the whole MDP, one for each state and three for each pair."""
    # Sizes rise with their byte, so that shrinking it makes the MDP smaller.
    S = (1, 2, 2, 3, 3, 3, 4, 4)[raw[0] // 32]
    A = (1, 2, 2, 2, 2, 3, 3, 3)[raw[1] // 32]
    gamma = gammas[raw[2] % len(gammas)]
    terminal = _unpack(raw[3:], S) >= 200
    reward, target, split = np.moveaxis(_unpack(raw[3 + MAX_STATES :], S, A, 3), 2, 0)

    legal = reward < 208
    legal[np.arange(S), reward.argmin(axis=1)] = True
    R = pick(NUMBERS, reward)
    if raw[2] >= 200:
        R = -abs(R) - 1  # Every Q is negative, so the 0 at an illegal pair looks best.

    to = np.eye(S)
    second, third = pick(SHARES, split)[..., None], (split >= 192)[..., None] / 2
    spread = (1 - third) * to[(target + 1) % S] + third * to[(target + 2) % S]
    P = (1 - second) * to[target % S] + second * spread
    if gamma == 1:  # Every step may end the episode, so every policy does end.
        terminal[-1] = True
        P[:-1] = 0.75 * P[:-1] + 0.25 * to[-1]
    return MDP(P, R, gamma, terminal, legal)


def mdps_with(gammas: Sequence[float]) -> st.SearchStrategy[MDP]:
    size = 3 + MAX_STATES + 3 * MAX_STATES * MAX_ACTIONS
    return _codes(size).map(lambda raw: _build_mdp(raw, gammas))


mdps = st.shared(mdps_with(GAMMAS), key="mdp")
discounted_mdps = mdps_with([gamma for gamma in GAMMAS if gamma < 1])
gammas = st.sampled_from(GAMMAS)
rewards = st.sampled_from(NUMBERS.tolist())
_per_pair = st.tuples(mdps, _codes(MAX_STATES * MAX_ACTIONS))


def _policy(drawn: tuple[MDP, bytes]) -> Array:
    mdp, raw = drawn
    weights = pick(WEIGHTS, _unpack(raw, *mdp.legal.shape)) * mdp.legal
    weights = np.where(weights.any(axis=1, keepdims=True), weights, mdp.legal)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _values(drawn: tuple[MDP, bytes]) -> Array:
    mdp, raw = drawn
    return np.where(mdp.terminal, 0.0, pick(NUMBERS, _unpack(raw, mdp.n_states)))


def _q_table(drawn: tuple[MDP, bytes]) -> Array:
    """Finite everywhere, and 0 in terminal states. Some rows are all negative, and some tie."""
    mdp, raw = drawn
    codes = _unpack(raw, *mdp.legal.shape)
    Q = pick(NUMBERS, codes)
    Q = np.where(codes[:, :1] >= 192, -abs(Q) - 1, Q)
    Q = np.where(codes % 5 == 4, Q[:, :1], Q)
    return np.where(mdp.terminal[:, None], 0.0, Q)


policies = _per_pair.map(_policy)
values = st.tuples(mdps, _codes(MAX_STATES)).map(_values)
q_tables = _per_pair.map(_q_table)


def relabelled(mdp: MDP) -> MDP:
    """The same MDP with its states in reverse order."""
    return MDP(mdp.P[::-1, :, ::-1], mdp.R[::-1], mdp.gamma, mdp.terminal[::-1], mdp.legal[::-1])


def untidy() -> tuple[MDP, Array, Array]:
    """An MDP, a policy and a V that are larger than any that is drawn, with no round numbers.

    Some probabilities are tiny, and some values large.
    """
    noise = np.sin(np.arange(1, 6 * 5 * 6 + 1) ** 2).reshape(6, 5, 6)
    weights = abs(noise) ** 6
    terminal, legal = np.arange(6) % 3 == 1, noise[:, :, 0] < 0.9
    mdp = MDP(weights / weights.sum(2, keepdims=True), 100 * noise[:, :, 1], 0.37, terminal, legal)
    policy = weights[:, :, 2] * legal
    return mdp, policy / policy.sum(1, keepdims=True), 2000 * noise[:, 0, 3] * ~terminal


def loops(rewards: Sequence[float], gamma: float) -> MDP:
    """States that each stay put for ever, earning their reward: V = reward / (1 - gamma)."""
    return MDP(np.eye(len(rewards))[:, None], np.array(rewards)[:, None], gamma)


def seesaw() -> MDP:
    """Two states that lead to each other. Rounding keeps their last digits changing for ever."""
    return MDP([[[0, 1]], [[1, 0]]], [[1], [-1]], 0.9)


def leaking(reward: float, gamma: float, stay: float) -> MDP:
    """One state, which stays put with this probability and otherwise ends.

    V = reward / (1 - gamma * stay), so a first guess of reward / (1 - gamma) saves few sweeps.
    """
    P, R = np.array([[[stay, 1 - stay]], [[0, 1]]]), np.array([[reward], [3]])
    return MDP(P, R, gamma, terminal=[False, True])


def corridor(length: int, gamma: float, reward: float = 1.0) -> MDP:
    """One action walks on to the last state, which is terminal. Only the last step pays."""
    P = np.eye(length)[np.minimum(np.arange(length) + 1, length - 1)][:, None]
    return MDP(P, reward * P[:, :, -1], gamma, terminal=np.arange(length) == length - 1)
