from pathlib import Path
from textwrap import dedent

import pytest

from checker.code import Code
from checker.course import built_in
from checker.engine import Judge
from checker.runner import Worker
from checker.watchdog import Limits

COURSE = built_in()


@pytest.fixture(scope="session")
def worker():
    with Worker(Limits(seconds=1.5, megabytes=500)) as worker:
        yield worker


@pytest.fixture
def code_with():
    """The reference solutions, with source text added to the end of some, such as e04="..."."""

    def build(**additions):
        modules = dict(Code.reference(COURSE.exercises).modules)
        for name, text in additions.items():
            modules[COURSE.find(name).id] += dedent(text).encode()
        return Code(Path("exercises").absolute(), modules)

    return build


@pytest.fixture
def verdict(worker):
    """The result for one exercise of a Code, or for the whole text of its module."""

    def check(name, code):
        exercise = COURSE.find(name)
        if not isinstance(code, Code):
            source = dedent(code).lstrip().encode() if isinstance(code, str) else code
            code = Code(Path("mes exercices é").absolute(), {exercise.id: source, "__init__": b""})
        return Judge(COURSE, code).check(exercise, worker)

    return check
