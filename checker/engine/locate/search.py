"""Tries edits, likeliest first, until one passes every check or the allowance of work is spent.

An edit is first run on the cases that have failed so far, many edits to a request. One that gets
past those is loaded as the learner's own file would be, and given every check. If it fails there,
that case is kept too. Work is counted in steps, so the same code always gets the same edit.
"""

import heapq
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from checker.course import Exercise
from checker.engine.checks import Check, checks_of, hidden_checks_of
from checker.engine.locate.failed_cases import FailedCase, Recording, reading_reply
from checker.engine.locate.source import Edit, Source
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.child.trials import FAILED, UNFINISHED
from checker.runtime.worker import Runner

FRESH_SEEDS = (1, 2)
BATCH_SIZE = 40
QUICK_SECONDS = 0.4  # A call that takes longer is left to the count of steps to decide.
# These are in steps: lines run and calls made.
EDIT_COST, PROOF_COST, HANG_COST = 400, 60_000, 800_000
MIN_LIMIT, CHEAP_LIMIT, MAX_LIMIT = 4_000, 25_000, 400_000
GROWTH, DELAY = 5, 1  # An edit that runs out of steps gets a higher limit, and a later rank.


class Attempt(NamedTuple):
    rank: float
    edit: Edit
    factor: int  # How many times a failed case's limit it may take.
    is_slow: bool = False  # One of its calls took longer than QUICK_SECONDS.


