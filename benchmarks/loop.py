"""Times the learner's loop on every exercise, with right and wrong code.

    python benchmarks/loop.py [EXERCISE...] [--repeats N] [--check50 PROGRAM]

It runs the real commands in a temporary workspace where every other exercise is solved. The screen
is read through a pseudo-terminal, so it needs Linux or macOS. Times are by the clock.
"""

import ast
import contextlib
import json
import os
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

import click
import psutil

from checker.course import Course, Exercise, built_in
from checker.engine.judge import Judge
from checker.runtime.child.code import Code
from checker.runtime.worker import Worker
from checker.workspace import starter

KATA = [sys.executable, "-m", "checker"]
SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult}
CHECK50_CHECK = """
@check50.check()
def case_{number}():
    "case {number}"
    got = check50.py.import_("returns.py").discounted_return({rewards}, 0.5)
    if abs(got - {want}) > 1e-9:
        raise check50.Mismatch("{want}", str(got))
"""
RUNNING = "Still running at"
ENDLESS = b"def discounted_return(rewards, gamma):\n    while True:\n        gamma += 1\n"
Versions = dict[str, bytes]  # An exercise's source, by the status that it earns.
Wait = Callable[[Exercise, str], None]  # Returns when an exercise is reported with this status.


def mutations(source: bytes) -> Iterator[bytes]:
    """The source with one operator changed, or one number or one result off by one."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in SWAPS:
            field, value = "op", SWAPS[type(node.op)]()
        elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
            field, value = "value", node.value + 1
        elif isinstance(node, ast.Attribute) and node.attr == "gamma":
            field, value = "attr", "gamma * 0.5"
        else:
            continue
        original = getattr(node, field)
        setattr(node, field, value)
        yield ast.unparse(tree).encode()
        setattr(node, field, original)


def versions_of(course: Course, exercise: Exercise) -> Versions:
    """The solution, and its first mutation that returns a wrong answer or, failing that, raises."""
    reference, right = Code.reference(course.exercises), exercise.solution.read_bytes()
    errors = []
    with Worker() as worker:
        for wrong in mutations(right):
            result = Judge(course, reference.replacing({exercise.id: wrong})).check(
                exercise, worker
            )
            kinds = {failure.kind for failure in result.failures}
            if kinds == {"wrong"}:
                return {"failed": wrong, "passed": right}
            errors += [wrong] * (kinds == {"error"})
    return {"failed": errors[0], "passed": right}


@contextlib.contextmanager
def watching_the_screen(root: Path) -> Iterator[tuple[Callable[[], None], Wait]]:
    ours, theirs = os.openpty()

    def wait(exercise: Exercise, status: str) -> None:
        output = b""
        sign = status if status == RUNNING else rf"{exercise.id}\b[^\n]*{status}\x1b"
        while not re.search(sign.encode(), output):
            if not select.select([ours], [], [], 60)[0]:
                raise TimeoutError(f"{exercise.id} never {status}")
            output += os.read(ours, 65536)

    def drain() -> None:
        while select.select([ours], [], [], 0)[0]:
            os.read(ours, 65536)

    screen = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen(KATA, cwd=root, stdin=theirs, stdout=theirs, env=screen) as process:
        try:
            yield (lambda: until_idle(process.pid, drain)), wait
        finally:
            process.kill()


@contextlib.contextmanager
def watching_the_stream(root: Path) -> Iterator[tuple[Callable[[], None], Wait]]:
    with subprocess.Popen([*KATA, "watch", "--json"], cwd=root, stdout=subprocess.PIPE) as process:

        def wait(exercise: Exercise, status: str) -> None:
            report = json.loads(process.stdout.readline())
            assert {e["id"]: e["status"] for e in report["exercises"]}[exercise.id] == status

        try:
            process.stdout.readline()
            yield (lambda: until_idle(process.pid)), wait
        finally:
            process.kill()


def until_idle(pid: int, meanwhile: Callable[[], None] = lambda: None) -> None:
    """Wait, as a person's typing does, until a process and its workers have nothing to do."""
    before, now = -1.0, 0.0
    while abs(now - before) > 0.015:
        time.sleep(0.15)
        meanwhile()
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
            before, now = now, sum(sum(process.cpu_times()[:4]) for process in family)


