"""Charts and tables made of characters. None of them needs colour, or more than ASCII."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from checker.models import Array
from checker.show.picture import TERMINAL_STYLES

MARGIN = 8  # For the labels of the vertical axis.


class Series(NamedTuple):
    """Points for a chart, in a terminal or on a figure."""

    x: Array
    y: Array
    mark: str
    colour: str
    label: str = ""


def chart(
    series: Sequence[Series],
    x_max: int,
    ticks: Array,
    width: int,
    rows_per_tick: int,
    label: Callable[[float], str] = "{:g}".format,
) -> Text:
    """A scatter plot of x from 0 to x_max, and of y across these evenly spaced ticks.

    Later series cover earlier ones, and points beyond the ticks are drawn at the edge.
    """
    top, last = (len(ticks) - 1) * rows_per_tick, max(width - MARGIN - 1, 10)
    cells = [[(" ", "")] * (last + 1) for _ in range(top + 1)]
    for x, y, mark, colour, _ in series:
        rows = np.interp(y, ticks[[0, -1]], [0, top]).round().astype(int)
        for row, column in zip(rows, (x / x_max * last).round().astype(int)):
            cells[row][column] = mark, TERMINAL_STYLES[colour]
    lines = []
    for row in range(top, -1, -1):
        tick = "" if row % rows_per_tick else label(ticks[row // rows_per_tick])
        lines.append(Text.assemble((f"{tick:>{MARGIN - 2}} |", "dim"), *cells[row]))
        lines[-1].rstrip()

    axis, numbers = ["-"] * (last + 1), ""
    for value in range(0, x_max + 1, round_step(x_max / min(6, last // 8))):
        column = round(value / x_max * last)
        axis[column] = "+"
        start = min(MARGIN + column - len(str(value)) // 2, MARGIN + last + 1 - len(str(value)))
        numbers = numbers.ljust(start) + str(value)
    return unwrapped([*lines, Text(" " * MARGIN + "".join(axis), "dim"), Text(numbers, "dim")])


def round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50... that is at least this."""
    return int(next(step for n in range(20) for d in (1, 2, 5) if (step := d * 10**n) >= least))


def unwrapped(lines: Iterable[Text]) -> Text:
    """Lines that a narrow terminal cuts short, since wrapping would scramble them."""
    return Text("\n", no_wrap=True, overflow="crop").join(lines)


def titled(title: str, *body: RenderableType) -> Group:
    return Group(Text(title, "bold"), *body)


def in_columns(parts: Iterable[tuple[str, RenderableType]]) -> Columns:
    """Each part under its title, with as many side by side as fit."""
    return Columns([titled(title, part) for title, part in parts], padding=(1, 4))


def table(columns: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> Table:
    """The first few columns are labels, and the rest are numbers."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for index, column in enumerate(columns):
        grid.add_column(column, justify="left" if index < labels else "right", overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def bars(sizes: Array, longest: int) -> list[str]:
    return ["#" * round(longest * size / (sizes.max() or 1)) for size in sizes]


def fixed(value: float | Array, places: int) -> str:
    return f"{value:z.{places}f}"
