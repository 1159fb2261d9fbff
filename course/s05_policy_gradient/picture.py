"""Gradient ascent on the random walk, from a fair policy and from a poor one."""

from dataclasses import dataclass

import numpy as np
from rich.console import ConsoleOptions, RenderResult

from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.models import random_walk
from checker.show.picture import BLUE, GREY, ORANGE, Figure, Picture, subject
from checker.show.text import Series, chart, titled
from course.common.pictured_worlds import MIDDLE, about_the_walk

STEPS, GAMMA = 100, 0.9
ABOUT = f"{about_the_walk(GAMMA)} So a quicker win is worth more."


@dataclass
class Ascent(Picture):
    best: float
    climbs: list[Series]  # The value of the start after each step, from each first policy.

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        level = Series(np.arange(STEPS + 1), np.full(STEPS + 1, self.best), "-", GREY)
        width = min(options.max_width, 109)
        yield titled(
            "The value of the start, by step",
            chart([level, *self.climbs], STEPS, np.linspace(0, 1, 5), width, 4),
            *(f"{c.mark} {c.label}: {c.y[0]:.3f} becomes {c.y[-1]:.3f}" for c in self.climbs),
            f"- V*, by value iteration: {self.best:.3f}",
        )

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(7, 4.7)
        axes = figure.subplots()
        for climb in self.climbs:
            axes.plot(climb.y, color=climb.colour, lw=2, label=climb.label)
        axes.axhline(self.best, color="k", ls="--", label="$V^*$, by value iteration")
        axes.set(xlabel="Steps", ylabel="The value of the start", xlim=(0, STEPS), ylim=(0, None))
        axes.legend(loc="lower right")
        axes.grid()


@subject(
    "ascent",
    "s05_policy_gradient",
    rate=Option("The multiple of the gradient that each step adds", 2.0, 0.01, 100),
    lean=Option("How far the poor policy prefers left", 1.75, 0, 10),
)
def compute(learner: Learner, rate: float, lean: float) -> Ascent:
    """A policy climbing your gradient, towards the V* of your value_iteration."""
    mdp, start = random_walk(GAMMA), np.eye(7)[MIDDLE]

    def climb(name: str, left: float, mark: str, colour: str) -> Series:
        theta, values = np.tile([left, 0.0], (7, 1)), []
        for step in range(STEPS + 1):
            learner.stage = f"{name}: step {step} of {STEPS}"
            policy = learner.array("softmax_policy", theta, shape=theta.shape)
            values.append(learner.values("policy_evaluation", mdp, policy)[MIDDLE])
            theta += rate * learner.array("policy_gradient", mdp, theta, start, shape=theta.shape)
        return Series(np.arange(STEPS + 1), np.array(values), mark, colour, name)

    fair = climb("From a fair coin", 0.0, "*", BLUE)
    poor = climb(f"From preferring left by {lean:g}", lean, "o", ORANGE)
    V, _ = learner.solution("value_iteration", mdp)
    title = f"Gradient ascent on the random walk, at a rate of {rate:g}"
    return Ascent(title, V[MIDDLE], [fair, poor], about=ABOUT)
