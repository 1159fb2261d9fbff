"""The gambler's chances and stakes, as in Sutton & Barto's figure 4.3, with every tie shown."""

from dataclasses import dataclass

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker import oracle
from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.demos.solvers import sweeps_needed
from checker.models import Array
from checker.show.picture import BLUE, GREY, ORANGE, Figure, Picture, subject
from checker.show.text import Series, chart, fixed, round_step, titled


@dataclass
class Gambler(Picture):
    goal: int
    V: Array
    chosen: Array  # Two rows: capitals, and the stakes that the policy makes there.
    tied: Array  # Likewise, the other stakes above 0 that are as good.

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        width, capitals = min(options.max_width, 109), np.arange(1, self.goal)
        chances = Series(capitals, self.V[1:-1], "*", BLUE)
        values = chart([chances], self.goal, np.linspace(0, 1, 5), width, 3)
        quarters = np.unique((np.arange(1, 5) * self.goal // 4).clip(1, self.goal - 1))
        samples = "   ".join(f"V[{s}] = {fixed(self.V[s], 6)}" for s in quarters)
        yield titled("Chance of winning, by capital", values, samples)

        step = round_step(self.goal / 10)
        ticks = np.arange(0, self.goal // 2 + step, step)
        tied = Series(self.tied[0], self.tied[1], ".", GREY)
        chosen = Series(self.chosen[0], self.chosen[1], "o", ORANGE)
        stakes = chart([tied, chosen], self.goal, ticks, width, min(step, 3))
        key = "o your policy    . just as good    (a stake of 0 ties too, but never ends)"
        yield titled("Stake, by capital", stakes, Text(key, "dim"))

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(7.5, 7)
        values, stakes = figure.subplots(2, sharex=True)
        size = min(1200 / self.goal, 40)
        chances = range(1, self.goal), self.V[1:-1]
        values.plot(*chances, "o-", color=BLUE, markersize=size**0.5 * 0.8, linewidth=1)
        values.set(ylabel="Chance of winning, $V^*$", xlim=(0, self.goal))
        stakes.scatter(*self.chosen, size, color=ORANGE, label="The policy", zorder=3)
        stakes.scatter(*self.tied, size, color=GREY, label="Just as good", linewidths=0, zorder=2)
        stakes.set(xlabel="Capital", ylabel="Stake", ylim=(0, self.goal // 2 * 1.08))
        stakes.locator_params(integer=True)
        stakes.legend(loc="upper left")
        values.grid()
        stakes.grid()


@subject(
    "gambler",
    "e16_gambler",
    goal=Option("The capital that wins", 100, 2, 128),
    heads=Option("The chance of winning a toss", 0.4, 0, 1),
)
def compute(learner: Learner, goal: int, heads: float) -> Gambler:
    """The chance of winning, and your stakes among the ties.

    A coin just above 0.5 takes thousands of sweeps: try it with a small goal first.
    """
    mdp = learner.mdp("gambler_mdp", goal, heads, size=(goal + 1, goal // 2 + 1), gamma=1.0)
    # With a good coin the best stake is 1, and each toss leaves this share of the long games open.
    lasting = 2 * (heads * (1 - heads)) ** 0.5 * np.cos(np.pi / goal) if heads > 0.5 else 0.5
    with learner.forecast(sweeps_needed(lasting, 1e8), "optimality_sweep", mdp, np.zeros(goal + 1)):
        V = learner.values("winning_chances", mdp)
    playing = ~mdp.terminal[:, None]
    chosen = (learner.policy("best_stakes", mdp, V) > 1e-9) & playing

    # Stakes tie if they differ by no more than V's own error, which a further sweep reveals.
    Q = oracle.q_values(mdp, V)
    best = oracle.best(mdp, Q)[:, None]
    margin = 1e-12 * abs(best) + 10 * abs(best[:, 0] - V).max()
    tied = (best - margin <= Q) & mdp.legal & playing & ~chosen
    tied[:, 0] = False
    title = f"The gambler: a goal of {goal}, and heads with probability {heads:g}"
    return Gambler(title, goal, V, np.argwhere(chosen).T, np.argwhere(tied).T)
