"""Marks many submissions on all cores, and saves each result so that a later run can resume."""

import contextlib
import json
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path

from checker.course import Course, CourseError, built_in
from checker.engine.cache import digest, fingerprint
from checker.files import recall, write_whole
from checker.grade.choice import Version
from checker.grade.marking import mark
from checker.grade.marks import Mark
from checker.grade.references import LIMITS
from checker.grade.roster import Student
from checker.grade.sandbox import Sandbox
from checker.grade.submission import Submission, read_submission
from checker.runtime.child.code import Code
from checker.runtime.pool import Pool
from checker.workspace.wheel import contents

Graded = tuple[Student, Submission, list[Mark]]
Versions = dict[str, list[Version]]


@dataclass(frozen=True)
class Grader:
    """All that a submission's marks depend on, besides its code."""

    course: Course
    sandbox: Sandbox
    seed: int


class SavedMarks:
    """Marks on the disk, filed under everything that could change them."""

    def __init__(self, folder: Path, grader: Grader) -> None:
        course, self.folder = grader.course, folder
        references = Code.reference([*built_in().exercises, *course.exercises])
        solutions = references.modules.values()
        instructors = {e.hidden_checks.parent for e in course.exercises if e.hidden_checks}
        instructors |= {e.checks.parent for e in course.exercises if e.is_own}
        files = [contents(path, "") for path in sorted(instructors)]  # Data files too.
        settings = course.exercises, course.locate, grader.seed, bool(grader.sandbox.jail)
        self.basis = digest(fingerprint(course), settings, files, *solutions)

    def get(self, work: Versions) -> list[Mark] | None:
        with contextlib.suppress(LookupError, TypeError):  # There are none, or they are damaged.
            return [Mark.from_json(data) for data in recall(self._path(work))["marks"]]
        return None

    def put(self, work: Versions, marks: list[Mark]) -> None:
        if not any(mark.trouble for mark in marks):
            self.folder.mkdir(parents=True, exist_ok=True)
            data = json.dumps({"marks": [mark.as_json() for mark in marks]})
            write_whole(self._path(work), data.encode(), durable=False)

    def _path(self, work: Versions) -> Path:
        versions = [(id, version) for id in work for version in work[id]]
        hashes = [digest(id, v.paths, *v.modules.values()) for id, v in versions]
        return self.folder / f"{digest(self.basis, hashes)}.json"


def grade_all(
    students: Iterable[Student], grader: Grader, folder: Path, jobs: int
) -> Generator[Graded, None, None]:
    """Each student's marks, as they are ready. Only a few submissions are in memory at a time."""
    saved = SavedMarks(folder, grader)
    running: dict[Future[list[Mark]], tuple[Student, Submission]] = {}

    def finished() -> Iterator[Graded]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            student, submission = running.pop(future)
            saved.put(submission.versions, future.result())
            yield student, submission.settled(future.result()), future.result()

    with _processes(grader, jobs) as processes:
        for student in students:
            submission = read_submission(student.uploads, grader.course)
            if (marks := saved.get(submission.versions)) is not None:
                yield student, submission.settled(marks), marks
                continue
            running[processes.submit(_mark, submission.versions)] = student, submission
            if len(running) >= 2 * jobs:
                yield from finished()
        while running:
            yield from finished()


@contextlib.contextmanager
def _processes(grader: Grader, jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Checks compute about as much as the code that they judge, so threads would share one core."""
    before, spawn = multiprocessing.active_children(), multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        ProcessPoolExecutor(jobs, spawn, _begin, (grader, scratch)) as processes,
    ):
        try:
            yield processes
        except BrokenProcessPool as error:
            raise CourseError("A grading process was killed. Run again to resume.") from error
        finally:
            for process in set(multiprocessing.active_children()).difference(before):
                process.terminate()  # Its workers end when their pipes close.


# The rest runs in those processes.
_grader: Grader
_pool: Pool


def _begin(grader: Grader, scratch: str) -> None:
    global _grader, _pool
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process decides what Ctrl-C does.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.chdir(scratch)  # For files that unconfined submissions write.
    _grader, _pool = grader, Pool(1, lambda: grader.sandbox.start(LIMITS), reuse=False)


def _mark(work: Versions) -> list[Mark]:
    with _pool.worker() as worker:
        return mark(_grader.course, work, worker, _grader.seed)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
