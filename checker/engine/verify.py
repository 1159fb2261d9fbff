"""Proves the course sound: right code passes, and stubs and known mistakes don't."""

import functools
import multiprocessing
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

from checker.course import Course, Exercise, built_in
from checker.course.stubs import stub
from checker.engine.checks import checks_of, hidden_checks_of
from checker.engine.diagnosis import wrong_versions
from checker.engine.failures import DiagnosisWarning, explain
from checker.engine.judge import Judge
from checker.engine.slips import sentence
from checker.engine.steps import step_check
from checker.mistakes.catalogue import Mistake
from checker.runtime.child.code import Code
from checker.runtime.child.subject import Outline
from checker.runtime.in_process import InProcess
from checker.runtime.worker import Worker

MIN_VARIANTS = 3


@dataclass
class Audit:
    id: str
    right: int = 0
    wrong: int = 0
    names: set[str] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)


def verify_all(course: Course, exercises: Sequence[Exercise], seeds: int) -> Iterator[Audit]:
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(functools.partial(verify, course, seeds=seeds), exercises)


def verify(course: Course, exercise: Exercise, seeds: int = 0) -> Audit:
    """An error in the author's files is one more fault, and ends the audit of this exercise."""
    audit = Audit(exercise.id)
    try:
        with warnings.catch_warnings(action="error", category=DiagnosisWarning):
            _audit(audit, course, exercise, seeds)
    except DiagnosisWarning as warning:
        audit.faults.append(sentence(warning.__context__ or warning, exercise.part("mistakes")))
    except Exception as error:
        audit.faults.append(sentence(error, exercise.id))
    return audit


def _audit(audit: Audit, course: Course, exercise: Exercise, seeds: int) -> None:
    if not exercise.solution.is_file():
        audit.faults.append(f"{exercise.solution} is missing")
        return
    # Another right version may import an exercise that this assignment has no need of.
    reference = Code.reference([*built_in().exercises, *course.exercises])
    versions = [exercise.solution, *filter(None, [exercise.fast_solution]), *exercise.variants]
    audit.right = len(versions)
    with Worker() as worker:
        for path in versions:
            code = reference.replacing({exercise.id: path.read_bytes()})
            if reason := _reason_to_fail(course, exercise, code, worker, seeds):
                audit.faults.append(f"{path.parent.name}/{path.name} does not pass: {reason}")
                if path == exercise.solution:  # The stub and the mistakes are built on it.
                    return
        worker.load(reference, exercise.id)
        for step in exercise.steps:
            if found := step_check(exercise, step).run(worker):
                audit.faults.append(f"the solution does not pass step_{step}: {found.error}")
        audit.faults += _faults_of_stub(course, exercise, reference, worker)
    if len(exercise.variants) < MIN_VARIANTS and not exercise.is_own:
        audit.faults.append(f"course/{exercise.id}/right needs {MIN_VARIANTS} right versions")
    for function, mistake in wrong_versions(exercise):
        audit.wrong += 1
        audit.names.add(mistake.entry.name)
        if fault := _fault_with(mistake, exercise, function, reference):
            audit.faults.append(f"{function}: {mistake.entry.name} {fault}")


def _reason_to_fail(
    course: Course, exercise: Exercise, code: Code, worker: Worker, seeds: int
) -> str:
    for seed in range(1, seeds + 1) or [0]:
        result = Judge(course, code, seed=seed).check(exercise, worker)
        if result.status != "passed":
            return result.failures[0].message if result.failures else "it is not finished"
    return ""


def _faults_of_stub(
    course: Course, exercise: Exercise, reference: Code, worker: Worker
) -> Iterator[str]:
    text = stub(exercise)
    result = Judge(course, reference.replacing({exercise.id: text.encode()})).check(
        exercise, worker
    )
    if (result.status != "todo" or result.passed) and not exercise.given:
        yield f"the stub should be to do, but is {result.status} and scores {result.score:g}"
    handed_out = exercise.home / "exercises" / exercise.file
    if handed_out.is_file() and handed_out.read_text(encoding="utf-8-sig") != text:
        yield f"exercises/{exercise.file} is not its solution's stub; `kata reset` writes that"


def _fault_with(mistake: Mistake, exercise: Exercise, function: str, reference: Code) -> str:
    """Run a catalogued mistake as if a learner had written it. It is the course's own code."""
    runner = InProcess({function: mistake})
    runner.load(reference, exercise.id)
    checks = [*checks_of(exercise)[function], *hidden_checks_of(exercise)[function]]
    found = next(filter(None, (check.run(runner) for check in checks)), None)
    if found is None:
        return "is not caught"
    failure = explain(exercise, reference, runner, found, Outline())
    if not (name := failure.mistake):
        return f"is caught, but can't be told from other wrong code: {failure.problem}"
    return "" if name in (mistake.entry.name, mistake.entry.family) else f"is named {name}"
