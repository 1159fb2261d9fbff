"""Runs a learner's tests against each version, and says what they refused or let through."""

import itertools
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from checker import oracle
from checker.engine.impl import Call, Impl
from checker.models import Array
from checker.runtime.child.accidents import Accident, printable
from checker.runtime.child.assertions import ROUNDING
from course.common.suites.refusals import answer, refusal, shown_call
from course.common.suites.runs import TestRun
from course.common.suites.versions import ImplVersion, flat
from course.common.suites.wrong import Suite

# If no case has brought out a wrong version's mistake, more are drawn, from each of these seeds.
SEEDS = range(4)
ASSERTIONS, SKIPS = ("AssertionError", "Failed"), ("Skipped", "XFailed")
UNCHANGED = ImplVersion()
# What Hypothesis says when `@given`, or `draw`, gets a function in place of a strategy.
NOT_CALLED = r"Expected a SearchStrategy .*<function |'function' object has no attribute 'validate'"
NUMPYS_GAP = r"Max absolute difference[a-z ]*: (\d[\d.]*(?:e-\d+)?)"  # From np.testing.


def expect_good_test(impl: Impl, suite: Suite, name: str) -> None:
    """The named test does its job, with the help of any that the learner has added."""
    is_stub, called = map(dict, impl.ask(Call(name, (), {}), "list_tests"))
    added = [test for test in is_stub if not (test in suite.wrong or is_stub[test])]
    examination = Examination(impl, suite, name)
    examination.admit([name] * (is_stub.get(name) is False) + added, called)
    survivor = examination.survivor()
    if survivor and is_stub.get(name):
        examination.run(name, UNCHANGED)  # This reports that it is still to be written.
    if not examination.tests:
        problem = f"The test {name} is missing, or is marked to be skipped."
        raise Accident("error", f"{problem} Give it the name that it has in the stub.")
    if survivor:
        examination.describe(*survivor)


