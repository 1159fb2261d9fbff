"""Finds an exercise's checks and runs them, on the same cases in every front end."""

import contextlib
import copy
import functools
import inspect
import sys
import threading
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np

from checker.course import CourseError, Exercise
from checker.course.parts import import_file
from checker.engine.impl import Call, Impl
from checker.engine.reference import NoAnswer, NotRecorded, reference_for
from checker.engine.slips import sentence, slips_in
from checker.runtime.child.accidents import Accident
from checker.runtime.child.harness import Enough, ignore_local_constants
from checker.runtime.worker import Runner

HYPOTHESIS = "6.179.0"  # As in pyproject.toml.
if hypothesis.__version__ != HYPOTHESIS:
    raise CourseError(
        f"The checks need Hypothesis {HYPOTHESIS}, since {hypothesis.__version__} would draw other "
        f"cases. Run: {sys.executable} -m pip install hypothesis=={HYPOTHESIS}"
    )
ignore_local_constants()

# Shrinking is bounded by work and not by time, so that it ends on the same case under any load.
SHRINK_TRIES, SHRINK_LINES, SHRINK_HANGS = 60, 300_000, 2
MANY_LINES = 20_000
NOT_JUDGED = "Some cases could not be judged here, as their answers are not in the hand-out."
Case = dict[str, Any]


@dataclass
class Counterexample:
    check: "Check"
    index: int  # Among the check's cases.
    error: AssertionError | Accident
    calls: list[Call]
    seed: int = 0  # That the cases were drawn from.
    lines: int = 0  # How many of the learner's lines its last call runs, once that is measured.

    @property
    def kind(self) -> str:
        return self.error.kind if isinstance(self.error, Accident) else "wrong"

    @property
    def is_slow(self) -> bool:
        """Whether further calls like these need a longer deadline."""
        return self.lines > MANY_LINES


