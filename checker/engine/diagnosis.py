"""Names the mistakes behind a counterexample, from how the function behaves on a few more calls."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from checker.course import CourseError, Exercise
from checker.course.parts import part_of
from checker.engine import patterns
from checker.engine.checks import Counterexample, checks_of
from checker.engine.plain_mistakes import plain_catalogue
from checker.engine.slips import slips_in
from checker.mistakes import HANGS, Catalogue, Trial
from checker.mistakes.catalogue import Mistake
from checker.mistakes.matching import Finding, Matcher
from checker.mistakes.sampled import Sampled
from checker.mistakes.table import Entry, table
from checker.mistakes.trials import raised
from checker.runtime.child.accidents import Accident
from checker.runtime.worker import Runner

MAX_HANGS = 3  # Each costs a whole deadline, so the rest of the panel is dropped.
QUICK, SLOW = 0.1, 1.0  # Seconds of processor time: for code that hangs, and code that is slow.
FRESH_CALLS = 8

Arguments = tuple[tuple[Any, ...], dict[str, Any]]


def catalogue_of(exercise: Exercise, function: str) -> Catalogue | None:
    """A file of mistakes has either Catalogues, each named for a function, or plain functions."""
    with slips_in(exercise.part("mistakes")):
        if not (module := part_of(exercise, "mistakes")):
            return None
        catalogues = {k: v for k, v in vars(module).items() if isinstance(v, Catalogue)}
        if not catalogues:
            return plain_catalogue(exercise, function, module)
    if catalogues.keys().isdisjoint(exercise.steps + exercise.functions):
        raise CourseError(f"{module.__file__} has no Catalogue with the name of a graded function.")
    return catalogues.get(function)


def wrong_versions(exercise: Exercise) -> Iterator[tuple[str, Mistake]]:
    """Every catalogued wrong version, with the name of the function that it can stand in for."""
    for function in exercise.functions:
        if catalogue := catalogue_of(exercise, function):
            for mistake in catalogue.mistakes:
                # The other styles only repeat a mistake.
                if not mistake.changes or (len(mistake.changes) == 1 and catalogue.shows(mistake)):
                    yield function, mistake


def diagnose(
    exercise: Exercise, found: Counterexample, runner: Runner, restart: Callable[[int], Any]
) -> Finding | None:
    """The strongest evidence decides. To say nothing is better than to give a wrong name."""
    call = found.calls[-1]
    if not (catalogue := catalogue_of(exercise, call.function)):
        return None
    prober = Prober(catalogue, runner, found)
    with np.errstate(all="ignore"):
        trials = prober.trials()
        if isinstance(catalogue, Sampled):
            return catalogue.finding(trials, patterns.exact)
        matcher = Matcher(catalogue, trials)
        return (
            matcher.single()
            or _pattern(exercise, call.function, prober, trials)
            or matcher.pair()
            or _earlier_calls(prober, trials[0], restart)
            or matcher.part()
            or matcher.sign()
        )


class Prober:
    """The learner's function, as its catalogue sees it."""

    def __init__(self, catalogue: Catalogue, runner: Runner, found: Counterexample) -> None:
        self.catalogue, self.runner, self.found = catalogue, runner, found
        self.seconds, self.hangs = catalogue.seconds, 0
        if found.kind == "timeout":
            self.seconds = min(self.seconds, QUICK)
        elif found.is_slow:
            self.seconds = max(self.seconds, SLOW)

    def trials(self) -> list[Trial]:
        """The case that is shown, then the panel."""
        call, error = self.found.calls[-1], self.found.error
        answer = error if isinstance(error, Accident) else call.result
        trials = [self._trial(call.args, call.kwargs, answer)]
        for args, want in zip(self.catalogue.panel, self.catalogue.wanted):
            if self.hangs < MAX_HANGS:
                trials.append(self.probe(args, {}, want))
        return trials

    def probe(self, args: tuple[Any, ...], kwargs: dict[str, Any], want: Any = None) -> Trial:
        try:
            answer = self.runner.call(self.found.calls[-1].function, args, kwargs, self.seconds)
        except Accident as accident:
            answer = accident
            if accident.kind == "timeout":  # With no error, it had to be killed, which is slow.
                self.hangs += 1 if accident.error else MAX_HANGS
        return self._trial(args, kwargs, answer, want)

    def _trial(
        self, args: tuple[Any, ...], kwargs: dict[str, Any], answer: Any, want: Any = None
    ) -> Trial:
        if want is None:
            want = self.catalogue.expected(args, kwargs)
        if not isinstance(answer, Accident):
            got = self.catalogue.seen(answer, args)
        elif answer.kind == "timeout":
            got = HANGS
        else:
            got = raised(answer.error or answer.kind, answer.problem)
        return Trial(args, kwargs, got, want, answer)


def _pattern(
    exercise: Exercise, function: str, prober: Prober, trials: list[Trial]
) -> Finding | None:
    """The first pattern that still holds on calls which played no part in finding it."""
    if not (names := [name for name, _ in patterns.exact(trials)]):
        return None
    fresh = [prober.probe(*arguments) for arguments in _fresh(exercise, function)]
    for name, number in patterns.exact(trials + fresh):
        if name in names:
            return Finding([Entry(name, table()[name].advice.format(number))])
    return None


def _earlier_calls(prober: Prober, first: Trial, restart: Callable[[int], Any]) -> Finding | None:
    """A call that is right in each of two new processes was spoiled by the calls before it."""

    def afresh(seed: int) -> Trial:
        try:
            restart(seed)
        except Accident:  # The module does not always import, so nothing can be said.
            return first
        return prober.probe(first.args, first.kwargs, first.want)

    if isinstance(first.got, str) or not first.wrong or afresh(1).wrong or afresh(2).wrong:
        return None
    return Finding([table()["depends-on-earlier-calls"]])


class StopCheck(BaseException):
    """Ends a check at its first call."""


def _fresh(exercise: Exercise, function: str) -> list[Arguments]:
    """Calls that a check would make, from the last cases that were drawn for it."""

    class CallRecorder:
        def __getattr__(self, name: str) -> Callable[..., NoReturn]:
            def call(*args: Any, **kwargs: Any) -> NoReturn:
                if name == function:
                    calls.append((args, kwargs))
                raise StopCheck

            return call

    calls: list[Arguments] = []
    for check in [check for check in checks_of(exercise).get(function, []) if check.draws][:1]:
        for case in check.cases()[-FRESH_CALLS:]:
            with contextlib.suppress(StopCheck):
                check.play(CallRecorder(), case)
    return calls
