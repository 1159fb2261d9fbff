"""The course: its exercises in order, and where their files are."""

import functools
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parent.parent
# In a checkout the course's folders lie beside this package; a wheel carries them inside it.
HOME = PACKAGE / "_course" if (PACKAGE / "_course").is_dir() else PACKAGE.parent
COURSE = HOME / "course"
STUBS = "tests/stubs"  # The files as they are handed out, where there is no solution to cut.
HANDOUT_SETTINGS = "course/handout.toml"  # A hand-out's wheel has this: what it was packed for.
MAX_HINTS = 3
GRADING_PYTHON = "3.11"


class CourseError(Exception):
    """A request, or a file, that makes no sense. The message is for the user."""


@dataclass(frozen=True)
class Track:
    """A series of exercises beside the main course. Their ids start with its letter."""

    letter: str
    title: str
    after: str  # The id of the exercise that it opens after.


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    chapter: str
    functions: tuple[str, ...]
    hints: tuple[str, ...]
    needs: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()  # Helpers in the stub that lead up to its function, for no mark.
    points: float = 1.0
    examples: int = 20  # How many cases Hypothesis draws for each check.
    purpose: str = ""  # What the step is for, where a list of titles would not show it.
    skippable: bool = False  # Nothing later needs it. Ask `Course.may_skip`.
    home: Path = HOME
    track: Track | None = None
    optional: bool = False  # It is in a track and not set, so it is checked only by name.
    # The rest come from an assignment file.
    is_own: bool = False  # An instructor added it.
    given: bool = False  # It is not set, but comes filled in because another needs it.
    own_solution: Path | None = None
    handed_out: Path | None = None  # A workspace's copy of the file as the student got it.
    hidden_checks: Path | None = None
    withheld: bool = False  # This is a student's copy of an assignment that sets it.
    may_locate: bool = True  # The edit that fixes the learner's code may be shown.

    @property
    def file(self) -> str:
        return f"{self.id}.py"

    @property
    def is_set(self) -> bool:
        return not (self.given or self.optional)

    @property
    def solution(self) -> Path:
        """If the answer is withheld there is no such file, whichever checker is installed."""
        if self.withheld:
            return self.home / "withheld" / self.file
        return self.own_solution or self.home / "solutions" / self.file

    @property
    def fast_solution(self) -> Path | None:
        path = self.solution.parent / "fast" / self.file
        return path if path.is_file() else None

    @property
    def answers(self) -> Path:
        """Those to the predictions that the lesson asks for, if it asks for any."""
        return self.folder / "answers.txt"

    @property
    def lesson(self) -> Path:
        """The file that the stub is cut from. Another solution does not change the lesson."""
        if self.handed_out or self.given or self.is_own:
            return self.handed_out or self.solution
        original = self.home / "solutions" / self.file
        return original if original.is_file() else self.home / STUBS / self.file

    @property
    def checks(self) -> Path:
        return self.home / "tests" / "katas" / f"test_{self.file}"

    @property
    def folder(self) -> Path:
        return self.home / "course" / self.id

    def part(self, name: str) -> Path:
        """A module of its folder, such as "mistakes". An instructor's may be in tests/NAME/."""
        by_kind = self.home / "tests" / name / self.file
        return by_kind if by_kind.is_file() else self.folder / f"{name}.py"

    @property
    def variants(self) -> list[Path]:
        """Other right versions of the module."""
        folders = self.folder / "right", self.home / "tests" / "variants" / self.id
        return [] if self.withheld else sorted(p for f in folders for p in f.glob("*.py"))


@dataclass(frozen=True)
class LatePolicy:
    """What lateness costs, each in percent."""

    percent: float = 0.0
    percent_per_day: float = 0.0
    max_percent: float = 100.0


