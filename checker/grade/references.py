"""An instructor's own solutions and checks: whether they are sound, and which are secret."""

from dataclasses import replace
from pathlib import Path

from checker.course import Course, CourseError, Exercise, built_in
from checker.engine.checks import checks_of, hidden_checks_of
from checker.engine.judge import Judge
from checker.engine.reference import is_replayed
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits
from checker.runtime.worker import Worker
from checker.terminal import render

# More than `kata check` allows, so that what only just passed there passes here.
LIMITS = Limits(Limits.seconds * 4 / 3, Limits.total_seconds * 4 / 3, Limits.megabytes + 256)

STANDS_IN = "Fix it first: a solution stands in for missing or wrong work that others import."


def try_references(course: Course, seed: int) -> list[str]:
    """Stop at a fault in an instructor's files that could cost marks, and warn of any other.

    Our own checks and solutions are proved in CI.
    """
    for exercise in course.select(()):
        if is_replayed(exercise):
            raise CourseError(
                f"{exercise.solution} is missing, and a hand-out's recorded answers cover only the "
                "public cases. Use the kata.toml that lies beside your solutions."
            )
    used = [e for e in course.exercises if not e.optional and e.solution.is_file()]
    if not (theirs := [e for e in used if _is_theirs(e) or (e.hidden_checks and e.is_set)]):
        return []
    code, warnings = Code.reference([*built_in().exercises, *course.exercises]), []
    with Worker(LIMITS) as worker:
        for exercise in theirs:
            load_checks(exercise)
            result = Judge(course, code, seed=seed).check(exercise, worker)
            may_stand_in = exercise != used[-1]
            if result.todo and may_stand_in:
                raise CourseError(f"{exercise.solution} lacks {result.todo[0]}. {STANDS_IN}")
            for failure in result.failures:
                problem = f"{exercise.solution} fails {failure.check}"
                details = render.plain(render.failure(failure, Path(exercise.solution.parent.name)))
                if not Judge(course, code, seed=0).check(exercise, worker).failures:
                    raise CourseError(
                        f"{problem} on a private case, so right answers may lose marks too. "
                        f"Fix the check or the solution.\n\n{details}"
                    )
                if not failure.function:
                    problem = f"{exercise.solution} can't be imported"
                if not failure.function or (may_stand_in and not failure.hidden):
                    raise CourseError(f"{problem}. {STANDS_IN}\n\n{details}")
                warnings.append(f"Warning: {problem}. `kata verify` says more.")
    return warnings


def _is_theirs(exercise: Exercise) -> bool:
    """Whether an instructor wrote its reference."""
    if not exercise.own_solution:
        return False
    ours = replace(exercise, own_solution=None).solution
    is_ours = ours.is_file() and ours.read_bytes() == exercise.solution.read_bytes()
    return exercise.is_own or not is_ours


def is_private(exercise: Exercise) -> bool:
    """Whether its reference is one that students can't get: not ours, and not handed out."""
    return not exercise.given and _is_theirs(exercise)


def load_checks(exercise: Exercise) -> None:
    """A fault in the checks stops the grading, and is not held against any student."""
    checks_of(exercise)
    hidden_checks_of(exercise)
