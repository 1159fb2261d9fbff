"""Answers the panels' questions. A page keeps its own state, so tabs share nothing but code."""

from pathlib import Path
from typing import Any, Self

from checker.course import Course
from checker.lab.calls import Calls, Trouble
from checker.lab.jobs import Job, Jobs
from checker.lab.panels import PANELS
from checker.lab.pool import Pool
from checker.lab.settings import Settings
from checker.lab.sources import Sources

# A browser has six connections for all its tabs, so no request may wait for long on one.
FIRST_WAIT = 0.25


class Lab:
    def __init__(self, course: Course, folder: Path | None) -> None:
        self.pool, self.jobs = Pool(), Jobs()
        functions = {function for panel in PANELS.values() for function in panel.functions}
        self.sources = Sources(course, folder, functions)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.jobs.close()
        self.sources.close()
        self.pool.close()

    def status(self, mode: str) -> dict[str, Any]:
        """Whose code each panel would use now. A page asks often, and so notices a save."""
        checking = self.sources.refresh()
        choice = self.sources.choice(mode)
        panels = {name: choice.describe(panel.functions) for name, panel in PANELS.items()}
        return {"checking": checking, "panels": panels}

    def ask(
        self, mode: str, name: str, tab: str, ticket: int, values: dict[str, Any]
    ) -> dict[str, Any]:
        """A result, a problem, or progress. Ask again with the same ticket to hear more.

        A new ticket cancels what that panel of that tab had asked before.
        """
        panel, choice = PANELS[name], self.sources.choice(mode)

        def work(job: Job) -> dict[str, Any]:
            answer = {"sources": choice.describe(panel.functions)}
            try:
                with Calls(self.pool, self.jobs, job, choice) as calls:
                    return answer | {"result": panel.answer(calls, Settings(values))}
            except Trouble as trouble:
                return answer | {"problem": trouble.problem, "detail": trouble.detail}

        job = self.jobs.start((tab, name), ticket, work)
        if job.wait(FIRST_WAIT - job.seconds):
            answer: dict[str, Any] = job.result()
            return answer
        return {"progress": job.progress, "seconds": job.seconds}

    def stop(self, name: str, tab: str) -> None:
        self.jobs.cancel((tab, name))
