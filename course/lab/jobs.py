"""Work that goes on in a thread while the page asks how it is getting on."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent import futures
from typing import Any

from checker.course import CourseError
from checker.demos.learner import Learner
from checker.runtime.worker import Cancelled

MAX_RUNNING = 40
ABANDONED = 10.0  # Seconds without a question, after which a job's tab must have been closed.
# A browser has six connections for all its tabs, so no request may wait for long on one.
FIRST_WAIT = 0.25

Answer = dict[str, Any]


class Job:
    def __init__(self, ticket: int, learner: Learner, work: Callable[[], Answer]) -> None:
        self.ticket, self.learner = ticket, learner
        self.warnings: list[str] = []
        learner.warn = self.warnings.append
        self.started = self.asked = time.monotonic()
        self.future: futures.Future[Answer] = futures.Future()
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def answer(self) -> Answer:
        """The result, or the progress so far."""
        self.asked = time.monotonic()
        if futures.wait([self.future], max(self.started + FIRST_WAIT - self.asked, 0)).done:
            return self.future.result()
        so_far = f"{self.learner.progress}: {time.monotonic() - self.started:.1f} s so far."
        return {"progress": " ".join([so_far, *self.warnings[-1:]])}

    def _run(self, work: Callable[[], Answer]) -> None:
        try:
            self.future.set_result(work())
        except Cancelled:
            self.future.set_result({"problem": "Stopped."})
        except Exception as error:
            self.future.set_exception(error)


class Jobs:
    """At most one job for each key. A job that nobody asks about is cancelled and forgotten."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.RLock()
        self.closed = threading.Event()
        threading.Thread(target=self._cancel_abandoned, daemon=True).start()

    def get(self, key: Hashable, ticket: int, learner: Learner, work: Callable[[], Answer]) -> Job:
        """The job with this key and ticket, started now if there is none."""
        with self._lock:
            if key not in self._jobs or self._jobs[key].ticket != ticket:
                self.cancel(key)
                if sum(not job.future.done() for job in self._jobs.values()) >= MAX_RUNNING:
                    raise CourseError("Too many panels are at work. Close some of the lab's tabs.")
                self._jobs[key] = Job(ticket, learner, work)
            return self._jobs[key]

    def cancel(self, key: Hashable) -> None:
        with self._lock:
            if job := self._jobs.pop(key, None):
                job.learner.pool.close()

    def _cancel_abandoned(self) -> None:
        while not self.closed.wait(0.5):
            with self._lock:
                for key, job in list(self._jobs.items()):
                    if time.monotonic() - job.asked > ABANDONED:
                        self.cancel(key)
