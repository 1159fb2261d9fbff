"""Finds the line: a small edit of the learner's own code that makes a function pass every check.

`rewrites`, `calls`, `additions`, `statements` and `borrowing` propose edits, `ranking` puts them in
order, `sense` rejects some, `search` proves one and `simplify` shortens it.
"""

import ast
import contextlib
from collections.abc import Iterable
from dataclasses import replace

from checker.course import Exercise
from checker.engine.checks import Check
from checker.engine.locate.ranking import plainer, ranked_edits
from checker.engine.locate.scope import Observation, Scope, observe
from checker.engine.locate.search import QUICK_SECONDS, Search
from checker.engine.locate.sense import makes_sense
from checker.engine.locate.simplify import (
    partial,
    simpler,
    with_constant_conditions,
    without_older_code,
)
from checker.engine.locate.source import Edit, Source, nodes_in
from checker.engine.report import Failure
from checker.runtime.child.accidents import Accident, quoted
from checker.runtime.child.code import Code
from checker.runtime.worker import Runner

ALLOWANCE = 3_000_000  # Steps, which take a microsecond or two each.
MAX_NODES = 2500  # In the syntax tree of a function and its helpers: about 150 lines.
NOTHING_FOUND = "The search found no single line to change."
LOOP_AT_FAULT = "Every check passes if this loop is skipped, so look at what it does."


def locate(
    code: Code,
    exercise: Exercise,
    failure: Failure,
    worker: Runner,
    seed: int | None = None,
) -> Failure:
    """The failure with a `fix` and its line, or else with a `clue`. Unsearched, it is as it was.

    `seed` is the Judge's. Pieces of the right versions are sent to the worker, so a grader must
    not mark anything with it afterwards. Closing the worker cancels the search.
    """
    is_own = failure.file == exercise.file and failure.function in exercise.functions
    if is_own and exercise.may_locate and not (failure.hidden or failure.cause):
        # Code that loads only some of the time, or is too deeply nested to edit, is left alone.
        with contextlib.suppress(Accident, RecursionError, SyntaxError):
            search = Search(code, exercise, failure.function, worker, seed)
            if 0 < sum(len(list(ast.walk(part))) for part in search.parts) <= MAX_NODES:
                return Locator(failure, search).run()
        return replace(failure, clue=NOTHING_FOUND)
    return failure


class Locator:
    def __init__(self, failure: Failure, search: Search) -> None:
        self.failure, self.search = failure, search
        exercise, source = search.exercise, search.source
        others = [function for function in exercise.functions if function != failure.function]
        self.called = [name for name in others if source.definitions.get(name) in search.parts]
        graded = [source.definitions[name] for name in self.called]
        self.function, *self.helpers = (part for part in search.parts if part not in graded)
        self.sharing = [name for name in others if set(source.needed_by(name)) & set(self.helpers)]
        paths = [path for path in [exercise.solution, *exercise.variants] if path.is_file()]
        self.versions = [Source(path.read_bytes()).needed_by(failure.function) for path in paths]

    def run(self) -> Failure:
        failure, search = self.failure, self.search
        search.load()
        # A graded function that this one calls has the line in its own failure.
        if wrong := [name for name in self.called if not self._passes(name)]:
            return replace(failure, clue=f"It calls {wrong[0]}, which fails too. Fix that first.")
        checks = search.checks(failure.function)
        shown = [check for check in checks if check.name == failure.check]
        if not (failed := search.first_failure(shown, self._seconds)):
            return replace(failure, clue=NOTHING_FOUND)
        search.begin_with(failed, checks)
        for function in filter(self._passes, self.sharing):  # An edit must not break these.
            checks += search.checks(function)
        if line := self._harmful_loop(checks):
            return replace(self._at(line), clue=LOOP_AT_FAULT)
        seen = observe(search.runner, search.parts, search.failed_cases[0].requests[-1])
        if edit := self._best_edit(checks, seen):
            fix = search.source.as_fix(search.source.tidied(edit), failure.file)
            return replace(self._at(edit.line), fix=fix)
        clue = NOTHING_FOUND
        if self.called:
            clue += f" Every check of {' and '.join(self.called)} passes, so look at the rest."
        return replace(failure, clue=clue)

    @property
    def _seconds(self) -> float:
        return QUICK_SECONDS if self.failure.kind == "timeout" else 0.0

    def _passes(self, function: str) -> bool:
        checks = self.search.checks(function)
        return not self.search.first_failure(checks, self._seconds, fresh=False)

    def _harmful_loop(self, checks: list[Check]) -> int | None:
        """The line of a `for` loop without which the code passes.

        Any edit that cancels such a loop would pass too, and would say nothing about the mistake.
        """
        parts = [self.function, *self.helpers]
        loops = [loop for part in parts for loop in nodes_in(part, ast.For)]
        emptied = [self.search.source.replace(0, loop.iter, "()") for loop in loops]
        found = self.search.first_that_passes(emptied, checks, ALLOWANCE // 6)
        return found.line if found else None

    def _best_edit(self, checks: list[Check], seen: Observation) -> Edit | None:
        search = self.search
        scopes = [Scope(search.source, part, seen) for part in [self.function, *self.helpers]]
        error_line = self.failure.line if self.failure.kind == "error" else None
        edits = ranked_edits(scopes, self.versions, error_line)
        allowance = ALLOWANCE

        def first(edits: Iterable[Edit], allowance: int) -> Edit | None:
            return search.first_that_passes(edits, checks, allowance, self._makes_sense)

        while found := first(edits, allowance):
            edits, allowance = search.untried, search.allowance
            found = first(plainer(found, edits, scopes, self.versions), ALLOWANCE // 12) or found
            found = first(partial(search.source, found), ALLOWANCE // 12) or found
            while shorter := first(simpler(search.source, found), ALLOWANCE // 6):
                found = shorter
            doubts = [
                *with_constant_conditions(search.source, found),
                *without_older_code(search.source, found),
            ]
            if not search.first_that_passes(doubts, checks, ALLOWANCE // 6):
                return found
            allowance -= ALLOWANCE // 6
        return None

    def _makes_sense(self, edit: Edit) -> bool:
        return makes_sense(self.search.source, edit, self.failure.mistake or "")

    def _at(self, line: int) -> Failure:
        text = quoted(self.search.code, self.search.exercise.id, line)
        return replace(self.failure, line=line, source=text or "")
