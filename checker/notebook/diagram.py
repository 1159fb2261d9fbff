"""A picture of any MDP: a map if its states form a grid, a diagram if they are few, or a chart."""

import textwrap
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from checker.models import MDP, Array
from checker.models.tables import labels, number
from checker.show.picture import BLUE

MAX_NODES, MAX_ARROWS, MAX_ARROW_LINES = 8, 20, 3  # For a diagram.
MAX_WRITTEN = 12  # A map that is no wider or taller than this has text in its cells.
ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
RADIUS = 0.2  # Of a state's circle. States are 1 apart.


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
        panels = figure.subplots(1, 1 + (self.policy is not None), squeeze=False)[0]
        figure.set_size_inches(4.6 * len(panels), float(np.clip(4 * rows / columns, 2, 4)))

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
                if max(rows, columns) <= MAX_WRITTEN:
                    dark = np.isfinite(value) and sum(image.to_rgba(value)[:3]) < 1.6
                    size, color = min(10, 56 / columns), "white" if dark else "black"
                    _write(axes, column, row, text, size=size, color=color)

        title, values = self._values()
        paint(panels[0], title, values, [number(v, 3).replace("nan", "end") for v in values])
        if self.policy is not None:
            texts = [
                "end" if end else "".join(self._symbol(a) for a in np.flatnonzero(row == row.max()))
                for row, end in zip(self.policy, self.mdp.terminal)
            ]
            edges = np.arange(self.mdp.n_actions + 1) - 0.5
            colors = colormaps["coolwarm"].resampled(self.mdp.n_actions)
            style = {"cmap": colors, "norm": BoundaryNorm(edges, colors.N)}
            paint(panels[1], "Policy", self._choices(self.policy), texts, **style)

    def _symbol(self, action: np.intp) -> str:
        return ARROWS.get(self.actions[action].lower(), f" {self.actions[action][:5]} ")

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
        axes, heights = figure.add_subplot(), [-0.4, 0.4]
        circles = [Circle((s, 0), RADIUS, fc="white", ec="0.2") for s in range(len(self.states))]
        for s, name in enumerate(self.states):
            axes.add_patch(circles[s])
            if self.mdp.terminal[s]:
                axes.add_patch(Circle((s, 0), RADIUS * 0.9, fill=False, ec="0.2"))
            value = "" if self.V is None else f"\nV = {number(self.V[s], 3)}"
            _write(axes, s, 0, textwrap.fill(name, 9) + value, size=8.5)
        for (s, t), actions in arrows.items():
            taken = [a for a in actions if self.policy is not None and self.policy[s, a] > 0]
            if s == t:
                ends, bend, height = ((s - 0.07, RADIUS), (s + 0.07, RADIUS)), -2.0, 0.36
            else:
                height = np.sign(t - s) * (0.36 * abs(t - s) - 0.16 + 0.1 * (t - s > 1))
                ends, bend = ((s, 0), (t, 0)), -2 * abs(height / (t - s))
            arrow = FancyArrowPatch(*ends, connectionstyle=f"arc3,rad={bend}", arrowstyle="-|>")
            arrow.set(patchA=circles[s], patchB=circles[t], mutation_scale=13)
            arrow.set(color=BLUE if taken else "0.55", linewidth=2 if taken else 1)
            axes.add_patch(arrow)
            for line, a in enumerate(actions):
                chance = self.mdp.P[s, a, t]
                text = self.actions[a] + f" {number(chance, 2)}" * bool(chance < 1)
                heights.append(y := height + np.sign(height) * (0.05 + 0.08 * line))
                color = BLUE if a in taken else "0.35"
                _write(axes, (s + t) / 2, y, text, size=8.5, color=color)
        low, high = min(heights) - 0.1, max(heights) + 0.1
        axes.set(xlim=(-0.5, len(circles) - 0.5), ylim=(low, high), aspect="equal")
        axes.set_axis_off()
        if self.policy is not None:
            axes.set_title("The policy's actions are blue", size=9, color=BLUE)
        figure.set_size_inches(1.8 * len(circles), 1.8 * (high - low) + 0.3)

    def _chart(self, figure: Figure) -> None:
        panels = figure.subplots(1 + (self.policy is not None), sharex=True, squeeze=False)[:, 0]
        figure.set_size_inches(8, 1 + 2 * len(panels))
        title, values = self._values()
        size = 6 if self.mdp.n_states <= 100 else 2
        panels[0].plot(values, "o", color=BLUE, markersize=size)
        panels[0].set_title(title)
        if self.policy is not None:
            panels[1].plot(self._choices(self.policy), "s", color=BLUE, markersize=size)
            panels[1].set(title="Policy", ylim=(-0.5, self.mdp.n_actions - 0.5))
            _name_ticks(panels[1].yaxis, self.actions)
        panels[-1].set_xlabel("state")
        widest = max(1, *map(len, self.states))
        _name_ticks(panels[-1].xaxis, self.states, most=min(12, 80 // widest))


def _write(axes: Axes, x: float, y: float, text: str, size: float, color: str = "black") -> None:
    axes.text(x, y, _literal(text), ha="center", va="center", size=size, color=color)


def _literal(text: str) -> str:
    """Two dollar signs in the name of a state or an action are no formula."""
    return text.replace("$", r"\$")


def _name_ticks(axis: Axis, names: list[str], most: int = 12) -> None:
    axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1))
    axis.set_major_formatter(
        FuncFormatter(lambda i, _: _literal(names[int(i)]) if 0 <= i < len(names) else "")
    )


def _short(name: str) -> str:
    return name if len(name) <= 18 else f"{name[:17]}…"
