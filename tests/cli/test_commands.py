"""`kata check` and pytest, as learners and programs call them."""

import json
import shutil
import subprocess
import sys

import pytest

from checker.course import HOME, built_in

COURSE = built_in()
NO_GAMMA = (
    "def discounted_return(rewards, gamma):\n    print('a secret')\n    return sum(rewards)\n"
)


def run_pytest(*args):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *map(str, args)]
    return subprocess.run(
        command, cwd=HOME, input="p gamma\ncontinue\n" * 5, capture_output=True, errors="replace"
    )


@pytest.fixture
def workspace(kata, tmp_path, monkeypatch):
    root = tmp_path / "my katas é"
    kata("init", root, cwd=tmp_path)
    monkeypatch.chdir(root)
    return root


def test_a_new_workspace_has_everything_to_do(kata, workspace):
    report = json.loads(kata("check", "--json", status=1))
    assert (report["score"], report["max_score"]) == (0, COURSE.points)
    assert [(e["status"], e["failures"]) for e in report["exercises"]] == [("todo", [])] * 21
    assert "write discounted_return in exercises" in kata("check", "1", status=1)


def test_a_failure_is_told_in_order_and_prints_stay_out_of_json(kata, workspace):
    (workspace / "exercises" / "e01_returns.py").write_text(NO_GAMMA, encoding="utf-8")
    screen = kata("check", "returns", status=1).partition("Called")[2]
    order = [
        "discounted_return(rewards=[",
        "a secret",
        "yours",
        "expected",
        "gamma-omitted",
        ".py:1",
    ]
    assert sorted(order, key=screen.index) == order
    output = kata("check", "e01", "--json", status=1)
    (failure,) = json.loads(output)["exercises"][0]["failures"]
    assert (failure["kind"], failure["mistake"]) == ("wrong", "gamma-omitted")
    assert "a secret" not in output


def test_any_folder_can_stand_in(kata, workspace):
    shutil.copytree(HOME / "solutions", workspace / "some folder")
    assert "2 of 2 passed" in kata("check", "1", "5", "--impl", "some folder")
    assert "1 of 1 passed" in kata("check", "1", "--solutions")


@pytest.mark.parametrize(
    "args", [["99"], ["jack"], ["--impl", "nowhere"], ["--impl", ".", "--solutions"], ["--what"]]
)
def test_a_wrong_call_exits_with_2(kata, workspace, args):
    assert kata("check", "--json", *args, status=2, with_stderr=False) == ""


@pytest.mark.parametrize("name", ["4", "04", "e04", "evaluation", "exercises/e04_evaluation.py"])
def test_an_exercise_goes_by_several_names(name):
    assert COURSE.find(name).id == "e04_evaluation"


def test_try_opens_a_prompt_with_this_and_earlier_exercises(kata, workspace):
    kata("swap", "1", "5")
    (workspace / "exercises" / "e02_policies.py").write_text("def (", encoding="utf-8")
    typed = "print(discounted_return([1, 2], 0.5), compute_Q(chain(), np.zeros(3))[1])"
    apart = ["-m", "checker"]  # The prompt imports the exercises into its process.
    assert "2.0 [0. 1.]" in kata("try", 5, typed=typed, python=apart)
    assert "SyntaxError" in kata("try", 2, typed=typed, python=apart, status=1)


def test_pytest_skips_a_stub_and_fails_a_wrong_attempt(workspace):
    checks, folder = "tests/katas/test_e01_returns.py", workspace / "exercises"
    done = run_pytest(checks, "--impl", folder, "-rs")
    assert done.returncode == 0 and "not started" in done.stdout and "passed" not in done.stdout
    (folder / "e01_returns.py").write_text(NO_GAMMA, encoding="utf-8")
    done = run_pytest(checks, "--impl", folder)
    assert done.returncode == 1 and "gamma-omitted" in done.stdout
    assert "Traceback" not in done.stdout and "checks.py" not in done.stdout


def test_pytest_stops_at_a_breakpoint_in_process(tmp_path):
    source = NO_GAMMA.replace("print('a secret')", "breakpoint()")
    (tmp_path / "e01_returns.py").write_text(source, encoding="utf-8")
    check = "tests/katas/test_e01_returns.py::test_discounted_return_by_hand"
    assert "(Pdb) 0.5" in run_pytest(check, "--impl", tmp_path, "--in-process").stdout


@pytest.mark.dev
def test_a_built_wheel_works_outside_the_checkout(kata, tmp_path):
    pip = [sys.executable, "-m", "uv", "pip", "install", "-q", "--no-deps"]
    subprocess.run([*pip, "--target", tmp_path / "site", HOME], check=True)
    names = {path.name.partition("-")[0] for path in (tmp_path / "site").glob("[!.]*")}
    assert names == {"bellman_katas", "bin", "checker"}

    boot = "import sys; sys.path.insert(0, sys.argv.pop(1)); from checker.cli import main; main()"
    installed = ["-c", boot, tmp_path / "site"]
    kata("init", "work", python=installed, cwd=tmp_path)
    for options, status, score in [((), 1, 0), (("--solutions",), 0, COURSE.points)]:
        said = kata(
            "check", "--json", *options, python=installed, cwd=tmp_path / "work", status=status
        )
        report = json.loads(said)
        assert (report["score"], report["max_score"]) == (score, COURSE.points)
