"""An MDP as a labelled table of text."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from checker.models.mdp import MDP

MDP_COLUMNS = ["state", "action", "R", "P"]
MAX_ROWS, MAX_OUTCOMES, MAX_CHOICES = 40, 4, 3


def number(value: Any, digits: int = 6) -> str:
    if isinstance(value, np.bool_):
        return str(value)
    return f"{value + 0.0:.{digits}g}"


def amount(value: Any, digits: int = 3) -> str:
    """A number to read, in which large values are written out: 12,346 and not 1.23e+04."""
    return f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e12 else number(value, digits)


def choice(chances: Any, actions: list[str]) -> str:
    """One row of a policy, in words. Of many actions it gives the likeliest."""
    taken = [a for a in np.argsort(-chances, kind="stable").tolist() if chances[a] > 0]
    parts = [f"{actions[a]}: {number(chances[a], 3)}" for a in taken[:MAX_CHOICES]]
    if len(taken) > MAX_CHOICES:
        parts.append("...")
    return actions[int(chances.argmax())] if len(taken) == 1 else ", ".join(parts)


def labels(mdp: "MDP") -> tuple[list[str], list[str]]:
    """The names of the states, and of the actions. Without labels they are s0, s1 and a0, a1."""
    return _names(mdp.states, "s"), _names(mdp.actions, "a")


def mdp_rows(mdp: "MDP", illegal: bool = True) -> Iterator[list[str]]:
    """A row for each state and action. Of many next states it gives the likeliest."""
    states, actions = labels(mdp)
    for s, name in enumerate(states):
        state = name + " (terminal)" * bool(mdp.terminal[s])
        for a, action in enumerate(actions):
            if mdp.legal[s, a]:
                yield [state, action, number(mdp.R[s, a], 10), _outcomes(mdp.P[s, a], states)]
            elif illegal:
                yield [state, action, "", "illegal"]
            else:
                continue
            state = ""


def summary(mdp: "MDP") -> str:
    return f"{mdp.n_states:,} states, {mdp.n_actions:,} actions, gamma={mdp.gamma:g}"


def first_rows(mdp: "MDP") -> tuple[list[list[str]], str]:
    """As many rows of legal actions as fit on a screen, and a note on any others."""
    rows = list(islice(mdp_rows(mdp, illegal=False), MAX_ROWS))
    others = int(mdp.legal.sum()) - len(rows)
    return rows, f"and {others:,} more" * bool(others)


def as_text(title: str, columns: list[str], rows: list[list[str]], note: str = "") -> str:
    widths = [max(map(len, column)) for column in zip(columns, *rows)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in [columns, *rows]]
    return "\n".join(filter(None, [title, *lines, note]))


def _names(labels: Sequence[Hashable], letter: str) -> list[str]:
    if all(label == index for index, label in enumerate(labels)):
        return [f"{letter}{index}" for index in range(len(labels))]
    return ["".join(c if c.isprintable() else "?" for c in _name(label)) for label in labels]


def _name(label: Hashable) -> str:
    if type(label) is tuple:  # So that NumPy's integers read as numbers.
        return f"({', '.join(map(_name, label))})"
    return str(label)


def _outcomes(chances: Any, states: list[str]) -> str:
    possible = np.flatnonzero(chances)
    likeliest = np.sort(possible[np.argsort(-chances[possible], kind="stable")[:MAX_OUTCOMES]])
    text = ", ".join(f"{states[t]}: {number(chances[t], 4)}" for t in likeliest)
    return text + ", ..." if len(possible) > MAX_OUTCOMES else text
