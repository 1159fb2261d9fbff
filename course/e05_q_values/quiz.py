"""A question to work by hand: one Q."""

import random

import numpy as np

from checker import oracle
from checker.oracle import sums
from checker.quiz.questions import Problem, question
from course.common.quiz import REWARDS, TENTHS, Situation, all_differ, mdp_around, others, split


@question(
    "compute_Q",
    gamma_omitted="without the discount",
    gamma_on_reward="if you discount the reward too",
    probabilities_ignored="if you add up the next states' values without their probabilities",
    bootstraps_own_state="if you use the value of the state that you leave, not of the next states",
)
def one_q(rng: random.Random) -> Problem:
    s, action = rng.randrange(3), rng.choice(["left", "right"])
    while True:
        V = np.array(rng.sample(range(10, 70, 10), 3), float)
        P, gamma = split(others(s), rng.choice(TENTHS)), rng.choice([0.8, 0.9])
        mdp = mdp_around(s, P[None], [rng.choice(REWARDS)], gamma, [action])
        if gamma not in P and all_differ(*V, P @ V, oracle.q_values(mdp, V)[s, 0]):
            break
    here = Situation(mdp, V, s)
    return Problem(
        f"An agent is in state {here.state}, and takes the action {action}. "
        f"The discount gamma is {gamma:g}, and no state is terminal.",
        f"What is the action value Q[{here.state}, {action}]?",
        lambda compute_Q: compute_Q(mdp, V)[s, 0],
        sums.q_value(mdp, V, s, 0),
        [here.action_table(), here.value_table("Values of the states")],
    )
