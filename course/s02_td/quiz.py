"""A question on one TD update."""

import random
from typing import NamedTuple

import numpy as np

from checker.engine.report import Table
from checker.quiz.questions import Problem, question
from checker.runtime.child.sampling import Transition
from course.common.learning import learn
from course.s02_td.mistakes import next_value

STATES = "ABC"


class Update(NamedTuple):
    """The numbers of one update, which Q-learning's question uses too."""

    gamma: float
    alpha: float
    reward: int
    old: int
    ahead: int

    def working(self, entry: str, ahead: str, new: float) -> str:
        return (
            f"new {entry} = {entry} + alpha * (reward + gamma * {ahead} - {entry}) = {self.old} + "
            f"{self.alpha} * ({self.reward} + {self.gamma} * {self.ahead} - {self.old}) = {new:g}"
        )


def draw_update(rng: random.Random, ahead: int) -> Update:
    """`ahead` is a multiple of 10, so the error is a whole number. It is from -9 to -2."""
    gamma = rng.choice([6, 7, 8, 9])  # In tenths, as alpha is.
    alpha = rng.choice([tenths for tenths in (2, 3, 4) if tenths + gamma != 10])
    reward, gap = rng.sample(range(2, 10), 2)
    old = reward + gamma * ahead // 10 + gap
    # A multiple of 10 could equal a next value. And the error must not be 0 without the discount.
    if old % 10 == 0 or old == reward + ahead:
        return draw_update(rng, ahead)
    return Update(gamma / 10, alpha / 10, reward, old, ahead)


@question(
    "td_prediction",
    gamma_omitted="without the discount",
    old_value_not_subtracted="if you do not subtract the old value from the target",
    alpha_omitted="if you replace the old value with the target, without the step size",
    old_value_overwritten="if you give only the change, and do not add it to the old value",
)
def td_update(rng: random.Random) -> Problem:
    ahead, elsewhere = rng.choice([20, 30, 40]), rng.choice([70, 80, 90])
    update = draw_update(rng, ahead)
    state, next_state, other = rng.sample(range(3), 3)
    V = np.zeros((3, 1))
    V[[state, next_state, other], 0] = update.old, ahead, elsewhere
    moves = [(Transition(0, state, 0, update.reward, next_state, False, False), 0)]

    def solve(_: object = None) -> float:
        return float(learn(V.copy(), moves, update.gamma, update.alpha, next_value)[state, 0])

    here, there = STATES[state], STATES[next_state]
    return Problem(
        f"TD(0) is learning V, with discount gamma = {update.gamma} and step size alpha = "
        f"{update.alpha}. The agent goes from state {here} to state {there} and gets a reward of "
        f"{update.reward}. The episode does not end.",
        f"What is V[{here}] after the update for this step?",
        solve,
        update.working(f"V[{here}]", f"V[{there}]", solve()),
        [Table("V before the step", ["State", *STATES], [["V", *(f"{v:g}" for v in V[:, 0])]])],
    )
