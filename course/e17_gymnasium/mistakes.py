"""Known mistakes in mdp_from_outcomes."""

from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Identity, Trial, each, only_when, step
from checker.mistakes.catalogues import building
from checker.mistakes.catalogues.building import built, graded, mean_reward, row
from checker.models import MDP, Array

Listed = list[tuple[float, int, float, bool]]  # (probability, next state, reward, terminated)


def convert(table: Any, gamma: float) -> MDP:
    table = indexed(table)
    S, A = len(table), len(table[0])
    P, R = np.zeros((S + 1, A, S + 1)), np.zeros((S + 1, A))
    pairs = {(s, a): read(table[s][a]) for s in range(S) for a in range(A)}
    entered = {t for listed in pairs.values() for _, t, _, end in listed if end}
    for (s, a), listed in pairs.items():
        ends = flags(listed, entered)
        outcomes = [
            (target(s, t, end, S), p, pay(r, flag)) for (p, t, r, flag), end in zip(listed, ends)
        ]
        P[s, a], R[s, a] = row(S + 1, outcomes), mean_reward(outcomes)
    P[S, :, S] = 1
    P, R, terminal = with_end_state(P, R, marked(S, entered))
    return built(P, R, gamma, terminal, None)


indexed = Identity[Any]()


def in_order(level: Any) -> Any:
    return list(level.values()) if isinstance(level, dict) else level


indexed.mistakes(
    dict_order_trusted=[
        in_order,
        lambda table: [in_order(table[s]) for s in range(len(table))],
        lambda table: [in_order(actions) for actions in in_order(table)],
    ]
)


read = Identity[Listed]()
read.mistakes(
    repeats_dropped=lambda listed: list(dict.fromkeys(listed)),
    first_outcome_only=[lambda listed: listed[:1], lambda listed: [(1.0, *listed[0][1:])]],
    likeliest_outcome_only=lambda listed: [(1.0, *max(listed, key=lambda o: o[0])[1:])],
    terminated_outcome_dropped=lambda listed: [
        (p * (not end), t, r, end) for p, t, r, end in listed
    ],
    terminated_outcome_counted_twice=lambda listed: [
        *listed,
        *((p, t, 0, False) for p, t, _, end in listed if end),
    ],
    stops_at_terminated_outcome=lambda listed: [
        outcome for i, outcome in enumerate(listed) if not any(o[3] for o in listed[:i])
    ],
)


@step
def flags(listed: Listed, entered: set[int]) -> list[bool]:
    return [end for *_, end in listed]


flags.mistakes(
    terminated_ignored=lambda listed, entered: [False] * len(listed),
    terminated_inverted=lambda listed, entered: [not end for *_, end in listed],
    numpy_flag_missed=lambda listed, entered: [end is True for *_, end in listed],
    entered_state_made_terminal=lambda listed, entered: [o[1] in entered for o in listed],
    one_flag_for_the_pair=each(
        [any, all, lambda flags: flags[0], lambda flags: flags[-1]],
        lambda pool, listed, entered: [pool(flags(listed, entered))] * len(listed),
    ),
)


@step
def target(s: int, t: int, end: bool, S: int) -> int:
    return S if end else t


target.mistakes(
    end_state_off_by_one=lambda s, t, end, S: S - 1 if end else t,
    terminated_stays_put=lambda s, t, end, S: s if end else t,
    next_state_ignored=lambda s, t, end, S: S if end else s,
)


@step
def pay(reward: float, end: bool) -> float:
    return reward


pay.mistakes(
    last_reward_dropped=lambda reward, end: 0 if end else reward,
    only_last_reward_kept=lambda reward, end: reward if end else 0,
)


@step
def marked(S: int, entered: set[int]) -> Array:
    return np.arange(S + 1) == S


marked.mistakes(
    entered_state_made_terminal=lambda S, entered: np.isin(range(S + 1), [*entered, S]),
    end_state_off_by_one=lambda S, entered: np.arange(S + 1) == S - 1,
)


@step
def with_end_state(P: Array, R: Array, terminal: Array) -> tuple[Array, Array, Array]:
    return P, R, terminal


with_end_state.mistakes(
    end_state_missing=[
        lambda P, R, terminal: (P, R[:-1], terminal),
        lambda P, R, terminal: (P, R, terminal[:-1]),
        lambda P, R, terminal: (P[:-1], R[:-1], terminal),
    ]
)


def end_state_missing(trials: list[Trial]) -> bool:
    return getattr(trials[0].result, "n_states", 0) == len(trials[0].args[0])


def has(kind: type, table: Any) -> bool:
    return isinstance(table, kind) or isinstance(table[0], kind)


def dicts_assumed(trials: list[Trial]) -> bool:
    return only_when(trials, lambda table, gamma: has(list, table))


def lists_assumed(trials: list[Trial]) -> bool:
    return only_when(trials, lambda table, gamma: has(dict, table))


def outcome_unpacked_wrongly(trials: list[Trial]) -> bool:
    """A probability or a reward is used as an index, or four fields don't fit their names."""
    return all(trial.says("valid indices|values to unpack") for trial in trials[:4])


def as_dicts(table: list[Any], order: Any = list) -> dict[int, Any]:
    return {s: dict(order(list(enumerate(actions)))) for s, actions in enumerate(table)}


SURE = [[[(1.0, 1, 2.5, False)], [(1.0, 0, -1, False)]], [[(1.0, 0, 3, False)]] * 2]
ENDING = [[[(1.0, 1, -1, False)]], [[(1.0, 2, 4, True)]], [[(1.0, 2, 0, True)]]]
SPLIT = [[[(0.25, 0, 1, False), (0.75, 1, -2, False)]], [[(0.4, 0, 3, True), (0.6, 1, 5, False)]]]
TAXI = [[[(1.0, 1, 20, True)], [(1.0, 1, -1, False)]], [[(1.0, 0, 0.5, False)]] * 2]
TWICE = [[[(0.25, 1, 1, False)] * 2 + [(0.5, 0, 2, False)]], [[(1.0, 0, 1, True)]]]
TWO_ENDS = [[[(0.2, 0, 1, True), (0.3, 1, 2, True), (0.5, 1, 7, False)]], [[(1.0, 1, 0, False)]]]
NO_END = [[[(0.3, 0, 1.5, False), (0.7, 1, 4, False)]], [[(1.0, 0, -2, np.False_)]]]
NUMPY = [[[(1.0, 0, 1.5, np.True_)]]]
mdp_from_outcomes = Catalogue(
    convert,
    [
        *((as_dicts(t), 0.9) for t in (SPLIT, SURE, ENDING, TAXI, TWICE, TWO_ENDS, NO_END, NUMPY)),
        (dict(reversed(as_dicts(ENDING).items())), 0.5),
        (as_dicts(TAXI, reversed), 0.5),
        (SPLIT, 0.75),
    ],
    view=lambda mdp, table, gamma: graded(mdp, slice(len(table))),
    without=["legal-passed-as-terminal"],
    signs=[
        end_state_missing,
        building.terminal_as_indices,
        dicts_assumed,
        lists_assumed,
        outcome_unpacked_wrongly,
        building.row_left_empty,
    ],
)
