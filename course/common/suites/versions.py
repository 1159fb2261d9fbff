"""Versions of the course's functions, to answer the calls that a learner's test makes."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from checker import expect, oracle
from checker.mistakes.steps import Function
from checker.models import MDP, Array
from course.common.stories import solve
from course.e02_policies import mistakes as e02_policies
from course.e05_q_values import mistakes as e05_q_values
from course.e06_advantages import mistakes as e06_advantages

MAX_PAIRS, LARGEST, MAX_GAMMA = 400, 1e13, 0.9999


def solved(mdp: MDP, tol: float = 1e-10) -> tuple[Array, Array]:
    V, Q = solve(mdp)
    return V, oracle.greedy(mdp, Q)


# Each is exact, and takes the first of the best actions.
PLAIN: dict[str, Function] = {
    "uniform_policy": oracle.uniform,
    "deterministic_policy": e02_policies.deterministic_policy.right,
    "evaluation_sweep": lambda mdp, policy, V: (policy * oracle.q_values(mdp, V)).sum(axis=1),
    "policy_evaluation": lambda mdp, policy, tol=1e-10: oracle.policy_value(mdp, policy),
    "compute_Q": oracle.q_values,
    "V_from_Q": e05_q_values.V_from_Q.right,
    "advantages": e06_advantages.advantages.right,
    "check_zero_advantage": e06_advantages.check_zero_advantage.right,
    "greedy_policy": oracle.greedy,
    "policy_iteration": lambda mdp: solved(mdp),
    "optimality_sweep": lambda mdp, V: oracle.best(mdp, oracle.q_values(mdp, V)),
    "value_iteration": solved,
}
SIGNATURES = {name: inspect.signature(function) for name, function in PLAIN.items()}


@dataclass(frozen=True, eq=False)
class ImplVersion:
    """The plain functions, with some replaced. It always answers, with finite numbers."""

    name: str = "plain"
    behaviour: str = ""  # How it differs: "greedy_policy takes the last of ...".
    changes: Mapping[str, Function] = field(default_factory=dict)
    mistake: str = ""  # That of a test which refuses it if it is right, or accepts it if not.
    # Of a wrong version that is right for one gamma only: the same, for a gamma that a test uses.
    for_gamma: "Callable[[float], ImplVersion] | None" = None

    def call(self, function: str, /, *args: Any, **kwargs: Any) -> Any:
        return self.answer(function, accepted(function, args, kwargs))

    def answer(self, function: str, arguments: Mapping[str, Any]) -> Any:
        with np.errstate(all="ignore"):
            if function in self.changes:
                answer = self.changes[function](*arguments.values())
                if np.isfinite(flat(answer)).all():
                    return answer
            return PLAIN[function](*arguments.values())


def flat(answer: Any) -> Array:
    parts = answer if isinstance(answer, tuple) else [answer]
    return np.concatenate([np.ravel(part) for part in parts]).astype(float)


def accepted(function: str, args: Any, kwargs: Any) -> dict[str, Any]:
    """A call's arguments by name, or a ValueError if the function promises nothing for them."""
    try:
        given = dict(SIGNATURES[function].bind(*args, **kwargs).arguments)
        _check(function, given)
    except (TypeError, ValueError, expect.Mismatch) as error:
        names = ", ".join(SIGNATURES[function].parameters)
        raise ValueError(f"{function}({names}) can't take this call: {error}") from None
    return given


def _check(function: str, given: dict[str, Any]) -> None:
    """Also turns lists into arrays."""
    mdp = first = next(iter(given.values()))
    if "mdp" in given and not isinstance(mdp, MDP):
        raise ValueError(f"mdp should be an MDP, but is {expect.brief(mdp)}.")
    shape = mdp.legal.shape if "mdp" in given else np.shape(first)
    if len(shape) != 2 or not 0 < shape[0] * shape[1] <= MAX_PAIRS:
        raise ValueError(f"(S, A) is {shape}. Keep S * A between 1 and {MAX_PAIRS}.")
    shapes = {"V": shape[:1], "choices": shape[:1], "tol": ()}
    for name, value in given.items():
        if name != "mdp":
            given[name] = expect.numbers(value, shapes.get(name, shape), name=name)
        if abs(value.R if name == "mdp" else given[name]).max() > LARGEST:
            raise ValueError(f"{name} holds a number beyond {LARGEST:g}.")
    if "choices" in given:
        if not all(a in np.flatnonzero(row) for a, row in zip(given["choices"], mdp.legal)):
            raise ValueError("choices must hold a legal action for each state.")
        given["choices"] = given["choices"].astype(int)
    if "mdp" in given and "policy" in given:
        expect.expect_policy(mdp, given["policy"])
    if function in ("policy_evaluation", "policy_iteration", "value_iteration"):
        _check_that_it_ends(mdp, given.get("policy"))


def _check_that_it_ends(mdp: MDP, policy: Array | None) -> None:
    if mdp.gamma <= MAX_GAMMA:
        return
    going = 1.0 * ~mdp.terminal
    for _ in range(100):
        later = mdp.P @ going * ~mdp.terminal[:, None]
        going = later.max(axis=1) if policy is None else (policy * later).sum(axis=1)
    if going.max() > 0.2:
        whose = "every policy" if policy is None else "the policy"
        raise ValueError(f"with gamma above {MAX_GAMMA}, {whose} must soon reach a terminal state.")
