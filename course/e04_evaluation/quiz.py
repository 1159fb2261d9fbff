"""A question to work by hand: one entry of a sweep."""

import random

import numpy as np

from checker import oracle
from checker.oracle import sums
from checker.quiz.questions import Problem, question
from course.common.quiz import TENTHS, all_differ, two_actions


@question(
    "evaluation_sweep",
    gamma_omitted="without the discount",
    gamma_on_reward="if you discount the rewards too",
    policy_ignored="if you add up the two actions without the policy's probabilities",
    best_action_only="if you take the best action instead of following the policy",
)
def evaluation_entry(rng: random.Random) -> Problem:
    while True:
        here = two_actions(rng, rng.randrange(3))
        mdp, V, s = here.mdp, here.V, here.s
        left = rng.choice([tenths for tenths in TENTHS if tenths / 10 not in mdp.P[s]])
        policy = np.tile([left / 10, (10 - left) / 10], (3, 1))
        if all_differ(*V, policy[s] @ oracle.q_values(mdp, V)[s]):
            break
    return Problem(
        f"You are evaluating a policy. In state {here.state} it takes left with probability "
        f"{policy[s, 0]:g}, and right with probability {policy[s, 1]:g}. "
        f"The discount gamma is {mdp.gamma:g}, and no state is terminal.",
        f"What is V[{here.state}] after one synchronous sweep of policy evaluation?",
        lambda evaluation_sweep: evaluation_sweep(mdp, policy, V)[s],
        sums.sweep(mdp, V, s, policy),
        [here.action_table(), here.value_table("Values before the sweep")],
    )
