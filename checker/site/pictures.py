"""The pictures that right code gives, drawn for the site, and a learner's own, as text."""

import functools
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from checker.course import COURSE, PACKAGE, Course, CourseError, built_in
from checker.demos.versions import Broken, checked, references
from checker.engine.cache import Verdicts, digest
from checker.files import write_whole
from checker.runtime.child.code import Code
from checker.runtime.pool import cores
from checker.show import subjects
from checker.show.picture import Drawing, PictureSubject

_verdicts = functools.cache(Verdicts)


def files(course: Course) -> dict[str, bytes]:
    """The picture of each exercise that has one, by its path in the site."""
    from checker.site.vendor import cache  # A browser has no use for it.

    wanted, solved = illustrated(course), _solved(course)
    if not all(exercise.solution.is_file() for exercise in solved.exercises):
        return {}  # This is a learner's checker.
    folder = cache() / "pictures" / _key(solved)
    folder.mkdir(parents=True, exist_ok=True)
    paths = {subject.name: folder / f"{subject.name}.svg" for subject in wanted.values()}
    with ThreadPoolExecutor(cores()) as threads:
        missing = [name for name, path in paths.items() if not path.is_file()]
        jobs = {threads.submit(_draw, name, solved): name for name in missing}
        for job in as_completed(jobs):  # Workers compute, but matplotlib needs a single thread.
            write_whole(paths[jobs[job]], job.result().image("svg"))
    return {
        f"pictures/{id}.svg": paths[subject.name].read_bytes() for id, subject in wanted.items()
    }


def illustrated(course: Course) -> dict[str, PictureSubject]:
    """Each exercise's subject. A hand-out has a subject only with the exercise that unlocks it."""
    ours = {exercise.id for exercise in course.exercises if not exercise.is_own}
    present = [subject for subject in subjects().values() if subject.exercises[0] in ours]
    return {id: subject for subject in present for id in subject.exercises if id in ours}


def show(course: Course, code: Code, request: dict[str, Any]) -> dict[str, Any]:
    """In the browser: what `kata show` prints for an exercise, or why there is nothing to draw."""
    if not (subject := illustrated(course).get(request["id"])):
        return {"text": "This exercise has no picture."}
    try:
        return {"text": subject.draw(checked(_verdicts(course), code)).text()}
    except Broken as broken:
        return {"text": f"There is no picture yet.\n{broken}"}


def _solved(course: Course) -> Course:
    """Every exercise, with the instructor's solution if there is one, and otherwise ours."""
    theirs = {e.id: replace(e, withheld=False) for e in course.exercises if not e.is_own}
    return Course(tuple(theirs.get(e.id, e) for e in built_in().exercises))


def _draw(name: str, solved: Course) -> Drawing:
    try:
        return subjects()[name].draw(references(solved))
    except Broken as broken:
        raise CourseError(f"The solutions can't draw the picture {name!r}. {broken}") from broken


def _key(solved: Course) -> str:
    """Changes with the solutions, and with the code that turns their results into pictures."""
    paths = [*COURSE.glob("*/picture.py"), *COURSE.glob("common/*.py")]
    paths += COURSE.glob("common/stories/*.py")
    for part in ("show", "demos", "oracle", "models"):
        paths += (PACKAGE / part).glob("*.py")
    sources = [path.read_bytes() for path in sorted(paths)]
    return digest(version("matplotlib"), Code.reference(solved.exercises).modules, *sources)
