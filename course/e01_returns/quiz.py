"""A question to work by hand: a return."""

import random
from itertools import combinations

from checker.oracle import sums
from checker.quiz.questions import Problem, question

GAMMA = 0.5


def four_rewards(rng: random.Random) -> list[int]:
    """One is a cost. The return is in halves, and no terms cancel, so every term matters."""
    while True:
        rewards = [*rng.sample(range(2, 20, 2), 3), rng.choice(range(4, 28, 4))]
        rewards[rng.randrange(1, 4)] *= -1
        terms = [reward * GAMMA**t for t, reward in enumerate(rewards)]
        cancel = any(sum(some) == 0 for n in (2, 3) for some in combinations(terms, n))
        if len(set(map(abs, rewards))) == 4 and sum(terms) > 1 and not cancel:
            return rewards


@question(
    "discounted_return",
    gamma_omitted="without the discount",
    first_reward_discounted="if the powers of gamma start at 1 instead of 0",
    discount_not_compounded="if you multiply every reward by gamma exactly once",
    discount_reversed="if you discount backwards, so that the last reward counts in full",
)
def a_return(rng: random.Random) -> Problem:
    rewards = four_rewards(rng)
    return Problem(
        f"An agent gets four rewards, in this order: {', '.join(map(str, rewards))}. "
        f"Then the episode ends. The discount gamma is {GAMMA}.",
        "What is the return from the start of the episode?",
        lambda discounted_return: discounted_return(rewards, GAMMA),
        sums.discounted_return(rewards, GAMMA),
    )
