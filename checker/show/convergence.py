"""The error of policy, value and modified policy iteration, against the work done."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from rich.console import Console, ConsoleOptions, Group, RenderResult
from rich.text import Text

from checker import oracle
from checker.models import MDP, Array
from checker.show.learner import Broken, Learner
from checker.show.picture import BLUE, GREEN, ORANGE
from checker.show.text import Series, chart, table, titled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

USES = ("evaluation_sweep", "compute_Q", "greedy_policy", "optimality_sweep")
S, A = 20, 6
TARGET = 1e-6
WORK = f"work, in sweeps of one policy (a sweep over all {A} actions counts as {A})"
LOOKS = [("P", "red", ORANGE), ("V", "blue", BLUE), ("M", "green", GREEN)]

Steps = Iterator[tuple[int, Array]]  # What each step cost, and V after it.


def world(gamma: float) -> MDP:
    """A ring. Each action aims at a step of its own, may miss by one, and has a random reward."""
    aimed = np.eye(S)[np.add.outer(range(S), [-3, -2, -1, 1, 2, 3]) % S]
    P = 0.8 * aimed + 0.1 * np.roll(aimed, 1, axis=2) + 0.1 * np.roll(aimed, -1, axis=2)
    return MDP(P, np.random.RandomState(3).rand(S, A) ** 4, gamma)


@dataclass
class Run:
    name: str
    work: Array
    error: Array
    rounds: int


@dataclass
class Convergence:
    gamma: float
    runs: list[Run]

    @property
    def title(self) -> str:
        return f"Three ways to V*: {S} states, {A} actions, gamma = {self.gamma:g}"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        series = []
        for run, (mark, style, _) in zip(self.runs, LOOKS):
            work = np.linspace(0, run.work[-1], 2000)
            series.append(Series(work, np.interp(work, run.work, np.log10(run.error)), mark, style))
        most = max(int(run.work[-1]) for run in self.runs)
        ticks = np.arange(-6, math.ceil(np.log10(self.runs[0].error[0])) + 1)
        plot = chart(series, most, ticks, min(options.max_width, 100), 2, "1e{:d}".format)
        yield Group(Text(self.title, "bold"), "", titled("Largest error in V", plot))
        yield Group(Text(f"        {WORK}", "dim"), "")
        rows = [
            [mark, run.name, f"{run.rounds:,}", f"{run.work[-1]:,}"]
            for run, (mark, _, _) in zip(self.runs, LOOKS)
        ]
        yield table(["", "to an error of 1e-6", "rounds", "work"], rows, labels=2)

    def draw(self, figure: "Figure") -> None:
        figure.set_size_inches(8, 4.8)
        figure.suptitle(self.title)
        axes = figure.subplots()
        for run, (_, _, colour), dashes in zip(self.runs, LOOKS, ["-", "--", "-."]):
            label = f"{run.name}: {run.rounds:,} rounds"
            axes.semilogy(run.work, run.error, dashes, color=colour, linewidth=1.8, label=label)
        axes.set(xlabel=WORK.capitalize(), ylabel=r"Largest error, $\max_s\,|V(s) - V^*(s)|$")
        axes.set(xlim=(0, None), ylim=(TARGET, None))
        axes.grid()
        figure.legend(loc="outside lower center", ncols=2)


def compute(learner: Learner, gamma: float, sweeps: int) -> Convergence:
    mdp = world(gamma)
    V_star = oracle.optimal_value(mdp)

    def iterate(evaluations: float) -> Steps:
        """Improve, then sweep the policy so many times, or until its value has settled."""
        V = np.zeros(S)
        while True:
            if evaluations:
                Q = learner.array("compute_Q", (S, A), mdp, V)
                policy = learner.policy("greedy_policy", mdp, Q)
            yield A, (V := learner.array("optimality_sweep", (S,), mdp, V))
            done, change = 0, math.inf
            while done < evaluations and change > TARGET * (1 - gamma):
                V, old = learner.array("evaluation_sweep", (S,), mdp, policy, V), V
                done, change = done + 1, abs(V - old).max()
                yield 1, V

    methods = {
        "Policy iteration": math.inf,
        "Value iteration": 0,
        f"Modified policy iteration (sweeps = {sweeps})": sweeps,
    }
    runs: dict[str, Run] = {}
    for name in sorted(methods, key=methods.__getitem__):  # Simplest first, to place any blame.
        costs, errors = [0], [abs(V_star).max()]
        distance = math.log(errors[0] / TARGET)
        for cost, V in iterate(methods[name]):
            costs.append(cost)
            errors.append(max(abs(V - V_star).max(), TARGET / 10))
            gone = np.clip(math.log(errors[0] / errors[-1]) / distance, 0, 1)
            learner.working(name, (len(runs) + gone) / len(methods))
            if errors[-1] < TARGET:
                break
            if len(costs) > 10 * distance / (1 - gamma) + 10 * sweeps:
                culprit = "evaluation_sweep" if runs else "optimality_sweep"
                raise Broken(culprit, f"{name} never gets to V* with it.")
        runs[name] = Run(name, np.cumsum(costs), np.array(errors), costs.count(A))
    return Convergence(gamma, [runs[name] for name in methods])
