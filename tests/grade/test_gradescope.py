"""The autograder's own scripts, run on the platform's layout of folders."""

import io
import json
import os
import shutil
import socket
import subprocess
import tempfile
import zipfile
from pathlib import Path

import psutil
import pytest

from checker.grade.autograder import autograder
from checker.grade.gradescope import DEFAULT_MB
from checker.grade.gradescope import tests as results_of
from checker.grade.marks import Feedback, Mark
from checker.workspace.root import Workspace


def test_the_zip_has_executable_scripts_at_its_root(own):
    archive = zipfile.ZipFile(io.BytesIO(autograder(Workspace.find(own).course, 7)))
    for script in ("setup.sh", "run_autograder"):
        assert archive.getinfo(script).external_attr >> 16 & 0o111 == 0o111
        assert b"\r" not in archive.read(script)


@pytest.mark.parametrize("visibility", ["after_published", "after_due_date", "hidden", "visible"])
def test_students_see_no_sign_of_a_hidden_result_until_it_is_shown(own, write, visibility):
    text = f'hidden_visibility = "{visibility}"\n' + (own / "kata.toml").read_text(encoding="utf-8")
    write(own, {"kata.toml": text, "tests/hidden/test_e04_evaluation.py": ""})
    course, failure = Workspace.find(own).course, Feedback("f", "", "", "", "", "?!", hidden=True)
    right = [Mark("e04_evaluation", "passed", 3), Mark("e30_double", "passed", 2)]
    wrong = [
        Mark("e04_evaluation", "failed", 1.5, [failure]),
        Mark("e30_double", "passed", 2, swapped=["e04_evaluation.f"]),
    ]
    right, wrong = (list(results_of(marks, course)) for marks in (right, wrong))
    assert [sum(test[key] for test in wrong) for key in ("score", "max_score")] == [3.5, 5]
    [told] = [test for test in wrong if "?!" in test["output"]]
    assert told.get("visibility", "visible") == visibility
    seen = [[test for test in tests if "visibility" not in test] for tests in (right, wrong)]
    assert (seen[0] == seen[1]) == (visibility != "visible")


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.fixture
def platform(own, kata, write):
    """The folder /autograder after setup.sh, somewhere that another user can reach."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        hidden = "def test_doubled_return_of_nothing(impl): assert impl.doubled_return([], 1) == 0"
        kata("gradescope", cwd=write(own, {"tests/hidden/test_e30_double.py": hidden}))
        shutil.unpack_archive(own / "autograder.zip", root / "source")
        assert (root / "source/kata.seed").read_bytes() == (own / "kata.seed").read_bytes()
        shutil.copy(root / "source/run_autograder", root)
        (root / "results").mkdir()
        quicker = os.environ | {"PIP_COMPILE": "false"}
        subprocess.run(["bash", root / "source/setup.sh"], env=quicker, check=True)
        yield root


def run_autograder(root, path, wait_for):
    """The results, and the most megabytes that all the processes held at once."""
    env, totals = {"PATH": path, "KATA_TEST_SECRET": "1"}, [0]
    with psutil.Popen([shutil.which("bash"), root / "run_autograder"], cwd=root, env=env) as run:

        def has_ended():
            totals.append(sum(map(megabytes, [run, *run.children(recursive=True)])))
            return run.poll() is not None

        wait_for(has_ended)
    return json.loads((root / "results/results.json").read_bytes()), max(totals)


def megabytes(process):
    try:
        return process.memory_info().rss / 2**20
    except psutil.Error:
        return 0


@pytest.mark.dev
def test_the_autograder_grades_within_the_default_memory(
    platform, write, work, tmp_path, server, wait_for
):
    [checker] = platform.glob("venv/lib/*/site-packages/checker")
    private = [checker / "_course/solutions/e04_evaluation.py", checker / "oracle/__init__.py"]
    private += [platform / "source/solutions/e30_double.py", *platform.glob("source/*.whl")]
    private += [platform / "source/kata.seed", *platform.glob("source/tests/hidden/*")]
    private += [checker / "runtime/worker.py"]
    assert all(path.exists() for path in private)
    guards = (
        "import os\n"
        f"assert not any(os.access(path, os.R_OK) for path in {list(map(str, private))})\n"
        f"assert not os.access({str(platform / 'results')!r}, os.W_OK)\n"
        "assert 'KATA_TEST_SECRET' not in os.environ\n"
        "import contextlib, socket\n"
        "with contextlib.suppress(OSError):\n"
        f"    assert not socket.create_connection({server.getsockname()})\n"
    )
    hog = "def policy_evaluation(*_, **__):\n    return [b'x' * 2**20 for _ in range(2000)]\n"
    files = {"hw/e30_double-1.py": work.e30 + guards, "hw/e04_evaluation.py": work.e04 + hog}
    write(platform / "submission", files)

    paths = [os.environ["PATH"]]
    if os.geteuid() == 0:  # As on the platform: root, and no bubblewrap.
        for tool in ("dirname", "env"):
            (tmp_path / tool).symlink_to(shutil.which(tool))
        paths.append(str(tmp_path))
    for path in paths:
        (platform / "results/results.json").unlink(missing_ok=True)
        results, peak = run_autograder(platform, path, wait_for)
        assert peak < DEFAULT_MB
        assert results["score"] == 3.5
        marks = [(test["score"], test["max_score"], test["status"]) for test in results["tests"]]
        assert marks == [(1.5, 3, "failed"), (0, 0, "passed"), (2, 2, "passed")]
        assert results["tests"][0]["name"].startswith("e04_evaluation")
        assert "memory" in results["tests"][0]["output"]
