"""One run of a learner's test in the worker, with its calls answered here by one version."""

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
        request: tuple[Any, ...] = "start_test", self.test, functions, self.seed, shrink
        for _ in range(MAX_CALLS):
            kind, case, *call = impl.ask(asked := Call(self.test, (), {}), *request)
            if kind == "end":
                about, nearly_true = call
                break
            if cases[-1:] != [case]:
                self.printed = ""
            self.printed += asked.printed
            try:
                arguments = accepted(*call)
            except ValueError as error:
                request = "answer_test", str(error), None
                continue
            answer = self.version.answer(call[0], arguments)
            request = "answer_test", "", answer
            self.calls.append(Call(call[0], (), arguments, answer))
            self.called.add(call[0])
            cases.append(case)
        else:
            problem = f"{self.test} made {MAX_CALLS:,} calls to `impl`, and had not finished."
            raise Accident("timeout", f"{problem} Is there an endless loop? If not, make fewer.")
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
