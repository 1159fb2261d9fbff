"""Whose version of each function the lab uses: the learner's, or the reference."""

import contextlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from checker.course import Course, Exercise, built_in
from checker.demos.learner import Learner
from checker.demos.versions import Broken, Version, Versions, references
from checker.runtime.child.code import Code
from checker.runtime.pool import Pool
from checker.runtime.worker import Cancelled
from checker.workspace.folder import Folder
from checker.workspace.notebooks.places import placed
from course.lab.panels import PANELS
from course.lab.settings import Settings

# For each entry of the "Run on" menu, the verdicts with which a learner's function is used.
MODES = {"passing": ["passes"], "mine": ["passes", "fails"], "reference": []}


def exercises_used(course: Course) -> list[Exercise]:
    functions = {function for panel in PANELS.values() for function in panel.functions}
    return [exercise for exercise in course.exercises if functions.intersection(exercise.functions)]


def all_references(course: Course) -> Versions:
    """The lesson is whole even if an assignment leaves some exercises out."""
    exercises = {e.id: e for e in (*built_in().exercises, *course.exercises)}
    return references(Course(tuple(exercises.values())))


@dataclass(frozen=True)
class SourceChoice:
    """One snapshot of the code, under one entry of the menu."""

    own: Mapping[str, Version]
    reference: Versions
    mode: str
    saved: Code | None  # What the folder holds now, which may be still to be checked.

    def version(self, function: str) -> Version:
        own = self.own.get(function)
        return own if own and own.verdict in MODES[self.mode] else self.reference(function)

    def answer(self, name: str, learner: Learner, values: dict[str, Any]) -> dict[str, Any]:
        """A panel's result or its problem, and whose code gave it."""
        panel = PANELS[name]
        answer = {"badges": list(map(self.badge, panel.functions))}
        try:
            return answer | {"result": panel.answer(learner, Settings(values))}
        except Broken as broken:
            detail = f"{broken.place}\n{broken.printed}".strip()
            return answer | {"problem": broken.problem, "detail": detail}

    def badges(self) -> dict[str, list[dict[str, Any]]]:
        return {name: list(map(self.badge, panel.functions)) for name, panel in PANELS.items()}

    def badge(self, function: str) -> dict[str, Any]:
        used = self.version(function)
        own = self.own.get(function) if self.mode != "reference" else None
        return {
            "name": function,
            "module": used.module,
            "stamp": used.stamp,
            "outdated": used.stamp != replace(used, code=self.saved or used.code).stamp,
            "own": used is own,
            "absent": used.module not in used.code.modules,
            "verdict": own.verdict if own else "unchecked",
            "reason": own.failure.message if own and own.failure else "",
        }


class Sources:
    """Checks a folder in the background. Code is used only along with its own verdicts."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.versions: dict[str, Version] = {}
        self.news = ""  # That a check is under way, or why it failed.
        self._exercises = exercises_used(folder.course)
        self.code: Code | None = None
        self._pool = Pool()
        self._branch = self._pool.branch()
        self._lock, self._checking = threading.Lock(), threading.Lock()

    def refresh(self) -> None:
        """Start checking the folder if it has changed."""
        with self._lock, contextlib.suppress(OSError):  # An editor may be replacing a file.
            if (code := self.folder.read()) != self.code:
                self._branch.close()
                self.code, self._branch = code, self._pool.branch()
                self.news = "Checking your code…"
                threading.Thread(target=self._check, args=[code, self._branch], daemon=True).start()

    def close(self) -> None:
        self._pool.close()

    def _check(self, code: Code, pool: Pool) -> None:
        results, news = [], ""
        try:
            with self._checking:
                results = self.folder.progress.check(code, self._exercises, pool)
        except Cancelled:
            return
        except Exception as error:  # The page must not say "Checking" for ever.
            news = f"Your code could not be checked. {error}"
        with self._lock:
            if code is self.code:
                checked = zip(self._exercises, (placed(result, code) for result in results))
                self.versions = {
                    f: Version(f, e.id, code, r) for e, r in checked for f in e.functions
                }
                self.news = news
