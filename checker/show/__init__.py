"""Pictures of what a learner's code computes. An exercise's picture.py registers one.

    drawing = subjects()["jack"].draw(references(course), capacity=10)
    drawing.text(), drawing.figure(), drawing.image("png")

Importing this module is quick: the subjects, and NumPy with them, load when they are asked for.
"""

import contextlib
import functools
from typing import TYPE_CHECKING

from checker.course import CourseError, built_in
from checker.course.parts import part_of

if TYPE_CHECKING:
    from checker.show.picture import PictureSubject

NO_PICTURES = "The exercises of this hand-out have no pictures."


@functools.cache
def subjects() -> "dict[str, PictureSubject]":
    """Every subject by its name, in the order of the course."""
    from checker.show.picture import REGISTERED

    for exercise in built_in().exercises:
        part_of(exercise, "picture")
    return {subject.name: subject for subject in sorted(REGISTERED, key=lambda s: s.exercises)}


def subject_named(name: str) -> "PictureSubject":
    """A subject, by its own name or by that of an exercise which it illustrates."""
    with contextlib.suppress(CourseError, KeyError):
        return subjects().get(name) or subjects()[subject_for(built_in().find(name).id) or ""]
    others = f"Choose from {', '.join(subjects())}." if subjects() else NO_PICTURES
    raise CourseError(f"There is no picture of {name!r}. {others}")


def subject_for(exercise_id: str) -> str | None:
    """The subject of `kata show` that goes with an exercise, if there is one."""
    return next((s.name for s in subjects().values() if exercise_id in s.exercises), None)
