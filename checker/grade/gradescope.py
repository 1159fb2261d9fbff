"""What the autograder runs on Gradescope: one submission in, results.json out."""

import contextlib
import json
import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from checker.course import PACKAGE, Course, CourseError, assignment
from checker.files import write_whole
from checker.grade.autograder import SEED
from checker.grade.feedback import explanation
from checker.grade.marking import mark
from checker.grade.marks import Mark
from checker.grade.references import LIMITS
from checker.grade.sandbox import Sandbox, bubblewrap, outside_the_worker
from checker.grade.seed import read_seed
from checker.grade.submission import submission_at

SECONDS = 540.0  # The platform gives no marks at all after 600.
DEFAULT_MB, GRADER_MB = 768, 256
MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
MORE_CHECKS = "This exercise also has hidden checks. Its mark comes with their results."


def results(root: Path) -> dict[str, Any]:
    """Grade the submission in the platform's folder."""
    start = time.monotonic()
    course = assignment.read(root / "source" / assignment.NAME)
    seed = read_seed(root / "source" / SEED) if course.private_cases else 0
    submission = submission_at(root / "submission", course)
    limits = replace(LIMITS, megabytes=min(LIMITS.megabytes, _megabytes() - GRADER_MB))
    os.chdir("/tmp")
    with _sandbox(root).start(limits) as worker:
        alarm = threading.Timer(SECONDS, worker.close)
        alarm.daemon = True
        alarm.start()
        marks = mark(course, submission.versions, worker, seed)
    notes = submission.settled(marks).notes
    if submission.readable and submission.passed_over and not any(m.score for m in marks):
        notes.append(f"These were not graded: {', '.join(submission.passed_over)}.")
    return {
        "score": round(sum(mark.score for mark in marks), 4),
        "execution_time": round(time.monotonic() - start),
        "output": "\n".join(notes),
        "output_format": "text",
        "tests": list(tests(marks, course)),
    }


def tests(marks: Sequence[Mark], course: Course) -> Iterator[dict[str, Any]]:
    """One for each exercise. Hidden checks make it two: what students see now, and the mark."""
    waits = course.hidden_visibility != "visible"
    # That a reference stood in for one of these would tell of its hidden result.
    secret = {f"{m.id}.{f.function}" for m in marks for f in m.failures if f.hidden and waits}
    for full in marks:
        exercise = course[full.id]
        name = f"{exercise.id}: {exercise.title}"
        shown = replace(full, swapped=[name for name in full.swapped if name not in secret])
        if not (waits and exercise.hidden_checks):
            yield _test(name, shown, exercise.points)
            continue
        now = _test(name, replace(_without_hidden(shown), score=0.0), 0.0)
        yield now | {"output": f"{now['output']}\n\n{MORE_CHECKS}"}
        later = _test(f"{name} (with hidden checks)", full, exercise.points)
        yield later | {"visibility": course.hidden_visibility}


def _without_hidden(mark: Mark) -> Mark:
    failures = [failure for failure in mark.failures if not failure.hidden]
    is_clear = not (failures or mark.todo or mark.trouble)
    return replace(mark, failures=failures, status="passed" if is_clear else mark.status)


def _test(name: str, mark: Mark, points: float) -> dict[str, Any]:
    return {
        "name": name,
        "score": mark.score,
        "max_score": points,
        "status": "passed" if mark.status == "passed" else "failed",
        "output": explanation(mark),
        "output_format": "text",
    }


def _sandbox(root: Path) -> Sandbox:
    """Bubblewrap if the container allows it, or else a user who can open only Python's files."""
    with contextlib.suppress(CourseError):
        return bubblewrap()
    if sys.platform != "linux" or os.geteuid() != 0 or not PACKAGE.is_relative_to(root / "venv"):
        raise CourseError("Without bubblewrap, the autograder must be run as root, after setup.sh.")
    private = [path for path in root.iterdir() if path.name != "venv"]
    private += outside_the_worker()
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    root.chmod(0o755)
    sandbox = Sandbox(other_user=True)
    if fault := sandbox.fault():
        raise CourseError(f"Submissions can't be run as another user with no network: {fault}")
    return sandbox


def _megabytes() -> int:
    """The container's memory. Past it the platform kills the grader, and not just the worker."""
    for file in MEMORY_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            if (megabytes := int(Path(file).read_bytes()) >> 20) < 2**20:
                return max(megabytes, 2 * GRADER_MB)
    return DEFAULT_MB


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    (folder / "results").mkdir(exist_ok=True)
    write_whole(folder / "results" / "results.json", json.dumps(results(folder), indent=1).encode())
