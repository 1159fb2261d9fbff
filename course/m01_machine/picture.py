"""What is best done with the machine, at each age and amount of dirt."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import ConsoleOptions, Group, RenderResult

from checker import oracle
from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.expect import expect_type
from checker.models import MDP, Array
from checker.oracle.stories import CHORES
from checker.show.picture import Figure, Picture, subject
from checker.show.text import fixed
from course.common.policy_grid import PolicyGrid
from course.common.stories import positions, solve

PROFITS = (100, 98, 95, 90, 84, 77, 69, 60, 50, 40)
RISKS = (0.01, 0.02, 0.05, 0.1, 0.2)
AXES = "Weeks run in all", [*"012345678", "9+"], "Weeks run since it was clean", [*"0123", "4+"]
TITLE = "The machine: what to do on Monday"


@dataclass
class Machine(Picture):
    grid: PolicyGrid
    worth: str

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        yield self.grid.text
        yield Group(self.grid.key, f"{self.worth}.")

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(8.5, 5)
        self.grid.draw(figure.subplots(), self.worth)
        self.grid.draw_key(figure, beside=True)


@subject(
    "machine",
    "m01_machine",
    service_cost=Option("The cost of a service", 10.0, 0, 10_000),
    price=Option("The price of a new machine", 150.0, 0, 10_000),
    rush_price=Option("Its price after a breakdown", 400.0, 0, 10_000),
    gamma=Option("The discount", 0.95, 0, 0.98),
)
def compute(
    learner: Learner, service_cost: float, price: float, rush_price: float, gamma: float
) -> Machine:
    """When to service a machine, and when to replace it."""
    story = PROFITS, RISKS, service_cost, price, rush_price, gamma
    value, best = learner.call("machine_mdp", *story, check=_solved)
    about = (
        f"Your model, with profits = {PROFITS}, risks = {RISKS}, service_cost = {service_cost:g}, "
        f"price = {price:g}, rush_price = {rush_price:g} and gamma = {gamma:g}."
    )
    grid = PolicyGrid(best, CHORES, ".SR", *AXES)
    return Machine(TITLE, grid, f"A new machine is worth {fixed(value, 2)}", about=about)


def _solved(got: Any) -> tuple[float, Array]:
    """The value of a new machine, and the best chore by dirt and age. Dirt never exceeds age.

    The states may be any, so each is found by living through its weeks with no breakdown.
    """
    mdp: MDP = expect_type(got, MDP, "an MDP")
    chores = positions(mdp.actions, CHORES, "action")
    (new,) = positions(mdp.states, ["new"], "state")
    run, service, _ = mdp.P[:, chores].argmax(axis=2).T
    V, Q = solve(mdp)
    policy = oracle.greedy(mdp, Q)[:, chores].argmax(axis=1)
    best = np.full((len(RISKS), len(PROFITS)), -1)
    for dirt, age in np.ndindex(best.shape):
        if dirt <= age:
            state = new
            for move in [run] * (age - dirt) + [service] * (age > dirt) + [run] * dirt:
                state = move[state]
            best[dirt, age] = policy[state]
    return V[new], best
