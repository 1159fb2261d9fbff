"""Answers the panels' questions. A page keeps its own state, so tabs share nothing but code."""

import functools
from typing import Any, Self

from checker.course import Course
from checker.demos.learner import Learner, new_pool
from checker.workspace.folder import Folder
from course.lab.jobs import Answer, Jobs
from course.lab.sources import SourceChoice, Sources, all_references


class Lab:
    """Without a folder, only the references are used."""

    def __init__(self, course: Course, folder: Folder | None) -> None:
        self.pool, self.jobs = new_pool(2), Jobs()
        self.reference = all_references(course)
        self.sources = Sources(folder) if folder else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.jobs.closed.set()
        self.pool.close()
        if self.sources:
            self.sources.close()

    def status(self, mode: str) -> Answer:
        """Whose code each panel would use now. A page asks often, and so notices a save."""
        if self.sources:
            self.sources.refresh()
        news = self.sources.news if self.sources else ""
        return {"news": news, "panels": self._choice(mode).badges()}

    def ask(self, mode: str, name: str, tab: str, ticket: int, values: dict[str, Any]) -> Answer:
        """A result, a problem, or progress. Ask again with the same ticket to hear more.

        A new ticket cancels what that panel of that tab had asked before.
        """
        choice = self._choice(mode)
        learner = Learner(choice.version, self.pool.branch())
        work = functools.partial(choice.answer, name, learner, values)
        return self.jobs.get((tab, name), ticket, learner, work).answer()

    def stop(self, name: str, tab: str) -> None:
        self.jobs.cancel((tab, name))

    def _choice(self, mode: str) -> SourceChoice:
        own, saved = (self.sources.versions, self.sources.code) if self.sources else ({}, None)
        return SourceChoice(own, self.reference, mode, saved)
