"""How quickly `kata lab` draws, with the references, in a Chromium that is already open.

Run `python benchmarks/lab.py [DIR]`. With DIR, a folder of passing exercises, it also times how
soon Jack is ready on that code. It needs the dev extra, and chromium on PATH.
"""

import contextlib
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

from playwright.sync_api import Browser, Page, sync_playwright

STARTS, CLICKS, RUNS = 5, 20, 3

# Milliseconds from the next click until the browser has painted the frame with a map's new picture.
TIME_A_CLICK = """canvas => {
  window.repainted = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
    const stop = () => resolve(performance.now() - timeStamp);
    const afterPaint = () => requestAnimationFrame(() => setTimeout(stop));
    canvas.addEventListener("drawn", afterPaint, { once: true });
  }, { once: true, capture: true }));
}"""
# Makes each map announce its pictures, and counts the frames in which there was a new one.
WATCH_MAPS = """() => {
  const pens = CanvasRenderingContext2D.prototype, put = pens.putImageData;
  let frame;
  pens.putImageData = function (...picture) {
    put.apply(this, picture);
    this.canvas.dispatchEvent(new Event("drawn"));
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => window.pictures++);
  };
}"""


@contextlib.contextmanager
def lab(browser: Browser, code: str = "--solutions") -> Iterator[tuple[Page, str, float]]:
    """A blank tab, the address of a new lab, and the time at which its command was given."""
    command = [sys.executable, "-m", "checker", "lab", code, "--no-browser", "--port", "0"]
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdout
        try:
            yield page, process.stdout.readline().split()[-1], start
        finally:
            page.close()
            process.terminate()


def first_chart(browser: Browser, path: str, drawn: str, code: str = "--solutions") -> float:
    with lab(browser, code) as (page, url, start):
        page.goto(url.replace("?", f"{path}?"), wait_until="commit")
        page.wait_for_function("drawn => document.querySelector(drawn)", arg=drawn)
        return time.perf_counter() - start


def repaint(page: Page, target: str, chart: str, **where: dict[str, int]) -> float:
    page.locator(target).scroll_into_view_if_needed()
    page.wait_for_timeout(250)
    page.locator(chart).evaluate(TIME_A_CLICK)
    page.click(target, **where)
    return page.evaluate("window.repainted")


def animation(page: Page, panel: str) -> tuple[float, float]:
    """Sweeps a second, and pictures of the value map a second, over one whole run."""
    sweeps = page.locator(f'#{panel} .counters [data-show="step.sweeps"]')
    page.click(f"#{panel} [data-reset]")
    page.wait_for_timeout(1000)
    page.evaluate("window.pictures = 0")
    page.click(f"#{panel} .primary")
    start = time.perf_counter()
    sweeps.evaluate(
        """async (counter) => {
          const end = counter.closest(".panel").querySelector('[data-when="finished"]');
          while (end.hidden) await new Promise(requestAnimationFrame);
        }"""
    )
    seconds = time.perf_counter() - start
    return int(sweeps.inner_text()) / seconds, page.evaluate("window.pictures") / seconds


def report(name: str, samples: list[float], unit: str) -> None:
    spread = f"({min(samples):.3g} to {max(samples):.3g})"
    print(f"{name:46} {statistics.median(samples):5.3g} {unit:3} {spread}")


def main(browser: Browser) -> None:
    print("Medians, with the range.")
    for name, path, drawn in [
        ("the chain", "", '#values[data-state="ready"]'),
        ("Jack's grid", "jack", "#grid .map.drawn"),
    ]:
        seconds = [first_chart(browser, path, drawn) for _ in range(STARTS)]
        report(f"Command to first chart: {name}", seconds, "s")
    for folder in sys.argv[1:]:
        ready = "body:has(#policy:not([data-stale]) .passes):has(#value:not([data-stale]) .passes)"
        seconds = [first_chart(browser, "jack", ready, f"--impl={folder}") for _ in range(RUNS)]
        report("Command to both solvers ready, on that code", seconds, "s")

    with lab(browser) as (page, url, _):
        page.goto(url.replace("?", "jack?"))
        page.locator("#compare").scroll_into_view_if_needed()
        page.wait_for_selector("#compare .js-plotly-plot")
        page.evaluate(WATCH_MAPS)
        cells = [{"x": 10 + 17 * i, "y": 340 - 15 * i} for i in range(CLICKS)]
        times = [repaint(page, "#backup .layer", "#backup canvas", position=at) for at in cells]
        report("Click to repaint: select a state", times, "ms")
        button, chart = '#policy [data-step="sweep"]', '#policy [data-figure="V"] canvas'
        times = [repaint(page, button, chart) for _ in range(CLICKS)]
        report("Click to repaint: one sweep", times, "ms")

        for panel in ("policy", "value"):
            page.locator(f"#{panel}").evaluate("panel => panel.scrollIntoView()")
            sweeps, pictures = map(list, zip(*(animation(page, panel) for _ in range(RUNS))))
            report(f"Animation: sweeps of {panel} iteration", sweeps, "/s")
            report("           pictures of them", pictures, "/s")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        main(playwright.chromium.launch(executable_path=shutil.which("chromium")))
