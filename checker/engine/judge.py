"""The verdict on each exercise of one snapshot of code."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace

from checker.course import Course, Exercise
from checker.course.imports import reached
from checker.engine.checks import Check, Counterexample, checks_of, hidden_checks_of
from checker.engine.failures import describe, explain, failed_import
from checker.engine.impl import Impl
from checker.engine.misfits import find_misfit
from checker.engine.notes import notes_on
from checker.engine.report import Failure, Result
from checker.engine.stand_ins import StandIns
from checker.engine.steps import first_bad_step
from checker.engine.syntax import too_new
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.child.subject import Outline
from checker.runtime.worker import Runner

SECOND_HANG = 0.4  # Seconds for a function that calls one which has timed out already.


class Judge:
    """Checks each exercise at most once, so make a new Judge when the code changes.

    Results that are `known` are taken on trust. A grader gives a private `seed`: a function that
    passes must then also pass on cases drawn from it, and pass the hidden checks. Seed 0 adds
    only the hidden checks.
    """

    def __init__(
        self,
        course: Course,
        code: Code,
        known: Mapping[str, Result] | None = None,
        seed: int | None = None,
    ) -> None:
        self.course, self.code, self.seed = course, code, seed
        self.results = dict(known or {})
        self._locks = {exercise.id: threading.Lock() for exercise in course.exercises}
        self._failed: dict[tuple[str, str], tuple[Counterexample, Outline]] = {}
        self._hung: set[str] = set()
        self._stuck: dict[str, int] = {}  # Modules whose import has timed out, and at which line.

    def check(self, exercise: Exercise, runner: Runner) -> Result:
        """If the exercise fails, the earlier work that it uses is searched for the cause."""
        with self._locks[exercise.id]:
            if exercise.id not in self.results:
                result = self.check_alone(exercise, runner)
                if result.failures:
                    self._look_upstream(exercise, runner, result)
                self.results[exercise.id] = result
            return self.results[exercise.id]

    def check_alone(
        self, exercise: Exercise, runner: Runner, functions: Sequence[str] = ()
    ) -> Result:
        """The result of these functions, or of all. No other exercise is checked, or blamed."""
        result = Result(exercise.id, "todo", 0.0, exercise.points)
        if exercise.id not in self.code.modules:
            result.todo.append(exercise.file)
            return result
        try:
            outlines = self._load(exercise, runner)
        except Accident as accident:
            if unwritten := self.unwritten(accident):
                result.todo.append(unwritten)
            else:
                result.failures.append(failed_import(exercise, self.code, accident, runner.printed))
            imports = set(runner.imports)
        else:
            functions = functions or exercise.functions
            imports = self._check_functions(exercise, functions, runner, outlines, result)
        result.imports = sorted(imports - {exercise.id})
        if result.failures:
            result.status = "failed"
        elif not result.todo:
            result.status = "passed"
        return result

    def passes(self, exercise: Exercise, function: str, runner: Runner, seconds: float = 0) -> bool:
        """The verdict on one function, with no time spent on explaining it."""
        try:
            self._load(exercise, runner)
        except Accident:
            return False
        return not self._first_failure(exercise, function, runner, seconds, [])

    def is_broken(self, exercise: Exercise, runner: Runner) -> bool:
        """Whether an exercise's module can't be imported, through a fault of its own."""
        try:
            self._load(exercise, runner)
        except Accident as accident:
            return accident.module in (exercise.id, "") and not accident.absent
        return False

    def locate(self, result: Result, runner: Runner) -> Result:
        """A result with the line of each failure, and the edit, wherever a search finds them."""
        from checker.engine.locate import locate  # Here, because no verdict waits for it.

        exercise = self.course[result.id]
        found = [locate(self.code, exercise, f, runner, self.seed) for f in result.failures]
        return replace(result, failures=found)

    def unwritten(self, accident: Accident) -> str:
        """The stub or file that an accident ran into, if that is all that is wrong."""
        if accident.kind == "todo":
            return f"{accident.problem} in {accident.module}.py"
        return f"{accident.absent}.py" if accident.absent in self.course else ""

    def _load(self, exercise: Exercise, runner: Runner) -> dict[str, Outline]:
        try:
            outlines = runner.load(
                self.code, exercise.id, stuck=self._stuck, sealed=exercise.withheld
            )
        except Accident as accident:
            if accident.kind == "timeout" and accident.module:
                self._stuck[accident.module] = accident.line
            raise
        # What passes in a hand-out must pass for the grader too.
        for module in reached(self.code.modules, exercise.id) if exercise.withheld else []:
            if refusal := too_new(module, self.code.modules[module]):
                raise refusal
        return outlines

    def _first_failure(
        self, exercise: Exercise, function: str, runner: Runner, seconds: float, passes: list[Impl]
    ) -> Counterexample | None:
        """The learner's own cases come first, and only they add to `passes`."""
        public = checks_of(exercise)[function]
        for check in public:
            if found := check.run(runner, seconds, passes=passes):
                return found
        if self.seed is None:
            return None
        hidden = hidden_checks_of(exercise)[function]
        rounds: list[tuple[Sequence[Check], int]] = [(hidden, 0)]
        if self.seed:
            rounds = [(public, self.seed), *rounds, (hidden, self.seed)]
        attempts = (check.run(runner, seconds, seed) for checks, seed in rounds for check in checks)
        return next(filter(None, attempts), None)

    def _check_functions(
        self,
        exercise: Exercise,
        functions: Sequence[str],
        runner: Runner,
        outlines: dict[str, Outline],
        result: Result,
    ) -> set[str]:
        """Fill in the result. Gives the modules that were imported along the way."""
        found: dict[str, Counterexample] = {}
        for function in functions:
            seconds = SECOND_HANG if self._may_hang(outlines.get(function, Outline())) else 0.0
            passes: list[Impl] = []
            first = self._first_failure(exercise, function, runner, seconds, passes)
            if first is None:
                result.passed.append(function)
                result.notes += [
                    n for n in notes_on(exercise, function, passes) if n not in result.notes
                ]
            elif isinstance(first.error, Accident) and (stub := self.unwritten(first.error)):
                if stub not in result.todo:
                    result.todo.append(stub)
            else:
                found[function] = first
                if first.kind == "timeout":
                    self._hung.add(f"{exercise.id}.{function}")
        result.score = round(exercise.points * len(result.passed) / len(exercise.functions), 6)
        imports = set(runner.imports)

        # Explaining comes after all the checks, so that its calls can't affect a verdict.
        for function, first in found.items():
            outline = outlines.get(function, Outline())
            self._failed[exercise.id, function] = first, outline
            culprit = _culprit(outline, [result])
            if culprit or self._may_hang(outline):
                failure = describe(exercise, self.code, first, outline)
            else:
                failure = explain(exercise, self.code, runner, first, outline)
            if culprit:
                _blame(failure, culprit)
            failure.function = function
            failure.hidden = first.check not in checks_of(exercise)[function]
            result.failures.append(failure)
        if exercise.steps and not result.passed:
            self._point_at_step(exercise, runner, outlines, result)
        return imports

    def _point_at_step(
        self, exercise: Exercise, runner: Runner, outlines: dict[str, Outline], result: Result
    ) -> None:
        """Show the first step that is wrong or unwritten, in place of the function it leads to."""
        whole = next(iter(result.failures), None)
        if whole and whole.hidden:
            return
        if not (found := first_bad_step(exercise, runner, outlines, only_called=bool(whole))):
            return
        step, function = found.calls[-1].function, exercise.functions[-1]
        if isinstance(found.error, Accident) and (stub := self.unwritten(found.error)):
            result.todo = [] if whole else [stub]
            return
        failure = explain(exercise, self.code, runner, found, outlines[step])
        failure.function = function  # The mark is still this function's.
        if whole:
            failure.check = whole.check
        else:
            failure.check, failure.cause = checks_of(exercise)[function][0].name, step
            self._failed[exercise.id, function] = found, outlines[step]
        result.failures = [failure]

    def _may_hang(self, outline: Outline) -> bool:
        """Whether a function calls one that has timed out already."""
        return not self._hung.isdisjoint(outline.calls[1:])

    def _look_upstream(self, exercise: Exercise, runner: Runner, result: Result) -> None:
        earlier = self.course.exercises[: self.course.exercises.index(exercise)]
        upstream = [self.check(other, runner) for other in earlier if other.id in result.imports]
        result.blocked_by = [other.id for other in upstream if other.failures]
        if result.blocked_by:
            result.status = "blocked"
        for failure in (f for f in result.failures if f.function):
            found, outline = self._failed[exercise.id, failure.function]
            if culprit := _culprit(outline, upstream):
                _blame(failure, culprit)
            elif not failure.cause:
                self._blame_a_misfit(exercise, failure, found, runner)

    def _blame_a_misfit(
        self, exercise: Exercise, failure: Failure, found: Counterexample, runner: Runner
    ) -> None:
        """Two functions may each be right, and yet not work together."""
        seconds = SECOND_HANG if failure.kind == "timeout" else 0.0

        def passes(code: Code) -> bool:
            judge = Judge(self.course, code, seed=self.seed)
            return judge.passes(exercise, failure.function, runner, seconds)

        stand_ins = StandIns(self.course, self.code, exercise, failure.function)
        if culprit := find_misfit(stand_ins, found.calls[-1], runner, passes):
            _blame(failure, culprit, culprit.advice)


def _culprit(outline: Outline, results: Sequence[Result]) -> Failure | None:
    """The failure of the first function known to be wrong that this one calls."""
    for result in results:
        for failure in result.failures:
            if f"{result.id}.{failure.function}" in outline.calls[1:]:
                return failure
    return None


def _blame(failure: Failure, culprit: Failure, advice: str = "") -> None:
    """Point at the function to change. A name for the caller's behaviour would be false."""
    failure.mistake, failure.mistakes, failure.cause = None, [], culprit.cause or culprit.function
    failure.advice = advice or (
        f"{failure.function} calls {culprit.function}, which is wrong. Fix {failure.cause} first."
    )
    failure.file, failure.line, failure.source = culprit.file, culprit.line, culprit.source
