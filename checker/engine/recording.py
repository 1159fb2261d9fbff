"""Records what `reference` answers on the public cases, so that a hand-out needs no solution."""

from collections.abc import Iterable

from checker.course import CourseError, Exercise
from checker.course.check_files import with_helpers
from checker.engine.reference import RECORDED, Reference, as_file, is_replayed, recorded_file


def recorded_answers(exercises: Iterable[Exercise]) -> dict[str, bytes]:
    """A file for each exercise whose public checks take `reference`, by its path in a workspace."""
    files = {}
    for exercise in exercises:
        name = f"{RECORDED}/{recorded_file(exercise).name}"
        if is_replayed(exercise):
            files[name] = recorded_file(exercise).read_bytes()
        elif answers := _record(exercise):
            files[name] = as_file(answers)
    return files


def _record(exercise: Exercise) -> dict[str, bytes]:
    if not any(b"reference" in text for text in with_helpers(exercise.checks).values()):
        return {}  # Importing every file of checks would be slow.
    from checker.engine.checks import checks_of  # Here, because Hypothesis is slow to import.
    from checker.engine.steps import step_check

    checks = [check for group in checks_of(exercise).values() for check in group]
    checks += [step_check(exercise, step) for step in exercise.steps]
    # Both are new, so that the record holds nothing that a hidden check or a private case asked.
    recorder, solution = Reference(exercise), Reference(exercise)
    for check in checks:
        if check.takes_reference and (found := check.using(recorder).run(solution)):
            raise CourseError(f"{exercise.solution} fails {check.name}: {found.error}")
    return recorder.answers
