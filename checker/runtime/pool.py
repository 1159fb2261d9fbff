"""Workers that are started ahead of need, lent to one thread at a time, and closed together."""

import contextlib
import copy
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from typing import Self, TypeVar

from checker.runtime.worker import FORKS, Cancelled, Worker

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Pool:
    """`size` workers start at once, and `map` uses that many. Borrowing never waits for one.

    Without `reuse`, each borrower gets a new worker, which was started during the loan before.
    That is the default where a used worker would have to start again to load a module.
    """

    def __init__(
        self, size: int = 0, start: Callable[[], Worker] = Worker, reuse: bool = FORKS
    ) -> None:
        self.size = size or min(cores() + 1, 4)  # A worker idles while its answer is checked.
        self._start, self._reuse = start, reuse
        self._root, self._closed = self, False
        self._lock = threading.Lock()
        self._idle: list[Worker] = []  # The last has been used most lately.
        self._lent: dict[Worker, Pool] = {}
        self.fill(self.size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def fill(self, count: int) -> None:
        """Start workers until this many are idle."""
        with self._lock:
            while len(self._idle) < count and not self._root._closed:
                self._idle.insert(0, self._start())

    def branch(self) -> "Pool":
        """A pool that shares these workers. Closing it cancels its own work, and no other."""
        return copy.copy(self)

    @contextlib.contextmanager
    def worker(self, prefer: Callable[[Worker], bool] = lambda _: False) -> Iterator[Worker]:
        """Borrow a worker. `prefer` can ask for one that has some code loaded already."""
        with self._lock:
            if self._closed or self._root._closed:
                raise Cancelled
            self._idle.sort(key=prefer)
            worker = self._idle.pop() if self._idle else self._start()
            self._lent[worker] = self
        if not self._reuse:
            self.fill(self.size)
        try:
            yield worker
        finally:
            with self._lock:
                is_sound = self._lent.pop(worker, None) and not worker.closed
                if is_sound and self._reuse and len(self._idle) <= 2 * self.size:
                    self._idle.append(worker)
                else:
                    worker.close()

    def map(self, job: Callable[[Item, Worker], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """Each item's answer, in order."""

        def run(item: Item) -> Answer:
            with self.worker() as worker:
                return job(item, worker)

        if Worker.stand_in:  # A browser has no threads either.
            yield from map(run, items)
            return
        threads = futures.ThreadPoolExecutor(self.size)
        try:
            yield from threads.map(run, items)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        """Work in progress, and any that is asked for later, raises Cancelled."""
        with self._lock:
            self._closed = True
            workers = [worker for worker, pool in self._lent.items() if self in (pool, self._root)]
            for worker in workers:
                del self._lent[worker]
            if self is self._root:
                workers += self._idle
                self._idle.clear()
        for worker in workers:
            worker.close()
