"""A lab to ask directly, a lab in a process of its own, and a browser."""

import contextlib
import itertools
import shutil
import subprocess

import pytest

from checker.course import HOME, built_in
from checker.course.stubs import stub
from checker.files import write_whole
from checker.workspace.folder import Folder
from course.lab.app import create_app
from course.lab.lab import Lab

SECONDS = 90  # Before a browser gives up. No test depends on being quick.
TICKETS = itertools.count(1)


class Reader:
    """Asks what a page asks."""

    def __init__(self, lab, wait_for):
        self.client, self.wait_for = create_app(lab, "secret").test_client(), wait_for
        self.client.get("/?token=secret")

    def begin(self, panel, mode="passing", tab="tab", **values):
        """A function that asks after one question."""
        path = f"/api/{mode}/{panel}/{tab}/{next(TICKETS)}"
        return lambda: self.client.post(path, json=values).json

    def ask(self, panel, **values):
        again = self.begin(panel, **values)
        return self.wait_for(lambda: "progress" not in (answer := again()) and answer)

    def result(self, panel, **values):
        answer = self.ask(panel, **values)
        assert "result" in answer, answer
        return answer["result"]

    def sources(self, mode="passing"):
        """Each panel's sources, once the latest save has been checked."""
        path = f"/api/{mode}/sources"
        return self.wait_for(lambda: not (s := self.client.post(path).json)["news"] and s)["panels"]


class Exercises:
    """A learner's exercises, at first all stubs."""

    def __init__(self, path):
        self.path = path
        path.mkdir()
        for exercise in built_in().exercises[:14]:
            (path / exercise.file).write_text(stub(exercise), encoding="utf-8")

    def write(self, name, code, solved=False):
        """Save an exercise: its stubs or its solution, with this code added at the end."""
        exercise = built_in().find(name)
        start = exercise.solution.read_text(encoding="utf-8") if solved else stub(exercise)
        write_whole(self.path / exercise.file, f"{start}\n{code}\n".encode(), durable=False)


@pytest.fixture(scope="module")
def reference(wait_for):
    with Lab(built_in(), None) as lab:
        yield Reader(lab, wait_for)


@pytest.fixture
def folder(tmp_path):
    return Exercises(tmp_path / "my éxercises")


@pytest.fixture
def learner(folder, wait_for):
    with Lab(built_in(), Folder(built_in(), folder.path)) as lab:
        yield Reader(lab, wait_for)


@pytest.fixture
def student(workspace, wait_for):
    """In a hand-out that sets e05."""
    marker = workspace.root / "kata.toml"
    marker.write_text("format = 1\nhandout = true\n[points]\ne05 = 1\n", encoding="utf-8")
    workspace = workspace.find()
    with Lab(workspace.course, Folder.of(workspace)) as lab:
        yield Reader(lab, wait_for)


@pytest.fixture(scope="session")
def command(start_kata):
    """Starts `kata lab`, and gives its process and the address that it printed."""

    @contextlib.contextmanager
    def start(*options):
        with start_kata(
            "lab", "--no-browser", *options, stdout=subprocess.PIPE, cwd=HOME
        ) as process:
            yield process, process.stdout.readline().split()[-1].decode("ascii")

    return start


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium")
    assert path, "These tests need chromium on PATH."
    expect.set_options(timeout=SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(chromium):
    """Opens a tab. The test fails if any tab logs an error or asks another address for anything."""
    context, faults = chromium.new_context(viewport={"width": 1280, "height": 900}), []
    context.set_default_timeout(SECONDS * 1000)

    def open_tab(url, path=""):
        page, root = context.new_page(), url.partition("?")[0]
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(root) or faults.append(sent.url))
        page.goto(url.replace("?", f"{path}?"))
        return page

    yield open_tab
    context.close()
    assert faults == []
