"""A hand-out starts by itself, and holds no answer to what it sets."""

import ast
import errno
import functools
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from checker.course import built_in, handout
from checker.course.handout import for_students
from checker.course.stubs import stub
from checker.workspace import starter
from checker.workspace.root import Workspace
from checker.workspace.starter import students_wheel


@pytest.fixture(autouse=True)
def in_the_instructors_folder(own, monkeypatch):
    monkeypatch.chdir(own)


@pytest.fixture
def no_wheel(monkeypatch):
    """Packing it takes most of the time of `kata init`."""
    monkeypatch.setattr(starter, "students_wheel", lambda course: ("checker.whl", b"wheel"))


def unpacked(files):
    """The files, with those inside the wheel in its place."""
    [name] = [name for name in files if name.endswith(".whl")]
    wheel = zipfile.ZipFile(io.BytesIO(files.pop(name)))
    return files | {member: wheel.read(member) for member in wheel.namelist()}


def bodies(source):
    """Each function's code, whatever its name, docstring and layout."""
    functions = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef)]
    return {ast.unparse(f.body[ast.get_docstring(f) is not None :]): f.name for f in functions}


@pytest.mark.dev
def test_no_file_of_a_hand_out_has_a_solution_that_it_sets():
    course = handout.for_students(built_in())
    files = unpacked(starter.files(course))
    assert not [name for name in files if re.search(r"solutions/|variants/|corpus|\.pyc", name)]
    shipped = {b: n for n, data in files.items() if n.endswith(".py") for b in bodies(data)}
    for exercise in course.exercises:
        for path in filter(None, [exercise.solution, exercise.fast_solution]):
            answers = [
                b for b, name in bodies(path.read_bytes()).items() if name in exercise.functions
            ]
            assert [shipped[body] for body in answers if body in shipped] == [], path


def test_a_hand_out_has_stubs_and_prerequisites_and_nothing_private(own, kata, write, work):
    private = ["tests/hidden/test_e30_double.py", "tests/katas/key.py", "overrides.csv"]
    private += ["tests/mistakes/e30_double.py", "tests/variants/e30_double/a.py", "kata.seed"]
    write(own, dict.fromkeys(private, "INSTRUCTORS_OWN = 1") | {"tests/katas/used.py": ""})
    with (own / "tests/katas/test_e30_double.py").open("a", encoding="utf-8") as checks:
        checks.write("from . import used\n")
    said = kata("init", "../student")
    student = own.parent / "student"
    paths = [path for path in student.rglob("*") if path.is_file()]
    assert all(path.name in said for path in paths)
    assert (student / "tests/katas/used.py").exists()
    everything = b"".join(unpacked({str(path): path.read_bytes() for path in paths}).values())
    for secret in (b"INSTRUCTORS_OWN", b"SECRET = ", b"return 2 * discounted", b'= "answers"'):
        assert secret not in everything

    # The student's checker knows the same assignment, and can restore each file.
    files = {path.name: path.read_text(encoding="utf-8") for path in student.glob("exercises/e*")}
    assert files["e04_evaluation.py"] == work.e04_stub
    assert "The instructor's e01" in files["e01_returns.py"]
    seen = Workspace.find(student / "exercises").course
    assert [(e.points, e.given) for e in seen.exercises] == [(0, True), (3, False), (2, False)]
    assert {exercise.file: stub(exercise) for exercise in seen.exercises} == files


@pytest.mark.parametrize("text", ["[points]\ne19 = 1", "format = 1"])
@pytest.mark.usefixtures("no_wheel")
def test_even_a_checker_that_has_the_answers_gives_none_in_a_hand_out(own, kata, write, text):
    write(own, {"kata.toml": text})
    kata("init", "../student")
    for command in (["swap"], ["swap", "19"], ["solution", "19", "--yes"]):
        kata(*command, cwd="../student", status=2)
    exercise = Workspace.find(own.parent / "student").course.find("19")
    assert (exercise.fast_solution, exercise.variants, exercise.may_locate) == (None, [], False)


