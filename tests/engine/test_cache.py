"""A stored result counts for exactly as long as nothing behind it changes."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from checker.course import Course, built_in
from checker.engine import cache
from checker.engine.cache import Verdicts
from checker.engine.report import Failure, Result, Table
from checker.runtime.child.code import Code

A, B, C = (exercise.id for exercise in built_in().exercises[:3])
CODE = Code(Path(), {A: b"a", B: b"import helpers", C: b"c"})
TABLE = Table("V", ["", "yours"], [["s0", "1"]], [0])
FAILURE = Failure("check", "f", "wrong", "Wrong.", inputs=[TABLE], comparison=TABLE)
RESULTS = {
    A: Result(A, "passed", 1, 1),
    B: Result(B, "passed", 1, 1, imports=[A]),
    C: Result(C, "failed", 0, 1, [FAILURE], imports=[B, "absent"]),
}


@pytest.fixture
def store(tmp_path):
    Verdicts(built_in(), tmp_path / "progress.json").record(CODE, RESULTS)
    return tmp_path / "progress.json"


def test_results_come_back_whole(store):
    assert Verdicts(built_in(), store).fresh(CODE) == RESULTS


@pytest.mark.parametrize(
    ("module", "still_fresh"),
    [(A, []), (B, [A]), (C, [A, B]), ("absent", [A, B]), ("helpers", [A]), ("other", [A, B, C])],
)
def test_a_result_goes_stale_with_any_module_behind_it(store, module, still_fresh):
    assert list(Verdicts(built_in(), store).fresh(CODE.replacing({module: b"new"}))) == still_fresh


@pytest.mark.parametrize("file", ["checker/a.py", "tests/katas/a.py", "tests/mistakes/a.py"])
def test_results_go_stale_with_the_checks_and_the_checker(tmp_path, monkeypatch, file):
    monkeypatch.setattr(cache, "PACKAGE", tmp_path / "checker")
    course = Course(tuple(replace(exercise, home=tmp_path) for exercise in built_in().exercises))
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_bytes(b"1")
    Verdicts(course, store := tmp_path / "progress.json").record(CODE, RESULTS)
    assert Verdicts(course, store).fresh(CODE) == RESULTS
    (tmp_path / file).write_bytes(b"2")
    assert Verdicts(course, store).fresh(CODE) == {}


def test_a_result_goes_stale_with_its_points(store):
    first, *rest = built_in().exercises
    assert list(Verdicts(Course((replace(first, points=2), *rest)), store).fresh(CODE)) == [B, C]


@pytest.mark.parametrize(
    "entry",
    [None, 1, "text", [], {}, {"key": "", "modules": 1, "result": 1}],
)
def test_a_damaged_entry_is_ignored(store, entry):
    store.write_text(json.dumps(json.loads(store.read_bytes()) | {C: entry}), encoding="utf-8")
    assert list(Verdicts(built_in(), store).fresh(CODE)) == [A, B]


def test_an_altered_verdict_is_ignored(store):
    store.write_bytes(store.read_bytes().replace(b'"failed"', b'"passed"'))
    assert list(Verdicts(built_in(), store).fresh(CODE)) == [A, B]


@pytest.mark.parametrize("data", [b"", b'{"e01', b"\xff\x00\xfe", b"[]", b"[" * 100_000], ids=len)
def test_a_damaged_store_is_replaced(store, data):
    store.write_bytes(data)
    assert Verdicts(built_in(), store).fresh(CODE) == {}
    Verdicts(built_in(), store).record(CODE, RESULTS)
    assert Verdicts(built_in(), store).fresh(CODE) == RESULTS


def test_list_and_hint_need_no_numpy_after_a_check(kata, e01, answers):
    e01.write_text(answers.right, encoding="utf-8")
    kata("check", status=1)
    for command, expected in [("list", "1 of 2 passed"), ("hint", "e05_q_values")]:
        said = kata(command, python=["-X", "importtime", "-m", "checker"])
        assert expected in said
        assert "numpy" not in said


def test_check_never_trusts_the_store(kata, folder):
    folder.progress.record(Code.read(folder.path), {A: RESULTS[A]})
    assert "1 of 2 passed" in kata("list")
    assert "0 of 1 passed" in kata("check", "1", status=1)
    assert "0 of 2 passed" in kata("list")


def test_an_unwritable_store_does_no_harm(kata, workspace):
    workspace.state.write_bytes(b"a file in the folder's place")
    assert "0 of 2 passed" in kata("list")
    assert "Hint 1/3" in kata("hint", "1")


def test_another_folder_leaves_no_trace(kata, workspace, tmp_path):
    kata("list", "--impl", str(shutil.copytree(workspace.exercises, tmp_path / "theirs")))
    assert not list(tmp_path.rglob(".kata"))
