"""Monte Carlo on Blackjack beside the exact values, as in Sutton & Barto's figure 5.1."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.expect import expect_type
from checker.models import Array, Blackjack
from checker.models.blackjack import HANDS
from checker.oracle.stories import blackjack
from checker.runtime.child.sampling import BlackjackRecipe, RngRecipe, Sample
from checker.show.picture import BLUE, GREY, Figure, Picture, subject
from checker.show.text import bars, fixed, table, titled
from course.common.pictured_worlds import CARDS, TOTALS

BATCH = 5000  # Episodes for each call, so that progress can be shown.


@dataclass
class MonteCarlo(Picture):
    exact: Array  # By your total from 12, the dealer's card from the ace, and a usable ace.
    after: dict[int, Array]  # The same, by the number of episodes.

    @property
    def errors(self) -> Array:
        return np.array([np.sqrt(np.mean((V - self.exact) ** 2)) for V in self.after.values()])

    @property
    def shown(self) -> dict[str, Array]:
        """The first, the middle and the last of the five estimates, and the exact values."""
        estimates = {f"{count:,} episodes": V for count, V in list(self.after.items())[::2]}
        return estimates | {"Exact": self.exact}

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        rows = [
            [str(total), *(fixed(V[row, -1, 0], 3) for V in self.shown.values())]
            for row, total in enumerate(TOTALS)
        ]
        yield titled("Against a 10, with no usable ace", table(["Your total", *self.shown], rows))
        rows = [
            [f"{count:,}", fixed(error, 3), bar]
            for count, error, bar in zip(self.after, self.errors, bars(self.errors, 40))
        ]
        yield titled(
            "Root mean square error, over all 200 states",
            table(["Episodes", "Error", ""], rows, labels=3),
            Text("Once every state is seen, four times the episodes halve the error.", "dim"),
        )

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(10, 7.5)
        rows = figure.add_gridspec(2, height_ratios=[2, 1])
        top, bottom = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
        grid = top.subplots(2, len(self.shown), sharex=True, sharey=True)
        for column, (name, V) in enumerate(self.shown.items()):
            grid[0, column].set_title(name)
            grid[1, column].set_xlabel("The dealer's card")
            for ace, axes in enumerate(grid[:, column]):
                mesh = axes.pcolormesh(CARDS, TOTALS, V[:, :, ace], cmap="RdBu", vmin=-1, vmax=1)
        grid[0, 0].set(ylabel="Your total, no usable ace", yticks=TOTALS[::3])
        grid[1, 0].set(ylabel="Your total, usable ace")
        top.colorbar(mesh, ax=grid, label="Value")

        axes, counts = bottom.subplots(), np.array(list(self.after))
        slope = self.errors[-1] * np.sqrt(counts[-1] / counts)
        axes.loglog(counts, self.errors, "o-", color=BLUE, label="Monte Carlo", zorder=3)
        axes.loglog(counts, slope, "--", color=GREY, label=r"In proportion to $1 / \sqrt{n}$")
        axes.set(xlabel="Episodes", ylabel="Root mean square error")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
        axes.set_yticks([0.05, 0.1, 0.2, 0.5])
        axes.legend()
        axes.grid(which="both")


def _episodes(reply: Any) -> list[Any]:
    games = Sample(*reply).results
    return [g if isinstance(g, tuple) else expect_type(g, list, "a list of steps") for g in games]


def _grid(V: Array) -> Array:
    return V[:-1].reshape(10, 10, 2)


@subject(
    "blackjack",
    "s01_monte_carlo",
    episodes=Option("The number of games", 50_000, 100, 100_000),
    stick=Option("The lowest total that the policy sticks on", 20, 12, 21),
)
def compute(learner: Learner, episodes: int, stick: int) -> MonteCarlo:
    """Your Monte Carlo estimates, closing on the V of your policy_evaluation."""
    policy = np.eye(2)[[int(total < stick) for total, _, _ in HANDS] + [0]]
    played: list[Any] = []
    for done in range(0, episodes, BATCH):
        learner.stage = f"Played {done:,} of {episodes:,} games"
        env, rng = BlackjackRecipe(done), RngRecipe(done, calls=min(BATCH, episodes - done))
        played += learner.call("run_episode", env, policy, rng, check=_episodes)

    S, after = len(policy), {}
    for count in (round(episodes / 10**power) for power in (2, 1.5, 1, 0.5, 0)):
        learner.stage = f"Averaging {count:,} games"
        after[count] = _grid(learner.array("mc_prediction", played[:count], S, 1.0, shape=(S,)))
    learner.stage = "Finding the exact values"
    mdp = blackjack()
    order = np.array([Blackjack.states.index(state) for state in mdp.states])
    V = learner.values("policy_evaluation", mdp, policy[order])
    title = f"Blackjack, sticking on {stick}: Monte Carlo converges to the exact values"
    return MonteCarlo(title, _grid(V[order.argsort()]), after)
