"""Policies that play on a grid, side by side: in a terminal, or as a GIF."""

import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.text import Text

from checker.course import counted
from checker.models import MDP, Array, Env
from checker.show.picture import BLUE, ORANGE, Axes, Figure, Picture, own_style
from checker.show.text import in_columns, unwrapped

FLOOR, END, CLIFF = ".", "G", "#"  # The cells of a map.
SHADES = {FLOOR: "0.95", END: "#9FDCC6", CLIFF: "0.35"}
ARROWS, STEPS = "^>v<", [(-1, 0), (0, 1), (1, 0), (0, -1)]  # For each action.
MAX_STEPS = 40
TRIES = 21  # Of this many episodes, the one with the middle reward is shown.
FRAMES_PER_SECOND = 5
PANEL_WIDTH = 23  # Characters. It is fixed, so that nothing jumps as the numbers grow.

Cell = tuple[int, int]


class Frame(NamedTuple):
    cell: Cell
    moves: str = ""  # Those made so far, as arrows.
    reward: float = 0.0  # Their sum.


class Episode(NamedTuple):
    name: str
    frames: list[Frame]


def typical_episode(name: str, grid: Sequence[str], mdp: MDP, policy: Array, start: int) -> Episode:
    """An episode that is neither lucky nor unlucky. The states are the cells, row by row."""
    tries = [_play(grid, mdp, policy, start, seed) for seed in range(TRIES)]
    return Episode(name, sorted(tries, key=lambda frames: frames[-1].reward)[TRIES // 2])


def _play(grid: Sequence[str], mdp: MDP, policy: Array, start: int, seed: int) -> list[Frame]:
    columns = len(grid[0])
    frames = [Frame(divmod(start, columns))]
    if mdp.terminal[start]:
        return frames
    env, rng = Env(mdp, start, MAX_STEPS, seed), np.random.default_rng(seed)
    state, _ = env.reset()
    terminated = truncated = False
    while not (terminated or truncated):
        chances = np.maximum(policy[state], 0) * mdp.legal[state]
        action = rng.choice(mdp.n_actions, p=chances / chances.sum())
        state, reward, terminated, truncated, _ = env.step(action)
        last = frames[-1]
        frame = Frame(divmod(state, columns), last.moves + ARROWS[action], last.reward + reward)
        row, column = last.cell[0] + STEPS[action][0], last.cell[1] + STEPS[action][1]
        if 0 <= row < len(grid) and 0 <= column < columns and grid[row][column] == CLIFF:
            frames.append(frame._replace(cell=(row, column)))  # The fall has a frame of its own.
        frames.append(frame)
    return frames


@dataclass
class Replay(Picture):
    """As a still picture it shows the whole of each path."""

    grid: list[str]
    episodes: list[Episode]
    shown: int | None = None  # How many frames have been played, if not all.

    @property
    def length(self) -> int:
        return max(len(episode.frames) for episode in self.episodes)

    def animate(self, console: Console) -> None:
        """Play it in a terminal, and leave nothing there."""
        with Live(console=console, auto_refresh=False, transient=True) as live:
            for shown in range(1, self.length + 1):
                live.update(replace(self, shown=shown), refresh=True)
                time.sleep(1 / FRAMES_PER_SECOND)

    def gif(self) -> bytes:
        import matplotlib.figure
        from matplotlib.animation import PillowWriter

        with own_style(), tempfile.TemporaryDirectory() as folder:
            figure = matplotlib.figure.Figure(layout="constrained")
            figure.suptitle(self.title)
            movers = self._panels(figure)
            figure.draw_without_rendering()
            figure.set_layout_engine("none")  # The panels stay where they are.
            writer = PillowWriter(FRAMES_PER_SECOND)
            with writer.saving(figure, path := Path(folder, "replay.gif"), dpi=90):
                for shown in range(1, self.length + 2 * FRAMES_PER_SECOND):  # It rests at the end.
                    for move in movers:
                        move(shown)
                    writer.grab_frame()
            return path.read_bytes()

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        yield in_columns((episode.name, self._text(episode)) for episode in self.episodes)
        cliff = f", {CLIFF} is the cliff" if CLIFF in "".join(self.grid) else ""
        yield Text(f"@ is the agent, o is where it has been{cliff} and {END} is an end.", "dim")
        if self.shown is None:
            paths = [
                f"{e.name:{PANEL_WIDTH}}  {e.frames[-1].moves or 'no moves'}" for e in self.episodes
            ]
            yield Text("\n".join(paths))

    def plot(self, figure: Figure) -> None:
        self._panels(figure)

    def _status(self, episode: Episode, shown: int | None) -> list[str]:
        frames = episode.frames[:shown]
        (row, column), moves, reward = frames[-1]
        over = len(frames) == len(episode.frames)
        outcomes = {END: "It has arrived.", CLIFF: "It falls!"}
        outcome = outcomes.get(self.grid[row][column], "It has not arrived." if over else " ")
        return [f"{counted(len(moves), 'step')}, reward {reward:g}", outcome]

    def _text(self, episode: Episode) -> Text:
        cells = [[Text(cell, "green" if cell == END else "dim") for cell in r] for r in self.grid]
        *trail, (row, column) = [frame.cell for frame in episode.frames[: self.shown]]
        for r, c in trail:
            if self.grid[r][c] == FLOOR:
                cells[r][c] = Text("o", "cyan")
        cells[row][column] = Text("@", "bold red")
        status = [Text(line.ljust(PANEL_WIDTH)) for line in self._status(episode, self.shown)]
        return unwrapped([*map(Text(" ").join, cells), *status])

    def _panels(self, figure: Figure) -> list[Callable[[int | None], None]]:
        """A panel for each episode. Gives the functions that turn them to a frame."""
        rows, columns, count = len(self.grid), len(self.grid[0]), len(self.episodes)
        if columns > 2 * rows:
            figure.set_size_inches(6.4, count * (5.5 * rows / columns + 0.8) + 0.5)
            panels = figure.subplots(count, 1, squeeze=False)
        else:
            figure.set_size_inches(3 * count, 4)
            panels = figure.subplots(1, count, squeeze=False)
        return [self._panel(axes, episode) for axes, episode in zip(panels.flat, self.episodes)]

    def _panel(self, axes: Axes, episode: Episode) -> Callable[[int | None], None]:
        from matplotlib.colors import to_rgb

        colours = np.array([[to_rgb(SHADES[cell]) for cell in row] for row in self.grid])
        axes.pcolormesh(colours, edgecolors="white", linewidth=1)
        axes.set(title=episode.name, aspect="equal", xticks=[], yticks=[])
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
        [trail] = axes.plot([], [], color=BLUE, lw=2.5, alpha=0.6)
        [agent] = axes.plot([], [], "o", color=ORANGE, markersize=13)

        def move(shown: int | None) -> None:
            y, x = np.transpose([frame.cell for frame in episode.frames[:shown]]) + 0.5
            trail.set_data(x, y)
            agent.set_data(x[-1:], y[-1:])
            axes.set_xlabel(". ".join(self._status(episode, shown)))

        move(self.shown)
        return move