class Search:
    def __init__(
        self, code: Code, exercise: Exercise, function: str, runner: Runner, seed: int | None
    ) -> None:
        self.code, self.exercise, self.runner, self.seed = code, exercise, runner, seed
        self.source = Source(code.modules[exercise.id])
        self.parts = self.source.needed_by(function)
        self._spans = sorted(map(self.source.line_span, self.parts))
        self._texts = [self.source.text[start:end] for start, end in self._spans]
        self._factor = 1
        self.failed_cases: list[FailedCase] = []
        self.allowance = 0
        self.untried: list[Edit] = []  # Those that the last search had not ruled out.

    def load(self, edit: Edit | None = None) -> None:
        edited = {self.exercise.id: self.source.edited(edit).encode()} if edit else {}
        self.runner.load(self.code.replacing(edited), self.exercise.id)

    def checks(self, function: str) -> list[Check]:
        hidden = hidden_checks_of(self.exercise)[function] if self.seed is not None else []
        return [*checks_of(self.exercise)[function], *hidden]

    def first_failure(
        self, checks: Sequence[Check], seconds: float = 0.0, fresh: bool = True
    ) -> FailedCase | None:
        """The first case that the loaded code fails, among the usual ones and then fresh ones."""
        fresh_seeds = FRESH_SEEDS if fresh else ()
        for seed in dict.fromkeys([0, self.seed or 0, *fresh_seeds]):
            for check in checks:
                recording = Recording(self.runner, seconds=seconds)
                if found := check.run(recording, 0.0, seed):
                    return FailedCase(found, recording)
        return None

    def begin_with(self, first: FailedCase, checks: Sequence[Check]) -> None:
        """Every edit meets the first failed case, so if this one is slow, look for a quicker."""
        self._add(first)
        for check in checks:
            if self.failed_cases[0].limit > CHEAP_LIMIT and check is not first.found.check:
                recording = Recording(self.runner)
                if (found := check.run(recording, QUICK_SECONDS)) and found.kind == "wrong":
                    self._add(FailedCase(found, recording))
                    self.failed_cases.sort(key=lambda failed: failed.limit)
        self.failed_cases = list(dict.fromkeys([self.failed_cases[0], first]))

    def first_that_passes(
        self,
        edits: Iterable[Edit],
        checks: Sequence[Check],
        allowance: int,
        is_allowed: Callable[[Edit], bool] = lambda _: True,
    ) -> Edit | None:
        """The learner's own code is loaded before this, and again after it."""
        queue = sorted(Attempt(edit.rank, edit, self._factor) for edit in edits)
        self.allowance = allowance
        while queue and self.allowance > 0:
            survivors = self._next_batch(queue)
            for failed in self.failed_cases:
                survivors = self._screen(survivors, failed, queue)
            survivors = [attempt for attempt in survivors if is_allowed(attempt.edit)]
            for attempt in survivors[1:]:
                heapq.heappush(queue, attempt)
            if survivors and self._is_proved(survivors[0], checks, queue):
                self.untried = sorted(attempt.edit for attempt in queue)
                self._factor = survivors[0].factor  # Any other right edit will need as many steps.
                self.load()
                return survivors[0].edit
        return None

    def _add(self, failed: FailedCase) -> None:
        """An edit may take a few times the steps of the code as it stands, which is loaded."""
        failed.limit = MIN_LIMIT
        if failed.found.kind != "timeout":
            ((_, steps),) = self._run([(0, self._texts[0], MAX_LIMIT // 5)], failed)
            failed.limit = min(max(5 * steps, MIN_LIMIT), MAX_LIMIT)
        self.failed_cases.append(failed)

    def _next_batch(self, queue: list[Attempt]) -> list[Attempt]:
        batch: list[Attempt] = []
        room = MAX_LIMIT
        while queue and len(batch) < BATCH_SIZE and room > 0:
            batch.append(attempt := heapq.heappop(queue))
            room -= attempt.factor * self.failed_cases[0].limit
        return batch

    def _screen(
        self, batch: list[Attempt], failed: FailedCase, queue: list[Attempt]
    ) -> list[Attempt]:
        """Those that get past a failed case. Any that need more steps go back in the queue."""
        limits = [min(attempt.factor * failed.limit, MAX_LIMIT) for attempt in batch]
        trials = [(*self._part_with(a.edit), limit) for a, limit in zip(batch, limits)]
        survivors = []
        for attempt, limit, (answers, steps) in zip(batch, limits, self._run(trials, failed)):
            self.allowance -= EDIT_COST + steps
            if answers == UNFINISHED and limit < MAX_LIMIT:
                later = attempt._replace(rank=attempt.rank + DELAY, factor=attempt.factor * GROWTH)
                heapq.heappush(queue, later)
            elif answers == UNFINISHED:  # Where the learner's code is as slow, that tells nothing.
                if failed.limit > MAX_LIMIT // 2:
                    survivors.append(attempt)
            elif answers != FAILED and failed.is_passed_by(answers):
                survivors.append(attempt)
        return survivors

    def _run(self, trials: list[tuple[int, str, int]], failed: FailedCase) -> list[tuple[Any, int]]:
        if not trials:
            return []
        seconds = min(0.5 + sum(limit for *_, limit in trials) * 1e-5, 2.9)
        request = self._texts, trials, failed.requests
        try:
            outcomes = self.runner.ask("try_edits", *request, seconds=seconds)
            with reading_reply():
                return [(outcomes[i][0], abs(int(outcomes[i][1]))) for i in range(len(trials))]
        except Accident:  # One of them hung or crashed in a library, where there are no steps.
            if len(trials) == 1 or self.allowance <= 0:
                self.allowance -= HANG_COST
                return [(FAILED, 0)] * len(trials)
            return [outcome for trial in trials for outcome in self._run([trial], failed)]

    def _part_with(self, edit: Edit) -> tuple[int, str]:
        index = next(i for i, (_, end) in enumerate(self._spans) if edit.end <= end)
        return index, self.source.edited(edit, *self._spans[index])

    def _is_proved(self, attempt: Attempt, checks: Sequence[Check], queue: list[Attempt]) -> bool:
        self.allowance -= PROOF_COST
        try:
            self.load(attempt.edit)
            seconds = 0.0 if attempt.is_slow else QUICK_SECONDS
            if not (failed := self.first_failure(checks, seconds)):
                return True
        except Accident:  # The edit broke the file's import.
            failed = None
        self.load()
        if failed:
            self._add(failed)
            if failed.found.kind in ("timeout", "crash"):
                self.allowance -= HANG_COST if attempt.is_slow else HANG_COST // 4
            if failed.found.kind == "timeout" and not attempt.is_slow:
                heapq.heappush(queue, attempt._replace(factor=MAX_LIMIT // MIN_LIMIT, is_slow=True))
        return False
