"""The shop's best orders, with the van's fee and without it."""

from dataclasses import dataclass

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.models import Array
from checker.show.picture import BLUE, GREY, ORANGE, Figure, Picture, subject
from checker.show.text import titled, unwrapped
from course.common.pictured_worlds import best_policy

# The shop of the lesson.
CAPACITY, PRICE, UNIT_COST, GAMMA = 10, 10, 4, 0.95
DEMAND = (0.1, 0.2, 0.4, 0.2, 0.1)
STOCK = np.arange(CAPACITY + 1)
TITLE = "The shop: what to order in the morning"


@dataclass
class Inventory(Picture):
    orders: dict[float, Array]  # For each fee, the best order for each stock.

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        for fee, orders in self.orders.items():
            rows = {"stock": STOCK, "order": orders, "open with": STOCK + orders}
            lines = [
                Text.assemble((f"{name:<10}", "dim"), "".join(f"{n:4}" for n in row))
                for name, row in rows.items()
            ]
            yield titled(_rule(fee, orders), unwrapped(lines))

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(7.5, 1.6 + 2.9 * len(self.orders))
        all_axes = figure.subplots(len(self.orders), sharex=True, sharey=True, squeeze=False)[:, 0]
        for axes, (fee, orders) in zip(all_axes, self.orders.items()):
            axes.bar(STOCK, STOCK, color=GREY, label="In stock")
            axes.bar(STOCK, orders, bottom=STOCK, color=ORANGE if fee else BLUE, label="Ordered")
            axes.set(title=_rule(fee, orders), ylabel="Bikes at opening time", xticks=STOCK)
            axes.locator_params("y", integer=True)
            axes.set_ylim(0, CAPACITY + 3)
            axes.legend(loc="upper left", ncols=2)
        all_axes[-1].set_xlabel("The morning's stock")


def _rule(fee: float, orders: Array) -> str:
    """A policy in words. Nothing makes a learner's model give one of the expected form."""
    s, S = np.count_nonzero(orders), orders[0]
    if (orders != np.where(s > STOCK, S - STOCK, 0)).any():
        return f"A fee of {fee:g}: this is not an (s, S) policy"
    return f"A fee of {fee:g}: " + (f"below s = {s}, order up to S = {S}" if s else "never order")


@subject(
    "inventory",
    "m02_inventory",
    fee=Option("The cost of the van", 8.0, 0, 1000),
    storage=Option("The cost of keeping a bike for a night", 0.5, 0, 100),
)
def compute(learner: Learner, fee: float, storage: float) -> Inventory:
    """The (s, S) policy that a delivery fee brings about."""
    fees, bikes = list(dict.fromkeys([fee, 0.0])), STOCK.tolist()
    shops = [(CAPACITY, DEMAND, PRICE, UNIT_COST, each, storage, GAMMA) for each in fees]
    policies = learner.each("inventory_mdp", shops, lambda got: best_policy(got, bikes, bikes))
    about = (
        f"Your model, with capacity = {CAPACITY}, demand = {DEMAND}, price = {PRICE}, "
        f"unit_cost = {UNIT_COST}, storage = {storage:g} and gamma = {GAMMA}."
    )
    return Inventory(TITLE, dict(zip(fees, np.argmax(policies, axis=2))), about=about)
