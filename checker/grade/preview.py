"""A student's side of grading: what they hand in, and the marks that a grader will give it."""

import contextlib
import tempfile
from pathlib import Path

from checker.course import Course
from checker.engine.cache import digest
from checker.grade.marking import mark
from checker.grade.marks import Mark
from checker.grade.references import LIMITS
from checker.grade.submission import Submission, submission_at
from checker.runtime.worker import Worker
from checker.workspace.notebooks.reading import notebook_folders
from checker.workspace.root import Workspace


def work_in(workspace: Workspace) -> dict[str, bytes]:
    """The Python files and notebooks of the folders where a learner works."""
    folders = notebook_folders(workspace.require_exercises())
    found = [p for f in folders for end in ("py", "ipynb") for p in f.glob(f"[!.]*.{end}")]
    paths = sorted(path for path in found if path.is_file() and path != workspace.root / "kata.py")
    return {path.relative_to(workspace.root).as_posix(): path.read_bytes() for path in paths}


def preview(archive: Path, course: Course) -> tuple[Submission, list[Mark]]:
    """The code runs in an empty folder, on cases that `kata check` has not shown."""
    submission = submission_at(archive, course)
    seed = 0
    if course.private_cases:
        seed = int(digest(sorted(submission.code.modules.items()))[:15], 16)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty,
        contextlib.chdir(empty),
        Worker(LIMITS) as worker,
    ):
        marks = mark(course, submission.versions, worker, seed)
    return submission.settled(marks), marks
