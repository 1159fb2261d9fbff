"""A question to work by hand: one entry of an optimality sweep."""

import random

from checker.oracle import sums
from checker.quiz.questions import Problem, question
from course.common.quiz import two_actions


@question(
    "optimality_sweep",
    gamma_omitted="without the discount",
    mean_for_max="if you take the mean of the two actions instead of the best",
    greedy_on_reward="if you choose the action by its reward alone",
    best_outcome_chosen="if you assume that each action leads to the better of its next states",
)
def optimality_entry(rng: random.Random) -> Problem:
    here = two_actions(rng, rng.randrange(3))
    return Problem(
        f"You are running value iteration. State {here.state} has two actions. "
        f"The discount gamma is {here.mdp.gamma:g}, and no state is terminal.",
        f"What is V[{here.state}] after one synchronous sweep of value iteration?",
        lambda optimality_sweep: optimality_sweep(here.mdp, here.V)[here.s],
        sums.sweep(here.mdp, here.V, here.s),
        [here.action_table(), here.value_table("Values before the sweep")],
    )
