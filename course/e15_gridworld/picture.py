"""A random walk, a proper start and the best moves on the grid (Sutton & Barto, figure 4.1)."""

import contextlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker import oracle
from checker.demos.learner import LARGEST, Learner, blame
from checker.demos.options import Option
from checker.models import MDP, Array
from checker.show.picture import Axes, Figure, Picture, subject
from checker.show.replay import END, FLOOR, Replay, typical_episode
from checker.show.text import fixed, in_columns, unwrapped

STEPS = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])  # Each action's (x, y), with y downwards.
ARROW: dict[str, Any] = {"width": 0.018, "head_width": 0.11, "head_length": 0.1, "color": "0.15"}


@dataclass
class Walk:
    """A policy and its value, each laid out as the grid."""

    name: str
    taken: Array
    V: Array | None  # None if the policy never ends.

    @property
    def title(self) -> str:
        return self.name + (": never ends" if self.V is None else "")

    def value(self, cell: tuple[int, ...]) -> str:
        if self.V is None:
            return "?"
        largest = abs(self.V).max()
        whole = largest >= 100 or np.allclose(self.V, self.V.round())
        return f"{self.V[cell]:z.0e}" if largest >= 1e4 else fixed(self.V[cell], int(not whole))


@dataclass
class Gridworld(Picture):
    terminal: Array
    walks: list[Walk]
    mdp: MDP
    start: int  # The cell that is furthest from an end.
    players: dict[str, Array]  # Policies, by name.

    def replay(self) -> Replay:
        grid = ["".join(row) for row in np.where(self.terminal, END, FLOOR)]
        episodes = [
            typical_episode(name, grid, self.mdp, policy, self.start)
            for name, policy in self.players.items()
        ]
        return Replay(self.title, grid, episodes)

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        arrows = np.array(list("^>v<" if options.ascii_only else "↑→↓←"))
        yield in_columns((walk.title, self._text(walk, arrows)) for walk in self.walks)
        yield Text("Each cell shows the policy's moves (+ is all four), above its value.", "dim")

    def _text(self, walk: Walk, arrows: Array) -> Text:
        rows, columns = self.terminal.shape
        width = 1 + max(3, *(len(walk.value(cell)) for cell in np.ndindex(rows, columns)))

        def moves(cell: tuple[int, int]) -> str:
            taken = walk.taken[cell]
            return "end" if self.terminal[cell] else "+" if taken.all() else "".join(arrows[taken])

        return unwrapped(
            Text("".join(part((r, c)).rjust(width) for c in range(columns)), style)
            for r in range(rows)
            for part, style in [(moves, "bold cyan"), (walk.value, "")]
        )

    def plot(self, figure: Figure) -> None:
        rows, columns = self.terminal.shape
        cell = max(0.55, 3.0 / max(rows, columns))
        figure.set_size_inches(2 * max(columns * cell, 2.6) + 0.5, 2 * rows * cell + 1.3)
        for axes, walk in zip(figure.subplots(2, 2).flat, self.walks):
            self._draw(axes, walk)

    def _draw(self, axes: Axes, walk: Walk) -> None:
        depth = np.zeros(self.terminal.shape) if walk.V is None else abs(walk.V)
        shades = np.ma.masked_array(depth / max(depth.max(), 1e-9), self.terminal)
        axes.set_facecolor("0.85")
        axes.pcolormesh(shades, cmap="Blues", vmin=-0.15, vmax=2, edgecolors="white", linewidth=2)
        axes.set(title=walk.title, aspect="equal", xticks=[], yticks=[])
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
        for r, c in np.ndindex(self.terminal.shape):
            label, height = ("end", 0.5) if self.terminal[r, c] else (walk.value((r, c)), 0.82)
            label = label.replace("-", "\N{MINUS SIGN}")
            axes.text(c + 0.5, r + height, label, ha="center", va="center", fontsize=9)
            moves = STEPS[walk.taken[r, c] & ~self.terminal[r, c]]
            for dx, dy in moves:
                back, length = (0.2, 0.4) if len(moves) == 1 else (0.0, 0.25)
                x, y = c + 0.5 - back * dx, r + 0.38 - back * dy
                axes.arrow(x, y, length * dx, length * dy, length_includes_head=True, lw=0, **ARROW)


@subject(
    "gridworld",
    "e15_gridworld",
    rows=Option("The grid's height", 4, 1, 12),
    columns=Option("The grid's width", 4, 1, 12),
    slip=Option("The chance that a step goes sideways", 0.0, 0, 1),
)
def compute(learner: Learner, rows: int, columns: int, slip: float) -> Gridworld:
    """Arrows and values, from a random walk to the best policy."""
    mdp = learner.mdp("gridworld_mdp", rows, columns, slip, size=(rows * columns, 4), gamma=1.0)
    random = oracle.uniform(mdp)
    if not mdp.ends(random).all():
        problem = "In your gridworld_mdp, from some cell no policy can reach a terminal state."
        raise blame(learner.versions("gridworld_mdp"), problem)
    start = learner.policy("proper_policy", mdp)
    V_start = _exact_value(mdp, start)
    # Over the steps of the longest episode an error shrinks by e, and it has to shrink by e ** 23.
    sweeps = 0 if V_start is None else 23 * abs(V_start).max()
    with learner.forecast(sweeps, "evaluation_sweep", mdp, start, np.zeros(mdp.n_states)):
        V, best = learner.solution("proper_policy_iteration", mdp)
    Q = oracle.q_values(mdp, V)

    def walk(name: str, policy: Array, V: Array | None) -> Walk:
        taken = (policy > 1e-9).reshape(rows, columns, 4)
        return Walk(name, taken, None if V is None else V.reshape(rows, columns))

    walks = [
        walk("A random walk", random, _exact_value(mdp, random)),
        walk("A proper start", start, V_start),
        walk("A best policy", best, V),
        walk("Every best move", oracle.best(mdp, Q)[:, None] - Q < 1e-6, V),
    ]
    title = f"The gridworld: {rows} by {columns}" + (f", with a slip of {slip:g}" if slip else "")
    players = {"Before: a random walk": random, "After: your best policy": best}
    furthest = int(np.where(mdp.terminal, np.inf, V).argmin())
    return Gridworld(title, mdp.terminal.reshape(rows, columns), walks, mdp, furthest, players)


def _exact_value(mdp: MDP, policy: Array) -> Array | None:
    """A policy's value by a linear solve, or None if it has none that can be drawn."""
    with contextlib.suppress(np.linalg.LinAlgError):
        if mdp.ends(policy).all() and abs(V := oracle.policy_value(mdp, policy)).max() < LARGEST**2:
            return V
    return None
