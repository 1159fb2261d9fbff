"""A folder of exercise modules, with what is remembered about it.

Every command imports this, so each method imports what it needs, and help stays quick.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from checker.course import Course, Exercise
from checker.course.source import is_reference
from checker.workspace.backups import Backups
from checker.workspace.hints import Hints
from checker.workspace.root import Workspace

if TYPE_CHECKING:
    from checker.engine.cache import Verdicts
    from checker.engine.report import Result
    from checker.runtime.child.code import Code


@dataclass
class Folder:
    """Only a workspace's own `exercises/` has a `state` folder: other code leaves no trace."""

    course: Course
    path: Path
    state: Path | None = None

    @classmethod
    def of(cls, workspace: Workspace, impl: Path | None = None) -> Folder:
        if impl and impl.resolve() != workspace.exercises.resolve():
            return cls(workspace.course, impl.absolute())
        return cls(workspace.course, workspace.require_exercises(), workspace.state)

    @functools.cached_property
    def progress(self) -> Verdicts:
        from checker.engine.cache import Verdicts

        return Verdicts(self.course, self.state and self.state / "progress.json")

    @functools.cached_property
    def hints(self) -> Hints:
        return Hints(self.state and self.state / "hints.json")

    def read(self) -> Code:
        """The modules as they are now, with those that notebooks supply."""
        from checker.workspace.notebooks.reading import read_code

        return read_code(self.path, self.course, self.state)

    def first_unfinished(self, code: Code) -> Exercise | None:
        """Stored results settle this if they can. If not, what they leave open is checked.

        An exercise that was skipped does not count.
        """
        known = self.progress.fresh(code)
        passed = {id for id, result in known.items() if result.status == "passed"}
        left = [exercise for exercise in self.course.select(()) if exercise.id not in passed]
        while left:
            # One exercise usually settles it. The rest of its chapter costs little more to check.
            chapter = [exercise for exercise in left if exercise.chapter == left[0].chapter]
            batch = left[:1] if left[0].id in known else chapter
            for exercise, result in zip(batch, self.progress.check(code, batch)):
                if result.status != "passed" and not self._is_skipped(exercise, code):
                    return exercise
                left.remove(exercise)
        return None

    def _is_skipped(self, exercise: Exercise, code: Code) -> bool:
        from checker.workspace.skipping import skipped

        if not self.course.may_skip(exercise):
            return False
        results = self.progress.check(code, self.course.select(()))
        return exercise.id in skipped(self.course, {result.id: result for result in results})

    def latest_begun(self, code: Code) -> Exercise:
        """The exercise that the learner is in the middle of, or else the one just finished."""
        exercises = self.course.select(())
        if not (current := self.first_unfinished(code)):
            return exercises[-1]
        [result] = self.progress.check(code, [current])
        begun = result.score or result.failures
        return current if begun else exercises[max(exercises.index(current) - 1, 0)]

    def swapped(self, code: Code) -> dict[str, str]:
        """A note on each exercise that holds the reference solution, or began as it."""
        if not self.state:
            return {}
        notes, latest = {}, {}
        with contextlib.suppress(OSError):
            backups = [b for b in Backups(self.path.parent).undoable() if b.command != "update"]
            latest = {name: backup for backup in backups for name in backup.replaced}
        for exercise in (e for e in self.course.exercises if e.id in code.modules):
            name, source = f"exercises/{exercise.file}", code.modules[exercise.id]
            backup = latest.get(name)
            if is_reference(source, exercise):
                notes[exercise.id] = "swapped in"
            elif backup and backup.command == "swap" and source != backup.replaced[name]:
                notes[exercise.id] = "swapped in, then edited"
        return notes

    def as_json(self, code: Code, results: Sequence[Result]) -> dict[str, Any]:
        from checker.engine.report import as_json

        data, swapped = as_json(results), self.swapped(code)
        for exercise in data["exercises"]:
            exercise["swapped"] = exercise["id"] in swapped
        return data
