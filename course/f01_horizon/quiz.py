"""A question to work by hand: a step of backward induction."""

import random
from dataclasses import replace

import numpy as np

from checker.engine.report import Table
from checker.oracle import sums
from checker.quiz.questions import Problem, question
from course.common.quiz import STATES, others, two_actions


@question(
    "backward_induction",
    every_step_is_the_last="if you work from the values at the deadline instead of those at t = 1",
    discount_depends_on_step="if you discount by gamma to the power t, which is no discount here",
    row_read_before_it_is_filled="if you count only the reward, as if the later values were 0",
)
def backward_step(rng: random.Random) -> Problem:
    s = rng.randrange(3)
    ahead = others(s)
    here = two_actions(rng, s, [ahead, ahead])
    final = np.array(rng.sample([10, 30, 50, 70], 3), float)
    # The other states' rewards are not shown. They are the ones that turn `final` into `here.V`.
    R = here.mdp.R.copy()
    R[ahead] = (here.V - here.mdp.gamma * final)[ahead, None]
    mdp = replace(here.mdp, R=R)
    rows = [[STATES[t], f"{here.V[t]:g}", f"{final[t]:g}"] for t in ahead]
    return Problem(
        "An agent acts at the steps t = 0 and t = 1, and the deadline is at t = 2. Backward "
        "induction has already found the values in the table. "
        f"The discount gamma is {mdp.gamma:g}, and no state is terminal.",
        f"What is V[0, {here.state}], the value of state {here.state} at t = 0?",
        lambda backward_induction: backward_induction(mdp, 2, final)[0][0, s],
        "The values at t = 0 are one sweep from those at t = 1, which are called V here.\n"
        + sums.sweep(mdp, here.V, s),
        [here.action_table(), Table("Values so far", ["state", "t = 1", "t = 2"], rows)],
    )
