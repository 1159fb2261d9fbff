"""The pages for the instructor: report.html, and similar.html. Neither needs any other file."""

import datetime
import secrets
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from checker.course import Course, counted
from checker.grade.choice import Version
from checker.grade.marks import Mark
from checker.grade.outputs import Outputs
from checker.grade.report.listings import excerpt, listing, with_helpers
from checker.grade.report.misconceptions import Misconceptions
from checker.grade.report.similarity import Group
from checker.grade.report.spool import Spool
from checker.grade.rows import Row
from checker.grade.tables import number

OUTCOMES = ("passed", "partly right", "failed", "not done")
BANDS = 10
# A page says so wherever it reaches one of these.
LIMITS = {
    "misconceptions": 10,  # The rest are in a fold.
    "names": 5,  # In a heading or a link.
    "files": 40,  # Of one student.
    "groups": 200,  # That are shown with their code.
    "passages": 8,  # Of one group, with their code.
    "copies": 6,  # Of one passage.
}
PAGES = jinja2.Environment(loader=jinja2.PackageLoader("checker.grade.report"), autoescape=True)


@dataclass
class Work:
    """What the pages show of one student."""

    feedback: str
    failing: dict[str, list[int]]  # By exercise: the lines that its failures point at.
    mistakes: list[str]
    code: Version


class Report:
    """Totals are kept in memory, and each student's feedback and code in the spool."""

    def __init__(self, course: Course, spool: Spool) -> None:
        self.course, self.spool = course, spool
        self.ids = [exercise.id for exercise in course.select(())]
        self.outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.misconceptions = Misconceptions(course)

    def add(self, name: str, feedback: str, marks: Sequence[Mark], code: Version) -> None:
        for mark in marks:
            self.outcomes[mark.id][_outcome(mark)] += 1
        mistakes = sorted(self.misconceptions.add(marks))
        failing = {m.id: [f.line for f in m.failures if f.line] for m in marks if m.failures}
        # The spool takes text, and Latin-1 gives any bytes back as they were.
        modules = {id: code.modules[id].decode("latin-1") for id in with_helpers(code, self.ids)}
        self.spool.add(name, [feedback, failing, mistakes, modules, dict(code.paths)])

    def write(self, rows: Sequence[Row], groups: Sequence[Group], outputs: Outputs) -> None:
        totals = [row.total for row in rows if row.has_mark]
        alike = defaultdict(list)
        for rank, group in enumerate(groups, 1):
            for student in group.students:
                alike[student].append((rank, group))
        places = {row.student.name: place for place, row in enumerate(rows, 1)}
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
            misconceptions=self.misconceptions.ranked(),
            unnamed=self.misconceptions.unnamed,
            groups=groups,
            alike=alike,
            places=places,
        )
        self._page("similar.html", outputs, groups=groups, places=places)

    def _work_of(self, name: str) -> Work:
        feedback, failing, mistakes, texts, paths = next(self.spool.read(name))
        modules = {id: text.encode("latin-1") for id, text in texts.items()}
        return Work(feedback, failing, mistakes, Version(Path(), modules, paths))

    def _page(self, name: str, outputs: Outputs, **values: Any) -> None:
        parts = PAGES.get_template(name).generate(
            values,
            course=self.course,
            ids=self.ids,
            today=datetime.date.today(),
            nonce=secrets.token_hex(16),
            limits=LIMITS,
            number=number,
            counted=counted,
            excerpt=excerpt,
            listing=listing,
            with_helpers=with_helpers,
            work_of=self._work_of,
        )
        with outputs.open(name) as file:
            file.writelines(part.encode(errors="replace") for part in parts)


def distribution(totals: Sequence[float], points: float) -> list[int]:
    """How many marks fall in each tenth of the points. Full marks have a band of their own."""
    bands = Counter(int(round(BANDS * total / points, 3)) if points else BANDS for total in totals)
    return [bands[band] for band in range(BANDS + 1)]


def _outcome(mark: Mark) -> str:
    if mark.status == "passed":
        return "passed"
    return "partly right" if mark.score else "failed" if mark.failures else "not done"
