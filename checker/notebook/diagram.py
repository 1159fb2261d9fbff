"""A picture of any MDP: a map of a grid, a diagram of a few states, a list of more, or a chart."""

import math
import textwrap
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, Rectangle
from matplotlib.textpath import TextPath
from matplotlib.ticker import FuncFormatter, MaxNLocator

from checker.models import MDP, Array
from checker.models.tables import amount, choice, labels, number
from checker.show.picture import BLUE

MAX_NODES, MAX_ARROWS, MAX_ARROW_LINES = 8, 20, 3  # For a diagram.
MAX_LISTED = 350  # States in a list.
MAX_WRITTEN = 21  # A map that is no wider or taller than this has text in its cells.
ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
SIZE, LINE = 9, 0.16  # Of text: its size in points, and the height of a line in inches.


@dataclass
class Diagram:
    mdp: MDP
    V: Array | None = None
    policy: Array | None = None  # Probabilities, shape (S, A).
    shape: tuple[int, int] | None = None  # The first states fill a grid of this shape, by rows.

    def __post_init__(self) -> None:
        self.states, self.actions = (list(map(_short, names)) for names in labels(self.mdp))

    def draw(self, figure: Figure) -> None:
        if (cells := self._cells()) is not None:
            self._map(figure, cells)
        elif arrows := self._arrows():
            self._diagram(figure, arrows)
        elif self.mdp.n_states <= MAX_LISTED:
            self._list(figure)
        else:
            self._chart(figure)

    def _cells(self) -> Array | None:
        """Each state's row and column, if they have them and fill at least half of their grid."""
        if self.shape:
            return np.argwhere(np.ones(self.shape))
        pairs = [s for s in self.mdp.states if isinstance(s, tuple) and len(s) == 2]
        if len(set(pairs)) < self.mdp.n_states:
            return None
        if not all(isinstance(i, Integral) for pair in pairs for i in pair):
            return None
        cells = np.array(pairs, dtype=float)
        return cells.astype(int) if (np.ptp(cells, axis=0) + 1).prod() <= 2 * len(cells) else None

    def _values(self) -> tuple[str, Array]:
        if self.V is not None:
            return "V", self.V
        best = np.where(self.mdp.legal, self.mdp.R, -np.inf).max(axis=1)
        return "The best reward", np.where(self.mdp.terminal, np.nan, best)

    def _choices(self, policy: Array) -> Array:
        return np.where(self.mdp.terminal, np.nan, policy.argmax(axis=1))

    def _map(self, figure: Figure, cells: Array) -> None:
        (top, left), (rows, columns) = cells.min(axis=0), np.ptp(cells, axis=0) + 1
        extent = (left - 0.5, left + columns - 0.5, top + rows - 0.5, top - 0.5)
        title, values = self._values()
        numbers = [amount(value).replace("nan", "end") for value in values]
        moves = [] if self.policy is None else self._symbols(self.policy)
        is_written = max(rows, columns) <= MAX_WRITTEN
        width, height = 4.6, float(np.clip(4 * rows / columns, 2, 4))
        if is_written:  # Each cell has room for its text.
            lines = max(text.count("\n") + 1 for text in numbers + moves)
            width = max(width, columns * (_width(numbers + moves) + 0.12) + 1.6)
            height = max(height, rows * (LINE * lines + 0.12) + 0.9)
        count = 2 if moves else 1
        down, across = (count, 1) if width > 6 else (1, count)
        panels = figure.subplots(down, across, squeeze=False).ravel()
        figure.set_size_inches(width * across, height * down)

        def paint(axes: Axes, title: str, values: Array, texts: list[str], **style: object) -> None:
            grid = np.full((rows, columns), np.nan)
            grid[cells[:, 0] - top, cells[:, 1] - left] = values[: len(cells)]
            image = axes.imshow(grid, extent=extent, aspect="auto", **style)  # type: ignore[arg-type]
            axes.set_title(title)
            axes.set(ylabel="first index", xlabel="second index")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
            bar = figure.colorbar(image)
            if "norm" in style:
                _name_ticks(bar.ax.yaxis, self.actions)
                bar.minorticks_off()
            for (row, column), value, text in zip(cells, values, texts):
                if is_written:
                    dark = np.isfinite(value) and sum(image.to_rgba(value)[:3]) < 1.6
                    _write(axes, column, row, text, color="white" if dark else "black")

        paint(panels[0], title, values, numbers)
        if self.policy is not None:
            edges = np.arange(self.mdp.n_actions + 1) - 0.5
            colors = colormaps["coolwarm"].resampled(self.mdp.n_actions)
            style = {"cmap": colors, "norm": BoundaryNorm(edges, colors.N)}
            paint(panels[1], "Policy", self._choices(self.policy), moves, **style)

    def _symbols(self, policy: Array) -> list[str]:
        """The likeliest actions in each state, short enough for a cell of a map."""
        symbols = [ARROWS.get(action.lower(), action) for action in self.actions]
        texts = []
        for row, is_end in zip(policy, self.mdp.terminal):
            best = [symbols[a] for a in np.flatnonzero(row == row.max())]
            if set(best) <= set(ARROWS.values()):
                text = "".join(best)
            else:
                text = ", ".join(best if len(best) <= 2 else [best[0], "…"])
            texts.append("end" if is_end else _wrapped(text))
        return texts

    def _arrows(self) -> dict[tuple[int, int], list[int]]:
        """The actions that lead from one state to another. If too many, just the policy's."""
        live = self.mdp.legal & ~self.mdp.terminal[:, None]
        if self.mdp.n_states > MAX_NODES:
            return {}
        for drawn in [live] if self.policy is None else [live, live & (self.policy > 0)]:
            arrows: dict[tuple[int, int], list[int]] = {}
            for s, a, t in np.argwhere(drawn[:, :, None] & (self.mdp.P > 0)):
                arrows.setdefault((s, t), []).append(a)
            most_lines = max(map(len, arrows.values()), default=0)
            if len(arrows) <= MAX_ARROWS and most_lines <= MAX_ARROW_LINES:
                return arrows
        return {}

    def _diagram(self, figure: Figure, arrows: dict[tuple[int, int], list[int]]) -> None:
        """The states in a row. Arrows that go right arch over them, and the others under."""
        axes = figure.add_subplot()
        texts = [_wrapped(name) for name in self.states]
        if self.V is not None:
            texts = [f"{text}\nV = {amount(value)}" for text, value in zip(texts, self.V)]
        # States are 1 apart, and `inches` is how far that is: enough for the circles and the words.
        diagonals = [math.hypot(_width([text]), LINE * (text.count("\n") + 1)) for text in texts]
        diameter = max(0.72, max(diagonals) + 0.12)
        inches = max(1.8, diameter + 0.8, _width(self.actions) + 1.3)
        radius, spacing = diameter / 2 / inches, LINE / inches
        heights = [-radius, radius]
        circles = [Circle((s, 0), radius, fc="white", ec="0.2") for s in range(len(texts))]
        for s, text in enumerate(texts):
            axes.add_patch(circles[s])
            if self.mdp.terminal[s]:
                axes.add_patch(Circle((s, 0), radius * 0.93, fill=False, ec="0.2"))
            _write(axes, s, 0, text)
        for (s, t), actions in arrows.items():
            taken = [a for a in actions if self.policy is not None and self.policy[s, a] > 0]
            if s == t:
                ends, bend, height = ((s - 0.07, radius), (s + 0.07, radius)), -2.0, radius + 0.16
            else:
                height = np.sign(t - s) * (radius + 0.36 * (abs(t - s) - 1) + 0.1 * (t - s > 1))
                ends, bend = ((s, 0), (t, 0)), -2 * abs(height / (t - s))
            arrow = FancyArrowPatch(*ends, connectionstyle=f"arc3,rad={bend}", arrowstyle="-|>")
            arrow.set(patchA=circles[s], patchB=circles[t], mutation_scale=13)
            arrow.set(color=BLUE if taken else "0.55", linewidth=2 if taken else 1)
            axes.add_patch(arrow)
            for line, a in enumerate(actions):
                chance = self.mdp.P[s, a, t]
                text = self.actions[a] + f" {number(chance, 2)}" * bool(chance < 1)
                heights.append(y := height + np.sign(height) * (0.05 + spacing * line))
                color = BLUE if a in taken else "0.35"
                _write(axes, (s + t) / 2, y, text, color=color)
        low, high = min(heights) - 0.1, max(heights) + 0.1
        axes.set(xlim=(-0.5, len(circles) - 0.5), ylim=(low, high), aspect="equal")
        axes.set_axis_off()
        if self.policy is not None:
            axes.set_title("The policy's actions are blue", size=9, color=BLUE)
        figure.set_size_inches(inches * len(circles), inches * (high - low) + 0.3)

    def _list(self, figure: Figure) -> None:
        """A line for each state, in several blocks. Its colour is that of its likeliest action."""
        title, values = self._values()
        columns = {"state": self.states}
        if self.policy is not None:
            rows = zip(self.policy, self.mdp.terminal)
            columns["policy"] = ["end" if end else choice(row, self.actions) for row, end in rows]
        columns[title] = [amount(value, 4).replace("nan", "end") for value in values]
        widths = [_width([heading, *texts]) + 0.2 for heading, texts in columns.items()]
        starts, block_width, height = np.cumsum([0.08, *widths]), sum(widths) + 0.2, LINE + 0.05
        blocks = min(math.ceil(len(values) / 16), max(1, int(12 / block_width)))
        length = math.ceil(len(values) / blocks)

        axes = figure.add_axes((0, 0, 1, 1))
        figure.set_layout_engine("none")
        for s in range(len(values)):
            block, line = divmod(s, length)
            x, y = block * block_width, line + 1
            if self.policy is not None and not self.mdp.terminal[s]:
                color = colormaps["Set3"](self.policy[s].argmax() % 12)
                axes.add_patch(Rectangle((x, y - 0.5), sum(widths), 1, fc=color, ec="white"))
            for start, (heading, texts) in zip(starts, columns.items()):
                _write(axes, x + start, y, texts[s], align="left")
                if line == 0:
                    _write(axes, x + start, 0, heading, color=BLUE, align="left")
        axes.set(xlim=(-0.2, blocks * block_width), ylim=(length + 1, -1))
        axes.set_axis_off()
        figure.set_size_inches(blocks * block_width + 0.2, (length + 2) * height)

    def _chart(self, figure: Figure) -> None:
        panels = figure.subplots(1 + (self.policy is not None), sharex=True, squeeze=False)[:, 0]
        figure.set_size_inches(8, 1 + 2 * len(panels))
        title, values = self._values()
        panels[0].plot(values, "o", color=BLUE, markersize=2)
        panels[0].set_title(title)
        if self.policy is not None:
            panels[1].plot(self._choices(self.policy), "s", color=BLUE, markersize=2)
            panels[1].set(title="Policy", ylim=(-0.5, self.mdp.n_actions - 0.5))
            _name_ticks(panels[1].yaxis, self.actions)
        panels[-1].set_xlabel("state")
        widest = max(1, *map(len, self.states))
        _name_ticks(panels[-1].xaxis, self.states, most=min(12, 80 // widest))


def _write(
    axes: Axes, x: float, y: float, text: str, color: str = "black", align: str = "center"
) -> None:
    axes.text(x, y, _literal(text), ha=align, va="center", size=SIZE, color=color)


def _width(texts: list[str]) -> float:
    """Of the widest line in these texts, in inches."""
    lines = {line for text in texts for line in text.splitlines() if line.strip()}
    outlines = [np.asarray(TextPath((0, 0), _literal(line), SIZE).vertices) for line in lines]
    return float(max((outline[:, 0].max(initial=0) for outline in outlines), default=0)) / 72


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 14, break_long_words=False)


def _literal(text: str) -> str:
    """Two dollar signs in the name of a state or an action are no formula."""
    return text.replace("$", r"\$")


def _name_ticks(axis: Axis, names: list[str], most: int = 12) -> None:
    axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1))
    axis.set_major_formatter(
        FuncFormatter(lambda i, _: _literal(names[int(i)]) if 0 <= i < len(names) else "")
    )


def _short(name: str) -> str:
    """A very long name loses its middle, since names often differ only at one end."""
    if len(name) <= 48:
        return name
    return f"{name[:28].rsplit(' ', 1)[0]} … {name[-17:].split(' ', 1)[-1]}"
