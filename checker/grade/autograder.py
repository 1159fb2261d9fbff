"""Builds the zip that Gradescope takes. What it runs there is in `gradescope.py`."""

from checker.course import HOME, Course, assignment, built_in
from checker.course.check_files import KATAS
from checker.course.manifest import GRADING_PYTHON
from checker.grade.seed import seed_file
from checker.workspace import wheel
from checker.workspace.packing import checker_files, inside

SEED = "kata.seed"
SETUP = f"""\
#!/usr/bin/env bash
set -euo pipefail
umask 022
source=$(cd "$(dirname "$0")" && pwd)
cd "$source/.."

suitable='import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'
find_python() {{
    for python in /usr/bin/python3 /usr/bin/python3.1[1-9]; do
        "$python" -c "$suitable" 2> /dev/null && return
    done
    return 1
}}
if ! find_python; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y python3-venv
    find_python || apt-get install -y python{GRADING_PYTHON}-venv  # Ubuntu 22.04's own is 3.10.
    find_python
fi
"$python" -m venv venv
venv/bin/python -m pip install --no-cache-dir "$source"/*.whl
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -d venv ] || cd ..
OPENBLAS_NUM_THREADS=1 exec "$PWD/venv/bin/python" -P -m checker.grade.gradescope "$PWD"
"""


def autograder(course: Course, seed: int) -> bytes:
    """It holds this checker and the assignment, with its solutions, hidden checks and seed."""
    # Those outside the assignment too, which stand in for work that imports them.
    paths = [f"solutions/{exercise.file}" for exercise in built_in().exercises]
    solutions = {path: (HOME / path).read_bytes() for path in paths if (HOME / path).is_file()}
    name, packed = wheel.build(checker_files(course) | inside(solutions))

    files = {"setup.sh": SETUP.encode(), "run_autograder": RUN.encode(), name: packed}
    files[assignment.NAME] = assignment.as_toml(course).encode()
    if seed:
        files[SEED] = seed_file(seed)
    folders = {}
    for exercise in course.exercises:
        if exercise.own_solution:
            files[f"solutions/{exercise.file}"] = exercise.solution.read_bytes()
        if exercise.hidden_checks:
            folders[assignment.HIDDEN] = exercise.hidden_checks.parent
        if exercise.is_own:
            places = KATAS, "tests/mistakes", f"course/{exercise.id}"
            folders |= {place: exercise.home / place for place in places}
    for place, folder in folders.items():
        files |= wheel.contents(folder, place)
    return wheel.zipped(files)
