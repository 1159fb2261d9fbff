"""Keeps a folder's verdicts fresh. Other threads only post news; `step` alone acts on it."""

import contextlib
import queue
import threading
from collections.abc import Iterator
from typing import Self

from checker.course import CourseError, Exercise
from checker.engine.report import Result
from checker.runtime.pool import Pool
from checker.watch.background import Batch
from checker.watch.saves import Snapshot, saves, snapshot
from checker.workspace.folder import Folder
from checker.workspace.notebooks.places import placed
from checker.workspace.skipping import skipped


class Session:
    """`results` holds only verdicts on the code as it is now.

    If a person is watching, one exercise has the `focus`, and it is checked before the rest.
    """

    def __init__(self, folder: Folder, focused: bool) -> None:
        self.folder = folder
        self.exercises = [
            e for e in folder.course.exercises if e.is_set or (focused and e.optional)
        ]
        self.snapshot = snapshot(folder)
        self.results = folder.progress.fresh(self.snapshot.code)
        self.swapped = folder.swapped(self.snapshot.code)
        self.saves = 0
        self.focus = self.exercises[0]
        self._focused = focused
        self._ahead: list[Exercise] = []  # The focus moves on to these for as long as it passes.
        self._news: queue.SimpleQueue[Snapshot | OSError | None] = queue.SimpleQueue()
        self._run: Batch | None = None
        self._searches: dict[str, Batch] = {}  # For the line, by exercise.
        self._chores = self._prepare()
        self._stop = threading.Event()
        self._listener = threading.Thread(target=self._listen, args=[self.snapshot], daemon=True)
        self._pool = Pool()

    def __enter__(self) -> Self:
        self._listener.start()
        self._seek(list(self.exercises))
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._cancel()
        self._pool.close()
        self._listener.join()

    @property
    def pending(self) -> list[str]:
        return [exercise.id for exercise in self.exercises if exercise.id not in self.results]

    @property
    def rows(self) -> list[Result]:
        """A result for every exercise. For one that is pending, a blank."""
        return [self.shown(e) or Result(e.id, "todo", 0, e.points) for e in self.exercises]

    def shown(self, exercise: Exercise) -> Result | None:
        """An exercise's result as the learner should see it, if it has one yet."""
        if exercise.id not in self.results:
            return None
        search = self._searches.get(exercise.id)
        latest = search.results if search else self.results
        return placed(latest[exercise.id], self.snapshot.code)

    @property
    def rows_in_focus(self) -> list[Result]:
        """Those of the main course, or of the track that has the focus."""
        part = self.focus.optional and self.focus.track
        return [
            row for e, row in zip(self.exercises, self.rows) if (e.optional and e.track) == part
        ]

    @property
    def running(self) -> tuple[str, int] | None:
        """The module and line that the focus has been busy at for a while, if it has."""
        worker = self._run and self._run.workers.get(self.focus.id)
        place = worker.running if worker and self.focus.id not in self.results else None
        return place[:2] if place else None

    @property
    def searching(self) -> bool:
        """Whether the search for the focus's line is running, or is about to start."""
        if search := self._searches.get(self.focus.id):
            return not search.finished
        result = self.results.get(self.focus.id)
        return bool(self._focused and self.focus.may_locate and result and result.failures)

    @property
    def search_error(self) -> Exception | None:
        """A fault of the checker's, in the search for the line. The verdict stands."""
        search = self._searches.get(self.focus.id)
        return search.error if search else None

    def step(self, timeout: float) -> bool:
        """Do a little work ahead of the next save, or wait for news. True if there was any."""
        self._search()
        if not (self._run or self.searching) and self._news.empty() and next(self._chores, False):
            return False
        try:
            news = [self._news.get(timeout=timeout)]
        except queue.Empty:
            return False
        while not self._news.empty():
            news.append(self._news.get())
        for item in news:
            if isinstance(item, OSError):
                raise item
            if item:
                self._saved(item)
        self._advance()
        return True

    def go_to(self, exercise: Exercise) -> None:
        self._seek([exercise])

    def go_on(self) -> None:
        """Move to the next unfinished exercise, going round to the start if need be."""
        self._seek([*self._from_focus()[1:], self.focus])

    def _from_focus(self) -> list[Exercise]:
        start = self.exercises.index(self.focus)
        return [*self.exercises[start:], *self.exercises[:start]]

    def _seek(self, candidates: list[Exercise]) -> None:
        self.focus, *self._ahead = candidates
        self._chores = self._prepare()
        self._advance()

    def _listen(self, start: Snapshot) -> None:
        try:
            for saved in saves(self.folder, start, self._stop):
                self._news.put(saved)
        except OSError as error:
            self._news.put(error)

    def _saved(self, now: Snapshot) -> None:
        names = now.saved_since(self.snapshot)
        touched = [exercise for exercise in self.exercises if exercise.id in names]
        if now.code != self.snapshot.code:
            self._cancel()
            self.results = self.folder.progress.fresh(now.code)
            self.swapped = self.folder.swapped(now.code)
        self.snapshot, self.saves = now, self.saves + 1
        if len(touched) == 1:
            self.focus, self._ahead = touched[0], []

    def _advance(self) -> None:
        """Take in what the run has found and, if it is over, start the next."""
        if run := self._run:
            finished = run.finished  # Read first: once it is set, the results are all there.
            self.results = run.results
            if finished:
                self._end(run)
                if run.error:
                    raise run.error
        while self._ahead and self.focus.id in self.results:
            is_skipped = self.focus.id in skipped(self.folder.course, self.results)
            if self.results[self.focus.id].status == "passed" or is_skipped:
                self.focus = self._ahead.pop(0)
            elif self.folder.course.may_skip(self.focus) and self.pending:
                break  # The later verdicts will say whether it was skipped.
            else:
                self._ahead = []
        stale = [exercise for exercise in self._from_focus() if exercise.id not in self.results]
        if stale and not self._run:
            self._run = self._batch()
            self._run.check([self.focus] if self._focused and self.focus in stale else stale)

    def _search(self) -> None:
        """Look for the line. This waits for the step after a verdict, so that is drawn first."""
        if self.searching and self.focus.id not in self._searches:
            self._searches[self.focus.id] = search = self._batch()
            search.locate(self.results[self.focus.id])

    def _batch(self) -> Batch:
        code, course = self.snapshot.code, self.folder.course
        return Batch(course, code, self.results, self._pool, lambda: self._news.put(None))

    def _cancel(self) -> None:
        while self._searches:
            self._searches.popitem()[1].cancel()
        if run := self._run:
            run.cancel()
            self._end(run)

    def _end(self, run: Batch) -> None:
        self.folder.progress.record(run.code, run.results)
        self._run, self._chores = None, self._prepare()

    def _prepare(self) -> Iterator[bool]:
        """Start workers, draw cases and read catalogues, in pieces short enough to go unnoticed."""
        self._pool.fill(self._pool.size + 1)  # One is for the batch after a cancelled one.
        yield True
        from checker.engine import checks, diagnosis

        for exercise in self._from_focus():
            with contextlib.suppress(CourseError):  # A run reports it, if it comes to matter.
                for function, its_checks in checks.checks_of(exercise).items():
                    for check in its_checks:
                        yield check.cases() is not None
                    if catalogue := diagnosis.catalogue_of(exercise, function):
                        for mistake in catalogue.mistakes:
                            yield catalogue.on_panel(mistake, 0) is not None
