"""Answers the panels' questions. A page keeps its own state, so tabs share nothing but code."""

from typing import Any, Self

from checker.course import Course, built_in
from checker.demos.learner import Learner, new_pool
from checker.demos.versions import Broken, references
from checker.workspace.folder import Folder
from course.lab.jobs import Answer, Jobs
from course.lab.panels import PANELS
from course.lab.settings import Settings
from course.lab.sources import SourceChoice, Sources


class Lab:
    """Without a folder, only the references are used."""

    def __init__(self, course: Course, folder: Folder | None) -> None:
        self.pool, self.jobs = new_pool(2), Jobs()
        # The lesson is whole even if an assignment leaves some exercises out.
        exercises = {e.id: e for e in (*built_in().exercises, *course.exercises)}
        self.reference = references(Course(tuple(exercises.values())))
        functions = {function for panel in PANELS.values() for function in panel.functions}
        self.sources = Sources(folder, functions) if folder else None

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
        news, choice = self.sources.news if self.sources else "", self._choice(mode)
        panels = {name: list(map(choice.badge, panel.functions)) for name, panel in PANELS.items()}
        return {"news": news, "panels": panels}

    def ask(self, mode: str, name: str, tab: str, ticket: int, values: dict[str, Any]) -> Answer:
        """A result, a problem, or progress. Ask again with the same ticket to hear more.

        A new ticket cancels what that panel of that tab had asked before.
        """
        panel, choice = PANELS[name], self._choice(mode)
        learner = Learner(choice.version, self.pool.branch())

        def work() -> Answer:
            answer = {"badges": list(map(choice.badge, panel.functions))}
            try:
                return answer | {"result": panel.answer(learner, Settings(values))}
            except Broken as broken:
                detail = f"{broken.place}\n{broken.printed}".strip()
                return answer | {"problem": broken.problem, "detail": detail}

        return self.jobs.get((tab, name), ticket, learner, work).answer()

    def stop(self, name: str, tab: str) -> None:
        self.jobs.cancel((tab, name))

    def _choice(self, mode: str) -> SourceChoice:
        own, saved = (self.sources.versions, self.sources.code) if self.sources else ({}, None)
        return SourceChoice(own, self.reference, mode, saved)
