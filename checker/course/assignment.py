"""`kata.toml`: which exercises are set, for how many points, and what an instructor has added."""

import contextlib
import keyword
import math
import re
import tomllib
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from checker.course.imports import imports_of
from checker.course.manifest import (
    HANDOUT_SETTINGS,
    HOME,
    MAX_HINTS,
    STUBS,
    Course,
    CourseError,
    Exercise,
    LatePolicy,
    built_in,
    read_exercise,
)

NAME = "kata.toml"
FORMAT = 1
HIDDEN = "tests/hidden"
VISIBILITIES = ("hidden", "after_due_date", "after_published", "visible")  # Gradescope's words.
GIVEN = " (given)"

# Each of these is a field of Course.
SETTINGS = {
    "title": str,
    "handout": bool,
    "locate": bool,
    "private_cases": bool,
    "hidden_visibility": str,
}
KEYS = {"format": int, "solutions": str, "given": list, "points": dict, "exercise": list}
KEYS |= {**SETTINGS, "hints": int, "late": dict}
EXERCISE_KEYS = {
    "id": str,
    "title": str,
    "chapter": str,
    "functions": list,
    "needs": list,
    "hints": list,
    "points": object,
    "examples": int,
}
KINDS = {
    bool: "true or false",
    int: "a whole number",
    str: "text in quotes",
    list: "a list",
    dict: "a table",
}


def read(path: Path) -> Course:
    """The course that a file describes, if this checker can run it."""
    return runnable(described(path))


def runnable(course: Course) -> Course:
    """A hand-out's checker knows every exercise by name, but has the files of only its own."""
    if absent := [e.id for e in course.exercises if not (e.is_own or e.checks.is_file())]:
        raise CourseError(
            f"This checker came with a hand-out that does not have {absent[0]}. Put back the "
            f"{NAME} that you were given, and start with the `python kata.py` beside it."
        )
    return course


def described(path: Path) -> Course:
    """The course that a file describes: the exercises that are set, and those that they need."""
    try:
        return _course(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.absolute())
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path} is not valid TOML: {error}.") from error
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from error


def readable(paths: Iterable[Path]) -> Iterator[Course]:
    """The courses of those of these files that are assignment files."""
    for path in sorted(paths):
        with contextlib.suppress(CourseError, OSError):
            yield read(path)


def as_toml(course: Course) -> str:
    """A file that describes this course. It names no folder of solutions, and no late policy.

    Nor does it have `hints`. The wheel holds that, so an older hand-out can update from this one.
    """
    import tomli_w

    table: dict[str, Any] = {"format": FORMAT}
    for key in SETTINGS:
        if (value := getattr(course, key)) != getattr(Course, key):
            table[key] = value
    if given := [exercise.id for exercise in course.exercises if exercise.given]:
        table["given"] = given
    if course.handout or _outline(course) != _outline(built_in()):
        table["points"] = {exercise.id: exercise.points for exercise in course.select(())}
    if own := [exercise for exercise in course.exercises if exercise.is_own]:
        keys = [key for key in EXERCISE_KEYS if key != "points"]
        untagged = [replace(e, title=e.title.removesuffix(GIVEN)) for e in own]
        table["exercise"] = [{key: getattr(e, key) for key in keys} for e in untagged]
    return "# This file marks a kata workspace.\n" + tomli_w.dumps(table)


def _outline(course: Course) -> list[tuple[str, float, bool]]:
    return [(exercise.id, exercise.points, exercise.given) for exercise in course.exercises]


def _course(settings: dict[str, Any], file: Path) -> Course:
    if isinstance(version := settings.get("format"), int) and version != FORMAT:
        raise CourseError(
            f"it has format {version}, and this checker reads format {FORMAT}. "
            "Install the release of the checker that it was written for."
        )
    _check_keys(settings, KEYS, "the file")
    if settings.get("hidden_visibility", "hidden") not in VISIBILITIES:
        raise CourseError(f"`hidden_visibility` must be one of {', '.join(VISIBILITIES)}.")
    hints = settings.get("hints", 0)
    if isinstance(hints, bool) or not 0 <= hints <= MAX_HINTS:
        raise CourseError(f"`hints` must be a whole number from 0 to {MAX_HINTS}, not {hints!r}.")
    course, home = built_in(), file.parent
    if (packed_for := HOME / HANDOUT_SETTINGS).is_file():  # No edit to the file can change these.
        settings |= tomllib.loads(packed_for.read_text(encoding="utf-8"))
    elif settings.get("handout"):
        settings.setdefault("hints", _hints_in_wheel(home))
    for entry in settings.get("exercise", []):
        own = _own_exercise(entry, home, course)
        # An instructor's exercise may have had its id before a track did. It keeps it.
        kept = [e for e in course.exercises if own.id not in (e.id, *e.needs)]
        course = Course((*kept, own))

    folder = home / Path(settings.get("solutions", "solutions")).expanduser()
    if "solutions" in settings and not any(folder.glob("*.py")):
        raise CourseError(f"there are no solutions in {folder}.")
    course = Course(tuple(_with_files(e, folder, home, course) for e in course.exercises))

    given = {course.find(str(name)).id for name in settings.get("given", [])}
    whole = "points" not in settings
    points = {e.id: e.points for e in course.select(()) if e.is_own or whole}
    points = {id: value for id, value in points.items() if id not in given}
    points |= _points(settings.get("points", {}), course)
    if not points:
        raise CourseError("no exercise is set. Under [points], write lines like `e04 = 2`.")
    if both := sorted(given.intersection(points)):
        raise CourseError(f"{both[0]} can't both be given and earn points.")
    exercises = _narrowed(course, points, given, whole)
    if settings.get("handout"):
        locate, hints = settings.get("locate", False), settings["hints"]
        exercises = [_students_copy(e, locate, hints) for e in exercises]
    late = _late_policy(settings["late"]) if "late" in settings else None
    options = {key: settings[key] for key in [*SETTINGS, "hints"] if key in settings}
    return Course(tuple(exercises), file, late=late, **options)


