"""The sampled gradient against the exact one, and the critic against its actor's true value."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import ConsoleOptions, RenderResult

from checker import expect
from checker.demos.learner import Learner, drawable
from checker.demos.options import Option
from checker.models import Array, random_walk
from checker.runtime.child.sampling import EnvRecipe, RngRecipe, Sample
from checker.show.picture import BLUE, GREEN, GREY, ORANGE, Figure, Picture, subject
from checker.show.text import fixed, table, titled
from course.common.pictured_worlds import MIDDLE, about_the_walk
from course.common.playing import play

WORLD, RIGHT, NAMES = random_walk(0.9), 1, "ABCDE"
ENV, START = EnvRecipe(WORLD, MIDDLE, max_steps=200), np.eye(7)[MIDDLE]
EPISODES, BATCHES, BATCH_SIZE = (20, 200, 2000), (1, 2, 5, 10, 20, 40, 70, 100), 10
ABOUT = f"{about_the_walk(WORLD.gamma)} The gradient is that of a policy that tosses a coin."


@dataclass
class ActorCritic(Picture):
    exact: Array  # The gradient for going right, in each state.
    sampled: list[Array]  # The same, for each number of episodes.
    true: Array  # The value of the start under the actor's policy, for each number of batches.
    believed: Array  # The critic's guess at it.
    best: float

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        rows = [
            [f"{n:,}", *(fixed(x, 3) for x in [*row, abs(row - self.exact).max()])]
            for n, row in zip(EPISODES, self.sampled)
        ]
        rows.append(["Exact", *(fixed(x, 3) for x in self.exact), ""])
        gradients = table(["Episodes", *NAMES, "Largest error"], rows)
        yield titled("The gradient for going right, with an exact critic", gradients)
        rows = [
            [name, *(fixed(x, 2) for x in values)]
            for name, values in [("True value", self.true), ("Critic", self.believed)]
        ]
        values = table(["Batches", *map(str, BATCHES)], rows)
        yield titled(f"The value of the start as the agent learns. V* is {self.best:.2f}", values)

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(10, 4.6)
        gradients, values = figure.subplots(1, 2)
        gradients.bar(list(NAMES), self.exact, color=GREY, alpha=0.4, label="Exact")
        for n, row, colour, mark in zip(EPISODES, self.sampled, (ORANGE, GREEN, BLUE), "^so"):
            gradients.plot(row, mark, color=colour, label=f"{n:,} episodes")
        gradients.set(title="The gradient for going right", xlabel="State")
        values.plot(BATCHES, self.true, "o-", color=BLUE, label="The actor's true value")
        values.plot(BATCHES, self.believed, "s-", color=ORANGE, label="The critic's guess")
        values.axhline(self.best, color="k", ls="--", label="$V^*$, by value iteration")
        values.set(title="The value of the start", xlabel=f"Batches of {BATCH_SIZE} episodes")
        values.grid()
        for axes in (gradients, values):
            axes.legend()


def _sampled(learner: Learner, V: Array, lam: float) -> Array:
    """The learner's estimate of the gradient at theta = 0, from each of many batches."""
    env, rng, theta = ENV.build(), np.random.default_rng(0), np.zeros(WORLD.R.shape)
    gradients = []
    for _ in range(EPISODES[-1] // BATCH_SIZE):
        steps = [taken for taken, _ in play(env, BATCH_SIZE, lambda _: int(rng.integers(2)))]
        _, states, actions, rewards, after, terminated, truncated = map(np.array, zip(*steps))
        buffer = rewards, V[states], V[after], terminated, truncated
        A = learner.array("buffer_gae", *buffer, WORLD.gamma, lam, shape=rewards.shape)
        args = theta, states, actions, A, terminated | truncated, WORLD.gamma
        gradients.append(learner.array("sampled_gradient", *args, shape=theta.shape))
    return np.array(gradients)


def _tables(reply: Any) -> tuple[Array, Array]:
    theta, V = expect.pair(Sample(*reply).results[0], "(theta, V)")
    return drawable(theta, WORLD.R.shape), drawable(V, START.shape)


@subject(
    "actor-critic",
    "f04_actor_critic",
    lam=Option("How much of the later TD errors each estimate keeps", 0.8, 0, 1),
    alpha=Option("The critic's step size", 0.2, 0, 1),
    beta=Option("The actor's step size", 2.0, 0, 20),
)
def compute(learner: Learner, lam: float, alpha: float, beta: float) -> ActorCritic:
    """Your sampled gradient and your critic, against the exact answers of your s05 and e04."""

    def true_values(theta: Array) -> Array:
        policy = learner.array("softmax_policy", theta, shape=theta.shape)
        return learner.values("policy_evaluation", WORLD, policy)

    learner.stage = "Estimating the gradient"
    coin = np.zeros(WORLD.R.shape)
    gradients = _sampled(learner, true_values(coin), lam)[:, 1:-1, RIGHT]
    sampled = [gradients[: n // BATCH_SIZE].mean(axis=0) for n in EPISODES]
    exact = learner.array("policy_gradient", WORLD, coin, START, shape=coin.shape)[1:-1, RIGHT]

    learner.stage = "Training the agent"  # The seeds are the same, so each run extends the last.
    cases = [(ENV, n, BATCH_SIZE, WORLD.gamma, lam, alpha, beta, RngRecipe()) for n in BATCHES]
    runs = learner.each("actor_critic", cases, _tables)
    true = np.array([true_values(theta)[MIDDLE] for theta, _ in runs])
    believed = np.array([V[MIDDLE] for _, V in runs])
    best, _ = learner.solution("value_iteration", WORLD)
    title = f"An actor-critic on the random walk, with lam = {lam:g}"
    return ActorCritic(title, exact, sampled, true, believed, best[MIDDLE], about=ABOUT)
