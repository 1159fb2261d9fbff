"""One student's marks, by two rules.

A function earns its share if it passes as it was handed in, or with references in place of the
earlier graded functions that it calls. An exercise earns what its best version earns.
"""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from checker.course import Course, Exercise
from checker.engine.judge import Judge
from checker.engine.report import Result
from checker.engine.stand_ins import StandIns
from checker.grade.choice import Version
from checker.grade.marks import Feedback, Mark, feedback_on, known_stubs, without_its_text
from checker.grade.references import is_private, load_checks
from checker.runtime.child.accidents import printable
from checker.runtime.worker import Cancelled, Worker

NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(?!exercises\b)(\w{1,40})")


@dataclass
class Outcome:
    """How one function did. It has passed if there is no failure, and nothing is left to do."""

    failures: list[Feedback]
    todo: list[str]
    swapped: list[str] = field(default_factory=list)
    locate: Callable[[], list[Feedback]] | None = None

    @property
    def passed(self) -> bool:
        return not (self.failures or self.todo)


@dataclass
class Attempt:
    """One version of an exercise, beside one choice of the student's other files."""

    exercise: Exercise
    number: int
    code: Version
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    trouble: str = ""

    @property
    def passes(self) -> int:
        return sum(outcome.passed for outcome in self.outcomes.values())

    @property
    def rank(self) -> tuple[int, int]:
        """In a tie, the student is told about the version that only a hidden check fails."""
        return self.passes, sum(f.hidden for o in self.outcomes.values() for f in o.failures)

    def mark(self) -> Mark:
        exercise, outcomes = self.exercise, self.outcomes.values()
        score = round(exercise.points * self.passes / len(exercise.functions), 6)
        # A module that can't be imported fails each of its functions in the same way.
        failures = list({f.function: f for o in outcomes for f in o.failures}.values())
        todo = list(dict.fromkeys(stub for outcome in outcomes for stub in outcome.todo))
        status = "failed" if failures else "todo" if todo else "passed" if outcomes else "ungraded"
        swapped = list(dict.fromkeys(name for outcome in outcomes for name in outcome.swapped))
        absent = sorted({name for f in failures for name in NO_MODULE.findall(f.problem)})
        return Mark(
            exercise.id, status, score, failures, todo, swapped, self.trouble, absent, self.number
        )


def mark(
    course: Course, versions: Mapping[str, Sequence[Version]], worker: Worker, seed: int = 0
) -> list[Mark]:
    """The marks of the exercises that are set. Close the worker to leave the rest ungraded.

    Code can read a reference that runs beside it, and keep it for later. So an instructor's own
    solutions come last, each after its own function, and no text from those runs is passed on.
    """
    marking, exercises = Marking(course, worker, seed), course.select(())
    for exercise in exercises:
        load_checks(exercise)
        marking.in_public(exercise, versions[exercise.id])
    if any(map(is_private, course.exercises)):
        for exercise in exercises:
            marking.in_private(exercise)
    if course.locate:  # Last, because the search puts pieces of right answers in the sandbox.
        marking.locate()
    return [marking.best(exercise.id).mark() for exercise in exercises]


