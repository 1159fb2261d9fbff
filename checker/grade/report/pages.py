"""The pages for the instructor: report.html, and similar.html. Neither needs any other file."""

import datetime
import functools
import itertools
import secrets
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import jinja2

from checker.course import Course, counted
from checker.course.source import without_docstrings
from checker.grade.marks import Mark
from checker.grade.outputs import Outputs
from checker.grade.report.similarity import Pair, solutions
from checker.grade.report.spool import Spool
from checker.grade.rows import Row
from checker.grade.tables import number

OUTCOMES = ("passed", "partly right", "failed", "not done")
MAX_MISCONCEPTIONS = 10
MAX_LINES, MAX_WIDTH = 150, 200  # Of one module on a page.
MAX_PAIRS_WITH_CODE, MAX_MODULES_A_PAIR = 300, 8
BANDS = 10
PAGES = jinja2.Environment(loader=jinja2.PackageLoader("checker.grade.report"), autoescape=True)


@dataclass
class Misconception:
    name: str
    students: int = 0
    exercises: Counter[str] = field(default_factory=Counter)
    wordings: Counter[str] = field(default_factory=Counter)

    @property
    def advice(self) -> str:
        return min(self.wordings, key=lambda wording: (-self.wordings[wording], wording))


class Report:
    """Totals are kept in memory, and each student's feedback and code in the spool."""

    def __init__(self, course: Course, spool: Spool) -> None:
        self.course, self.spool = course, spool
        self.outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.misconceptions: dict[str, Misconception] = {}
        for name, modules in solutions(course).items():
            self._keep(name, "", [], modules)

    def add(
        self, name: str, feedback: str, marks: Sequence[Mark], modules: Mapping[str, bytes]
    ) -> None:
        """A student counts once for a mistake, however often they made it."""
        for mark in marks:
            self.outcomes[mark.id][_outcome(mark)] += 1
        made = {(f.mistake, mark.id): f for mark in marks for f in mark.failures if f.mistake}
        for (mistake, exercise), failure in made.items():
            entry = self.misconceptions.setdefault(mistake, Misconception(mistake))
            entry.exercises[exercise] += 1
            entry.wordings[failure.advice or failure.problem] += 1
        for mistake in {mistake for mistake, _ in made}:
            self.misconceptions[mistake].students += 1
        self._keep(name, feedback, marks, modules)

    def write(self, rows: Sequence[Row], pairs: Sequence[Pair], outputs: Outputs) -> None:
        totals = [row.total for row in rows if row.has_mark]
        ranked = sorted(self.misconceptions.values(), key=lambda m: (-m.students, m.name))
        alike = defaultdict(list)
        for rank, pair in enumerate(pairs, 1):
            alike[pair.first].append((rank, pair.second))
            alike[pair.second].append((rank, pair.first))
        self._page(
            "report.html",
            outputs,
            rows=rows,
            marked=len(totals),
            median=round(statistics.median(totals or [0]), 2),
            mean=round(statistics.fmean(totals or [0]), 2),
            full_marks=sum(total > self.course.points - 1e-4 for total in totals),
            bands=distribution(totals, self.course.points),
            outcome_names=OUTCOMES,
            outcomes=self.outcomes,
            misconceptions=ranked[:MAX_MISCONCEPTIONS],
            pairs=pairs,
            alike=alike,
        )
        limits = {"max_pairs": MAX_PAIRS_WITH_CODE, "max_modules": MAX_MODULES_A_PAIR}
        self._page("similar.html", outputs, pairs=pairs, **limits)

    def _keep(
        self, name: str, feedback: str, marks: Sequence[Mark], modules: Mapping[str, bytes]
    ) -> None:
        failing = {m.id: [failure.line for failure in m.failures] for m in marks if m.failures}
        sources = {
            exercise.id: modules[exercise.id].decode("utf-8-sig", errors="replace")
            for exercise in self.course.select(())
            if exercise.id in modules
        }
        self.spool.add(name, {"feedback": feedback, "failing": failing, "sources": sources})

    def _page(self, name: str, outputs: Outputs, **values: Any) -> None:
        parts = PAGES.get_template(name).generate(
            values,
            course=self.course,
            today=datetime.date.today(),
            nonce=secrets.token_hex(16),
            number=number,
            counted=counted,
            excerpt=excerpt,
            work_of=lambda student: next(self.spool.read(student)),
        )
        with outputs.open(name) as file:
            file.writelines(part.encode(errors="replace") for part in parts)


def distribution(totals: Sequence[float], points: float) -> list[int]:
    """How many marks fall in each tenth of the points. Full marks have a band of their own."""
    bands = Counter(int(round(BANDS * total / points, 3)) if points else BANDS for total in totals)
    return [bands[band] for band in range(BANDS + 1)]


def excerpt(source: str, marked: Sequence[int | None]) -> list[tuple[int, str]]:
    """A module's numbered lines. Of a long one, those around the first that is marked."""
    lines = _readable_lines(source)
    focus = next((n for n, (number, _) in enumerate(lines) if number in marked), 0)
    start = max(0, min(focus - MAX_LINES // 2, len(lines) - MAX_LINES))
    return [(number, text[:MAX_WIDTH]) for number, text in lines[start : start + MAX_LINES]]


@functools.lru_cache(maxsize=256)  # One module may be shown in many pairs.
def _readable_lines(source: str) -> list[tuple[int, str]]:
    """Without docstrings, and with no blank line at the top or after another."""
    lines = [(0, ""), *without_docstrings(source.encode())]
    return [(n, text) for (_, above), (n, text) in itertools.pairwise(lines) if text or above]


def _outcome(mark: Mark) -> str:
    if mark.status == "passed":
        return "passed"
    return "partly right" if mark.score else "failed" if mark.failures else "not done"