@dataclass
class Examination:
    impl: Impl
    suite: Suite
    name: str
    tests: dict[str, set[str]] = field(default_factory=dict)  # With the functions that each calls.
    gammas: set[float] = field(default_factory=set)  # Of the MDPs that they use.

    @cached_property
    def wrong(self) -> list[ImplVersion]:
        """The wrong versions, fitted to the tests that were admitted."""
        gamma = min(self.gammas, default=0.5)
        return [v.for_gamma(gamma) if v.for_gamma else v for v in self.suite.wrong[self.name]]

    def run(self, test: str, version: ImplVersion, seed: int = 0, shrink: bool = False) -> TestRun:
        return TestRun(test, version, seed).go(self.impl, self.suite.functions, shrink)

    def admit(self, tests: list[str], called: dict[str, list[str]]) -> None:
        """Keep the tests that bear on the same functions as the named one."""
        functions = {function for v in self.suite.wrong[self.name] for function in v.changes}
        for test in tests:
            if test != self.name and functions.isdisjoint(called.get(test, functions)):
                continue  # An earlier check has run it, and it is about something else.
            run = self.run(test, UNCHANGED)
            if test == self.name or run.called & functions or (run.failure and not run.called):
                self._expect_pass(run)
                self.tests[test] = run.called
                self.gammas |= {c.kwargs["mdp"].gamma for c in run.calls if "mdp" in c.kwargs}

    def survivor(self) -> tuple[ImplVersion, list[Call]] | None:
        """The first wrong version that is not caught, and the calls that it got.

        Right versions come between the wrong ones and after them, so a run's turn tells nothing.
        """
        right = [v for v in self.suite.right if v.changes and self._concerned(v)] or [UNCHANGED]
        middle = itertools.chain(*itertools.zip_longest(self.wrong[1:], right[1:]))
        survivor = None
        for version in filter(None, [self.wrong[0], *middle, right[0]]):
            if version not in self.wrong:
                for test in self._concerned(version):
                    self._expect_pass(self.run(test, version))
            elif not survivor and (calls := self._survives(version)) is not None:
                survivor = version, calls
        return survivor

    def describe(self, version: ImplVersion, calls: list[Call]) -> NoReturn:
        if not any(self.tests.values()):
            problem = "Your test passes without ever calling `impl`."
            raise Accident("wrong", problem, mistake="impl-not-called")
        number = f"{self.wrong.index(version) + 1} of {len(self.wrong)}"
        problem = f"Wrong version {number} passes your test. In it, {version.behaviour}."
        if not (wrong := [call for call in calls if _is_wrong(call, bool(version.mistake))]):
            mistake = "inputs-too-narrow" if calls else "function-not-called"
            raise Accident("wrong", problem, mistake=mistake)
        self._show(call := min(wrong, key=_size))
        right = UNCHANGED.answer(call.function, call.kwargs)
        answers = answer("Your test accepted", call.result), answer("A right answer is", right)
        mistake = version.mistake or "wrong-answer-accepted"
        raise Accident("wrong", "\n".join([problem, *answers]), mistake=mistake)

    def _concerned(self, version: ImplVersion) -> list[str]:
        changed = version.changes.keys() or set(self.suite.functions)
        return [test for test, called in self.tests.items() if called & changed]

    def _survives(self, version: ImplVersion) -> list[Call] | None:
        """The calls that a wrong version got, unless a test caught it."""
        calls: list[Call] = []
        for seed in SEEDS:
            for test in self._concerned(version):
                run = self.run(test, version, seed)
                if run.failure and run.failure.error not in SKIPS:
                    if seed:  # These cases are new, so they may fail whatever the answer.
                        self._expect_pass(self.run(test, UNCHANGED, seed))
                    return None
                calls += [call for call in run.calls if call.function in version.changes]
            if any(map(_is_wrong, calls)):
                break
        return calls

    def _expect_pass(self, run: TestRun) -> None:
        """Raise the failure of a run on a right version, for its simplest case."""
        if not run.failure:
            return
        smallest = self.run(run.test, run.version, run.seed, shrink=True)
        run, error = (smallest, smallest.failure) if smallest.failure else (run, run.failure)
        said = error.problem.removeprefix("AssertionError").removeprefix(":").strip()[:600]
        if error.mistake == "draw-missing":
            error = replace(error, kind="wrong")
        elif re.search(NOT_CALLED, error.problem):
            name = re.search(r"<function \S*?(\w+) at", error.problem)
            given = f"the function {name[1]} itself" if name else "a function"
            problem = f"Hypothesis needs a strategy here, but was given {given}."
            error = replace(error, kind="wrong", problem=problem, mistake="strategy-not-called")
        elif error.error in ASSERTIONS and not run.calls:
            problem = f"{run.test} fails before it has called `impl`.\n{said}".strip()
            error = replace(error, kind="wrong", problem=problem, mistake="fails-on-any-code")
        elif error.error in ASSERTIONS or run.version.changes:
            problem, mistake = refusal(run, said), self._demand(run)
            if mistake == "right-answer-refused":
                problem += f"\n{self._shared_mistake(run)}"
            error = replace(error, kind="wrong", problem=problem.strip(), mistake=mistake)
        else:
            error = replace(error, mistake=error.mistake or "test-crashes")
        self._show(replace(shown_call(run), printed=printable(run.printed, 2000)))
        raise error

    def _demand(self, run: TestRun) -> str:
        """A test that refuses the plain version may have another right one in mind."""
        if run.version.changes:
            return run.version.mistake
        for version in self.suite.right:
            if (
                run.called & version.changes.keys()
                and not self.run(run.test, version, run.seed).failure
            ):
                return version.mistake
        gap = re.search(NUMPYS_GAP, run.failure.problem) if run.failure else None
        is_near = run.nearly_true or (gap and float(gap[1]) < ROUNDING)
        return "exactness-demanded" if is_near else "right-answer-refused"

    def _shared_mistake(self, run: TestRun) -> str:
        """A test that refuses right code but passes a wrong version may have that one in mind."""
        for version in self.suite.wrong[self.name]:
            is_concerned = run.called & version.changes.keys()
            if is_concerned and not self.run(run.test, version, run.seed).failure:
                return (
                    f"Your test passes on a wrong version, in which {version.behaviour}. "
                    "Does your test make the same mistake?"
                )
        return ""

    def _show(self, call: Call) -> None:
        """A failure is shown with the check's last call."""
        self.impl._calls.append(call)


def _is_wrong(call: Call, is_slight: bool = False) -> bool:
    """Whether an answer is so far out that any fair margin would notice."""
    right = UNCHANGED.answer(call.function, call.kwargs)
    got, want = (_shared_by_right_answers(call, result, right) for result in (call.result, right))
    return bool(abs(got - want).max() > 1e-3 * (1 if is_slight else 1 + abs(want).max()))


def _shared_by_right_answers(call: Call, result: Any, right: Any) -> Array:
    """Right policies may differ, but not in their worth, their size or their illegal actions."""
    if call.function == "greedy_policy":
        V, policy, Q = 0, result, call.kwargs["Q"]
    elif isinstance(right, tuple):
        (V, policy), Q = result, oracle.q_values(call.kwargs["mdp"], right[0])
    else:
        return flat(result)
    illegal = policy[~call.kwargs["mdp"].legal]
    return flat((V, (policy * Q).sum(axis=1), abs(policy).sum(axis=1), illegal))


def _size(call: Call) -> int:
    """The number of its states and actions."""
    first = next(iter(call.kwargs.values()))
    return int(np.size(getattr(first, "legal", first)))