class Marking:
    def __init__(self, course: Course, worker: Worker, seed: int) -> None:
        self.course, self.worker, self.seed = course, worker, seed
        # A student need not hand in what came filled in.
        given = [e for e in course.exercises if e.given and e.solution.is_file()]
        self.given = {exercise.id: exercise.solution.read_bytes() for exercise in given}
        self.attempts: dict[str, list[Attempt]] = {}
        self.judges: dict[frozenset[tuple[str, bytes]], Judge] = {}
        self.is_broken = functools.cache(lambda judge, exercise: judge.is_broken(exercise, worker))

    def best(self, id: str) -> Attempt:
        """The first of those that rank highest, unless one that was not finished may beat it."""
        best = max(self.attempts[id], key=lambda attempt: attempt.rank)
        trouble = "" if self._is_perfect(id) else max(a.trouble for a in self.attempts[id])
        return replace(best, trouble=trouble)

    def in_public(self, exercise: Exercise, versions: Sequence[Version]) -> None:
        """Judge each version beside its own neighbours, then beside the best earlier work."""
        earlier = {id: self.best(id).code for id in self.attempts}
        attempts = self.attempts[exercise.id] = []
        for number, own in enumerate(versions):
            version = replace(own, modules={**self.given, **own.modules})
            for code in (version, version.beside(earlier, exercise.id)):
                if not (self._is_perfect(exercise.id) or any(a.code == code for a in attempts)):
                    attempts.append(attempt := Attempt(exercise, number, code))
                    with _noting_trouble(attempt):
                        self._as_handed_in(attempt)
                        for function in exercise.functions:
                            self._with_references(attempt, function, private=False)

    def in_private(self, exercise: Exercise) -> None:
        for function in exercise.functions:
            for attempt in self.attempts[exercise.id]:
                if not (attempt.trouble or self._is_perfect(exercise.id)):
                    with _noting_trouble(attempt, "the grader could not finish"):
                        self._with_references(attempt, function, private=True)

    def locate(self) -> None:
        """Add the line and the edit to the feedback."""
        with contextlib.suppress(Cancelled):  # Time has run out, and the marks stand.
            for id in self.attempts:
                for outcome in self.best(id).outcomes.values():
                    if outcome.failures and outcome.locate:
                        outcome.failures = outcome.locate()

    def _is_perfect(self, id: str) -> bool:
        return any(a.passes == len(a.exercise.functions) for a in self.attempts[id])

    def _judge(self, code: Version) -> Judge:
        """There is one for each set of modules, so that it remembers which of them hang."""
        key = frozenset(code.modules.items())
        return self.judges.setdefault(key, Judge(self.course, code, seed=self.seed))

    def _as_handed_in(self, attempt: Attempt) -> None:
        exercise, code = attempt.exercise, attempt.code
        result = self._judge(code).check_alone(exercise, self.worker)
        attempt.outcomes = {f: self._outcome(result, f, code) for f in exercise.functions}

    def _with_references(self, attempt: Attempt, function: str, private: bool) -> None:
        """First for the functions that fail, which shows this one's own mistake. Then for all."""
        exercise, code, outcomes = attempt.exercise, attempt.code, attempt.outcomes
        if outcomes[function].passed or exercise.id not in code.modules:
            return
        public = StandIns(self.course, code, exercise, function, lambda e: not is_private(e))
        stand_ins = StandIns(self.course, code, exercise, function) if private else public
        broken = [other.id for other in public.imported if self.is_broken(self._judge(code), other)]
        failing = self._failing(public)

        def mixed(names: list[str]) -> Version | None:
            """The code with references for these, unless that has been tried in an earlier pass."""
            modules = stand_ins.replacing(names, broken).modules
            tried = public.replacing(names, broken) if private else code
            return None if modules == tried.modules else replace(code, modules=modules)

        if first := mixed(failing):
            result = self._judge(first).check_alone(exercise, self.worker, [function])
            outcome = self._outcome(result, function, first)
            if private:
                outcome = self._censored(outcome, outcomes[function], attempt)
            outcome.swapped = [] if outcome.todo else _swapped(stand_ins, failing)
            if not outcome.failures or outcome.failures != outcomes[function].failures:
                outcomes[function] = outcome  # Otherwise the references made no difference.

        everything = list(dict.fromkeys([*failing, *stand_ins.called]))
        second = None if outcomes[function].passed or everything == failing else mixed(everything)
        if second and self._judge(second).passes(exercise, function, self.worker):
            outcomes[function] = Outcome([], [], _swapped(stand_ins, everything))

    def _failing(self, stand_ins: StandIns) -> list[str]:
        """The earlier functions that have not earned their marks, as this code has them."""

        def passes(function: str, home: Exercise) -> bool:
            source = stand_ins.code.modules.get(home.id, b"")
            if not home.is_set:
                return home.solution.is_file() and source == home.solution.read_bytes()
            same = [a for a in self.attempts[home.id] if a.code.modules.get(home.id) == source]
            return any(a.outcomes[function].passed for a in same if a.outcomes)

        return [name for name, home in stand_ins.homes.items() if not passes(name, home)]

    def _censored(self, outcome: Outcome, safe: Outcome, attempt: Attempt) -> Outcome:
        id, code = attempt.exercise.id, attempt.code
        failures = [without_its_text(f, safe.failures, id, code) for f in outcome.failures]
        return Outcome(failures, known_stubs(outcome.todo, self.course))

    def _outcome(self, result: Result, function: str, code: Version) -> Outcome:
        if function in result.passed:
            return Outcome([], [])
        own = replace(result, failures=[f for f in result.failures if f.function in ("", function)])

        def feedback(result: Result) -> list[Feedback]:
            return [feedback_on(failure, result.id, code) for failure in result.failures]

        def locate() -> list[Feedback]:
            return feedback(self._judge(code).locate(own, self.worker))

        return Outcome(feedback(own), [] if own.failures else result.todo, locate=locate)


def _swapped(stand_ins: StandIns, replaced: list[str]) -> list[str]:
    """Those of the student's graded functions that made a difference."""
    homes = {name: stand_ins.homes[name] for name in stand_ins.called if name in replaced}
    used = filter(stand_ins.has_reference, homes)
    return [f"{homes[name].id}.{name}" for name in used if homes[name].is_set]


@contextlib.contextmanager
def _noting_trouble(attempt: Attempt, words: str = "") -> Iterator[None]:
    """A fault of the grader must not cost the other exercises."""
    try:
        yield
    except (Cancelled, Exception) as error:
        cause = "time ran out" if isinstance(error, Cancelled) else repr(error)
        attempt.trouble = words or printable(cause, 200)