def _hints_in_wheel(home: Path) -> int:
    """How many a hand-out was made with. One whose wheel does not say has them all."""
    for wheel in home.glob("vendor/bellman_katas-*.whl"):
        with contextlib.suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(wheel) as archive:
            packed_for = archive.read(f"checker/_course/{HANDOUT_SETTINGS}").decode()
            return int(tomllib.loads(packed_for)["hints"])
    return MAX_HINTS


def _late_policy(table: dict[str, Any]) -> LatePolicy:
    _check_keys(table, dict.fromkeys(vars(LatePolicy()), object), "[late]")
    for key, value in table.items():
        if type(value) not in (int, float) or not 0 <= value <= 100:
            raise CourseError(f"`{key}` in [late] must be a number from 0 to 100, not {value!r}.")
    return LatePolicy(**table)


def _narrowed(
    course: Course, points: Mapping[str, float], given: set[str], with_tracks: bool
) -> list[Exercise]:
    wanted = {*points, *given}
    for exercise in reversed(course.exercises):
        if exercise.id in wanted:
            wanted.update(exercise.needs)
    exercises = []
    for e in course.exercises:
        if e.id in points:
            exercises.append(replace(e, points=points[e.id], optional=False))
        elif e.id in wanted:
            title = e.title + GIVEN
            exercises.append(replace(e, points=0.0, given=True, optional=False, title=title))
        elif with_tracks:
            exercises.append(e)
    return exercises


def _students_copy(exercise: Exercise, locate: bool, hints: int) -> Exercise:
    if not exercise.is_own:  # An instructor's own hints were cut when the file was written.
        exercise = replace(exercise, hints=exercise.hints[:hints])
    if exercise.is_set:
        return replace(exercise, withheld=True, may_locate=locate)
    if exercise.given:
        return replace(exercise, own_solution=exercise.handed_out or exercise.own_solution)
    return exercise


def _points(table: dict[str, Any], course: Course) -> dict[str, float]:
    points: dict[str, float] = {}
    for name, value in table.items():
        if name in KEYS and name not in course:
            raise CourseError(f"the line for `{name}` must come before [points].")
        for exercise in course.select((name,)):
            if exercise.id in points:
                raise CourseError(f"{exercise.id} is under [points] twice.")
            points[exercise.id] = _worth(value, name)
    return points


def _worth(value: Any, name: str) -> float:
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise CourseError(f"the points of {name} must be a number, 0 or more, not {value!r}.")
    return float(value)


def _own_exercise(entry: Any, home: Path, earlier: Course) -> Exercise:
    if not isinstance(entry, dict):
        raise CourseError("each exercise of your own is a table that starts with [[exercise]].")
    _check_keys(entry, EXERCISE_KEYS, "an [[exercise]]")
    id, functions = entry.get("id", ""), entry.get("functions", [])
    if not re.fullmatch(r"[a-z][a-z0-9_]*", id) or keyword.iskeyword(id):
        raise CourseError(f'an [[exercise]] needs an id such as "e30_my_topic", not {id!r}.')
    if id in earlier and not earlier[id].track:
        raise CourseError(f"there is already an exercise {id}. Set its points under [points].")
    if not functions or not all(isinstance(f, str) and f.isidentifier() for f in functions):
        raise CourseError(f"{id} needs `functions`, a list of the names of its graded functions.")
    if entry.get("examples", 1) < 1:
        raise CourseError(f"{id} needs at least 1 for `examples`.")
    checked = {
        "hints": [str(hint) for hint in entry.get("hints", [])] or ["This exercise has no hints."],
        "needs": [earlier.find(str(name)).id for name in entry.get("needs", [])],
        "points": _worth(entry.get("points", 1), id),
        "is_own": True,
    }
    return read_exercise({"title": id, "chapter": "More exercises", **entry, **checked}, home)


def _with_files(exercise: Exercise, solutions: Path, home: Path, course: Course) -> Exercise:
    """The exercise with this folder's own files, where it has them."""
    if (original := home / STUBS / exercise.file).is_file():
        exercise = replace(exercise, handed_out=original)
    if (hidden := home / HIDDEN / exercise.checks.name).is_file():
        exercise = replace(exercise, hidden_checks=hidden)
    solution = solutions / exercise.file
    if not solution.is_file():
        return replace(exercise, own_solution=solution) if exercise.is_own else exercise
    imports = {name.partition(".")[0] for name in imports_of(solution.read_bytes())}
    earlier = [e.id for e in course.exercises[: course.exercises.index(course[exercise.id])]]
    needs = tuple(id for id in earlier if id in exercise.needs or id in imports)
    return replace(exercise, own_solution=solution, needs=needs)


def _check_keys(table: dict[str, Any], kinds: Mapping[str, type], where: str) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise CourseError(f"{where} can't have `{key}`. Its keys are {', '.join(kinds)}.")
        if not isinstance(value, kinds[key]):
            raise CourseError(f"`{key}` in {where} must be {KINDS[kinds[key]]}, not {value!r}.")
