"""The checker in Chromium: the desktop's verdicts, and an answer whatever the code does."""

import hashlib
import json
import random
from dataclasses import asdict, astuple
from pathlib import Path

import pytest

from benchmarks.diagnoses import read
from checker.course import built_in
from checker.engine.judge import Judge
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits
from checker.site import build
from checker.workspace.wheel import zipped

pytestmark = pytest.mark.dev
COURSE = built_in()
SOLUTIONS = {id: text.decode() for id, text in Code.reference(COURSE.exercises).modules.items()}
START = "async () => { window.engine = new (await import('./static/engine.js')).Engine(); }"
E01 = "def discounted_return(rewards, gamma):\n    "
LATE = E01 + "print('hello')\n    return sum(gamma ** (t + 1) * r for t, r in enumerate(rewards))"
QUICK = [s for s in read() if s.exercise.id < "e08" and s.names]


def started(page, address):
    page.goto(address + build.RECORD)
    page.evaluate(START)
    return page


def request(name, addition="", **more):
    id = COURSE.find(name).id
    return {"id": id, "files": SOLUTIONS | {id: f"{SOLUTIONS[id]}\n\n{addition}"}, **more}


def asked(page, name, request):
    return page.evaluate("([name, request]) => engine.ask(name, request)", [name, request])


@pytest.fixture(scope="module")
def page(chromium, address, site, worker):
    """Its Python has the time limit of the tests' own worker, which is shorter than a learner's."""
    defaults = astuple(Limits(seconds=worker.limits.seconds))
    shorten = f"import checker.runtime.watchdog as w; w.Limits.__init__.__defaults__ = {defaults}"
    script = (site / "static" / "worker.js").read_text(encoding="utf-8")
    script = script.replace("browser.start(", f"python.runPython('{shorten}'); browser.start(")
    page = chromium.new_page()
    page.context.route(
        "**/worker.js", lambda route: route.fulfill(body=script, content_type="text/javascript")
    )
    return started(page, address)


@pytest.fixture
def ask(page):
    return lambda kind, *args, **more: asked(page, kind, request(*args, **more))


def on_desktop(request, worker, locate=False):
    code = Code(Path("exercises").absolute(), {n: t.encode() for n, t in request["files"].items()})
    judge = Judge(COURSE, code)
    result = judge.check(COURSE[request["id"]], worker)
    return asdict(judge.locate(result, worker) if locate else result)


def gist(result):
    keys = "function", "check", "kind", "mistakes", "file", "line", "fix", "printed"
    return result["status"], [[failure[key] for key in keys] for failure in result["failures"]]


@pytest.mark.parametrize("submission", random.Random(0).sample(QUICK, 8), ids=str)
def test_the_corpus_gets_the_desktops_verdicts(page, worker, submission):
    asking = request(submission.exercise.id, submission.source)
    assert gist(asked(page, "check", asking)["result"]) == gist(on_desktop(asking, worker))


@pytest.mark.parametrize(
    "source",
    [
        LATE,
        E01 + "return input()",
        E01 + "exit()",
        "from checker import oracle",
        "def broken(:",
    ],
)
def test_the_line_and_the_edit_are_the_desktops(page, worker, source):
    asking = request("e01", source)
    assert gist(asked(page, "locate", asking)["result"]) == gist(on_desktop(asking, worker, True))


def test_a_later_exercise_runs_on_earlier_work(page):
    asking = request("e06")
    asking["files"]["e05_q_values"] += "\ndef compute_Q(mdp, V):\n    return mdp.R * 1.0\n"
    asking["files"][asking["id"]] += "\nfrom .e05_q_values import compute_Q\n"
    asking["files"][asking["id"]] += "def advantage(mdp, V, *_):\n    return compute_Q(mdp, V)\n"
    assert "e05_q_values" in asked(page, "check", asking)["result"]["imports"]
    output = asked(page, "run", asking | {"source": "compute_Q.__code__.co_names"})["output"]
    assert output == "('R',)\n"


def test_a_learners_tests_run_and_leave_the_checks_cases_alone(page, worker):
    weak = "import pytest\ndef test_uniform_policy(impl):\n    pytest.approx(1)\n"
    for asking in request("t01", weak), request(QUICK[-1].exercise.id, QUICK[-1].source + "\n#"):
        assert gist(asked(page, "check", asking)["result"]) == gist(on_desktop(asking, worker))


