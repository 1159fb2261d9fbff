"""Estimates of one advantage on the random walk, for each lam, against its exact value."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker import oracle
from checker.demos import solvers
from checker.demos.learner import Learner, drawable
from checker.demos.options import Option
from checker.models import Array, Env, random_walk
from checker.show.picture import BLUE, GREEN, ORANGE, Figure, Picture, subject
from checker.show.text import bars, fixed, table
from course.common.pictured_worlds import MIDDLE, about_the_walk

LAMS = (0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0)
RIGHT, EPISODES = 1, 1500
TITLE = "The advantage of going right from the middle of the random walk"
ABOUT = f"{about_the_walk(1)} After the first step, the policy tosses a coin."


@dataclass
class BiasVariance(Picture):
    exact: float
    mean: Array  # Of the episodes' estimates, for each lam.
    deviation: Array
    batch: int

    @property
    def parts(self) -> dict[str, Array]:
        """The error of a batch's mean. Its square is the sum of the other two squares."""
        bias, noise = abs(self.mean - self.exact), self.deviation / self.batch**0.5
        return {"Bias": bias, "Noise": noise, "Error": np.hypot(bias, noise)}

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        errors = self.parts["Error"]
        rows = [
            [f"{lam:g}", *(fixed(x, 3) for x in numbers), bar]
            for lam, bar, *numbers in zip(LAMS, bars(errors, 30), self.mean, *self.parts.values())
        ]
        yield f"The advantage is exactly {fixed(self.exact, 3)}."
        yield table(["lam", "Mean", *self.parts, ""], rows, labels=6)
        yield Text(
            f"Noise and error are those of a mean of {self.batch} episodes.\n"
            f"The error is least at lam = {LAMS[errors.argmin()]:g}."
        )

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(10, 4.6)
        estimates, errors = figure.subplots(1, 2)
        mean, noise = self.mean, self.parts["Noise"]
        band = "One standard deviation"
        estimates.fill_between(LAMS, mean - noise, mean + noise, color=BLUE, alpha=0.15, label=band)
        estimates.plot(LAMS, mean, "o-", color=BLUE, label="On average")
        estimates.axhline(self.exact, color="k", ls="--", label="Exact")
        estimates.set_title(f"The estimate from {self.batch} episodes")
        for (name, part), color in zip(self.parts.items(), (ORANGE, GREEN, BLUE)):
            errors.plot(LAMS, part, "o-", color=color, label=name)
        errors.set(title="Its root mean square error", ylim=(0, None))
        for axes in (estimates, errors):
            axes.set_xlabel("lam")
            axes.legend()
            axes.grid()


def _episodes() -> list[tuple[list[int], Array]]:
    """The states and rewards of walks that go right first, and then toss a coin."""
    env, rng, episodes = Env(random_walk(), MIDDLE), np.random.default_rng(0), []
    for _ in range(EPISODES):
        states, rewards, action, over = [env.reset()[0]], [], RIGHT, False
        while not over:
            state, reward, over, *_rest = env.step(action)
            states.append(state)
            rewards.append(reward)
            action = int(rng.integers(2))
        episodes.append((states[:-1], np.array(rewards)))
    return episodes


def _first(lengths: Iterator[int], got: object) -> float:
    """The estimate for the first step of the next episode."""
    return float(drawable(got, (next(lengths),))[0])


@subject(
    "bias-variance",
    "s04_advantage_estimates",
    error=Option("How wrong the guess at V is: 0 is exact, and 1 is flat", 0.8, 0, 1),
    batch=Option("The number of episodes in one estimate", 20, 1, 1000),
)
def compute(learner: Learner, error: float, batch: int) -> BiasVariance:
    """The bias and the noise of your gae as lam varies, against the A of your e06."""
    mdp = random_walk()
    V, _, exact = solvers.advantages(learner, mdp, oracle.uniform(mdp))
    guess, episodes, A = V + error * (V[MIDDLE] - V), _episodes(), []
    for lam in LAMS:
        learner.stage = f"Estimating with lam = {lam:g}"
        cases = [(rewards, guess[states], 0.0, 1.0, lam) for states, rewards in episodes]
        lengths = (len(states) for states, _ in episodes)
        A.append(learner.each("gae", cases, functools.partial(_first, lengths)))
    mean, deviation = np.mean(A, axis=1), np.std(A, axis=1)
    return BiasVariance(TITLE, exact[MIDDLE, RIGHT], mean, deviation, batch, about=ABOUT)
