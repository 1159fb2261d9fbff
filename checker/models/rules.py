"""Builds an MDP from the rules of one step, by following them from a start state."""

import inspect
import math
import traceback
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from checker.models.car_rental import MAX_DENSE_GB
from checker.models.mdp import MDP, SLACK

Outcome = tuple[float, Any, float]  # (probability, next_state, reward)

MAX_STATES = 5_000
# In these exercises, filling the arrays is the whole task.
BY_HAND = {("e03_tables", "build_mdp"), ("e17_gymnasium", "mdp_from_outcomes")}


def mdp_from_rules(
    start: Hashable,
    actions: Iterable[Hashable],
    outcomes: Callable[[Any, Any], Iterable[Outcome]],
    gamma: float,
    is_terminal: Callable[[Any], bool] = lambda state: False,
    other_starts: Iterable[Hashable] = (),
) -> MDP:
    """The MDP of every state that can be reached from `start`, which is state 0.

    outcomes(state, action)  lists (probability, next_state, reward), or gives [] if the action is
                             illegal there. Outcomes with the same next state add up.
    is_terminal(state)       is True where the episode is over. `outcomes` is not called for such
                             a state: it leads to itself, and pays 0.
    other_starts             states to include even if `start` never leads to them

    A state is a number, a string or a tuple of them. There may be up to 5,000, and P may take 2 GB.
    """
    _refuse_to_do_an_exercise()
    actions = list(actions)
    if not actions or len(set(actions)) < len(actions):
        raise ValueError(f"actions must list each action once, but is {actions!r}")
    for name, function in [("outcomes", outcomes), ("is_terminal", is_terminal)]:
        if not callable(function):
            raise TypeError(f"{name} must be a function, but is {function!r}")
    starts = [start, *islice(other_starts, MAX_STATES + 1)]
    for state in starts:
        _require_state(state, "a start state is")
    limit = min(MAX_STATES, math.isqrt(int(MAX_DENSE_GB * 1e9 / 8 / len(actions))))

    found, seen = list(dict.fromkeys(starts)), set(starts)
    steps: dict[tuple[Hashable, int], list[Outcome]] = {}
    for state in found:  # The list grows while we go through it.
        for a, action in enumerate(actions):
            given = [(1.0, state, 0.0)] if is_terminal(state) else outcomes(state, action)
            for chance, next_state, reward in _checked(given, f"outcomes({state!r}, {action!r})"):
                steps.setdefault((state, a), []).append((chance, next_state, reward))
                if chance > 0 and next_state not in seen:
                    found.append(next_state)
                    seen.add(next_state)
                if len(found) > limit:
                    raise ValueError(
                        f"the rules reach more than {limit:,} states, which is the limit. The last "
                        f"was {next_state!r}. If a count grows forever, stop it with min()"
                    )

    states = [start, *_in_order(found[1:])]
    index = {state: s for s, state in enumerate(states)}
    S, A = len(states), len(actions)
    P, R, legal = np.zeros((S, A, S)), np.zeros((S, A)), np.zeros((S, A), dtype=bool)
    for (state, a), listed in steps.items():
        s = index[state]
        legal[s, a] = True
        for chance, next_state, reward in listed:
            if chance > 0:
                P[s, a, index[next_state]] += chance
                R[s, a] += chance * reward
    if not (has_action := legal.any(axis=1)).all():
        stuck = states[has_action.argmin()]
        raise ValueError(
            f"state {stuck!r} has no legal action. If the episode ends there, say so in is_terminal"
        )
    return MDP(P, R, gamma, [bool(is_terminal(state)) for state in states], legal, states, actions)


def _refuse_to_do_an_exercise() -> None:
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        module = str(frame.f_globals.get("__name__")).rpartition(".")[2]
        if (module, function := frame.f_code.co_name) in BY_HAND:
            raise RuntimeError(f"{function} may not use mdp_from_rules: fill P and R yourself")


def _checked(given: Any, call: str) -> Iterator[Outcome]:
    form = "(probability, next_state, reward)"
    if not isinstance(given, Iterable):
        raise TypeError(f"{call} gave {given!r}. It must list {form}, or give [] if it is illegal")
    for outcome in given:
        match outcome:
            case (Real() as chance, next_state, Real() | np.bool_() as reward):
                if not -SLACK <= float(chance) <= 1 + SLACK:
                    raise ValueError(f"{call} gave the probability {chance}. An outcome is {form}")
                _require_state(next_state, f"{call} gave the next state")
                yield float(chance), next_state, float(reward)
            case _:
                raise TypeError(f"{call} must give a list of {form}, but one entry is {outcome!r}")


def _require_state(state: Any, source: str) -> None:
    try:
        hash(state)
    except TypeError:
        advice = "A state must be a number, a string or a tuple of them"
        raise TypeError(f"{source} {state!r}. {advice}") from None


def _in_order(states: list[Any]) -> list[Any]:
    """Sorted, with names such as "over" last, so that a table is easy to read."""
    try:
        return sorted(states, key=lambda state: (isinstance(state, str), state))
    except TypeError:  # They can't be compared, so they stay in the order in which they were found.
        return states
