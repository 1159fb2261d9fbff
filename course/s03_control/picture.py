"""Sarsa beside Q-learning on the cliff, as in Sutton & Barto's example 6.6."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker.demos.learner import Learner, drawable
from checker.demos.options import Option
from checker.models import Array, cliff
from checker.runtime.child.sampling import EnvRecipe, RngRecipe, Sample
from checker.show.picture import BLUE, GREY, ORANGE, Figure, Picture, subject
from checker.show.replay import CLIFF, END, FLOOR, Replay, typical_episode
from checker.show.text import fixed, table, titled, unwrapped

# Value iteration is promised a discount, or a world in which every policy ends.
WORLD, START, GOAL = cliff(gamma=0.99), 36, 47
GRID = [FLOOR * 12] * 3 + [FLOOR + CLIFF * 10 + END]
COUNTS = (10, 25, 50, 100, 200, 350, 500)  # Of episodes.
RUNS, WINDOW = 4, 25
ABOUT = (
    f"A step costs 1. A fall costs 100, and leads back to the start. Here gamma = {WORLD.gamma:g}, "
    "so the 13 steps of the shortest way cost a little less than 13."
)


class Agent(NamedTuple):
    name: str
    colour: str
    Q: Array  # The mean over the runs, for each count of episodes.
    rewards: Array  # Likewise, the sum for each episode.

    @property
    def values(self) -> Array:
        return np.asarray(self.Q[:, START].max(axis=1))

    @property
    def path(self) -> list[int]:
        """The states of its greedy policy, until it reaches the goal or comes round again."""
        states = [START]
        while states[-1] != GOAL and states[-1] not in states[:-1]:
            states.append(int(WORLD.P[states[-1], self.Q[-1, states[-1]].argmax()].argmax()))
        return states

    @property
    def outcome(self) -> str:
        return f"{len(self.path) - 1} steps" if self.path[-1] == GOAL else "never arrives"


@dataclass
class Cliff(Picture):
    best: float  # V* at the start.
    agents: list[Agent]

    def replay(self) -> Replay:
        # Before learning, Q is all zeros: every action ties, so the agent may take any of them.
        policies = {"Before: random moves": np.full(WORLD.R.shape, 1 / 4)}
        for agent in self.agents:
            policies[f"After: your {agent.name}"] = np.eye(4)[agent.Q[-1].argmax(axis=1)]
        episodes = [typical_episode(name, GRID, WORLD, policies[name], START) for name in policies]
        title = f"The cliff, before learning and greedy after {COUNTS[-1]} episodes"
        return Replay(title, GRID, episodes)

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        for agent in self.agents:
            cells = [Text("#" if START < s < GOAL else ".", "dim") for s in range(GOAL)]
            for s in agent.path[:-1]:
                cells[s] = Text("^>v<"[agent.Q[-1, s].argmax()], "bold")
            lines = [Text(" ").join([*cells, Text("G")][s : s + 12]) for s in range(0, 48, 12)]
            yield titled(f"{agent.name}, when greedy: {agent.outcome}", unwrapped(lines))
        rows = [[a.name, *(fixed(value, 2) for value in a.values)] for a in self.agents]
        values = table(["Episodes", *map(str, COUNTS)], rows)
        yield titled(f"The best Q at the start, where V* is {self.best:.2f}", values)
        earned = ", ".join(f"{a.name} {a.rewards[-100:].mean():.1f}" for a in self.agents)
        yield f"Mean reward in the last 100 episodes: {earned}."

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(9, 7.4)
        axes = figure.subplot_mosaic([["map", "map"], ["values", "rewards"]])
        grid, values, rewards = axes.values()
        drop = np.isin(np.arange(48), range(START + 1, GOAL)).reshape(4, 12)
        grid.pcolormesh(range(12), range(4), drop, cmap="Greys", vmax=3, edgecolors=GREY, lw=0.5)
        for x, word in [(0, "Start"), (5.5, "The cliff"), (11, "Goal")]:
            grid.text(x, 3.3, word, ha="center", va="center")
        grid.set(aspect="equal", ylim=(3.5, -0.5), title="The greedy path at the end")
        grid.set_axis_off()
        for agent, shift in zip(self.agents, (0.06, -0.06)):
            rows, columns = np.divmod(agent.path, 12)
            label = f"{agent.name}: {agent.outcome}"
            grid.plot(columns + shift, rows + shift, color=agent.colour, lw=2.5, label=label)
            values.plot(COUNTS, agent.values, "o-", color=agent.colour, label=agent.name)
            smooth = np.convolve(agent.rewards, np.full(WINDOW, 1 / WINDOW), "valid")
            rewards.plot(np.arange(len(smooth)) + WINDOW, smooth, color=agent.colour)
        grid.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
        values.axhline(self.best, color="k", ls="--", label="$V^*$, by value iteration")
        values.set(title="What it believes", xlabel="Episodes", ylabel="The best Q at the start")
        values.legend()
        rewards.set(title="What it earns", xlabel="Episodes")
        rewards.set_ylabel(f"Reward (mean of {WINDOW} episodes)")
        values.grid()
        rewards.grid()


def _learned(reply: Any) -> tuple[Array, Array]:
    """Q, and the sum of the rewards in each episode."""
    sample, rewards = Sample(*reply), np.zeros(COUNTS[-1])
    for step in sample.steps:
        rewards[step.episode % len(rewards)] += step.reward
    return drawable(sample.results[0], WORLD.R.shape), rewards


@subject(
    "cliff",
    "s03_control",
    epsilon=Option("The chance of exploring", 0.1, 0, 0.5),
    alpha=Option("The step size", 0.25, 0.05, 1),
)
def compute(learner: Learner, epsilon: float, alpha: float) -> Cliff:
    """Your Q-learning beside your Sarsa, and the V* of your value_iteration."""
    env, agents = EnvRecipe(WORLD, START, max_steps=200), []
    for function, name, colour in [("q_learning", "Q-learning", ORANGE), ("sarsa", "Sarsa", BLUE)]:
        tables = []
        for count in COUNTS:
            learner.stage = f"{name}: {RUNS} runs of {count} episodes"
            cases = [(env, count, WORLD.gamma, alpha, epsilon, RngRecipe(n)) for n in range(RUNS)]
            Q, rewards = zip(*learner.each(function, cases, _learned))
            tables.append(np.mean(Q, axis=0))
        agents.append(Agent(name, colour, np.array(tables), np.mean(rewards, axis=0)))
    learner.stage = "Finding the exact values"
    V, _ = learner.solution("value_iteration", WORLD)
    title = f"The cliff, with epsilon = {epsilon:g} (the mean of {RUNS} runs)"
    return Cliff(title, V[START], agents, about=ABOUT)
