"""Policies and values over Jack's two lots, laid out as in Sutton & Barto's figure 4.2."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker.models import Array
from checker.show.picture import Figure, Picture
from checker.show.text import fixed, in_columns, titled, unwrapped

MAX_POLICIES = 5
MOVE = "Cars moved from lot 1 to lot 2"
KEY = "Rows are cars at lot 1, and columns are cars at lot 2. A dot is no move."
# Backgrounds, from the smallest move to the largest, in the terminal's 256 colours.
WARM, COOL = (224, 223, 216, 209, 203), (195, 153, 117, 75, 33)


@dataclass
class Lots(Picture):
    """Each array is indexed by [cars at lot 1, cars at lot 2]. V belongs to the last policy."""

    policies: list[Array]
    V: Array
    changes: list[int] = field(default_factory=list)  # How many states switched in each round.
    notes: list[str] = field(default_factory=list)

    @property
    def reach(self) -> int:
        return max(1, *(int(abs(policy).max()) for policy in self.policies))

    @property
    def shown(self) -> list[int]:
        """The first few rounds, and the last."""
        *earlier, last = range(len(self.policies))
        return [*earlier[: MAX_POLICIES - 1], last]

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        *earlier, last = self.shown
        yield Text(KEY, "dim")
        if sketches := [(f"Policy {n}", self._moves(n, 11)) for n in earlier[1:]]:
            yield in_columns(sketches)
        name = f"Policy {last}, the best" if last else "The best policy"
        room = (options.max_width - 3) // (len(str(-self.reach)) + 1)
        yield titled(f"{name}: {MOVE.lower()}", self._moves(last, min(room, 31)))
        places = 2 if abs(self.V).max() < 1e4 else 0
        yield titled("Its value", _grid(self.V, 6, 2, lambda v: (fixed(v, places), "")))
        if self.changes:
            counts = ", ".join(map(str, self.changes))
            yield Text(f"States that changed their move, round by round: {counts}.")
        yield from map(Text, self.notes)

    def _moves(self, index: int, most: int) -> Text:
        def cell(move: int) -> tuple[str, str]:
            if not move:
                return ".", "dim"
            shade = (WARM if move > 0 else COOL)[math.ceil(5 * abs(move) / self.reach) - 1]
            return str(move), f"color(16) on color({shade})"

        return _grid(self.policies[index], most, 1, cell)

    def plot(self, figure: Figure) -> None:
        charts = len(self.shown) + 1
        across = 2 if charts in (2, 4) else 3
        down = math.ceil(charts / across)
        figure.set_size_inches(3.5 * across + 0.4, 3.35 * down + 1.1)
        maps = [figure.add_subplot(down, across, n + 1) for n in range(charts - 1)]
        images = [self._draw_policy(axes, index) for axes, index in zip(maps, self.shown)]
        self._draw_value(figure.add_subplot(down, across, charts, projection="3d"))
        size: dict[str, Any] = {"aspect": 45, "shrink": 0.55, "pad": 0.02}
        bar = figure.colorbar(images[0], ax=figure.axes, location="bottom", label=MOVE, **size)
        bar.ax.locator_params(axis="x", integer=True, nbins=11)

    def _draw_policy(self, axes: Any, index: int) -> Any:
        from matplotlib import colormaps
        from matplotlib.colors import ListedColormap

        policy, reach = self.policies[index], self.reach
        colours = ListedColormap(colormaps["RdBu_r"](np.linspace(0.08, 0.92, 2 * reach + 1)))
        limits = {"vmin": -reach - 0.5, "vmax": reach + 0.5}
        image = axes.imshow(policy, colours, origin="lower", interpolation="nearest", **limits)
        for move in np.unique(policy) if len(policy) <= 31 and reach <= 7 else ():
            cells = np.argwhere(policy == move)
            i, j = cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()]
            ink = "white" if abs(move) > 0.7 * reach else "black"
            label = f"{move}".replace("-", "\N{MINUS SIGN}")
            axes.text(j, i, label, color=ink, fontsize=6.5, ha="center", va="center_baseline")
        note = f"{self.changes[index - 1]} moves changed" if index else "move nothing"
        title = rf"$\pi_{{{index}}}" + r" = \pi_*" * (index == self.shown[-1]) + f"$: {note}"
        axes.set(title=title if len(self.policies) > 1 else r"The best policy, $\pi_*$")
        axes.set(xlabel="Cars at lot 2", ylabel="Cars at lot 1")
        axes.set(xticks=_spread(len(policy), 5), yticks=_spread(len(policy), 5))
        axes.spines[:].set_visible(True)
        return image

    def _draw_value(self, axes: Any) -> None:
        lot1, lot2 = np.indices(self.V.shape)
        mesh = {"rcount": 25, "ccount": 25, "edgecolor": "white", "linewidth": 0.15}
        axes.plot_surface(lot2, lot1, self.V, cmap="viridis", **mesh)
        axes.view_init(elev=24, azim=-125)
        axes.set_box_aspect((1, 1, 0.9), zoom=0.92)
        low, high = fixed(self.V.min(), 0), fixed(self.V.max(), 0)
        axes.set(title=f"$V_*$: from {low} to {high}")
        axes.set_xlabel("Cars at lot 2", labelpad=-3)
        axes.set_ylabel("Cars at lot 1", labelpad=-3)
        axes.set(xticks=_spread(len(self.V), 3), yticks=_spread(len(self.V), 3))
        axes.locator_params(axis="z", nbins=5)
        axes.tick_params(labelsize=8, pad=-1)
        for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
            axis.set_pane_color("white")


def _spread(count: int, most: int) -> list[int]:
    """At most so many of these indices, evenly spaced but for the last, which is always there."""
    step = max(1, math.ceil((count - 1) / max(most - 1, 1)))
    return [*range(0, count - 1, step), count - 1]


def _grid(array: Array, most: int, gap: int, cell: Callable[[Any], tuple[str, str]]) -> Text:
    """The array with lot 1 rising up the page. A large one is sampled, to `most` cells a side."""
    cars = _spread(len(array), most)
    cells = {i: [cell(array[i, j]) for j in cars] for i in reversed(cars)}
    margin = len(str(cars[-1]))
    width = gap + max(2, margin, *(len(text) for row in cells.values() for text, _ in row))
    lines = [
        Text.assemble(
            (f"{i:{margin}} ", "dim"), *((text.rjust(width), style) for text, style in row)
        )
        for i, row in cells.items()
    ]
    foot = "".join(f"{j:{width}}" for j in cars)
    return unwrapped([*lines, Text(" " * (margin + 1) + foot, "dim")])
