"""A policy with a few actions, on a grid of states."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.text import Text

from checker.models import Array
from checker.show.picture import BLUE, GREY, ORANGE, TERMINAL_STYLES, Axes, Figure
from checker.show.text import unwrapped

COLOURS = GREY, BLUE, ORANGE


@dataclass
class PolicyGrid:
    best: Array  # An action's index for each row and column, or -1. The first row is the lowest.
    actions: Sequence[str]
    marks: str  # A character for each action.
    across: str
    columns: Sequence[str]
    up: str
    rows: Sequence[str]

    @property
    def key(self) -> Text:
        return Text("    ".join(f"{m} {action}" for m, action in zip(self.marks, self.actions)))

    @property
    def text(self) -> Text:
        lines, styles = [Text(self.up, "dim")], [TERMINAL_STYLES[colour] for colour in COLOURS]
        for name, row in reversed(list(zip(self.rows, self.best))):
            cells = [(f"{self.marks[a]:>3}", styles[a]) if a >= 0 else "   " for a in row]
            lines.append(Text.assemble((f"{name:>3} |", "dim"), *cells))
        lines.append(Text("     " + "".join(f"{name:>3}" for name in self.columns), "dim"))
        return unwrapped([*lines, Text(f"       {self.across}", "dim")])

    def draw(self, axes: Axes, title: str) -> None:
        from matplotlib.colors import ListedColormap

        cells = np.ma.masked_array(self.best, self.best < 0)
        axes.pcolormesh(cells, cmap=ListedColormap(COLOURS), vmin=0, vmax=2, edgecolors="white")
        axes.set_xticks(np.arange(len(self.columns)) + 0.5, self.columns)
        axes.set_yticks(np.arange(len(self.rows)) + 0.5, self.rows)
        axes.set(title=title, xlabel=self.across, ylabel=self.up, aspect="equal", frame_on=False)
        axes.tick_params(length=0)

    def draw_key(self, figure: Figure, beside: bool = False) -> None:
        from matplotlib.patches import Patch

        patches = [Patch(color=c, label=action) for c, action in zip(COLOURS, self.actions)]
        if beside:
            figure.legend(handles=patches, loc="outside right center")
        else:
            figure.legend(handles=patches, loc="outside lower center", ncols=len(patches))
