"""Answers a page's requests. It runs in the browser, where static/worker.js calls it."""

import ast
import contextlib
import doctest
import functools
import gc
import importlib
import json
import linecache
import random
import sys
import traceback
import warnings
from collections.abc import Callable
from dataclasses import asdict
from types import ModuleType
from typing import Any

from checker.course import COURSE, PACKAGE, Course, CourseError, Exercise, assignment
from checker.course.parts import import_file
from checker.engine.cache import Verdicts
from checker.engine.report import Result
from checker.runtime.child.accidents import Accident, KeyboardRead
from checker.runtime.child.code import Code
from checker.runtime.pool import Pool
from checker.runtime.worker import Worker
from checker.site.runner import LIBRARIES, BrowserRunner, Unloaded
from checker.workspace.playground import names_at

Json = dict[str, Any]
WORKSPACE = PACKAGE.parent / "workspace"
ON_DEMAND = ("scipy", "matplotlib", "pytest", "pygments", "rich")
PROMPT = "<your input>"
RUN_SECONDS, RUN_CHARACTERS = 10.0, 20_000


class OnDemand:
    """The last of Python's finders, so it sees only the libraries that are not here yet."""

    def find_spec(self, name: str, *_: Any) -> None:
        if name in ON_DEMAND:
            BrowserRunner.missing.append(name)
            raise Unloaded


def start(announce: Callable[[str, float], object]) -> None:
    """Do at once what the first check would have to wait for."""
    Worker.stand_in, BrowserRunner.announce = BrowserRunner, announce
    warnings.filterwarnings("ignore", "It looks like `register_random`")  # Hypothesis, on itself.
    gc.disable()  # All that is loaded here is kept.
    importlib.import_module("checker.engine.judge")
    _verdicts()
    gc.freeze()
    gc.enable()
    sys.meta_path.append(OnDemand())
    _cache_in_python()


def _cache_in_python() -> None:
    """Recursion through the C version of `functools.cache` overflows a browser's small stack.

    That ends the interpreter. With Python's own version it is a RecursionError, as on a desktop.
    """
    in_c, scope = sys.modules["_functools"], {"__name__": "functools"}
    sys.modules["_functools"] = ModuleType("_functools")
    exec(vars(functools)["__loader__"].get_code("functools"), scope)
    sys.modules["_functools"] = in_c
    vars(functools)["_lru_cache_wrapper"] = scope["_lru_cache_wrapper"]


def serve(message: str) -> str:
    """The answer as JSON. If it `needs` a library, the worker fetches that and asks again."""
    asked = json.loads(message)
    BrowserRunner.fatal = asked["fatal"]
    BrowserRunner.missing.clear()
    try:
        return json.dumps(answer(asked["name"], asked["request"]))
    except Unloaded:
        return json.dumps({"needs": BrowserRunner.missing[0]})
    except CourseError as error:
        return json.dumps({"problem": str(error)})


def answer(name: str, request: Json) -> Json:
    modules = {module: text.encode(errors="replace") for module, text in request["files"].items()}
    course, code = _course(), Code(WORKSPACE / "exercises", {"__init__": b"", **modules})
    if name == "show":
        return dict(importlib.import_module("checker.site.pictures").show(course, code, request))
    if name == "lab":
        return dict(import_file(COURSE / "lab" / "site.py").answer(course, code, request))
    exercise = course.find(request["id"])
    if name == "run":
        return {"output": _run(code, exercise.id, request["source"])}
    if name == "quiz":
        return _quiz(exercise, request)
    results = _verdicts().check(code, [exercise], Pool(1))
    if name == "locate":
        results = _verdicts().locate(code, results)
    return {"result": _as_json(results[0])}


@functools.cache
def _course() -> Course:
    return assignment.read(WORKSPACE / assignment.NAME)


@functools.cache
def _verdicts() -> Verdicts:
    return Verdicts(_course())


def _as_json(result: Result) -> Json:
    data = asdict(result)
    for failure, entry in zip(result.failures, data["failures"]):
        entry["message"] = failure.message
    return data


def _quiz(exercise: Exercise, request: Json) -> Json:
    """The question of a seed or, once something has been typed, the reply to that."""
    from checker.quiz import answers, questions

    version = questions.any_version(exercise, random.Random(request["seed"]))
    problem = version.problem
    if "typed" not in request:
        tables = [asdict(table) for table in problem.tables]
        return {"text": problem.text, "tables": tables, "question": problem.ask}
    if (typed := answers.read(request["typed"], problem)) is None:
        return {"again": answers.how_to_answer(problem)}
    is_right, text = answers.reply(typed, version)
    return {"right": is_right, "reply": text, "working": problem.working}


def _run(code: Code, id: str, source: str) -> str:
    """What the source prints at the prompt of `kata try`."""
    runner, exercises = BrowserRunner(), _course().exercises
    for module, data in code.modules.items():  # A traceback must quote this text, not the stub's.
        file = str(code.folder / f"{module}.py")
        linecache.cache[file] = 0, None, data.decode().splitlines(keepends=True), file
    try:
        runner.load(code.replacing({"_prompt": b""}), "_prompt")
        with runner.limited("run", RUN_SECONDS, RUN_CHARACTERS):
            try:
                names = names_at(exercises[: exercises.index(_course()[id]) + 1])
                for statement in ast.parse(_without_prompts(source), PROMPT).body:
                    exec(compile(ast.Interactive([statement]), PROMPT, "single"), names)
            except KeyboardRead:
                raise  # The runner has words for it.
            except Exception as error:
                print(_traceback(error), end="")
    except Accident as accident:
        return f"{runner.printed}\n{accident.problem}".lstrip("\n")
    return runner.printed


def _without_prompts(source: str) -> str:
    """Of a lesson's examples, only the lines that were typed."""
    with contextlib.suppress(ValueError):
        if examples := doctest.DocTestParser().get_examples(source):
            return "".join(example.source for example in examples)
    return source


def _traceback(error: Exception) -> str:
    """With only the learner's own lines."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(LIBRARIES)]
    return "".join(report.format()).replace(f"{WORKSPACE}/exercises/", "")
