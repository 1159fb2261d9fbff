"""The words for a test that fails on right code, and the call to show with them."""

import itertools
from typing import Any

import numpy as np

from checker.engine.impl import Call
from checker.runtime.child.assertions import numbers
from course.common.suites.runs import TestRun
from course.common.suites.versions import flat


def shown_call(run: TestRun) -> Call:
    """The call whose answer the assertion read, or else the one that shows most of the case."""
    if not run.calls:
        return Call(run.test, (), {})
    return _fullest(run.calls) if run.about is None else run.calls[run.about]


def refusal(run: TestRun, said: str) -> str:
    """`said` is the message of the assertion that failed."""
    lines = [f"{run.test} refused a right answer."]
    if run.version.changes:
        lines[0] += f" It came from a version whose {run.version.behaviour}."
    calls = run.calls[-3:] if run.about is None else [run.calls[run.about]]
    lines += [answer(f"{call.function} gave", call.result) for call in calls]
    return "\n".join([*lines, said, *_rest_of_case(run)]).strip()


def _rest_of_case(run: TestRun) -> list[str]:
    """The MDP and the policy behind the call that is shown, where that call does not hold them."""
    if not run.calls:
        return []
    case, shown = _fullest(run.calls).kwargs, shown_call(run).kwargs
    rest = {"policy": case["policy"]} if "policy" in case and "policy" not in shown else {}
    if "mdp" in case and "mdp" not in shown:
        rest |= {"mdp.terminal": case["mdp"].terminal, "mdp.legal": case["mdp"].legal}
    lines = [f"    {name}  is  {numbers(array)}" for name, array in rest.items()]
    return ["In this case,", *lines] if lines else []


def answer(words: str, result: Any) -> str:
    parts = zip(("V = ", "policy = "), result) if isinstance(result, tuple) else [("", result)]
    return "\n    ".join([words, *(name + numbers(np.asarray(part)) for name, part in parts)])


def _fullest(calls: list[Call]) -> Call:
    """The call that shows most of the last case: its MDP, and its policy if it has one."""
    with_mdp = [call for call in reversed(calls) if "mdp" in call.kwargs]

    def world(call: Call) -> list[float]:
        mdp = call.kwargs["mdp"]
        return list(flat((mdp.gamma, mdp.P, mdp.R)))

    latest = itertools.takewhile(lambda call: world(call) == world(with_mdp[0]), with_mdp)
    return max(latest, key=lambda call: "policy" in call.kwargs, default=calls[-1])
