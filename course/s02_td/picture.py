"""TD(0) on the random walk, as in Sutton & Barto's example 6.2."""

from dataclasses import dataclass

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker import oracle
from checker.demos.learner import Learner, drawable
from checker.demos.options import Option
from checker.models import Array, random_walk
from checker.runtime.child.sampling import EnvRecipe, RngRecipe, Sample
from checker.show.picture import BLUE, GREEN, ORANGE, Figure, Picture, subject
from checker.show.text import Series, chart, fixed, table, titled
from course.common.pictured_worlds import MIDDLE, about_the_walk

WALK = random_walk()
COIN = oracle.uniform(WALK)
COUNTS = np.array([0, 10, 20, 40, 70, 100, 150, 200])  # Of episodes.
SHOWN = (1, 3, 7)  # Which of those have their values drawn.
RUNS = 8
STATES = list("ABCDE")
TITLE = f"TD(0) on the random walk, from zeros (the mean of {RUNS} runs)"
ABOUT = f"{about_the_walk(1)} The policy tosses a coin."


@dataclass
class RandomWalk(Picture):
    alpha: float
    exact: Array
    V: Array  # For each count of episodes, with that alpha.
    errors: list[Series]  # For a smaller alpha, that one and a larger.

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        lines = {f"{COUNTS[i]} episodes": self.V[i] for i in SHOWN} | {"Exact": self.exact}
        rows = [[name, *(fixed(value, 3) for value in row)] for name, row in lines.items()]
        yield titled(f"Values, with alpha = {self.alpha:g}", table(["", *STATES], rows))
        yield titled(
            "Root mean square error, by episodes",
            chart(self.errors, COUNTS[-1], np.linspace(0, 0.6, 4), min(options.max_width, 80), 5),
            Text("    ".join(f"{error.mark} {error.label}" for error in self.errors), "dim"),
        )

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(10, 4.6)
        values, errors = figure.subplots(1, 2)
        for i, strength in zip(SHOWN, (0.25, 0.55, 1)):
            label = f"After {COUNTS[i]} episodes"
            values.plot(STATES, self.V[i], "o-", color=BLUE, alpha=strength, label=label)
        values.plot(STATES, self.exact, "k--", label="Exact")
        values.set(title=f"Values, with alpha = {self.alpha:g}", xlabel="State", ylabel="Value")
        for error in self.errors:
            errors.plot(error.x, error.y, "o-", color=error.colour, label=error.label)
        errors.set(title="Errors", xlabel="Episodes", ylim=(0, None))
        errors.set_ylabel("Root mean square error")
        for axes in (values, errors):
            axes.legend()
            axes.grid()


@subject("random-walk", "s02_td", alpha=Option("The step size", 0.1, 0.001, 0.25))
def compute(learner: Learner, alpha: float) -> RandomWalk:
    """Your TD estimates, closing on the V of your policy_evaluation.

    Their errors are drawn for alpha, for half of it and for four times it.
    """
    runs = {size: _estimates(learner, size) for size in (alpha / 2, alpha, alpha * 4)}
    exact, errors = learner.values("policy_evaluation", WALK, COIN)[1:-1], []
    for (size, V), mark, colour in zip(runs.items(), "o*x", (GREEN, BLUE, ORANGE)):
        error = np.sqrt(((V - exact) ** 2).mean(axis=2)).mean(axis=1)
        errors.append(Series(COUNTS, error, mark, colour, f"alpha = {size:g}"))
    return RandomWalk(TITLE, alpha, exact, runs[alpha].mean(axis=1), errors, about=ABOUT)


def _estimates(learner: Learner, alpha: float) -> Array:
    """By the count of episodes, the run and the state, without the two ends."""
    learner.stage = f"Walking with alpha = {alpha:g}"
    cases = [
        (EnvRecipe(WALK, MIDDLE), COIN, int(count), 1.0, alpha, RngRecipe(run))
        for count in COUNTS[1:]
        for run in range(RUNS)
    ]
    V = learner.each("td_prediction", cases, lambda got: drawable(Sample(*got).results[0], (7,)))
    return np.reshape([*np.zeros((RUNS, 7)), *V], (-1, RUNS, 7))[:, :, 1:-1]
