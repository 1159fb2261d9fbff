"""A workspace: a folder with `exercises/` in it. A checkout of this repository is one."""

from dataclasses import dataclass
from pathlib import Path

from checker.course import HOME, Course, CourseError, built_in
from checker.stubs import stub

MARKER = "kata.toml"
FORMAT = 1

SETTINGS = f"""\
# This file marks a kata workspace.
format = {FORMAT}
"""
PYTEST_INI = """\
[pytest]
testpaths = tests
addopts = -p checker.pytest_plugin --import-mode=importlib
"""
README = """\
# Bellman katas

Run `kata` in this folder. It names the file in `exercises/` to edit, and checks your work.
The checks are in `tests/katas/`, and `kata --help` lists the other commands.
"""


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
        """The nearest workspace at or above a folder; failing that, the checker's own checkout."""
        start = (start or Path.cwd()).absolute()
        for folder in [start, *start.parents, HOME]:
            if (folder / MARKER).is_file() or any(folder.glob("exercises/e[0-9]*_*.py")):
                return cls(folder, built_in())
        return cls(start, built_in())

    def require_exercises(self) -> Path:
        if not self.exercises.is_dir():
            raise CourseError(
                f"There is no exercises folder in {self.root}. "
                "Go to your workspace, or make one with `kata init DIR`."
            )
        return self.exercises


def create(root: Path, course: Course) -> tuple[list[Path], list[Path]]:
    """Write a workspace's files. Gives those written, and those kept because they were there."""
    files = {
        MARKER: SETTINGS,
        "README.md": README,
        "pytest.ini": PYTEST_INI,
        ".gitignore": "__pycache__/\n.*_cache/\n.hypothesis/\n.kata/\n.venv/\n",
        "exercises/__init__.py": "",
    }
    for exercise in course.exercises:
        files[f"exercises/{exercise.file}"] = stub(exercise)
        files[f"tests/katas/{exercise.checks.name}"] = exercise.checks.read_text(encoding="utf-8")
    written, kept = [], []
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
            written.append(path)
        except FileExistsError:
            kept.append(path)
    return written, kept
