"""An exercise that may be skipped counts as skipped once the learner has begun a later one."""

from collections.abc import Mapping

from checker.course import Course
from checker.engine.report import Result


def skipped(course: Course, results: Mapping[str, Result]) -> list[str]:
    """The ids of the exercises that the learner has left behind without passing them."""
    exercises, found = course.select(()), []
    for place, exercise in enumerate(exercises):
        if course.may_skip(exercise) and not _has_passed(results.get(exercise.id)):
            later = [results[e.id] for e in exercises[place + 1 :] if e.id in results]
            if any(result.score or result.failures for result in later):
                found.append(exercise.id)
    return found


def is_finished(course: Course, results: Mapping[str, Result]) -> bool:
    """Whether every exercise that is set has been passed or skipped."""
    left = [e.id for e in course.select(()) if not _has_passed(results.get(e.id))]
    return left == skipped(course, results)


def _has_passed(result: Result | None) -> bool:
    return result is not None and result.status == "passed"
