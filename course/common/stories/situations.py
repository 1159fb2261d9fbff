"""The stories whose situations have agreed labels: the shop, and Blackjack."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from checker.expect import Mismatch, expect_type
from checker.models import MDP, Array
from checker.oracle import stories
from course.common.stories import contrast, differs, expect_gamma, positions, solve
from course.common.stories.hands import dealers_turn

_solve_truth = functools.lru_cache(maxsize=64)(solve)


class WrongSteps(NamedTuple):
    """True for each entry of a model that is not the story's."""

    P: Array
    R: Array


@dataclass(frozen=True)
class Story:
    """A true model, whose states are the situations and then any end, and the words for it."""

    truth: MDP
    situation: Callable[[Any], str]  # From a label: "2 in stock".
    choice: Callable[[Any], str]  # "order 3".
    reward: str  # What R is called.
    arrival: str  # Comes before a situation: "The chance of ...".
    working: Callable[[Any, Any], str]  # From both labels, the sum that gives R.

    @property
    def size(self) -> int:
        return int((~self.truth.terminal).sum())

    def place(self, mdp: MDP) -> tuple[Array, Array]:
        """The state of each situation, and the action of each choice."""
        states = positions(mdp.states, self.truth.states[: self.size], "state")
        return states, positions(mdp.actions, self.truth.actions, "action")

    def values(self, mdp: MDP) -> Array:
        """The numbers by which a model is judged: each situation's row of Q*, and then its V*.

        A choice that is left out does no harm unless it is better than the rest. One that the
        story forbids counts as 1 if it is among the best, and otherwise as 0.
        """
        states, actions = self.place(mdp)
        V, Q = solve(mdp)
        V, Q, legal = V[states, None], Q[states][:, actions], mdp.legal[states][:, actions]
        Q = np.where(legal, Q, np.minimum(V, _solve_truth(self.truth)[1][: self.size]))
        chosen = legal & ~differs(Q, V)
        return np.hstack([np.where(self.truth.legal[: self.size], Q, chosen), V])

    def expect(self, got: Any) -> None:
        mdp: MDP = expect_type(got, MDP, "an MDP")
        expect_gamma(mdp, self.truth)
        yours, right = self.values(mdp), _right_values(self)
        if not (wrong := differs(yours, right)).any():
            return
        states, actions = self.place(mdp)
        for s in np.flatnonzero(mdp.terminal[states]):
            raise Mismatch(f"{self._with(s)} there is still a choice, but your state is terminal.")
        legal, allowed = mdp.legal[states][:, actions], self.truth.legal[: self.size]
        self._compare_steps(mdp)
        for s, a in np.argwhere(wrong[:, :-1] & ~allowed):
            raise Mismatch(f"{self._told(s, a)}. The story forbids it, but in your MDP it is best.")
        for s, a in np.argwhere(allowed & ~legal & ~differs(right[:, :-1], right[:, -1:])):
            raise Mismatch(f"{self._told(s, a)}. That is the best choice, but your MDP forbids it.")
        s, a = np.argwhere(wrong)[0]
        start = f"{self._told(s, a)}. That" if a < len(actions) else f"{self._with(s)} the future"
        amounts = contrast(yours[s, a], right[s, a])
        raise Mismatch(f"{start}, with the best choices to follow, is worth {amounts}.")

    def steps(self, mdp: MDP) -> tuple[Array, Array] | None:
        """P and R in the story's order. None if the model takes several steps for one of its."""
        states, actions = self.place(mdp)
        others = np.setdiff1d(np.arange(mdp.n_states), states)
        rows = mdp.P[states][:, actions]
        entered = others[rows[..., others].any(axis=(0, 1)) & ~mdp.terminal[others]]
        if mdp.P[entered][..., states].any():
            return None
        later = mdp.gamma * rows[..., others] @ solve(mdp)[0][others]
        return rows[..., states], mdp.R[states][:, actions] + later

    def wrong_steps(self, mdp: MDP) -> WrongSteps | None:
        """Only the choices that both the story and the model allow are compared."""
        if not (steps := self.steps(mdp)):
            return None
        states, actions = self.place(mdp)
        compared = mdp.legal[states][:, actions] & self.truth.legal[: self.size]
        P = differs(steps[0], self.truth.P[: self.size, :, : self.size]) & compared[..., None]
        return WrongSteps(P, differs(steps[1], self.truth.R[: self.size]) & compared)

    def _compare_steps(self, mdp: MDP) -> None:
        """A wrong value spreads to every state before it. Find a step that is itself wrong."""
        steps, wrong = self.steps(mdp), self.wrong_steps(mdp)
        if not (steps and wrong):
            return
        P, R = steps
        for s, a in np.argwhere(wrong.R):
            raise Mismatch(
                f"{self._told(s, a)}. {self.reward} is {contrast(R[s, a], self.truth.R[s, a])}.",
                working=self.working(self.truth.states[s], self.truth.actions[a]),
            )
        for s, a, t in np.argwhere(wrong.P):
            arrival = f"{self.arrival} {self.situation(self.truth.states[t])}"
            chances = contrast(P[s, a, t], self.truth.P[s, a, t])
            raise Mismatch(f"{self._told(s, a)}. {arrival} is {chances}.")

    def _with(self, s: Any) -> str:
        return f"With {self.situation(self.truth.states[s])},"

    def _told(self, s: Any, a: Any) -> str:
        return f"{self._with(s)} {self.choice(self.truth.actions[a])}"


@functools.lru_cache(maxsize=64)
def _right_values(story: Story) -> Array:
    return story.values(story.truth)


@functools.lru_cache(maxsize=64)
def shop(capacity: int, demand: stories.Numbers, *amounts: float) -> Story:
    truth = stories.inventory(capacity, demand, *amounts)
    price, unit_cost, fee, storage, _ = amounts

    def working(stock: int, order: int) -> str:
        left = truth.P[stock, order] @ np.arange(capacity + 1)
        sold, paid = stock + order - left, f"{unit_cost:g} * {order} - {fee * (order > 0):g}"
        return (
            f"In the story, you sell {sold:.4g} on average, and keep {left:.4g} for the night.\n"
            f"sales - bikes - fee - storage = {price:g} * {sold:.4g} - {paid} - {storage:g} * "
            f"{left:.4g}"
        )

    arrival = "The chance of starting the next day with"
    profit = "The day's average profit"
    return Story(truth, "{} in stock".format, "order {}".format, profit, arrival, working)


@functools.lru_cache(maxsize=64)
def table(deck: tuple[int, ...] = stories.DECK, dealer_sticks: int = 17) -> Story:
    truth = stories.blackjack(deck, dealer_sticks)

    def situation(label: tuple[int, int, bool]) -> str:
        total, card, usable_ace = label
        ace = "a usable ace" if usable_ace else "no usable ace"
        return f"{total} and {ace} against the dealer's {'ace' if card == 1 else card}"

    def working(label: tuple[int, int, bool], action: str) -> str:
        if action == "hit":
            bust = -truth.R[truth.states.index(label), 1]
            return f"In the story, you go bust with chance {bust:z.4g}."
        return dealers_turn(stories.dealer(deck, dealer_sticks, stories.first_hand(label[1])))

    reward = "The average reward of that move"
    return Story(truth, situation, str, reward, "The chance of playing on with", working)
