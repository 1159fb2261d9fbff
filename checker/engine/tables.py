"""A call and its result as labelled tables of text."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from checker.course import Exercise
from checker.engine.impl import Call
from checker.engine.report import Table
from checker.expect import Axis, Mismatch, brief
from checker.models import MDP, Array
from checker.models.tables import MDP_COLUMNS, labels, mdp_rows, number

MAX_ROWS, MAX_COLUMNS = 12, 8
BY_ACTION = {"policy", "Q", "A", "theta", "totals"}  # Arguments with a column for each action.
INLINE = 40  # An argument that takes more characters is given a table.


def show_call(
    call: Call, parameters: Sequence[str], axes: Sequence[Axis]
) -> tuple[str, list[Table]]:
    """The call as a line of code, and a table for each argument that does not fit in it."""
    names = [*parameters, *(f"argument{i + 1}" for i in range(len(parameters), len(call.args)))]
    words, tables = [], []
    for name, value in [*zip(names, call.args), *call.kwargs.items()]:
        if table := _argument(name, value, axes):
            tables.append(table)
        words.append(name if table else f"{name}={_inline(value)}")
    return f"{call.function}({', '.join(words)})", tables


def axes_of(call: Call, exercise: Exercise) -> Sequence[Axis]:
    """Our arrays run over states, then actions. An instructor's may run over anything."""
    if exercise.is_own:
        return ()
    values = [*call.args, *call.kwargs.values()]
    for value in values:
        if isinstance(value, MDP):
            return _axes(value)
    return ("s{}", "a{}") if any(np.ndim(a) == 2 for a in values if _is_array(a)) else ()


def compare(mismatch: Mismatch, default_axes: Sequence[Axis]) -> tuple[Table | None, str]:
    """Yours beside expected, and a sentence that points at the first wrong entry."""
    got, want, wrong = mismatch.got, mismatch.want, mismatch.wrong
    if got is None or wrong is None:
        return None, ""
    axes = mismatch.axes or _if_they_fit(default_axes, got.shape)
    cells = np.arange(got.size)
    if got.size > MAX_ROWS:
        cells = np.flatnonzero(wrong)[:MAX_ROWS]
    digits = _digits(got, want, wrong)
    answers = ["yours"] if want is None else ["yours", mismatch.relation]
    table = Table("", ["", *mismatch.columns, *answers], [])
    for row, cell in enumerate(cells.tolist()):
        place = ", ".join(
            _label(axes, axis, int(i), got.shape[axis])
            for axis, i in enumerate(np.unravel_index(cell, got.shape))
        )
        details = [column[cell] for column in mismatch.columns.values()]
        table.rows.append([place, *details, _text(got.flat[cell], digits)])
        if want is not None:
            expected = want.flat[cell]
            table.rows[-1].append("any" if np.isnan(expected) else number(expected, digits))
        if wrong.flat[cell]:
            table.marked.append(row)
    if got.size > MAX_ROWS:
        table.note = f"{wrong.sum()} of {got.size} entries are wrong"
    place, *texts = table.rows[table.marked[0]]
    if want is None:
        return table, f"Look at {place}." if place else ""
    sides = f"yours is {texts[-2]}, {mismatch.relation} {texts[-1]}"
    return table, f"Look at {place}: {sides}." if place else f"Y{sides[1:]}."


def _text(entry: Any, digits: int) -> str:
    return str(entry) if isinstance(entry, str) else number(entry, digits)


def _digits(got: Array, want: Array | None, wrong: Array) -> int:
    """Enough digits that the first wrong entry looks wrong."""
    if want is None:
        return 6
    yours, expected = got[wrong][0], want[wrong][0]
    return next((n for n in range(6, 17) if number(yours, n - 1) != number(expected, n - 1)), 17)


def _inline(value: Any) -> str:
    """A value as code, with long decimals cut short and marked so."""
    return re.sub(r"(\.\d{6})\d{7,}(?![\de])", r"\1...", brief(value, 300))


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray)


def _axes(mdp: MDP) -> Sequence[Axis]:
    states, actions = labels(mdp)
    return states, actions, states


def _if_they_fit(axes: Sequence[Axis], shape: tuple[int, ...]) -> Sequence[Axis]:
    """If one axis has another length than its labels, the others may match only by chance."""
    fit = all(isinstance(axis, str) or len(axis) == length for axis, length in zip(axes, shape))
    return axes if fit else ()


def _label(axes: Sequence[Axis], axis: int, index: int, length: int) -> str:
    names: Axis = axes[axis] if axis < len(axes) else "[{}]"
    if isinstance(names, str):
        return names.format(index)
    return str(names[index]) if len(names) == length else f"[{index}]"


def _argument(name: str, value: Any, axes: Sequence[Axis]) -> Table | None:
    if isinstance(value, MDP):
        title = f"{name}, with gamma = {value.gamma:g}"
        return _capped(Table(title, MDP_COLUMNS, list(mdp_rows(value))))
    if isinstance(value, dict) and len(repr(value)) > INLINE:
        rows = [[brief(key), brief(item, 200)] for key, item in value.items()]
        return _capped(Table(name, ["key", "value"], rows))
    if not _is_array(value) or value.ndim not in (1, 2) or not value.size:
        return None
    grid, axes = value.reshape(len(value), -1), _if_they_fit(axes, value.shape)
    if name not in BY_ACTION:  # Such as features, which may number as many as the actions.
        axes = axes[:1]
    width = min(grid.shape[1], MAX_COLUMNS)
    columns = [_label(axes, 1, j, grid.shape[1]) for j in range(width)] if value.ndim > 1 else [""]
    rows = [
        [_label(axes, 0, i, len(grid)), *(number(x, 10) for x in row[:width])]
        for i, row in enumerate(grid)
    ]
    note = f"and {grid.shape[1] - width} more columns" if grid.shape[1] > width else ""
    return _capped(Table(name, ["", *columns], rows, note=note))


def _capped(table: Table) -> Table:
    if len(table.rows) > MAX_ROWS:
        table.note = f"and {len(table.rows) - MAX_ROWS} more rows"
        del table.rows[MAX_ROWS:]
    return table
