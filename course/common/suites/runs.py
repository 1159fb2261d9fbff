"""One run of a learner's test in the worker, with its calls answered here by one version."""

import itertools
from dataclasses import dataclass, field
from typing import Any

from checker.engine.impl import Call, Impl
from checker.runtime.child.accidents import Accident
from course.common.suites.versions import ImplVersion, accepted

MAX_CALLS = 3000


@dataclass
class TestRun:
    test: str
    version: ImplVersion
    seed: int  # That Hypothesis draws from.
    calls: list[Call] = field(default_factory=list)  # If it failed, only those of that case.
    called: set[str] = field(default_factory=set)
    failure: Accident | None = None
    printed: str = ""
    about: int | None = None  # Which of the calls gave the answer that the failed assertion read.
    nearly_true: bool = False  # The two sides of that assertion differ only by rounding.

    def go(self, impl: Impl, functions: tuple[str, ...], shrink: bool = False) -> "TestRun":
        """An exception in the test is its way of failing. Any other accident is raised."""
        cases: list[int] = []
        count = itertools.count(1)

        def reply(printed: str, case: int, function: str, *given: Any) -> tuple[str, Any]:
            if next(count) >= MAX_CALLS:
                problem = f"{self.test} made {MAX_CALLS:,} calls to `impl`, and had not finished."
                advice = "Is there an endless loop? If not, make fewer."
                raise Accident("timeout", f"{problem} {advice}")
            if cases[-1:] != [case]:
                self.printed = ""
            self.printed += printed
            try:
                arguments = accepted(function, *given)
            except ValueError as error:
                return str(error), None
            answer = self.version.answer(function, arguments)
            self.calls.append(Call(function, (), arguments, answer))
            self.called.add(function)
            cases.append(case)
            return "", answer

        asked, request = Call(self.test, (), {}), (self.test, functions, self.seed, shrink)
        case, about, nearly_true = impl.run_test(asked, request, reply)
        if case is not None:
            self.calls = [call for call, number in zip(self.calls, cases) if number == case]
            self.printed += asked.printed
            self.failure = self._error(impl)
            self.about = about if about in range(len(self.calls)) else None
            self.nearly_true = bool(nearly_true)
        return self

    def _error(self, impl: Impl) -> Accident:
        try:
            impl.ask(Call(self.test, (), {}), "raise_failure")
        except Accident as accident:
            if accident.kind == "error":
                return accident
            raise
        raise Accident("crash", "Your test failed, but gave no error.")
