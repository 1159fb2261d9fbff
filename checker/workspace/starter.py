"""What `kata init` writes: stubs, checks, and a checker that has no solutions in it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from checker.course import HOME, Course, CourseError, assignment
from checker.course.check_files import public_checks
from checker.course.manifest import GRADING_PYTHON, STUBS
from checker.course.stubs import stub
from checker.engine.recording import recorded_answers
from checker.files import write_whole
from checker.workspace import editor, wheel
from checker.workspace.packing import LAUNCHER, checker_files, inside

WORKFLOW = ".github/workflows/katas.yml"
FOR_GRADERS_AND_MAINTAINERS = ("rapidfuzz", "pytest-xdist")
PYTEST_INI = """\
[pytest]
testpaths = tests
addopts = -p checker.pytest_plugin --import-mode=importlib
"""
GITIGNORE = """\
__pycache__/
.*_cache/
.hypothesis/
.ipynb_checkpoints/
.kata/
.venv/
submission.zip
"""
README = """\
# {title}

You need Python 3.11 or later. In this folder, run:

```sh
python kata.py
```

The first run installs the checker in `.venv`, which needs the internet. Then it
names the file in `exercises/` to edit, and checks your work at every save. If there is no `python`
command, try `python3`, or `py` on Windows.

| Command | Does |
|---|---|
| `python kata.py check` | Checks every exercise once, and gives the score |
| `python kata.py hint` | Gives one more hint each time |
| `python kata.py submit` | Builds the zip to hand in, and shows what a grader will find in it |
| `python kata.py --help` | Lists the other commands |

Where the checker says `kata`, type `python kata.py`. The checks are in `tests/katas/`, for you to
read. A grader may run them on other cases too, and add checks of its own, so write what each
docstring asks for. If you push this folder to GitHub, the Actions tab shows the checker's verdict.

## In Jupyter

If there is a `notebooks` folder here, you can do the exercises in it. If there is none,
`python kata.py init . --notebooks` makes it. The first two of these commands are needed only once:

```sh
python kata.py list
.venv/bin/python -m pip install jupyterlab
.venv/bin/python -m jupyterlab notebooks
```

On Windows, type `.venv\\Scripts\\python` for `.venv/bin/python`. JupyterLab opens in your browser.
Start with the first notebook, and save each one before you hand it in. In VS Code, open a notebook
and choose `.venv` as its kernel.
"""
WORKFLOW_TEXT = f"""\
name: Katas
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "{GRADING_PYTHON}"  # The oldest that a grader may have.
      - run: python kata.py check
"""


@dataclass
class Created:
    """What became of each file, by its name in the workspace."""

    written: list[str] = field(default_factory=list)
    same: list[str] = field(default_factory=list)
    different: list[str] = field(default_factory=list)  # These were kept as they were.


def files(course: Course) -> dict[str, bytes]:
    """Every file of a new workspace, by its name there."""
    wheel_name, wheel_data = students_wheel(course)
    texts = editor.FILES | {
        assignment.NAME: assignment.as_toml(course),
        "README.md": README.format(title=course.title or "Bellman katas"),
        "pytest.ini": PYTEST_INI,
        ".gitignore": GITIGNORE,
        WORKFLOW: WORKFLOW_TEXT,
        "exercises/__init__.py": "",
    }
    for exercise in course.exercises:
        texts[f"exercises/{exercise.file}"] = text = stub(exercise)
        if exercise.is_own or exercise.given or exercise.handed_out:
            texts[f"{STUBS}/{exercise.file}"] = text
    return {
        **{name: text.encode() for name, text in texts.items()},
        **public_checks(list(course.exercises)),
        **recorded_answers(exercise for exercise in course.exercises if exercise.is_own),
        LAUNCHER: (HOME / LAUNCHER).read_bytes(),
        f"vendor/{wheel_name}": wheel_data,
    }


def students_wheel(course: Course, extra: Mapping[str, bytes] | None = None) -> tuple[str, bytes]:
    """The checker, with the checks and stubs of this course and none of its solutions."""
    recorded = recorded_answers(exercise for exercise in course.exercises if not exercise.is_own)
    members = checker_files(course) | inside({**recorded, **(extra or {})})
    return wheel.build(members, without=FOR_GRADERS_AND_MAINTAINERS if course.handout else ())


def create(root: Path, wanted: Mapping[str, bytes]) -> Created:
    """Write each file whole, unless one with something in it is there already."""
    created = Created()
    for name, data in wanted.items():
        path = root / name
        present = path.read_bytes() if path.is_file() else None
        if present is not None and present.splitlines() == data.splitlines():
            created.same.append(name)
        elif present != b"" and os.path.lexists(path):
            created.different.append(name)
        else:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, data)
            except OSError as error:
                raise CourseError(
                    f"{path} could not be written: {error.strerror}. "
                    "Once that is fixed, the same command finishes the workspace."
                ) from error
            created.written.append(name)
    return created
