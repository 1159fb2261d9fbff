"""The best play at Blackjack, as in Sutton & Barto's figure 5.2."""

from dataclasses import dataclass
from functools import partial

from rich.console import ConsoleOptions, RenderResult

from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.oracle.stories import DECK
from checker.show.picture import Figure, Picture, subject
from checker.show.text import in_columns
from course.common.pictured_worlds import CARDS, TOTALS, best_policy
from course.common.policy_grid import PolicyGrid

AXES = "The dealer's card", CARDS, "Your total", [*map(str, TOTALS)]
HANDS = {"With a usable ace": True, "With no usable ace": False}


@dataclass
class TwentyOne(Picture):
    grids: list[PolicyGrid]  # For each kind of hand.

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        yield in_columns((title, grid.text) for title, grid in zip(HANDS, self.grids))
        yield self.grids[0].key

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(8.5, 5)
        for grid, axes, title in zip(self.grids, figure.subplots(1, 2), HANDS):
            grid.draw(axes, title)
        self.grids[0].draw_key(figure)


@subject("twenty-one", "m03_blackjack", dealer_sticks=Option("Where the dealer stops", 17, 12, 21))
def compute(learner: Learner, dealer_sticks: int) -> TwentyOne:
    """When to stick at Blackjack, by your model of it."""
    states = [(n, card, ace) for ace in HANDS.values() for n in TOTALS for card in range(1, 11)]
    check = partial(best_policy, states=states, actions=["stick"])
    sticks = learner.call("blackjack_mdp", DECK, dealer_sticks, check=check).astype(int)
    tables = sticks.reshape(len(HANDS), len(TOTALS), len(CARDS))
    title = f"Blackjack: the best play against a dealer who sticks on {dealer_sticks}"
    return TwentyOne(title, [PolicyGrid(best, ("hit", "stick"), ".S", *AXES) for best in tables])
