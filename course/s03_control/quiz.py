"""A question on one Q-learning update."""

import random

import numpy as np

from checker.engine.report import Table
from checker.models import Array
from checker.quiz.questions import Problem, question
from checker.runtime.child.sampling import Transition
from course.common.learning import Moment, learn
from course.s02_td.quiz import draw_update
from course.s03_control.agents import best_value

STATES = "AB"
ACTIONS = ["left", "up", "right"]


def next_value(Q: Array, now: Moment) -> float:
    return best_value(Q, now, 0.0)  # Epsilon plays no part in the update.


@question(
    "q_learning",
    sarsa_for_q_learning="if you use the value of the action that is taken next, as Sarsa does",
    next_value_of_same_action="if you use the value of the same action in the next state",
    gamma_omitted="without the discount",
    old_value_not_subtracted="if you do not subtract the old value from the target",
)
def q_learning_update(rng: random.Random) -> Problem:
    """The action, the next action and the next state's best action all differ."""
    ahead = rng.choice([30, 40, 50])
    update = draw_update(rng, ahead)
    state, next_state = rng.sample(range(2), 2)
    action, next_action, best = rng.sample(range(3), 3)
    Q = np.zeros((2, 3))
    Q[next_state, [best, action, next_action]] = ahead, *rng.sample(range(10, ahead, 10), 2)
    # The largest entry of the table is in the wrong row, so that it can't be used by luck.
    largest = max(update.old, ahead) + rng.randrange(2, 10)
    Q[state, [action, next_action, best]] = update.old, largest, rng.randrange(11, 20)
    moves = [(Transition(0, state, action, update.reward, next_state, False, False), next_action)]

    def solve(_: object = None) -> float:
        new = learn(Q.copy(), moves, update.gamma, update.alpha, next_value)
        return float(new[state, action])

    here, there = STATES[state], STATES[next_state]
    entry = f"Q[{here}, {ACTIONS[action]}]"
    rows = [[name, *(f"{q:g}" for q in row)] for name, row in zip(STATES, Q)]
    return Problem(
        f"An agent uses Q-learning, with discount gamma = {update.gamma} and step size alpha = "
        f'{update.alpha}. In state {here} it takes the action "{ACTIONS[action]}", gets a reward '
        f"of {update.reward} and arrives in state {there}. The episode does not end, and its next "
        f'action is "{ACTIONS[next_action]}".',
        f"What is {entry} after the update for the step from {here} to {there}?",
        solve,
        update.working(entry, f"max Q[{there}]", solve()),
        [Table("Q before the step", ["State", *ACTIONS], rows)],
    )
