"""A workspace: a folder with `exercises/` in it. A checkout of this repository is one."""

import sys
from dataclasses import dataclass
from pathlib import Path

from checker.course import HOME, Course, CourseError, assignment, built_in
from checker.workspace.backups import Backups


@dataclass(frozen=True)
class Workspace:
    root: Path
    course: Course

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    @property
    def state(self) -> Path:
        """Where progress and backups are kept."""
        return self.root / ".kata"

    @classmethod
    def find(cls, start: Path | None = None) -> "Workspace":
        """The nearest workspace at or above a folder; failing that, the one that we run from."""
        start = (start or Path.cwd()).absolute()
        installed_in = [Path(sys.prefix).parent] if Path(sys.prefix).name == ".venv" else []
        for folder in [start, *start.parents, HOME, *installed_in]:
            if (folder / assignment.NAME).is_file():
                return cls(folder, assignment.read(folder / assignment.NAME))
            if any(folder.glob("exercises/e[0-9]*_*.py")):
                return cls(folder, assignment.runnable(built_in()))
        return cls(start, built_in())

    def require_exercises(self) -> Path:
        if not self.exercises.is_dir():
            raise CourseError(
                f"There is no exercises folder in {self.root}. "
                "Go to your workspace, or make one with `kata init DIR`."
            )
        return self.exercises

    def backups(self) -> Backups:
        """For a command that replaces files, which must be run from inside the workspace."""
        if not Path.cwd().is_relative_to(self.root):
            raise CourseError(f"This folder is in no workspace. Go to yours, or to {self.root}.")
        if (self.root / assignment.NAME).is_file():
            self.exercises.mkdir(exist_ok=True)
        self.require_exercises()
        return Backups(self.root)
