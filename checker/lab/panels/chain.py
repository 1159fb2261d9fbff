"""The first page: value, Q and advantage on the three-state chain."""

from typing import Any

import numpy as np

from checker import oracle
from checker.demos import solvers
from checker.demos.learner import Learner
from checker.demos.versions import Broken
from checker.expect import expect_type
from checker.lab.settings import Settings
from checker.models import chain, chain_policy


def values(learner: Learner, settings: Settings) -> dict[str, Any]:
    mdp, policy = chain(settings["discount"]), chain_policy(settings["right1"])
    policy[0] = 1 - settings["right0"], settings["right0"]
    try:
        mdp.require_finite(policy)
    except ValueError as error:
        advice = "Lower gamma, or give each state some chance of going right."
        raise Broken(f"Sweeps can't be trusted here: {error}. {advice}") from error
    V, Q, A = solvers.advantages(learner, mdp, policy)
    return {"policy": policy, "V": V, "Q": Q, "A": A}


def zero(learner: Learner, settings: Settings) -> dict[str, Any]:
    """Each state's mean advantage. The other policy always takes the action that is rarer now."""
    found = values(learner, settings)
    A, policy = found["A"], found["policy"]
    weights = np.eye(2)[policy.argmin(axis=1)] if settings["other"] else policy
    cases = [(A[[s]], weights[[s]]) for s in range(3)] + [(A, weights), (A, policy)]
    *holds, everywhere, under_own = learner.each(
        "check_zero_advantage", cases, lambda got: expect_type(got, bool, "True or False")
    )
    means = learner.array("V_from_Q", A, weights, shape=(3,))
    answer = {"A": A, "weights": weights, "means": means, "holds": holds}
    gains, losses = (means > 1e-9).any(), (means < -1e-9).any()
    if everywhere and under_own:
        return answer | {"case": "holds"}
    if not (under_own and (gains or losses)) or settings["discount"] == 1:
        return answer | {"case": "broken"}
    case = "mixed" if gains and losses else "better" if gains else "worse"
    other = oracle.policy_value(chain(settings["discount"]), weights)
    return answer | {"case": case, "V": found["V"], "other": other}


def predict(learner: Learner, _: Settings) -> dict[str, Any]:
    before, after = (values(learner, Settings({"right1": right})) for right in (0.7, 0.9))
    change = {name: after[name] - before[name] for name in ("V", "Q", "A")}
    return {"before": before, "after": after, "change": change}
