"""The first page: value, Q and advantage on the three-state chain."""

from typing import Any

import numpy as np

from checker.expect import expect_type
from checker.lab.calls import Calls, Trouble
from checker.lab.settings import Settings
from checker.models import chain, chain_policy


def values(calls: Calls, settings: Settings) -> dict[str, Any]:
    mdp, policy = chain(settings["discount"]), chain_policy(settings["right1"])
    policy[0] = 1 - settings["right0"], settings["right0"]
    try:
        mdp.require_finite(policy)
    except ValueError as error:
        advice = "Lower gamma, or give each state some chance of going right."
        raise Trouble(f"Sweeps can't be trusted here: {error}. {advice}") from error
    V = calls.array("policy_evaluation", mdp, policy, shape=(3,))
    Q = calls.array("compute_Q", mdp, V, shape=(3, 2))
    return {"policy": policy, "V": V, "Q": Q, "A": calls.array("advantages", Q, V, shape=(3, 2))}


def zero(calls: Calls, settings: Settings) -> dict[str, Any]:
    """Each state's mean advantage. The other policy always takes the action that is rarer now."""
    found = values(calls, settings)
    A, policy = found["A"], found["policy"]
    weights = np.eye(2)[policy.argmin(axis=1)] if settings["other"] else policy
    cases = [(A[[s]], weights[[s]]) for s in range(3)] + [(A, weights)]
    *holds, everywhere = calls.each(
        "check_zero_advantage", [], cases, lambda got: expect_type(got, bool, "True or False")
    )
    means = calls.array("V_from_Q", A, weights, shape=(3,))
    return {"A": A, "weights": weights, "means": means, "holds": holds, "everywhere": everywhere}


def predict(calls: Calls, _: Settings) -> dict[str, Any]:
    before, after = (values(calls, Settings({"right1": right})) for right in (0.7, 0.9))
    change = {name: after[name] - before[name] for name in ("V", "Q", "A")}
    return {"before": before, "after": after, "change": change}