def save_times(
    watching: Callable, root: Path, versions: dict[Exercise, Versions], repeats: int
) -> dict[tuple[Exercise, str], float]:
    """The median time from a save to its verdict. No text is saved twice, so nothing is stored."""
    times: dict[tuple[Exercise, str], list[float]] = {}
    with watching(root) as (rest, wait):
        for exercise, both in versions.items():
            for status, source in [*both.items()] * repeats:
                rest()
                start = time.perf_counter()
                (root / "exercises" / exercise.file).write_bytes(source + b"\n# %f\n" % start)
                wait(exercise, status)
                times.setdefault((exercise, status), []).append(time.perf_counter() - start)
    return {key: median(values) for key, values in times.items()}


def cold(command: Sequence[str], folder: Path, repeats: int, status: int = 0) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True)
        times.append(time.perf_counter() - start)
        assert done.returncode == status, done
    return median(times)


def check50_time(program: str, folder: Path, repeats: int) -> float:
    """Four fixed cases of the first exercise, answered without NumPy, with no network."""
    cases = [([], 0), ([3], 3), ([1, 2, 4], 3), ([0, -2], -1)]
    checks = [CHECK50_CHECK.format(number=i, rewards=r, want=w) for i, (r, w) in enumerate(cases)]
    answer = "def discounted_return(rs, g):\n    return sum(g**t * r for t, r in enumerate(rs))\n"
    for name, text in {
        "checks/.cs50.yml": "check50: true\n",
        "checks/__init__.py": "import check50\nimport check50.py\n" + "".join(checks),
        "work/returns.py": answer,
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return cold([program, "--dev", "../checks", "-o", "json"], folder / "work", repeats)


def row(name: str, cells: Sequence[float | str]) -> None:
    print(f"{name:32}", *(f"{c:>8}" if isinstance(c, str) else f"{c:8.3f}" for c in cells))


@click.command(help=__doc__.partition("\n")[0])
@click.argument("names", nargs=-1, metavar="[EXERCISE]...")
@click.option("--repeats", default=3, show_default=True)
@click.option("--check50", type=click.Path(exists=True, resolve_path=True), help="Time this too.")
def main(names: tuple[str, ...], repeats: int, check50: str | None) -> None:
    course = built_in()
    versions = {exercise: versions_of(course, exercise) for exercise in course.select(names)}
    with tempfile.TemporaryDirectory() as temporary:
        starter.create(root := Path(temporary, "workspace"), starter.files(course))
        cold([*KATA, "swap"], root, 1)
        screen = save_times(watching_the_screen, root, versions, repeats)
        stream = save_times(watching_the_stream, root, versions, repeats)
        first = course.exercises[0]
        loops = {RUNNING: ENDLESS, "passed": first.solution.read_bytes()}
        endless = save_times(watching_the_screen, root, {first: loops}, repeats)
        cold([*KATA, "swap", first.id], root, 1)

        row("Seconds", ["screen", "", "--json", "", "check", "", "pytest", ""])
        row("", ["wrong", "right"] * 4)
        check, pytest = {}, {}
        for exercise, both in versions.items():
            checks = f"tests/katas/{exercise.checks.name}"
            for status, source in both.items():
                (root / "exercises" / exercise.file).write_bytes(source)
                run = root, repeats, int(status == "failed")
                check[exercise, status] = cold([*KATA, "check", exercise.id], *run)
                pytest[exercise, status] = cold([sys.executable, "-m", "pytest", checks], *run)
            row(
                exercise.id, [t[exercise, s] for t in (screen, stream, check, pytest) for s in both]
            )

        print()
        row("Slowest save to verdict", [max(screen.values())])
        row("Median", [])
        row("Save to verdict, on the screen", [median(screen.values())])
        row("Save to line, --json", [median(stream.values())])
        row("Endless loop to its line", [endless[first, RUNNING]])
        row("Times sooner than pytest", [median(pytest[key] / screen[key] for key in screen)])
        row("kata check EXERCISE", [median(check.values())])
        row("kata check --solutions", [cold([*KATA, "check", "--solutions"], root, repeats)])
        cold([*KATA, "reset", course.select(())[-1].id], root, 1)
        cold([*KATA, "list"], root, 1)
        for command in ("--help", "hint", "list"):
            row(f"kata {command}", [cold([*KATA, command], root, 3 * repeats)])
        if check50:
            row("check50, four fixed cases", [check50_time(check50, Path(temporary), 3 * repeats)])


if __name__ == "__main__":
    main()