@pytest.mark.usefixtures("no_wheel")
def test_the_instructor_may_allow_the_located_edit(own, kata, write):
    write(own, {"kata.toml": "locate = true\n[points]\ne01 = 1"})
    kata("init", "../student")
    assert Workspace.find(own.parent / "student").course.find("1").may_locate


@pytest.mark.usefixtures("no_wheel")
def test_a_learners_own_workspace_withholds_nothing(own, kata):
    kata("init", "mine", cwd="..")
    assert Workspace.find(own.parent / "mine").course == built_in()


@pytest.mark.usefixtures("no_wheel")
def test_init_warns_of_an_earlier_homeworks_answers(own, kata, write):
    write(own.parent, {"week 1/kata.toml": "[points]\ne01 = 1", "other/kata.toml": "not TOML"})
    assert re.search(r"answers to e01_returns, which .*week 1", kata("init", "../student"))


@pytest.mark.usefixtures("no_wheel")
def test_init_overwrites_nothing_and_names_the_files_that_differ(own, kata, write, work):
    kata("init", "../student")
    edited = write(own.parent / "student", {"exercises/e04_evaluation.py": "mine"})
    write(own, {"answers/e30_double.py": work.e30.replace("The lesson", "A new lesson")})
    differing = kata("init", "../student").partition("differ")[2].partition("It sets")[0]
    assert re.findall(r"\w+\.\w+", differing) == ["e04_evaluation.py", *["e30_double.py"] * 2]
    assert (edited / "exercises/e04_evaluation.py").read_bytes() == b"mine"


@pytest.mark.usefixtures("no_wheel")
def test_a_folder_that_has_been_used_is_not_offered_as_a_hand_out(own, kata, write, work):
    assert "zip that folder" in kata("init", "../student")
    write(own.parent / "student", {".kata/backups/1/e04_evaluation.py": work.e04})
    assert "start from an empty one" in kata("init", "../student")


@pytest.mark.usefixtures("no_wheel")
def test_a_full_disk_leaves_no_empty_file_and_a_rerun_finishes(own, kata, write, monkeypatch, work):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    student = own.parent / "student"
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        assert "No space left" in kata("init", "../student", status=2)
    assert not any(map(Path.is_file, student.rglob("*")))
    write(student, {"exercises/e04_evaluation.py": ""})  # As the first release left it.
    kata("init", "../student")
    assert (student / "exercises/e04_evaluation.py").read_bytes() == work.e04_stub.encode()


@pytest.mark.dev
def test_a_student_needs_only_the_hand_out_and_python(own, kata, work, write):
    kata("init", "../student é")
    student = own.parent / "student é"
    write(
        student, {"exercises/e30_double.py": work.e30, "exercises/e04_evaluation.py": work.e04_leak}
    )
    workflow = (student / ".github/workflows/katas.yml").read_text(encoding="utf-8")
    assert re.findall(r"run: (.*)", workflow) == ["python kata.py check"]
    # The dependencies are those of the environment that runs this test.
    env = {"PIP_NO_DEPS": "1", "PIP_COMPILE": "0"}
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", student / ".venv"], check=True)
    [site] = student.glob(".venv/lib/*/site-packages")
    write(site, {"libraries.pth": str(Path(pytest.__file__).parent.parent)})

    launcher = functools.partial(kata, python=["kata.py"], cwd=student, env=env, with_stderr=False)

    report = json.loads(launcher("check", "--json", status=1))
    assert (site / "checker").is_dir()
    assert report["exercises"][0]["failures"][0]["mistake"] == "terminal-leak"
    assert "Hint 1" in launcher("hint", "4")
    launcher("reset", "4")
    assert (student / "exercises/e04_evaluation.py").read_bytes() == work.e04_stub.encode()
    assert "failed" not in launcher("test", "tests/katas/test_e30_double.py")


def test_a_students_install_leaves_out_what_only_graders_use(course):
    _, data = students_wheel(for_students(course("points.e01 = 1")))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        needs = archive.read(next(n for n in archive.namelist() if n.endswith("METADATA")))
    assert b"Dist: numpy" in needs and b"Dist: rapidfuzz" not in needs
