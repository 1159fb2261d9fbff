"""The error of policy, value and modified policy iteration, against the work done."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker import oracle
from checker.demos import solvers
from checker.demos.learner import Learner, blame
from checker.demos.options import Option
from checker.demos.solvers import SolverStep
from checker.demos.versions import Broken
from checker.models import MDP, Array
from checker.show.picture import BLUE, GREEN, ORANGE, Figure, Picture, subject
from checker.show.text import Series, chart, table, titled

S, A = 20, 6
TARGET = 1e-6
WORK = f"work, in sweeps of one policy (a sweep over all {A} actions counts as {A})"
COLOURS = ORANGE, BLUE, GREEN


def world(gamma: float) -> MDP:
    """A ring. Each action aims at a step of its own, may miss by one, and has a random reward."""
    aimed = np.eye(S)[np.add.outer(range(S), [-3, -2, -1, 1, 2, 3]) % S]
    P = 0.8 * aimed + 0.1 * np.roll(aimed, 1, axis=2) + 0.1 * np.roll(aimed, -1, axis=2)
    return MDP(P, np.random.RandomState(3).rand(S, A) ** 4, gamma)


@dataclass
class Curve:
    name: str
    work: Array
    error: Array
    rounds: int
    answer: str  # What the exercise's own solver made of the same MDP.


@dataclass
class Convergence(Picture):
    curves: list[Curve]

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        series = []
        for curve, colour in zip(self.curves, COLOURS):
            work = np.linspace(0, curve.work[-1], 2000)
            powers = np.interp(work, curve.work, np.log10(curve.error))
            series.append(Series(work, powers, curve.name[0], colour))
        most = max(int(curve.work[-1]) for curve in self.curves)
        ticks = np.arange(-6, math.ceil(np.log10(self.curves[0].error[0])) + 1)
        plot = chart(series, most, ticks, min(options.max_width, 100), 2, "1e{:d}".format)
        yield titled("Largest error in V", plot, Text(f"        {WORK}", "dim"))
        rows = [[c.name[0], c.name, f"{c.rounds:,}", f"{c.work[-1]:,}"] for c in self.curves]
        yield table(["", "to an error of 1e-6", "rounds", "work"], rows, labels=2)
        yield titled("The whole solvers", *(Text(curve.answer) for curve in self.curves))

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(8, 4.8)
        axes = figure.subplots()
        for curve, colour, dashes in zip(self.curves, COLOURS, ["-", "--", "-."]):
            label = f"{curve.name}: {curve.rounds:,} rounds"
            axes.semilogy(curve.work, curve.error, dashes, color=colour, linewidth=1.8, label=label)
        axes.set(xlabel=WORK.capitalize(), ylabel=r"Largest error, $\max_s\,|V(s) - V^*(s)|$")
        axes.set(xlim=(0, None), ylim=(TARGET, None))
        axes.grid()
        figure.legend(loc="outside lower center", ncols=2)


@subject(
    "convergence",
    "e09_value_iteration",
    "e08_policy_iteration",
    "e19_modified_policy_iteration",
    gamma=Option("The discount", 0.9, 0.1, 0.99),
    sweeps=Option("Sweeps after each improvement, in the modified method", 12, 0, 1000),
)
def compute(learner: Learner, gamma: float, sweeps: int) -> Convergence:
    """The error of three solvers, against the work done."""
    mdp = world(gamma)
    V_star, start = oracle.optimal_value(mdp), SolverStep.start(oracle.uniform(mdp))
    enough = 10 * (solvers.sweeps_needed(gamma, V_star.max() / TARGET) + sweeps)

    def curve(name: str, steps: Iterator[SolverStep], sweep: str, solver: str, *args: int) -> Curve:
        learner.stage = name
        costs, errors = [0], [V_star.max()]
        for step in steps:
            if step.since:  # The first sweep after an improvement is read off its Q, at no cost.
                costs.append(A if step.since == 1 or sweep == "optimality_sweep" else 1)
                errors.append(max(abs(step.V - V_star).max(), TARGET / 10))
            if errors[-1] < TARGET or len(costs) > enough:
                break
        if errors[-1] >= TARGET:
            raise blame(learner.versions(sweep), f"{name} never gets to V* with your {sweep}.")
        try:
            V, _ = learner.solution(solver, mdp, *args, seconds=learner.time_left)
            answer = f"{solver} ends {abs(V - V_star).max():.0e} from V*."
        except Broken as broken:
            answer = broken.problem
        return Curve(name, np.cumsum(costs), np.array(errors), costs.count(A), answer)

    def improving(most_sweeps: float) -> Iterator[SolverStep]:
        greedy = solvers.improve(learner, mdp, start)
        return solvers.policy_iteration(learner, mdp, greedy, TARGET * (1 - gamma), most_sweeps)

    # The simplest comes first, so that any blame falls in the right place.
    steps = solvers.value_iteration(learner, mdp, start, 0)
    value = curve("Value iteration", steps, "optimality_sweep", "value_iteration")
    policy = curve("Policy iteration", improving(math.inf), "evaluation_sweep", "policy_iteration")
    name, steps = f"Modified policy iteration (sweeps = {sweeps})", improving(sweeps + 1)
    modified = curve(name, steps, "evaluation_sweep", "modified_policy_iteration", sweeps)
    title = f"Three ways to V*: {S} states, {A} actions, gamma = {gamma:g}"
    return Convergence(title, [policy, value, modified])
