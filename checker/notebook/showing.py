"""Shows any MDP, with its values and policy: as a table, and as a picture."""

import html
import math
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from checker.models import MDP, Array, tables
from checker.notebook import output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_STATES, SAMPLE = 600, 40  # A table lists every state up to this many, and then only a sample.
ROUNDING = 1e-5  # In a policy's probabilities.


def show_mdp(
    mdp: MDP,
    V: ArrayLike | None,
    policy: ArrayLike | None,
    shape: tuple[int, int] | None,
    save: str | Path | None,
) -> None:
    from checker.notebook.diagram import Diagram

    values = None if V is None else np.asarray(V, dtype=float)
    if values is not None and values.shape != (mdp.n_states,):
        raise ValueError(f"V must have shape ({mdp.n_states},), but has shape {values.shape}")
    if shape and not (len(shape) == 2 and min(shape) > 0 and math.prod(shape) <= mdp.n_states):
        raise ValueError(f"shape must be (rows, columns), with at most {mdp.n_states} cells")
    chances = None if policy is None else _probabilities(mdp, np.asarray(policy))

    title, table = f"MDP: {tables.summary(mdp)}", _table(mdp, values, chances)
    output.display(tables.as_text(title, *table), _as_html(title, *table))
    show_picture(Diagram(mdp, values, chances, shape).draw, save)


def _probabilities(mdp: MDP, policy: Array) -> Array:
    S, A = mdp.legal.shape
    if policy.shape == (S,) and np.isin(policy, np.arange(A)).all():
        policy = policy[:, None] == np.arange(A)
    if policy.shape != (S, A):
        raise ValueError(
            f"policy must have shape ({S}, {A}), or be {S} action indices from 0 to {A - 1}, "
            f"but has shape {policy.shape}"
        )
    chances, live = policy.astype(float), ~mdp.terminal
    is_valid = (chances >= -ROUNDING).all(axis=1) & (abs(chances.sum(axis=1) - 1) <= ROUNDING)
    if (wrong := live & ~is_valid).any():
        raise ValueError(
            "policy must hold probabilities that sum to 1, but in state "
            f"{mdp.states[wrong.argmax()]!r} it has {chances[wrong.argmax()]}"
        )
    if (illegal := live[:, None] & ~mdp.legal & (chances > 0)).any():
        s, a = np.argwhere(illegal)[0]
        raise ValueError(
            f"policy must take only legal actions, but in state {mdp.states[s]!r} it takes "
            f"{mdp.actions[a]!r}, which is illegal there"
        )
    return chances


def _table(
    mdp: MDP, V: Array | None, policy: Array | None
) -> tuple[list[str], list[list[str]], str]:
    """A row for each action if they all fit, and otherwise one for each state."""
    rows, note = tables.first_rows(mdp)
    if not note or (V is None and policy is None):
        columns = list(tables.MDP_COLUMNS)
        for row, (s, a) in zip(rows, np.argwhere(mdp.legal)):
            if policy is not None:
                row.append(tables.number(policy[s, a], 3) * (not mdp.terminal[s]))
            if V is not None:
                row.append(tables.amount(V[s], 6) if a == mdp.legal[s].argmax() else "")
        return columns + ["policy"] * (policy is not None) + ["V"] * (V is not None), rows, note

    states, actions = tables.labels(mdp)
    count = mdp.n_states if mdp.n_states <= MAX_STATES else SAMPLE
    chosen = np.linspace(0, mdp.n_states - 1, count).round().astype(int)
    rows = [[states[s] + " (terminal)" * bool(mdp.terminal[s])] for s in chosen]
    for row, s in zip(rows, chosen):
        if policy is not None:
            row.append("" if mdp.terminal[s] else tables.choice(policy[s], actions))
        if V is not None:
            row.append(tables.amount(V[s], 6))
    note = f"{len(rows)} of {mdp.n_states:,} states, evenly spaced" * (len(rows) < mdp.n_states)
    return ["state"] + ["policy"] * (policy is not None) + ["V"] * (V is not None), rows, note


def _as_html(title: str, columns: list[str], rows: list[list[str]], note: str) -> str:
    def line(tag: str, cells: list[str]) -> str:
        inner = (f'<{tag} style="text-align:left">{html.escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(inner)}</tr>"

    body = "".join(line("td", row) for row in rows)
    table = f"<table><thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>"
    table = f'<div style="max-height:40em;overflow:auto">{table}</div>'
    return f'<div class="{output.NO_MATH}"><b>{title}</b>{table}{note}</div>'


def show_picture(draw: Callable[["Figure"], None], save: str | Path | None) -> None:
    """In the notebook, in a window or, where there is no screen, in a file."""
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    from checker.show.picture import own_style

    with own_style():
        in_window = not (save or output.in_notebook() or pyplot.get_backend().lower() == "agg")
        draw(figure := (pyplot.figure if in_window else Figure)(layout="constrained"))
        if save:
            figure.savefig(save)
        if output.in_notebook():
            output.display_figure(figure)
        elif in_window:
            pyplot.show()
        elif not save:
            with tempfile.NamedTemporaryFile(prefix="mdp-", suffix=".png", delete=False) as file:
                figure.savefig(file)
            print(f"There is no screen to draw on, so the picture is in {file.name}")
