"""`%kata` runs a command of the terminal from a cell, and never waits for a keyboard.

`!kata` can't do that: the kernel's environment is often not on the PATH, and a command that asks
a question or runs until it is stopped would leave the cell busy for ever.
"""

import atexit
import os
import shlex
import subprocess
import sys
from typing import Any

from checker.course import CourseError
from checker.notebook import earlier_work, output

NO_WATCH = "A notebook needs no watch mode. Run your function's cell, and then the `check` cell."
NO_ANSWER = "A cell can't answer. To say yes, add --yes. For any other answer, use a terminal."
LAB_IS_READY = "Press Ctrl+C to stop."
LAB_RUNS = (
    "It follows your saved work, and runs until you stop the kernel or run this again. "
    "The address opens only on the computer that runs the kernel."
)

_labs: list["subprocess.Popen[str]"] = []


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(kata)


def kata(line: str) -> None:
    """Run a command on your saved work, such as `%kata answers 3`. `%kata --help` lists them."""
    words = shlex.split(line.replace("\\", "\\\\"), comments=True)  # Windows paths keep their form.
    command = "" if {"-h", "--help"} & set(words) else "".join(words[:1])
    with output.brief_errors():
        if command in ("list", "check", "lab") and not earlier_work.current_folder().path.is_dir():
            words.insert(1, "--impl=.")  # A host has no workspace: the work is in this folder.
        if command == "watch":
            raise CourseError(NO_WATCH)
        if command == "try":
            _load_names("".join(words[1:2]))
        elif command == "lab":
            _start_lab(words)
        else:
            _run(words)


def _start(words: list[str]) -> "subprocess.Popen[str]":
    # Jupyter's own settings ask for colours. -P keeps the notebook's folder out of the imports.
    plain = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    return subprocess.Popen(
        [sys.executable, "-P", "-u", "-m", "checker", *words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=plain | {"PYTHONIOENCODING": "utf-8"},
        encoding="utf-8",
        errors="replace",
    )


def _run(words: list[str]) -> None:
    with _start(words) as process:
        try:
            for line in process.stdout or ():
                print(line.replace(": Aborted!", f"\n{NO_ANSWER}"), end="")
        except KeyboardInterrupt:
            process.terminate()
            raise


def _start_lab(words: list[str]) -> None:
    """The lab goes on in the background, so that other cells can run."""
    _stop_lab()
    _labs.append(process := _start(words))
    for line in process.stdout or ():
        print(line.replace(LAB_IS_READY, f"\n{LAB_RUNS}"), end="")
        if LAB_IS_READY in line:
            return


@atexit.register
def _stop_lab() -> None:
    while _labs:
        with _labs.pop() as process:
            process.terminate()


def _load_names(name: str) -> None:
    """The notebook is the prompt. It gains the names that it lacks, and keeps its own."""
    from checker.workspace.playground import names_from

    folder = earlier_work.current_folder()
    exercise = folder.course.find(name) if name else folder.latest_begun(folder.read())
    exercises = folder.course.exercises
    for key, value in names_from(exercises[: exercises.index(exercise) + 1]).items():
        output.shell().user_ns.setdefault(key, value)
    print(f"Your {exercise.id} and the exercises before it are loaded. Use them in any cell.")
