"""The machine's story, where the learner chooses the states. Only "new" has a known label.

So a model is judged by what plans are worth: start new, do these things in turn whatever happens,
and from then on do what is best.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from checker.expect import Mismatch, expect_type
from checker.models import MDP, Array
from checker.oracle.stories import CHORES, Numbers, machine
from course.common.stories import contrast, differs, expect_gamma, positions, solve

MAX_PAUSES = 2  # Weeks of a plan in which the machine does not run.
Plan = tuple[int, ...]


class Outcomes(NamedTuple):
    """Each has an entry for each plan."""

    value: Array
    last_reward: Array  # What its last week can be expected to bring.
    allowed: Array  # Whether the MDP always lets it be carried out.


def expect_machine(got: Any, profits: Numbers, risks: Numbers, *costs: float) -> None:
    mdp: MDP = expect_type(got, MDP, "an MDP")
    truth, weeks = machine(profits, risks, *costs), _weeks(profits, risks)
    expect_gamma(mdp, truth)
    yours, right = follow(mdp, weeks), _follow_truth(truth, weeks)
    wrong = differs(yours.value, right.value) & yours.allowed
    if not wrong.any():
        return
    every = plans(weeks)
    if (misses := differs(yours.last_reward, right.last_reward) & yours.allowed).any():
        n = int(misses.argmax())
        amounts = contrast(yours.last_reward[n], right.last_reward[n])
        raise Mismatch(
            f"{_told(every[n])}. On average, week {len(every[n])} brings {amounts}.",
            working=_sum_for(every[n], profits, risks, costs[2]),
        )
    for n in np.flatnonzero(~yours.allowed).tolist():
        if not differs(right.value[n], right.value[every.index(every[n][:-1])]):
            raise Mismatch(
                f"{_told(every[n])}. That last choice is the best one, but your MDP forbids it."
            )
    n = int(wrong.argmax())
    start = f"{_told(every[n])}. With the best choices after that, it" if n else "A new machine"
    raise Mismatch(f"{start} is worth {contrast(yours.value[n], right.value[n])}.")


def plan_values(mdp: MDP, profits: Numbers, risks: Numbers, *costs: float) -> Array:
    """The numbers by which a model is judged."""
    weeks = _weeks(profits, risks)
    yours, right = follow(mdp, weeks), _follow_truth(machine(profits, risks, *costs), weeks)
    return np.where(yours.allowed, yours.value, right.value)


def wrong_plans(mdp: MDP, profits: Numbers, risks: Numbers, *costs: float) -> list[Plan]:
    """Those whose last week brings the wrong amount, shortest first."""
    weeks = _weeks(profits, risks)
    yours, right = follow(mdp, weeks), _follow_truth(machine(profits, risks, *costs), weeks)
    misses = differs(yours.last_reward, right.last_reward) & yours.allowed
    return [plans(weeks)[n] for n in np.flatnonzero(misses)]


@functools.cache
def plans(weeks: int) -> list[Plan]:
    """The shortest come first, starting with the empty one."""
    found: list[Plan] = [()]
    for plan in found:
        if len(plan) < weeks:
            may_pause = len(plan) - plan.count(0) < MAX_PAUSES
            found += [(*plan, chore) for chore in ((0, 1, 2) if may_pause else (0,))]
    return found


def follow(mdp: MDP, weeks: int) -> Outcomes:
    """Carry out every plan at once, a week at a time."""
    columns = positions(mdp.actions, CHORES, "action")
    going = ~mdp.terminal[:, None]
    P, R = mdp.P[:, columns] * going[..., None], mdp.R[:, columns] * going
    barred, V = ~mdp.legal[:, columns] & going, solve(mdp)[0]

    where = np.eye(mdp.n_states)[positions(mdp.states, ["new"], "state")]
    earned, allowed, pauses = np.zeros(1), np.ones(1, bool), np.zeros(1, int)
    found = [(where @ V, earned, allowed)]
    for week in range(weeks):
        plan, chore = np.nonzero((pauses[:, None] < MAX_PAUSES) | (np.arange(3) == 0))
        reward = (where @ R)[plan, chore]
        allowed = allowed[plan] & ((where @ barred)[plan, chore] < 1e-12)
        earned, pauses = earned[plan] + mdp.gamma**week * reward, pauses[plan] + (chore > 0)
        where = np.tensordot(where, P, 1)[plan, chore]
        found.append((earned + mdp.gamma ** (week + 1) * where @ V, reward, allowed))
    return Outcomes(*map(np.concatenate, zip(*found)))


_follow_truth = functools.lru_cache(maxsize=64)(follow)


def _weeks(profits: Numbers, risks: Numbers) -> int:
    """Enough to run past the end of both lists, with pauses on the way."""
    return max(len(profits), len(risks)) + 1 + MAX_PAUSES


def _told(plan: Plan) -> str:
    return f"Start with a new machine, and choose: {', '.join(CHORES[chore] for chore in plan)}"


def _sum_for(plan: Plan, profits: Numbers, risks: Numbers, rush: float) -> str:
    """What a plan's last week of running brings, if there was no breakdown before it."""
    if plan[-1]:
        return ""
    age, dirt, unbroken = 0, 0, 1.0
    for chore in plan[:-1]:
        unbroken = (unbroken * (1 - risks[min(dirt, len(risks) - 1)]), unbroken, 1)[chore]
        age, dirt = [(age + 1, dirt + 1), (age, 0), (0, 0)][chore]
    profit, risk = profits[min(age, len(profits) - 1)], risks[min(dirt, len(risks) - 1)]
    total = f"{1 - risk:g} * {profit:g} - {risk:g} * {rush:g} = {profit - risk * (profit + rush):g}"
    if unbroken == 1:
        counts = f"In the story, the weeks run are {age} in all, and {dirt} since it was clean."
        return f"{counts}\nprofit - breakdown = {total}"
    chance = f"In the story, nothing has broken before that week with chance {unbroken:.4g}."
    return f"{chance}\nThen it brings {total}"