class Check:
    """One test function. Hypothesis draws its cases once, and is called again only to shrink.

    Seed 0 gives the cases that learners see. Any other draws new ones.
    """

    def __init__(self, test: Any, examples: int) -> None:
        self.name: str = test.__name__
        self.body, self.draws = test, hypothesis.is_hypothesis_test(test)
        parameters = list(inspect.signature(test).parameters)  # Without those that are drawn.
        if "impl" not in parameters or set(parameters) - {"impl", "reference"}:
            raise CourseError(
                f"{self.name} must take `impl`, and besides it only `reference` and what @given "
                f"draws, but it takes ({', '.join(parameters)})."
            )
        self.takes_reference = "reference" in parameters
        self._reference: Runner | None = None
        self._test = test
        self._cases: dict[int, list[Case]] = {}
        self._lock = threading.Lock()  # A test holds its seed while it runs.
        if self.draws:
            # The test now hands each case to whatever is passed as `impl`.
            self.body = test.hypothesis.inner_test
            test.hypothesis.inner_test = lambda impl, reference=None, **case: impl(case)
            _settings(examples)(test)

    def using(self, reference: Runner) -> "Check":
        """The same check on the same cases, with this to answer for its `reference`."""
        check = copy.copy(self)
        check._reference = reference
        return check

    def cases(self, seed: int = 0) -> list[Case]:
        """The hand-picked examples, then the drawn ones."""
        if seed not in self._cases:
            cases: list[Case] = []
            with slips_in(f"Drawing the cases of {self.name}"):
                self._explore(cases.append, seed)
            self._cases[seed] = cases
        return self._cases[seed]

    def run(
        self, runner: Runner, seconds: float = 0.0, seed: int = 0, passes: list[Impl] | None = None
    ) -> Counterexample | None:
        """The first failure. With a seed, the hand-picked cases are left out: seed 0 has them.

        The record of each case that passes is added to `passes`.
        """
        seen = self.cases() if seed else []
        for index, case in enumerate(self.cases(seed)):
            if index < len(seen) and _same(case, seen[index]):
                continue
            if found := self.attempt(case, impl := Impl(runner, seconds)):
                return replace(found, index=index, seed=seed)
            if passes is not None:
                passes.append(impl)
        return None

    def attempt(self, case: Case, impl: Impl) -> Counterexample | None:
        try:
            self.play(impl, case)
        except NoAnswer:
            # If the solution can pass this case, then it was given a result of the learner's.
            assert self._reference
            self.play(Impl(self._reference), case)
            unusable = AssertionError("The result is not of the form asked for.")
            return Counterexample(self, 0, unusable, impl._calls)
        except CourseError:
            raise  # No learner is to blame.
        except Exception as error:
            if not impl._calls:
                raise CourseError(sentence(error, self.name)) from error
            if not isinstance(error, AssertionError | Accident):
                error = AssertionError(f"The result is not of the form asked for ({error!r}).")
            return Counterexample(self, 0, error, impl._calls)
        return None

    def play(self, impl: Any, case: Case) -> None:
        """Run the test on one case, or in a hand-out as far as the recorded answers go."""
        reference = {"reference": Impl(self._reference)} if self._reference else {}
        try:
            with np.errstate(all="ignore"):
                self.body(impl=impl, **reference, **case)
        except NotRecorded:
            impl.note(NOT_JUDGED)

    def shrink(self, found: Counterexample, runner: Runner) -> Counterexample:
        """The smallest failure of the same kind that a short search finds."""
        if found.kind not in ("wrong", "error"):
            return found
        smallest = found = replace(found, lines=_lines_run(found.calls[-1], runner))
        tries = min(SHRINK_TRIES, SHRINK_LINES // (found.lines * len(found.calls) + 1))
        seconds = 1.0 if found.is_slow else 0.3  # For each try, which must not hold up the answer.
        step, hangs = -1, 0

        def visit(case: Case) -> None:
            nonlocal smallest, step, hangs
            step += 1
            if step < found.index:
                return  # These passed a moment ago.
            if step > found.index + tries or hangs >= SHRINK_HANGS:
                raise Enough
            impl = Impl(runner, seconds)
            tried = found if step == found.index else self.attempt(case, impl)
            hangs += bool(tried and tried.kind in ("timeout", "crash"))
            if tried and tried.kind == found.kind:
                smallest = replace(found, error=tried.error, calls=tried.calls)
                raise AssertionError

        with contextlib.suppress(Enough, AssertionError, hypothesis.errors.Flaky):
            self._explore(visit, found.seed)
        return smallest

    def _explore(self, visit: Callable[[Case], None], seed: int) -> None:
        if not self.draws:
            return visit({})
        with self._lock:
            test = hypothesis.seed(zlib.crc32(self.name.encode()) + (seed << 32))(self._test)
            test(impl=visit, **({"reference": None} if self.takes_reference else {}))


def _same(one: Case, other: Case) -> bool:
    """A hand-picked example is the very same object under every seed."""
    return all(one[name] is other[name] for name in one)


def _lines_run(call: Call, runner: Runner) -> int:
    try:
        return Impl(runner).trace(call.function, *call.args, **call.kwargs).lines
    except Accident:  # It ends in an error, which is seldom far into a call.
        return 0


@functools.cache
def check_for(test: Any, exercise: Exercise) -> Check:
    with slips_in(test.__name__):
        check = _taken_over(test, exercise.examples)
    return check.using(reference_for(exercise)) if check.takes_reference else check


@functools.cache
def _taken_over(test: Any, examples: int) -> Check:
    """There is one Check for each test, since making it takes the test over."""
    return Check(test, examples)


def checks_of(exercise: Exercise) -> Mapping[str, list[Check]]:
    """Each function's checks, in the order of their file: those named `test_<function>_...`."""
    checks = _checks_in(exercise.checks, exercise)
    if unchecked := [function for function, found in checks.items() if not found]:
        raise CourseError(f"{exercise.checks} has no check named test_{unchecked[0]}_...")
    return checks


def hidden_checks_of(exercise: Exercise) -> Mapping[str, Sequence[Check]]:
    if not exercise.hidden_checks:
        return dict.fromkeys(exercise.functions, ())
    checks = _checks_in(exercise.hidden_checks, exercise)
    if not any(checks.values()):
        raise CourseError(f"{exercise.hidden_checks} has no check named test_<function>_...")
    return checks


def _checks_in(path: Path, exercise: Exercise) -> dict[str, list[Check]]:
    checks: dict[str, list[Check]] = {function: [] for function in exercise.functions}
    with slips_in(path):
        # Each number of examples needs its own copy, since a test takes its settings only once.
        for name, test in vars(import_file(path, exercise.examples)).items():
            if name.startswith("test_"):
                checks[function_of(name, exercise)].append(check_for(test, exercise))
    return checks


def function_of(check: str, exercise: Exercise) -> str:
    owners = [name for name in exercise.functions if f"{check}_".startswith(f"test_{name}_")]
    if not owners:
        raise CourseError(f"{check} must start with test_ and a function of {exercise.id}.")
    return max(owners, key=len)


def _settings(examples: int) -> hypothesis.settings:
    phase = hypothesis.Phase
    return hypothesis.settings(
        max_examples=examples,
        phases=[phase.explicit, phase.generate, phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
