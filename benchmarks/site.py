"""Measures a built site in Chromium, from a local server that does not compress.

    python benchmarks/site.py DIR [--corpus]

`--corpus` checks every submission of the corpus there instead, and lists those that fall short.
"""

import argparse
import random
import shutil
import statistics
import threading
import time
from pathlib import Path

from diagnoses import COURSE, read
from playwright.sync_api import Page, sync_playwright

from checker.engine.failures import SYMPTOMS
from checker.runtime.child.code import Code
from checker.site import build

SOLUTIONS = {id: text.decode() for id, text in Code.reference(COURSE.exercises).modules.items()}
THIS_COMPUTER_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
START = """async (files) => {
  const engine = new (await import("./static/engine.js")).Engine();
  window.check = (id, source) => engine.ask("check", {id, files: {...files, [id]: source}});
}"""


class Counting(build.Handler):
    """Adds up the bytes that are sent."""

    sent = 0

    def send_header(self, keyword: str, value: str) -> None:
        Counting.sent += int(value) if keyword == "Content-Length" else 0
        super().send_header(keyword, value)


def start_engine(page: Page, address: str) -> None:
    page.goto(f"{address}/{build.RECORD}")  # A real page would start a second engine.
    page.evaluate(START, SOLUTIONS)


def check(page: Page, id: str, addition: str = "") -> dict:
    return page.evaluate("([id, text]) => check(id, text)", [id, f"{SOLUTIONS[id]}\n\n{addition}"])


def seconds_to_pass(page: Page, id: str, addition: str = "") -> float:
    start = time.perf_counter()
    answer = check(page, id, addition)
    assert answer["result"]["status"] == "passed", answer
    return time.perf_counter() - start


def measure(page: Page, address: str) -> None:
    first, *later = ids = [exercise.id for exercise in COURSE.exercises[:9]]
    start = time.perf_counter()
    start_engine(page, address)
    seconds_to_pass(page, first)
    print(f"A cold load to the first verdict      {time.perf_counter() - start:.2f} s")
    times = [seconds_to_pass(page, id) for id in later]
    print(f"The next exercise's first verdict     {spread(times)}")
    times = [seconds_to_pass(page, id, f"# Edit {n}") for n in range(3) for id in ids]
    print(f"A warm check of e01 to e09            {spread(times)}")
    start = time.perf_counter()
    page.goto(f"{address}/{first}.html")
    print(f"The lesson is readable                {time.perf_counter() - start:.2f} s")
    print(f"Downloaded for Python and that page   {Counting.sent / 1e6:.1f} MB")


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.2f} s in the median, {max(times):.2f} s at most"


def corpus(page: Page, address: str) -> None:
    start_engine(page, address)
    submissions = list(read())
    random.Random(0).shuffle(submissions)  # So that a run which is cut short is a fair sample.
    for number, submission in enumerate(submissions, 1):
        answer = check(page, submission.exercise.id, submission.source)
        result = answer.get("result", {"status": answer.get("problem"), "failures": []})
        failures = [f for f in result["failures"] if submission.function in ("", f["function"])]
        said = {name for failure in failures for name in failure["mistakes"]}
        true = set(submission.names or ())
        if result["status"] != ("passed" if submission.label == "right" else "failed"):
            problem = failures[0]["problem"] if failures else ""
            print(f"{submission} is {submission.label}, but: {result['status']} {problem}")
        elif true and not (said & true and said <= true | set(SYMPTOMS)):
            print(f"{submission} is {sorted(true)}, but was named {sorted(said)}")
        if number % 100 == 0 or number == len(submissions):
            print(f"Checked {number} of {len(submissions)}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", action="store_true")
    options = parser.parse_args()
    with build.server(options.folder, 0, Counting) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        path = shutil.which("chromium")
        page = playwright.chromium.launch(
            executable_path=path, args=[THIS_COMPUTER_ONLY]
        ).new_page()
        (corpus if options.corpus else measure)(page, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


if __name__ == "__main__":
    main()
