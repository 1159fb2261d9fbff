"""The short route of docs/adding-an-exercise.md, from the author's folder to the marks."""

import csv
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from checker.course import CourseError, assignment
from checker.engine.checks import NOT_JUDGED, checks_of
from checker.engine.judge import Judge
from checker.engine.recording import recorded_answers
from checker.engine.verify import verify
from checker.grade.references import try_references
from checker.runtime.child.code import Code

PAGE = Path(__file__).parents[2] / "docs" / "adding-an-exercise.md"
FILES = dict(re.findall(r"(?ms)^```\w+ file=(\S+)\n(.*?)^```$", PAGE.read_text(encoding="utf-8")))
ID = "e30_residual"
SOLUTION, CHECKS = f"solutions/{ID}.py", f"tests/katas/test_{ID}.py"
HIDDEN, MISTAKES = f"tests/hidden/test_{ID}.py", f"course/{ID}/mistakes.py"
RIGHT = """
def residual(mdp, policy, V):
    changes = (policy * (mdp.R + mdp.gamma * mdp.P @ V)).sum(axis=1) * ~mdp.terminal - V
    return max(abs(change) for change in changes)
"""
SIGNED = RIGHT.replace("abs(change)", "change")
ONLY_A_NUMBER = """
from checker.expect import numbers
from checker.models import chain, chain_policy

def test_residual_is_a_number(impl):
    numbers(impl.residual(chain(), chain_policy(), chain().R[:, 0]), ())
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def authored(folder, changes=None):
    return assignment.read(write(folder, FILES | (changes or {})) / "kata.toml")


def judged(course, source, worker, seed=None):
    code = Code(Path("exercises").absolute(), {ID: source.encode()})
    return Judge(course, code, seed=seed).check(course[ID], worker)


def test_it_takes_40_lines_beside_the_solution(tmp_path):
    assert sum(text.count("\n") for name, text in FILES.items() if name != SOLUTION) <= 40
    course = authored(tmp_path)
    audit = verify(course, course[ID], seeds=1)
    assert (audit.faults, audit.names) == ([], {"keeps-its-sign", "no-discount"})


def test_a_hand_out_judges_by_its_record_and_holds_no_solution(tmp_path, kata, worker):
    authored(tmp_path / "hw")
    kata("init", out := tmp_path / "out", cwd=tmp_path / "hw")
    texts = [path.read_bytes() for path in out.rglob("*") if path.is_file()]
    assert not any(b"return float(abs(evaluation_sweep" in text for text in texts)
    course = assignment.read(out / "kata.toml")
    result = judged(course, RIGHT, worker)
    assert (result.status, result.notes) == ("passed", [])
    assert judged(course, RIGHT, worker, seed=12345).status == "passed"
    [failure] = judged(course, SIGNED, worker).failures
    assert "The largest change counts" in failure.problem
    with pytest.raises(CourseError, match="cover only the public cases"):
        try_references(course, 1)

    changed = FILES[CHECKS].replace("residual(mdp, policy, V)", "residual(mdp, policy, V * 1.01)")
    write(other := shutil.copytree(out, tmp_path / "other"), {CHECKS: changed})
    result = judged(assignment.read(other / "kata.toml"), RIGHT, worker)
    assert (result.status, result.notes) == ("passed", [NOT_JUDGED])


def test_the_record_has_only_public_cases(tmp_path, worker):
    course = authored(tmp_path)
    before = recorded_answers([course[ID]])
    assert judged(course, RIGHT, worker, seed=7).status == "passed"
    assert recorded_answers([course[ID]]) == before
    [check] = checks_of(course[ID])["residual"]
    assert 0 < len(json.loads(before[f"tests/recorded/{ID}.json"])) <= len(check.cases())


def test_verify_counts_hidden_checks(tmp_path):
    course = authored(tmp_path / "without", {CHECKS: ONLY_A_NUMBER})
    assert "residual: no-discount is not caught" in verify(course, course[ID]).faults
    course = authored(tmp_path / "with", {CHECKS: ONLY_A_NUMBER, HIDDEN: FILES[CHECKS]})
    assert verify(course, course[ID]).faults == []


def test_a_result_that_the_reference_cannot_use_is_wrong(tmp_path, worker):
    check = """
from checker.models import chain, chain_policy

