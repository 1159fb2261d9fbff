"""An assignment has two copies: the instructor's, and the students', which has no answers."""

from dataclasses import replace
from pathlib import Path

from checker.course import Course, assignment, built_in


def is_assignment(course: Course) -> bool:
    """Whether someone has set this course, and it is not just a learner's own workspace."""
    if not course.file:
        return False
    return course != built_in() or not (course.file.parent / "exercises").is_dir()


def for_students(course: Course) -> Course:
    kept = [exercise for exercise in course.exercises if not exercise.optional]
    return Course(
        tuple(replace(exercise, hints=exercise.hints[: course.hints]) for exercise in kept),
        course.file,
        course.title,
        handout=True,
        hints=course.hints,
        locate=course.locate,
        private_cases=course.private_cases,
    )


def for_instructor(course: Course) -> Course:
    """Grading and verifying need the solutions, even if they are told to use a student's copy."""
    exercises = tuple(replace(exercise, withheld=False) for exercise in course.exercises)
    return replace(course, exercises=exercises, handout=False)


def answers_given_away(course: Course) -> dict[Path, list[str]]:
    """The assignments near this one that set exercises which come filled in here."""
    if not course.file:
        return {}
    home, given = course.file.parent, {e.id for e in course.exercises if e.given}
    near = assignment.readable({*home.glob("*.toml"), *home.parent.glob(f"*/{assignment.NAME}")})
    return {
        other.file: shared
        for other in near
        if other.file and is_assignment(other) and not other.handout
        if (shared := [exercise.id for exercise in other.select(()) if exercise.id in given])
    }
