"""The worlds that several pictures share."""

from collections.abc import Hashable, Sequence
from typing import Any

from checker import oracle
from checker.expect import expect_type
from checker.models import MDP, Array
from course.common.stories import positions, solve

MIDDLE = 3  # The state in which the random walk starts.
TOTALS, CARDS = range(12, 22), ["A", *map(str, range(2, 11))]  # Blackjack's rows and columns.


def about_the_walk(gamma: float) -> str:
    return (
        "The random walk has five states in a row, A to E, and starts at C. Each step goes left or "
        "right. Stepping off either end stops it: the right end pays 1, and nothing else pays. "
        f"Here gamma = {gamma:g}."
    )


def best_policy(got: Any, states: Sequence[Hashable], actions: Sequence[Hashable]) -> Array:
    """The best policy of a learner's model of a story, at the states and actions so labelled."""
    mdp: MDP = expect_type(got, MDP, "an MDP")
    rows = positions(mdp.states, states, "state")
    columns = positions(mdp.actions, actions, "action")
    return oracle.greedy(mdp, solve(mdp)[1])[rows][:, columns]