def test_residual_can_scale_V(impl, reference):
    V = chain().R[:, 0]
    reference.residual(chain(), chain_policy(), [impl.residual(chain(), chain_policy(), V)] * 3)
"""
    course = authored(tmp_path, {CHECKS: check, MISTAKES: ""})
    assert judged(course, RIGHT, worker).status == "passed"
    assert judged(course, "def residual(mdp, policy, V): return 'x'", worker).status == "failed"


PAIR = """
from checker.mistakes import Catalogue
residual = Catalogue(lambda *args: ([1], [1, 2]), [])

@residual.mistake
def zero(*args):
    "It is 0."
    return 0
"""
SLIPS = [
    (CHECKS, "def test_residual_x(impl:\n", "line 1, has a syntax error"),
    (CHECKS, "def test_residual_x(impl):\n    nope\n", "line 2, raises NameError"),
    (CHECKS, "def test_residual_x(impl, tmp_path): pass", "must take `impl`"),
    (CHECKS, FILES[CHECKS].replace("V=values", "V=3"), "raises InvalidArgument"),
    (CHECKS, FILES[CHECKS].replace("reference.residual", "reference.rest"), "rest is missing"),
    (HIDDEN, f"from solutions.{ID} import residual", "line 1, can't import the solution"),
    (MISTAKES, f"from solutions.{ID} import residual", "line 1, can't import the solution"),
    (MISTAKES, "def zero(mdp, policy, V): return 0", "needs a docstring"),
    (MISTAKES, PAIR, "needs a `view`"),
    (MISTAKES, PAIR.replace("residual", "residue"), "no Catalogue with the name"),
]


@pytest.mark.dev
@pytest.mark.parametrize(("file", "text", "words"), SLIPS)
def test_a_slip_gets_one_sentence(tmp_path, file, text, words):
    course = authored(tmp_path, {file: text})
    [fault] = verify(course, course[ID]).faults
    assert words in fault and "\n" not in fault


@pytest.mark.dev
def test_it_is_handed_out_checked_and_graded(tmp_path, kata):
    home, out = tmp_path / "hw", tmp_path / "out"
    [check] = checks_of(authored(home)[ID])["residual"]
    kata("init", out, cwd=home)

    def run_pytest():
        command = [sys.executable, "-m", "pytest", CHECKS, "--examples", "3"]
        return subprocess.run(command, cwd=out, capture_output=True, text=True).stdout

    write(out, {f"exercises/{ID}.py": SIGNED})
    assert "The largest change counts" in kata("check", "30", cwd=out, status=1)
    assert "1 failed" in run_pytest()
    write(out, {f"exercises/{ID}.py": RIGHT})
    kata("check", "30", cwd=out)
    assert "1 passed" in run_pytest()
    assert "scores 1 of 1" in kata("submit", cwd=out)

    write(home, {SOLUTION: FILES[SOLUTION].replace("return float", "return 2 * float")})
    kata("init", tmp_path / "doubled", cwd=home, python=("-m", "checker"))
    kata("update", "--from", tmp_path / "doubled", cwd=out)
    kata("check", "30", cwd=out, status=1, python=("-m", "checker"))
    write(home, FILES)

    seen = [case["V"].tolist() for case in check.cases()]
    by_heart = RIGHT.replace("    changes =", f"    assert V.tolist() in {seen}\n    changes =")
    work = {"right": RIGHT, "signed": SIGNED, "by_heart": by_heart}
    write(home, {f"subs/{name}/{ID}.py": text for name, text in work.items()})
    kata("grade", "subs", "--out", "marks", cwd=home)
    with (home / "marks/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        marks = {row["student"]: float(row["total"]) for row in csv.DictReader(file)}
    assert marks == {"right": 1, "signed": 0, "by_heart": 0}
    assert "A fall is as much" in (home / "marks/feedback/signed.txt").read_text("utf-8")

    kata("gradescope", cwd=home)
    with zipfile.ZipFile(home / "autograder.zip") as archive:
        archive.extractall(tmp_path / "platform/source")
    write(tmp_path / "platform", {f"submission/{ID}.py": SIGNED})
    grader = [sys.executable, "-m", "checker.grade.gradescope", tmp_path / "platform"]
    subprocess.run(grader, check=True)
    results = json.loads((tmp_path / "platform/results/results.json").read_bytes())
    assert results["score"] == 0 and "A fall is as much" in results["tests"][0]["output"]
