"""Jack's best move, as his last day nears."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker import expect, oracle
from checker.course import counted
from checker.demos.learner import Learner, drawable
from checker.demos.options import Option
from checker.models import MDP, Array, CarRental
from checker.oracle import jack as truth
from checker.show.picture import BLUE, Figure, subject
from checker.show.text import fixed, in_columns, table
from course.common.jack_demo import moves
from course.common.jack_picture import KEY, MOVE, Lots

JACK = CarRental()
LOTS = (JACK.capacity + 1,) * 2
ABOUT = (
    "Jack rents out cars from two lots of 20. Each rental earns 10, and lot 2 has more requests "
    "than returns. Each night he may move up to 5 cars, at a cost of 2 each. gamma is 0.9."
)


@dataclass
class Deadline(Lots):
    """policies[n] and V[n] are for n + 1 days left. The last policy has no deadline."""

    exact: Array = field(kw_only=True)  # What V should be.

    @property
    def shown(self) -> list[int]:
        """From no deadline, down to the last day."""
        days = len(self.V)
        return sorted({days, days - 1, (days - 1) // 2, min(1, days - 1), 0}, reverse=True)

    def _name(self, index: int) -> str:
        return "No deadline" if index == len(self.V) else f"{counted(index + 1, 'day')} left"

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        yield Text(f"{MOVE}. {KEY}", "dim")
        yield in_columns((self._name(n), self._moves(n, 11)) for n in self.shown)
        rows = [
            [str(n + 1), fixed(self.V[n, 10, 10], 2), fixed(self.exact[n, 10, 10], 2), str(changed)]
            for n, changed in enumerate(self.changes)
        ]
        yield "V(10, 10) is the value of having 10 cars at each lot."
        yield table(["Days left", "Your V(10, 10)", "Exact", "Different moves"], rows[::-1], 0)
        yield Text(
            "The last column counts the states, out of 441, in which your move differs from the "
            "best move with no deadline."
        )

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(10.9, 8)
        for place, index in enumerate(self.shown, 1):
            axes = figure.add_subplot(2, 3, place)
            image = self._draw_policy(axes, index)
            axes.set_title(self._name(index))
        axes = figure.add_subplot(2, 3, len(self.shown) + 1)
        axes.plot(range(1, len(self.V) + 1), self.changes, "o-", color=BLUE)
        axes.set(title="Moves that the deadline changes", xlabel="Days left", ylabel="States")
        axes.set(xlim=(len(self.V) + 0.5, 0.5), ylim=(0, None))
        axes.locator_params(integer=True)
        axes.grid()
        size: dict[str, Any] = {"aspect": 45, "shrink": 0.55, "pad": 0.02}
        figure.colorbar(image, ax=figure.axes, location="bottom", label=MOVE, **size)


def _exact(mdp: MDP, days: int, final: Array) -> Array:
    """The true values with 1, 2, ... days left."""
    rows = [final]
    for _ in range(days):
        rows.append(oracle.best(mdp, oracle.q_values(mdp, rows[-1])))
    return np.array(rows[1:])


@subject(
    "deadline",
    "f01_horizon",
    days=Option("The days until Jack closes", 10, 1, 60),
    price=Option("What each car is sold for, when he closes", 0.0, 0, 1000),
)
def compute(learner: Learner, days: int, price: float) -> Deadline:
    """Jack's best move as his last day nears, from your backward_induction."""
    mdp, final = truth.mdp(JACK), price * np.indices(LOTS).sum(axis=0).ravel()

    def check(got: Any) -> tuple[Array, list[Array]]:
        V, policies = expect.pair(got, "(V, policies)")
        policies = expect.numbers(policies, (days, *mdp.R.shape), name="policies")
        plans = [moves(expect.expect_policy(mdp, policy)).reshape(LOTS) for policy in policies]
        return drawable(V, (days + 1, mdp.n_states)), plans

    learner.stage = f"Planning {counted(days, 'day')}"
    with learner.forecast(days, "backward_induction", mdp, 1, final):
        V, plans = learner.call("backward_induction", mdp, days, final, check=check)
    endless = truth.optimal_q(JACK).argmax(axis=2) - JACK.max_move
    V, exact = V[-2::-1].reshape(days, *LOTS), _exact(mdp, days, final).reshape(days, *LOTS)
    sale = f"At the end, each car is sold for {price:g}."
    error = f"The largest error in your V is {fixed(abs(V - exact).max(), 4)}."
    return Deadline(
        f"Jack closes in {counted(days, 'day')}",
        [*reversed(plans), endless],
        V,
        [int((plan != endless).sum()) for plan in reversed(plans)],
        exact=exact,
        about=f"{ABOUT} {sale} {error}",
    )
