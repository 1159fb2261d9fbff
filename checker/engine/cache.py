"""Verdicts that are kept for as long as nothing that they depend on changes.

Each is stored with a key: a hash of the result itself, the modules behind it, the checks and the
checker. A result counts only if its key can be made again, so a stale or damaged one is ignored.
"""

import contextlib
import hashlib
import io
import json
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from checker.course import PACKAGE, Course, Exercise
from checker.course.imports import imports_of, reached
from checker.engine.report import Failure, Fix, Result, Table
from checker.files import recall, remember
from checker.runtime.child.code import Code

if TYPE_CHECKING:
    from checker.runtime.pool import Pool

NOT_FOR_VERDICTS = {"__pycache__", "corpus.toml", "lab", "right"}


class Verdicts:
    """The latest result of each exercise. Without a `file`, they last as long as this object."""

    def __init__(self, course: Course, file: Path | None = None) -> None:
        self.course, self.file = course, file
        self._checker = fingerprint(course)
        self._entries = recall(file) if file else {}

    def check(
        self,
        code: Code,
        exercises: Sequence[Exercise],
        pool: "Pool | None" = None,
        afresh: bool = False,
    ) -> list[Result]:
        """Stored results where they still hold, and new ones for the rest."""
        known = {} if afresh else self.fresh(code)
        if left := [exercise for exercise in exercises if exercise.id not in known]:
            from checker.runtime.pool import Pool  # Here, because stored results need no NumPy.

            with contextlib.nullcontext(pool) if pool else Pool(int(len(left) == 1)) as workers:
                from checker.engine.judge import Judge  # The workers start while Hypothesis loads.

                judge = Judge(self.course, code, known)
                list(workers.map(judge.check, left))
            self.record(code, known := judge.results)
        return [known[exercise.id] for exercise in exercises]

    def locate(self, code: Code, results: Sequence[Result]) -> list[Result]:
        """The same results, with the line and the edit of each failure. These are not stored."""
        from checker.engine.judge import Judge
        from checker.runtime.pool import Pool

        with Pool(int(len(results) == 1)) as pool:
            return list(pool.map(Judge(self.course, code).locate, results))

    def fresh(self, code: Code) -> dict[str, Result]:
        """The results that hold for this code."""
        results = {}
        for id, entry in list(self._entries.items()):
            with contextlib.suppress(LookupError, TypeError):  # It is damaged.
                if entry["key"] == self._key(id, code, entry["modules"], entry["result"]):
                    results[id] = result_from(entry["result"])
        return results

    def record(self, code: Code, results: Mapping[str, Result]) -> None:
        """Keep all that a Judge of this code has found: one verdict may rest on another."""
        for id, result in results.items():
            modules, data = _modules_behind(result, results, code), asdict(result)
            key = self._key(id, code, modules, data)
            self._entries[id] = {"key": key, "modules": modules, "result": data}
        if self.file:
            remember(self.file, self._entries)

    def key(self, id: str) -> str:
        """Of an exercise's latest result. It changes whenever the code behind that does."""
        return str(self._entries[id]["key"])

    def _key(self, id: str, code: Code, modules: list[str], result: Any) -> str:
        sources = [code.modules.get(name) for name in modules]
        return digest(self._checker, self.course[id], modules, json.dumps(result), *sources)


class Scores:
    """Chooses between versions of an exercise. Each is judged once, until its code changes."""

    KEPT = 500

    def __init__(self, course: Course, file: Path | None = None) -> None:
        self.file, self._verdicts = file, Verdicts(course)
        self._checker = fingerprint(course)
        self._passes = recall(file) if file else {}

    def best(self, code: Code, exercise: Exercise, versions: Sequence[bytes]) -> bytes:
        """The first of those in which the most functions pass."""
        passes = {}
        for version in versions:
            passes[version] = self._count(code.replacing({exercise.id: version}), exercise)
            if passes[version] == len(exercise.functions):
                break
        return max(passes, key=passes.__getitem__)

    def _count(self, code: Code, exercise: Exercise) -> int:
        sources = [code.modules[name] for name in reached(code.modules, exercise.id)]
        key = digest(self._checker, exercise, *sources)
        if not isinstance(count := self._passes.get(key), int):
            count = len(self._verdicts.check(code, [exercise])[0].passed)
            self._passes = dict([*self._passes.items(), (key, count)][-self.KEPT :])
            if self.file:
                remember(self.file, self._passes)
        return count


def fingerprint(course: Course) -> str:
    """Changes with the checker, the checks, the catalogues, Python and the installed libraries."""
    folders = [PACKAGE]
    for home in sorted({exercise.home for exercise in course.exercises}):
        folders += [home / "course"]
        folders += [home / "tests" / part for part in ("katas", "hidden", "mistakes", "recorded")]
    facts: list[object] = [sys.version, [exercise.id for exercise in course.exercises]]
    # A check's `reference` may be an instructor's solution.
    solutions = [exercise.own_solution for exercise in course.exercises]
    facts += [path.read_bytes() for path in solutions if path and path.is_file()]
    for folder, inner, names in chain.from_iterable(map(os.walk, folders)):
        inner[:] = sorted(set(inner) - NOT_FOR_VERDICTS)
        for name in sorted(
            n for n in set(names) - NOT_FOR_VERDICTS if n.endswith((".py", ".toml", ".json"))
        ):
            # An editor's lock file may be a link to nowhere.
            with contextlib.suppress(OSError), io.FileIO(f"{folder}/{name}") as file:
                facts.append(file.read())
    for libraries in map(Path, sys.path):
        if libraries.name.endswith("-packages") and libraries.is_dir():
            facts.append(libraries.stat().st_mtime_ns)
    return digest(*facts)


def digest(*values: object) -> str:
    """A hash of bytes, and of values that have the same repr on every run."""
    total = hashlib.sha256()
    for value in values:
        total.update(
            hashlib.sha256(value if type(value) is bytes else repr(value).encode()).digest()
        )
    return total.hexdigest()[:32]


def result_from(data: dict[str, Any]) -> Result:
    """The reverse of `asdict`."""
    result = Result(**data)
    result.failures = [Failure(**failure) for failure in data["failures"]]
    for failure, fields in zip(result.failures, data["failures"]):
        failure.inputs = [Table(**table) for table in fields["inputs"]]
        failure.comparison = fields["comparison"] and Table(**fields["comparison"])
        failure.fix = fields["fix"] and Fix(**fields["fix"])
    return result


def _modules_behind(result: Result, results: Mapping[str, Result], code: Code) -> list[str]:
    """Its own module, those that it imported, and those behind the verdicts that could block it."""
    modules = [result.id, "__init__"]
    for name in modules:
        if name == result.id or (result.failures and name in results):
            modules += [other for other in results[name].imports if other not in modules]
    # A plain `import helpers` that failed leaves no trace in a result, but may work one day.
    wanted = {name for module in modules for name in imports_of(code.modules.get(module, b""))}
    return modules + sorted({name.partition(".")[0] for name in wanted} - code.modules.keys())
