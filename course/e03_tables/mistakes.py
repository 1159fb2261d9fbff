"""Known mistakes in build_mdp."""

from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Trial, only_when, step
from checker.mistakes.catalogues import building
from checker.mistakes.catalogues.building import built, mean_reward, row, staying
from checker.models import MDP, Array

Labels = list[Any]


def build(
    states: Labels, actions: Labels, transitions: Any, reward: Any, terminal: Any, gamma: float
) -> MDP:
    states, actions = numbered(states, actions)
    S, A, pays = len(states), len(actions), prices(states, reward, terminal)
    P, R, legal = np.zeros((S, A, S)), np.zeros((S, A)), np.zeros((S, A), bool)
    for (state, action), listed in transitions.items():
        s, a = states.index(state), actions.index(action)
        outcomes = [(states.index(t), p, pays[paying(state, t)]) for t, p in listed]
        P[s, a], R[s, a], legal[s, a] = row(S, outcomes), mean_reward(outcomes), True
    ends = marked(states, terminal)
    P, R, legal = terminal_rows(P, R, legal, ends[:, None])
    return built(P, R, gamma, ends, legal)


@step
def numbered(states: Labels, actions: Labels) -> tuple[Labels, Labels]:
    return states, actions


numbered.mistakes(
    labels_sorted=[
        lambda states, actions: (sorted(states), sorted(actions)),
        lambda states, actions: (sorted(states), actions),
        lambda states, actions: (states, sorted(actions)),
    ]
)


@step
def marked(states: Labels, terminal: Any) -> Array:
    return np.array([state in terminal for state in states])


marked.mistakes(label_used_as_index=lambda states, ends: marked(list(range(len(states))), ends))


@step
def prices(states: Labels, reward: Any, terminal: Any) -> Any:
    return reward


prices.mistakes(
    rewards_in_dict_order=lambda states, reward, terminal: dict(zip(states, reward.values())),
    last_reward_dropped=lambda states, reward, ends: reward | dict.fromkeys(ends, 0),
    only_last_reward_kept=lambda states, reward, ends: {s: reward[s] * (s in ends) for s in states},
)


@step
def paying(state: Any, next_state: Any) -> Any:
    return next_state


paying.mistakes(reward_on_leaving=lambda state, next_state: state)


@step
def terminal_rows(P: Array, R: Array, legal: Array, ends: Array) -> tuple[Array, Array, Array]:
    return P, R, legal


terminal_rows.mistakes(
    terminal_rows_rewritten=[
        lambda P, R, legal, ends: (staying(P, ends), R, legal),
        lambda P, R, legal, ends: (P, R * ~ends, legal),
        lambda P, R, legal, ends: (staying(P, ends), R * ~ends, legal),
        lambda P, R, legal, ends: (staying(P, ends), R * ~ends, legal | ends),
    ]
)


def labels_sorted(trials: list[Trial]) -> bool:
    return only_when(trials, lambda states, *_: states != sorted(states))


def repeats_overwritten(trials: list[Trial]) -> bool:
    return only_when(trials, lambda _, __, T, *rest: any(len(dict(o)) < len(o) for o in T.values()))


def missing_pair_not_illegal(trials: list[Trial]) -> bool:
    return only_when(trials, lambda S, A, T, *_: len(T) < len(S) * len(A))


def label_used_as_index(trials: list[Trial]) -> bool:
    """Only labels that are whole numbers get past NumPy, and then they point at the wrong place."""
    named = [trial for trial in trials if isinstance(trial.args[0][0], str)]
    return all(trial.says("valid indices|must be integers") for trial in [trials[0], *named])


SWAP = {("a", "go"): [("b", 1.0)], ("b", "go"): [("a", 1.0)]}
CYCLE = {("a", "go"): [("b", 1.0)], ("b", "go"): [("c", 1.0)], ("c", "go"): [("a", 1.0)]}
RISKY = {("a", "go"): [("a", 0.25), ("b", 0.75)], ("b", "go"): [("b", 0.4), ("a", 0.6)]}
REPEATS = SWAP | {("a", "go"): [("b", 0.2), ("a", 0.5), ("b", 0.3)]}
TWO_WAYS = RISKY | {("a", "stay"): [("a", 1.0)], ("b", "stay"): [("b", 1.0)]}
MISSING = {("a", "go"): [("b", 1.0)], ("b", "stay"): [("b", 1.0)]}
NUMBERED = {(1, "go"): [(0, 1.0)], (0, "go"): [(0, 0.5), (1, 0.5)]}
PAY = {"a": 2.0, "b": -0.5}
build_mdp = Catalogue(
    build,
    [
        (["a", "b"], ["go"], RISKY, PAY, {"b"}, 0.7),
        (["a", "b"], ["go"], SWAP, PAY, set(), 0.5),
        (["a", "b", "c"], ["go"], CYCLE, PAY | {"c": 7.0}, {"a", "c"}, 0.9),
        (["a", "b"], ["go"], REPEATS, PAY, set(), 0.9),
        (["b", "a"], ["stay", "go"], TWO_WAYS, PAY, {"b"}, 0.9),
        (["a", "b"], ["go", "stay"], MISSING, PAY, set(), 0.9),
        ([1, 0], ["go"], NUMBERED, {0: 3.0, 1: 1.0}, {0}, 0.9),
    ],
    signs=[
        labels_sorted,
        repeats_overwritten,
        missing_pair_not_illegal,
        building.terminal_as_indices,
        label_used_as_index,
        building.row_left_empty,
    ],
)
