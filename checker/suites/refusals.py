"""The words for a test that fails on right code, and the call to show with them."""

import itertools
from typing import Any

import numpy as np

from checker.engine.impl import Call
from checker.runtime.child.assertions import numbers
from checker.suites.runs import TestRun
from checker.suites.versions import flat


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
    return "\n".join([*lines, said]).strip()


def special_cases(run: TestRun) -> str:
    """What the failing case has that a test may have forgotten. Shrinking removes the rest."""
    if not (mdp := _fullest(run.calls).kwargs.get("mdp")):
        return ""
    facts = [f"s{s} is terminal" for s in np.flatnonzero(mdp.terminal)[:2]]
    facts += [f"a{a} is illegal in s{s}" for s, a in np.argwhere(~mdp.legal)[:2]]
    return f"In this case, {' and '.join(facts)}." if facts else ""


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
