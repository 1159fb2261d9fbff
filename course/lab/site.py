"""The lab on the site: its pages as plain files, and its answers from Python in a browser."""

import functools
import importlib.resources
import json
import time
import tomllib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from checker.course import Course, CourseError
from checker.course.stubs import stub
from checker.demos.learner import Learner, new_pool
from checker.demos.versions import Version
from checker.engine.cache import Verdicts, result_from
from checker.engine.report import Result
from checker.runtime.child.code import Code
from course.lab.settings import SETTINGS
from course.lab.sources import MODES, SourceChoice, all_references, exercises_used

FOLDER = Path(__file__).parent
ADDRESSES = {"chain": "index.html", "jack": "jack.html"}
TURN = 0.2  # Seconds, after which work that can resume lets the other panels in.

Answer = dict[str, Any]


def pages(course: Course) -> dict[str, str]:
    """The title of each page that this course has, by its path in the site."""
    return {f"lab/{ADDRESSES[page['name']]}": page["title"] for page in _listed(course)["page"]}


def files(course: Course) -> dict[str, bytes]:
    """The pages and all that they load, by their paths in the site."""
    import jinja2

    listed = _listed(course)
    if not listed["page"]:
        return {}
    patterns = [pattern for part in (listed, *listed["page"]) for pattern in part["files"]]
    paths = [path for p in patterns if p.startswith("static/") for path in FOLDER.glob(p)]
    found = {f"lab/static/{path.name}": path.read_bytes() for path in paths}
    if "lab/static/plot.js" in found:
        plotly = importlib.resources.files("plotly") / "package_data" / "plotly.min.js"
        found["lab/plotly.js"] = plotly.read_bytes()

    links = {page["name"]: ADDRESSES[page["name"]] for page in listed["page"]}
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"), autoescape=True
    )
    jinja.globals.update(settings=SETTINGS, pages=links, has_folder=True, on_site=True)
    for name, address in links.items():
        found[f"lab/{address}"] = jinja.get_template(f"{name}.html").render(page=name).encode()
    return found


def _listed(course: Course) -> dict[str, Any]:
    """pages.toml, without the pages that a hand-out lacks."""
    listed = tomllib.loads((FOLDER / "pages.toml").read_text(encoding="utf-8"))
    if course.handout:
        ours = {exercise.id for exercise in course.exercises if not exercise.is_own}
        listed["page"] = [page for page in listed["page"] if ours.intersection(page["exercises"])]
    return listed


def answer(course: Course, code: Code, request: Answer) -> Answer:
    """What static/site.js asks for: an exercise's verdict, a panel's numbers, or the badges."""
    lab = _lab(course)
    lab.use(code)
    if "check" in request:
        return {"result": asdict(lab.verdicts.check(code, [course[request["check"]]])[0])}
    own = lab.own([result_from(data) for data in request["results"]])
    choices = {mode: SourceChoice(own, lab.reference, mode, None) for mode in MODES}
    if "panel" in request:
        return lab.ask(choices[request["mode"]], request["panel"], request["values"])
    return {
        "panels": {mode: choice.badges() for mode, choice in choices.items()},
        "unchecked": [e.id for e in lab.stubs if e.functions[0] not in own],
    }


class Paused(Exception):
    """A panel's turn is over. The same question carries on from there."""


class BrowserLab:
    """What lasts from one question to the next. Only time is lost if Python starts again."""

    def __init__(self, course: Course) -> None:
        self.verdicts, self.reference = Verdicts(course), all_references(course)
        self.stubs = {e: stub(e).encode() for e in exercises_used(course)}
        self.code, self.pool = Code(Path(), {}), new_pool()

    def use(self, code: Code) -> None:
        if code != self.code:  # A worker loads a new snapshot afresh, even if it is equal.
            self.code = code

    def own(self, results: list[Result]) -> dict[str, Version]:
        """The learner's functions that have a verdict. An untouched stub needs no check."""
        known = {result.id: result for result in results}
        versions: dict[str, Version] = {}
        for e, untouched in self.stubs.items():
            if not e.given and self.code.modules.get(e.id) == untouched:
                known[e.id] = Result(e.id, "todo", 0, e.points)
            if e.id in known:
                versions |= {f: Version(f, e.id, self.code, known[e.id]) for f in e.functions}
        return versions

    def ask(self, choice: SourceChoice, panel: str, values: Answer) -> Answer:
        learner, end = Learner(choice.version, self.pool), time.monotonic() + TURN

        def checkpoint() -> None:
            if time.monotonic() > end:
                raise Paused

        learner.checkpoint = checkpoint
        try:
            found = choice.answer(panel, learner, values)
        except Paused:
            return {"paused": learner.stage}
        except CourseError as error:
            return {"problem": str(error)}
        return dict(json.loads(json.dumps(found, default=lambda value: np.asarray(value).tolist())))


_lab = functools.cache(BrowserLab)
