"""Shows the verdicts of `kata check` under pytest: each check of `tests/katas/` is one test.

A test that a learner wrote, in an exercise that asks for tests, runs once on each right version.
"""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pytest

# As in `kata`, and before NumPy loads: on a busy machine its threads only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from checker.course import Course, Exercise, built_in
from checker.course.parts import import_file
from checker.engine.checks import check_for, checks_of, function_of, hidden_checks_of
from checker.engine.judge import Judge
from checker.engine.reference import is_replayed
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.child.harness import is_stub
from checker.runtime.child.testing import Functions
from checker.runtime.in_process import InProcess
from checker.runtime.pool import cores
from checker.runtime.worker import Worker
from checker.terminal import render
from checker.workspace.notebooks.reading import read_code
from checker.workspace.root import Workspace


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("kata")
    group.addoption("--impl", metavar="DIR", help="check only: exercises, solutions or a folder")
    group.addoption("--examples", type=int, metavar="N", help="draw N cases for each check")
    group.addoption(
        "--in-process",
        action="store_true",
        help="run the code inside pytest, without limits, so that breakpoint() and --pdb work",
    )


def pytest_configure(config: pytest.Config) -> None:
    impl = config.getoption("impl")
    if impl not in (None, "exercises", "solutions") and not Path(impl).is_dir():
        raise pytest.UsageError(f"--impl: {impl} is not a folder")


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int:
    """Only a run of everything is shared among the cores. A narrow one may need a debugger."""
    options = ("impl", "in_process", "keyword", "file_or_dir")
    return 0 if any(map(config.getoption, options)) else cores()


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if _is_check(metafunc.definition):
        config = metafunc.config
        both = ["solutions"] * (config.rootpath / "solutions").is_dir() + ["exercises"]
        folders = [config.getoption("impl")] if config.getoption("impl") else both
        metafunc.parametrize("impl", folders, indirect=True, scope="module")
    elif (suite := _suite(metafunc.definition.path)) and "impl" in metafunc.fixturenames:
        if is_stub(metafunc.function):
            marks = pytest.mark.skip(reason="not started")
            versions = [pytest.param(None, id="stub", marks=marks)]
        else:
            versions = [pytest.param(version, id=version.name) for version in suite.right]
        metafunc.parametrize("impl", versions, indirect=True, scope="module")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Narrowed to one folder, a run is about that folder alone."""
    if config.getoption("impl"):
        config.hook.pytest_deselected(items=[item for item in items if not _is_check(item)])
        items[:] = filter(_is_check, items)


def _suite(path: Path) -> Any:
    """The versions that a learner's tests are run on, if this exercise asks for tests."""
    if path.stem not in built_in():
        return None
    return getattr(import_file(built_in()[path.stem].checks), "SUITE", None)


def _is_check(item: pytest.Item) -> bool:
    return "impl" in getattr(item, "fixturenames", ()) and item.path.name.startswith("test_")


@dataclass
class Checked:
    """One folder's module, for the checks of one file."""

    judge: Judge
    exercise: Exercise
    worker: Worker | None  # None runs the code in this process.
    is_reference: bool

    def report(self, name: str) -> None:
        """Pass, fail or skip, as the check with this name did."""
        assert self.worker
        result = self.judge.check(self.exercise, self.worker)
        function = function_of(name, self.exercise)
        if function in result.passed:
            return
        failure = next((f for f in result.failures if f.function in (function, "")), None)
        if failure is None:
            self.skip(f"not started: {', '.join(result.todo)}")
            return
        hidden = hidden_checks_of(self.exercise)[function] if self.judge.seed is not None else []
        order = [check.name for check in [*checks_of(self.exercise)[function], *hidden]]
        if {name, failure.check} <= set(order) and name != failure.check:
            if order.index(name) > order.index(failure.check):
                self.skip(f"{function} has failed an earlier check")
            return
        pytest.fail(render.plain(render.failure(failure, self.judge.code.folder)), pytrace=False)

    def debug(self, test: object) -> None:
        """Run one check here, and raise what it raises, with its own traceback for --pdb."""
        runner = InProcess()
        try:
            runner.load(self.judge.code, self.exercise.id)
            if found := check_for(test, self.exercise).run(runner):
                raise found.error
        except Accident as accident:
            if unwritten := self.judge.unwritten(accident):
                self.skip(f"not started: {unwritten}")
            raise accident.__cause__ or accident from None

    def skip(self, reason: str) -> None:
        (pytest.fail if self.is_reference else pytest.skip)(reason)


@pytest.fixture(scope="session")
def kata_worker(pytestconfig: pytest.Config) -> Iterator[Worker | None]:
    with contextlib.nullcontext() if pytestconfig.getoption("in_process") else Worker() as worker:
        yield worker


@pytest.fixture(scope="session")
def reference() -> None:
    """It lets pytest collect a check that takes `reference`. The checker passes the real one."""


@pytest.fixture(scope="module")
def impl(request: pytest.FixtureRequest) -> Checked | Functions:
    """The module under test."""
    if suite := _suite(request.path):
        return Functions(suite.functions, request.param.call)
    workspace = Workspace.find(request.config.rootpath)
    if (name := request.path.stem.removeprefix("test_")) not in workspace.course:
        pytest.skip(f"{name} is not in this workspace's course")
    examples = request.config.getoption("examples")
    if is_replayed(workspace.course[name]):
        examples = None  # Another number draws other cases, whose answers were not recorded.
    exercises = (replace(e, examples=examples or e.examples) for e in workspace.course.exercises)
    course = Course(tuple(exercises))
    reference = Code.reference(course.exercises)
    folders = {"exercises": workspace.exercises, "solutions": reference.folder}
    folder = folders.get(request.param, Path(request.param))
    is_reference = folder.resolve() == reference.folder.resolve()
    code = reference if is_reference else read_code(folder, course)
    judge = Judge(course, code, seed=0 if request.path == course[name].hidden_checks else None)
    return Checked(judge, course[name], request.getfixturevalue("kata_worker"), is_reference)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    checked = pyfuncitem.funcargs.get("impl")
    if not isinstance(checked, Checked):
        return None
    if checked.worker:
        checked.report(pyfuncitem.originalname)
    else:
        checked.debug(pyfuncitem.function)
    return True
