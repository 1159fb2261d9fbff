"""The first page: value, Q and advantage on the three-state chain.

A panel has a bug only if its numbers differ visibly from the exact ones.
"""

from typing import Any

import numpy as np

from checker import oracle
from checker.demos import solvers
from checker.demos.learner import Learner
from checker.demos.versions import Broken
from checker.expect import expect_type
from checker.models import Array, chain, chain_policy
from course.lab.settings import Settings

ZERO = 5e-7  # The page has six decimals, so it shows anything smaller as 0.
TOL = 1e-12  # For evaluation. At gamma = 1, the error that is left can be 400 times this.


def values(learner: Learner, settings: Settings) -> dict[str, Any]:
    mdp, policy = chain(settings["discount"]), chain_policy(settings["right1"])
    policy[0] = 1 - settings["right0"], settings["right0"]
    try:
        mdp.require_finite(policy)
    except ValueError as error:
        advice = "Lower gamma, or give each state some chance of going right."
        raise Broken(f"Sweeps can't be trusted here: {error}. {advice}") from error
    found = dict(zip("VQA", solvers.advantages(learner, mdp, policy, TOL)))
    V = oracle.policy_value(mdp, policy)
    Q = oracle.q_values(mdp, V)
    exact = {"V": V, "Q": Q, "A": Q - V[:, None]}
    wrong = [name for name in exact if _differ(found[name], exact[name])]
    return found | {"policy": policy, "exact": exact, "wrong": wrong}


def zero(learner: Learner, settings: Settings) -> dict[str, Any]:
    """Each state's mean advantage. The other policy always takes the action that is rarer now."""
    found = values(learner, settings)
    A, policy = found["A"], found["policy"]
    weights = np.eye(2)[policy.argmin(axis=1)] if settings["other"] else policy
    cases = [(A[[s]], weights[[s]], ZERO) for s in range(3)] + [(A, weights, ZERO)]
    *holds, everywhere = learner.each(
        "check_zero_advantage", cases, lambda got: expect_type(got, bool, "True or False")
    )
    means = learner.array("V_from_Q", A, weights, shape=(3,))
    found["exact"]["means"] = (weights * found["exact"]["A"]).sum(axis=1)
    answer = found | {"weights": weights, "means": means, "holds": holds, "everywhere": everywhere}

    sums = (weights * A).sum(axis=1)
    gains, losses = sums > ZERO, sums < -ZERO
    is_zero = ~(gains | losses)
    if _differ(means, sums):
        return answer | {"case": "bad-sum"}
    if holds != is_zero.tolist() or everywhere != is_zero.all():
        return answer | {"case": "bad-check"}
    if found["wrong"]:
        return answer | {"case": "fooled" if everywhere else "bad-values"}
    if everywhere:
        return answer | {"case": "level" if settings["other"] else "holds"}
    case = "mixed" if gains.any() and losses.any() else "better" if gains.any() else "worse"
    other = oracle.policy_value(chain(settings["discount"]), weights)
    return answer | {"case": case, "other": other}


def predict(learner: Learner, _: Settings) -> dict[str, Any]:
    before, after = (values(learner, Settings({"right1": right})) for right in (0.7, 0.9))
    change = {name: after[name] - before[name] for name in "VQA"}
    wrong = [name for name in "VQA" if name in before["wrong"] + after["wrong"]]
    return {"before": before, "after": after, "change": change, "wrong": wrong}


def _differ(first: Array, second: Array) -> bool:
    return bool(abs(first - second).max() > ZERO)