@dataclass(frozen=True)
class Course:
    exercises: tuple[Exercise, ...]
    # The rest come from an assignment file.
    file: Path | None = field(default=None, compare=False)
    title: str = ""
    late: LatePolicy | None = None
    handout: bool = False  # The file is a student's copy.
    hints: int = 2  # How many of an exercise's hints a hand-out has.
    locate: bool = False  # Students may see the edit that fixes their code.
    private_cases: bool = True  # Grading also draws cases that students have not seen.
    hidden_visibility: str = "after_published"  # When Gradescope shows the hidden checks' results.

    def __getitem__(self, id: str) -> Exercise:
        return self._by_id[id]

    def __contains__(self, id: str) -> bool:
        return id in self._by_id

    @functools.cached_property
    def _by_id(self) -> dict[str, Exercise]:
        return {exercise.id: exercise for exercise in self.exercises}

    @property
    def points(self) -> float:
        return round(sum(exercise.points for exercise in self.select(())), 6)

    @property
    def summary(self) -> str:
        return f"{counted(len(self.select(())), 'exercise')} for {counted(self.points, 'point')}"

    @property
    def tracks(self) -> list[Track]:
        return list(dict.fromkeys(e.track for e in self.exercises if e.track))

    @property
    def is_whole(self) -> bool:
        """Whether this is all of the main course, and not a student's copy of an assignment."""
        main = {exercise.id for exercise in built_in().select(())}
        return not self.handout and main <= {exercise.id for exercise in self.select(())}

    def may_skip(self, exercise: Exercise) -> bool:
        """What an assignment sets is never skipped."""
        return exercise.skippable and self.is_whole

    def find(self, name: str) -> Exercise:
        """The exercise with this name, number or file, or with this part of a name.

        The tracks are searched only if nothing else fits.
        """
        part = Path(name).name.removesuffix(".py").lower().replace("-", "_")
        if part in self:
            return self[part]
        main = [exercise for exercise in self.exercises if not exercise.track]
        found = _matching(part, main) or _matching(part, self.exercises)
        if not found:
            raise CourseError(f"No exercise matches {name!r}. `kata list` shows them all.")
        if len(found) > 1:
            raise CourseError(f"{name!r} could be {' or '.join(e.id for e in found)}.")
        return found[0]

    def select(self, names: tuple[str, ...]) -> list[Exercise]:
        """The named exercises in course order, or all that are set if none is named.

        A track's letter names all of its exercises.
        """
        if not names:
            return [exercise for exercise in self.exercises if exercise.is_set]
        wanted = set()
        for name in names:
            track = [e for e in self.exercises if e.track and e.track.letter == name.lower()]
            wanted |= {exercise.id for exercise in track or [self.find(name)]}
        return [exercise for exercise in self.exercises if exercise.id in wanted]


def _matching(part: str, exercises: Sequence[Exercise]) -> list[Exercise]:
    if number := re.fullmatch(r"([a-z]?)0*([0-9]+)", part):
        return [e for e in exercises if re.match(rf"{number[1] or 'e'}0*{number[2]}(_|$)", e.id)]
    exact = [e for e in exercises if part and part == e.id.partition("_")[2]]
    return exact or [e for e in exercises if part and part in e.id]


def counted(number: float, noun: str) -> str:
    return f"{number:,g} {noun}{'s' * (number != 1)}"


def read_exercise(entry: dict[str, Any], home: Path) -> Exercise:
    """An `[[exercise]]` table of a manifest, whose files are under `home`."""
    lists = {key: tuple(value) for key, value in entry.items() if isinstance(value, list)}
    return Exercise(**{**entry, **lists}, home=home)


@functools.cache
def built_in() -> Course:
    """The main course, then the tracks."""
    manifest, exercises = _toml(COURSE / "course.toml"), []
    for part in [*manifest["chapter"], *manifest["track"]]:
        for id in part["exercises"]:
            shared = {
                "chapter": part["title"],
                "purpose": part.get("purpose", {}).get(id, ""),
                "skippable": id in part.get("skippable", []),
            }
            if "after" in part:
                shared |= {"track": Track(id[0], part["title"], part["after"]), "optional": True}
            entry = _toml(COURSE / id / "exercise.toml")
            exercises.append(read_exercise({"id": id, **shared, **entry}, HOME))
    return Course(tuple(exercises))


def _toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
