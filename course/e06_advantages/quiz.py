"""A question to work by hand: an advantage."""

import random

import numpy as np

from checker.engine.report import Table
from checker.oracle import sums
from checker.quiz.questions import Problem, question
from course.common.quiz import all_differ

ACTIONS = ["left", "wait", "right"]
POLICIES = [(0.1, 0.2, 0.7), (0.1, 0.3, 0.6), (0.1, 0.4, 0.5), (0.2, 0.3, 0.5)]


@question(
    "advantages",
    advantage_no_baseline="if you give Q itself, and subtract nothing",
    advantage_sign_flipped="if you subtract the wrong way round, V - Q",
    advantage_wrong_baseline="if you subtract the largest Q instead of V",
    baseline_added="if you add V instead of subtracting it",
)
def an_advantage(rng: random.Random) -> Problem:
    while True:
        Q = np.array(rng.sample(range(2, 16), 3), float)
        policy = np.array(rng.sample(rng.choice(POLICIES), 3))
        a, V = int(Q.argsort()[1]), policy @ Q  # The middle action's advantage has either sign.
        if all_differ(*Q, V) and all_differ(V, Q.mean()) and all_differ(abs(Q[a] - V), 0.1, 1):
            break
    rows = [[action, f"{p:g}", f"{q:g}"] for action, p, q in zip(ACTIONS, policy, Q)]
    return Problem(
        "A state has three actions. The table gives the probability that a policy takes each one, "
        "and each one's value Q under that policy.",
        f"What is the advantage of the action {ACTIONS[a]} under this policy?",
        lambda advantages: advantages(Q[None], np.array([V]))[0, a],
        sums.advantage(Q, policy, a),
        [Table("Actions", ["action", "probability", "Q"], rows)],
    )
