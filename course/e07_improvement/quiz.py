"""A question to work by hand: the greedy action."""

import random

import numpy as np

from checker import oracle
from checker.oracle import sums
from checker.quiz.questions import Problem, question
from course.common.quiz import Situation, mdp_around, others

ACTIONS = ["north", "east", "south", "west", "wait"]
GAMMA = 0.5


def four_moves(rng: random.Random) -> list[tuple[int, int]]:
    """Each legal action's reward, and the value of its next state. All are negative.

    The best move is not the best by its reward, by its next value, or by their undiscounted sum.
    """
    while True:
        # From the cheapest move to the most expensive, the next states get better.
        rewards = sorted(rng.sample(range(-15, -1), 4), reverse=True)
        values = sorted(rng.sample(range(-30, -2, 2), 4))
        Q = [reward + GAMMA * value for reward, value in zip(rewards, values)]
        plain = [reward + value for reward, value in zip(rewards, values)]
        best, worst = Q.index(max(Q)), Q.index(min(Q))
        if len(set(Q)) == 4 and best in (1, 2) and worst != 0 and plain[best] < max(plain):
            return rng.sample(list(zip(rewards, values)), 4)


@question(
    "greedy_policy",
    greedy_on_reward="if you compare only the rewards",
    largest_size_chosen="if you compare the values of Q without their minus signs",
    illegal_q_left_zero="if you let the illegal action compete, with a Q of 0",
)
def greedy_action(rng: random.Random) -> Problem:
    s, illegal = rng.randrange(5), rng.randrange(5)
    P, R, V = np.zeros((5, 5)), [0] * 5, np.zeros(5)
    targets = rng.sample(others(s, 5), 4)
    for a, t, (reward, value) in zip(others(illegal, 5), targets, four_moves(rng)):
        P[a, t], R[a], V[t] = 1, reward, value
    mdp = mdp_around(s, P, R, GAMMA, ACTIONS)
    here, Q = Situation(mdp, V, s), oracle.q_values(mdp, V)
    return Problem(
        f"You are improving a policy. In state {here.state}, each legal action always leads to the "
        f"same next state. The discount gamma is {GAMMA}, and no state is terminal.",
        f"Which action does the greedy policy take in state {here.state}?",
        lambda greedy_policy: greedy_policy(mdp, Q)[s].argmax(),
        sums.greedy_action(mdp, V, s),
        [here.action_table(), here.value_table("Values under the old policy", others(s, 5))],
        ACTIONS,
    )
