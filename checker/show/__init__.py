"""Pictures of what a learner's code computes. Each file in `pictures/` registers one.

    drawing = subjects()["jack"].draw(references(course), capacity=10)
    drawing.text(), drawing.figure(), drawing.image("png")

Importing this module is quick: the subjects, and NumPy with them, load when they are asked for.
"""

import functools
import importlib
import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checker.show.picture import PictureSubject


@functools.cache
def subjects() -> "dict[str, PictureSubject]":
    """Every subject by its name, in the order of the course."""
    from checker.show.picture import REGISTERED

    for module in pkgutil.iter_modules([str(Path(__file__).with_name("pictures"))]):
        importlib.import_module(f"{__name__}.pictures.{module.name}")
    return {subject.name: subject for subject in sorted(REGISTERED, key=lambda s: s.exercises)}


def subject_for(exercise_id: str) -> str | None:
    """The subject of `kata show` that goes with an exercise, if there is one."""
    return next((s.name for s in subjects().values() if exercise_id in s.exercises), None)
