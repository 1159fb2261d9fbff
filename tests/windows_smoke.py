"""What differs most on Windows, tried through the real commands. `.ci/windows` runs it."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HOME = Path(__file__).resolve().parent.parent
KATA = [sys.executable, "-m", "checker"]
RIGHT = "def discounted_return(r, g):\n    return sum(g**t * x for t, x in enumerate(r))\n"


def kata(*words):
    done = subprocess.run([*KATA, *words], input=b"", capture_output=True)
    assert done.returncode < 2 and b"Traceback" not in done.stderr, done
    return done.stdout


def the_solutions_pass():
    report = json.loads(kata("check", "--solutions", "--json", "--", *map(str, range(1, 22))))
    assert report["score"] == report["max_score"] == 21, report


def a_loop_and_a_sleep_time_out(e01):
    for body in ("while gamma:\n        gamma += 1", "__import__('time').sleep(999)"):
        e01.write_text(f"def discounted_return(rewards, gamma):\n    {body}\n")
        (failure,) = json.loads(kata("check", "1", "--json"))["exercises"][0]["failures"]
        assert (failure["kind"], failure["line"]) == ("timeout", 2), failure


def save(path, text):
    """Gives how often Windows refused, as it does in the instant when another process reads."""
    path.with_suffix(".tmp").write_text(text)
    for refusals in range(10):
        with contextlib.suppress(PermissionError):
            path.with_suffix(".tmp").replace(path)
            return refusals
        time.sleep(0.2)
    raise AssertionError(f"{path} could not be saved")


def saves_and_swaps_work_while_watching(e01):
    command = [*KATA, "watch", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as watch:

        def wait_for(status, swapped=False):
            for line in watch.stdout:
                first = json.loads(line)["exercises"][0]
                if (first["status"], first["swapped"]) == (status, swapped):
                    return
            raise AssertionError("watch mode ended")

        try:
            wait_for("todo")
            refusals = 0
            for number in range(40):
                refusals += save(e01, f"{RIGHT}# {number}\n")
                time.sleep(0.2)
            assert refusals <= 4, "watch mode keeps the file open"
            wait_for("passed")
            mine = e01.read_bytes()
            kata("swap", "1")
            wait_for("passed", swapped=True)
            kata("undo")
            wait_for("passed")
            assert e01.read_bytes() == mine
        finally:
            watch.kill()


def main():
    os.environ["PYTHONPATH"] = str(HOME)
    os.chdir(HOME)
    the_solutions_pass()
    print("The solutions pass.")
    root = Path(tempfile.mkdtemp(), "my katas é")
    (root / "exercises").mkdir(parents=True)
    (root / "kata.toml").write_text("format = 1\n[points]\ne01 = 1\n")
    os.chdir(root)
    e01 = root / "exercises" / "e01_returns.py"
    a_loop_and_a_sleep_time_out(e01)
    print("An endless loop and a sleep time out.")
    kata("reset", "1")
    saves_and_swaps_work_while_watching(e01)
    print("Saves, swap and undo work in watch mode.")


if __name__ == "__main__":
    main()
