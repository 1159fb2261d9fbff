"""What answers a check's `reference`: the solution, or in a hand-out its recorded answers.

The solution runs in a worker of its own, which no learner's code ever enters.
"""

import atexit
import base64
import functools
import hashlib
import json
import threading
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from checker.course import CourseError, Exercise, built_in
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.child.subject import Outline
from checker.runtime.child.wire import pack, unpack_result
from checker.runtime.watchdog import Limits
from checker.runtime.worker import Runner, Worker

RECORDED = "tests/recorded"
LIMITS = Limits(seconds=30.0, total_seconds=1e9)  # One worker may serve a whole class.
_one_at_a_time = threading.Lock()


class NotRecorded(BaseException):
    """A hand-out has no answer to this call, so the case can't be judged there."""


class NoAnswer(CourseError):
    """The solution failed on a call."""


class Reference(Runner):
    """Answers each request once, and then from memory."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.printed, self.imports = "", set()
        self.answers = _read(recorded_file(exercise)) if is_replayed(exercise) else {}

    def load(self, *_: Any, **__: Any) -> dict[str, Outline]:
        raise TypeError("A reference runs only its own solution.")

    def ask(self, request: str, *arguments: Any, seconds: float = 0.0) -> Any:
        key = hashlib.sha256(pack((request, _portable(arguments)))).hexdigest()[:32]
        if key not in self.answers:
            self.answers[key] = zlib.compress(pack(self._solve(request, arguments)))
        return unpack_result(zlib.decompress(self.answers[key]))

    def _solve(self, request: str, arguments: tuple[Any, ...]) -> Any:
        exercise = self.exercise
        if is_replayed(exercise):
            raise NotRecorded
        if not exercise.solution.is_file():
            missing = recorded_file(exercise) if exercise.withheld else exercise.solution
            raise CourseError(f"The checks of {exercise.id} need {missing}, which is missing.")
        with _one_at_a_time:
            worker = _worker()
            try:
                if worker.loaded != (self._code, exercise.id):
                    worker.load(self._code, exercise.id)
                return worker.ask(request, *arguments)
            except Accident as accident:
                worker.loaded = None
                problem = f"{exercise.solution} fails as `reference`: {accident.problem}"
                raise NoAnswer(problem) from None

    @functools.cached_property
    def _code(self) -> Code:
        own = Code.read(self.exercise.solution.parent)
        return Code(own.folder, {**Code.reference(built_in().exercises).modules, **own.modules})


@functools.cache
def reference_for(exercise: Exercise) -> Reference:
    return Reference(exercise)


def recorded_file(exercise: Exercise) -> Path:
    return exercise.home / RECORDED / f"{exercise.id}.json"


def is_replayed(exercise: Exercise) -> bool:
    """A solution that comes filled in is not run either: it may import one that is withheld."""
    can_run = exercise.solution.is_file() and not exercise.given
    return not can_run and recorded_file(exercise).is_file()


def as_file(answers: Mapping[str, bytes]) -> bytes:
    """It is text, so that a change of line endings does no harm."""
    texts = {key: base64.b64encode(answer).decode() for key, answer in answers.items()}
    return json.dumps(texts, indent=0).encode()


def _portable(value: Any) -> Any:
    """A value as on a desktop: in a browser, NumPy's default integer is smaller."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype == np.intp:
        return value.astype(np.int64)
    if type(value) in (list, tuple):
        return type(value)(map(_portable, value))
    return {key: _portable(item) for key, item in value.items()} if type(value) is dict else value


def _read(path: Path) -> dict[str, bytes]:
    try:
        return {key: base64.b64decode(text) for key, text in json.loads(path.read_bytes()).items()}
    except (AttributeError, TypeError, ValueError) as error:
        raise CourseError(f"{path} is damaged. Copy it from the hand-out again.") from error


@functools.cache
def _worker() -> Worker:
    worker = Worker(LIMITS)
    atexit.register(worker.close)
    return worker