def test_whole_numbers_have_64_bits(ask):
    source = """import numpy as np
print(np.cumprod(np.arange(1, 21))[-1], np.prod(range(1, 21)), (4 ** np.array([20]))[0])
print(np.bincount(np.arange(2)), np.add.reduceat(np.ones(2), np.arange(2)))"""
    output = ask("run", "e01", source=source)["output"]
    assert output == "2432902008176640000 2432902008176640000 1099511627776\n[1 1] [1. 1.]\n"


def test_a_failed_search_of_a_list_names_what_was_looked_for(ask):
    (failure,) = ask("check", "e01", E01 + "return [].index(gamma - gamma)")["result"]["failures"]
    assert failure["problem"] == "ValueError: 0.0 is not in list"


def test_examples_run_as_at_a_prompt(ask):
    output = ask("run", "e01", source=">>> discounted_return([1, 2], 0.5)\n9\n>>> 1 / 0")["output"]
    assert output.startswith("2.0\nTraceback") and output.endswith("division by zero\n")
    assert ask("run", "e01", source="input()")["output"].startswith("Your code waits for the key")


@pytest.mark.parametrize(
    ("body", "kind", "has_line"),
    [
        ("while True:\n        gamma *= 1", "timeout", True),
        ("return discounted_return(rewards, gamma)", "error", True),
        ("return (f := __import__('functools').cache(lambda n: f(n + 1)))(0)", "error", True),
        ("return bytearray(2 * 10**9)", "crash", True),
        ("return sum(__import__('itertools').repeat(0))", "timeout", False),
        ("__import__('os').abort()", "crash", False),
    ],
)
def test_an_accident_gets_a_verdict(ask, body, kind, has_line):
    (failure,) = ask("check", "e01", E01 + body)["result"]["failures"]
    assert (failure["function"], failure["kind"]) == ("discounted_return", kind)
    assert failure["line"] == len(SOLUTIONS["e01_returns"].splitlines()) + 4 or not has_line


def test_scipy_that_cannot_be_loaded_is_no_verdict(ask):
    for source in "import scipy", "try:\n    import scipy\nexcept:\n    1 / 0":
        assert "SciPy, which could not be loaded" in ask("check", "e01", source)["problem"]


def test_code_that_needs_a_thread_or_a_process_is_not_called_wrong(ask):
    for source in (
        "import multiprocessing\nmultiprocessing.Pool(2)",
        "import threading\nthreading.Thread().start()",
    ):
        assert "may still be right" in ask("check", "e01", source)["problem"]


def test_stop_abandons_a_request_and_scipy_is_fetched_on_demand(page, ask, site):
    wheel = zipped({"scipy/__init__.py": b"ANSWER = 42", "scipy-1.dist-info/METADATA": b""})
    lock = json.loads((site / "vendor" / "pyodide-lock.json").read_bytes())
    lock["packages"]["scipy"] |= {"sha256": hashlib.sha256(wheel).hexdigest(), "depends": []}
    page.context.route("**/pyodide-lock.json", lambda route: route.fulfill(json=lock))
    headers = {"Access-Control-Allow-Origin": "*"}
    page.context.route("**/scipy-*.whl", lambda route: route.fulfill(body=wheel, headers=headers))

    ask("run", "e01", source="")  # Stop replaces only a Python that has finished loading.
    stop = "(r) => (setTimeout(() => engine.stop(), 300), engine.ask('run', r))"
    assert page.evaluate(stop, request("e01", source="while True: pass")) == {"stopped": True}
    assert ask("run", "e01", source="import scipy\nscipy.ANSWER") == {"output": "42\n"}


def test_an_instructors_exercise_is_judged_by_its_records(chromium, host, homework_site):
    page = started(chromium.new_page(), host(homework_site))
    right = "def best(mdp, V, actions):\n    return (mdp.R + mdp.gamma * mdp.P @ V).max(axis=1)"
    results = [
        asked(page, "check", {"id": "e30_best", "files": {"e30_best": source}})["result"]
        for source in (right, right.replace("max", "min"))
    ]
    assert [(r["status"], r["notes"]) for r in results] == [("passed", []), ("failed", [])]
