"""A hand-out's checker has what its own exercises need, and nothing of the others."""

import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.util import cache_from_source
from pathlib import Path

import pytest

from checker.course import CourseError, assignment, built_in, handout
from checker.course.trimming import trimmed
from checker.engine.diagnosis import catalogue_of
from checker.workspace import starter
from checker.workspace.packing import INSIDE, checker_files

IDS = [exercise.id for exercise in built_in().exercises]
OWN = '[[exercise]]\nid = "e30_x"\nfunctions = ["f"]\nhints = ["one", "two", "three"]\n'
# Every module must import, and each mistake must have the advice that it has in the whole course.
NAMES = """
import importlib, json, pathlib, sys
import checker
from checker.course import built_in
from checker.engine.checks import checks_of
from checker.engine.diagnosis import catalogue_of
assert pathlib.Path(checker.__file__).is_relative_to(pathlib.Path.cwd())
for path in pathlib.Path("checker/_course").glob("course/**/*.py"):
    if "panels" not in path.parts and path.stem != "__init__":
        importlib.import_module(".".join(path.with_suffix("").parts[2:]))
exercise = built_in()[sys.argv[1]]
assert checks_of(exercise)
found = filter(None, (catalogue_of(exercise, name) for name in exercise.functions))
print(json.dumps([[*m.entry] for catalogue in found for m in catalogue.mistakes]))
"""


def set_in(folder, text):
    folder.mkdir(exist_ok=True)
    (folder / "kata.toml").write_text(text, encoding="utf-8")
    return handout.for_students(assignment.read(folder / "kata.toml"))


def hints_in(files):
    entries = {n.split("/")[-2]: files[n] for n in files if n.endswith("exercise.toml")}
    hints = {id: tomllib.loads(data.decode())["hints"] for id, data in entries.items()}
    return {id: found for id, found in hints.items() if found}


def test_an_early_homework_has_nothing_of_the_later_ones(tmp_path):
    files = checker_files(set_in(tmp_path, "[points]\ne04 = 1\ne08 = 1"))
    held = ["e02_policies", "e04_evaluation", "e05_q_values", "e07_improvement"]
    held += ["e08_policy_iteration"]
    assert hints_in(files) == {id: list(built_in()[id].hints[:2]) for id in held}
    others = [n for n in files if any(id in n for id in IDS if id not in held)]
    assert {Path(name).name for name in others} == {"exercise.toml"}
    assert not [n for n in files if re.search(r"\.txt|corpus|right/|oracle/jack|jack\.[hj]", n)]
    everything = b"".join(files.values())
    for absent in (b"def gambler(", b"def gridworld(", b"def blackjack(", b"one-rate-for-both"):
        assert absent not in everything


def test_the_first_exercise_on_jack_lacks_the_rest_of_his_model(tmp_path):
    oracle = checker_files(set_in(tmp_path, "[points]\ne10 = 1"))["checker/oracle/jack.py"]
    assert b"def buckets(" in oracle
    assert not re.search(rb"def (mdp|day|lot|optimal_q)\(", oracle)


def test_a_local_variable_does_not_keep_a_function_of_its_name():
    source = b"def f(x):\n    lot = x\n    return lot\n"
    assert trimmed(source + b"def lot(): ...\n", ["f"]) == source


def test_a_learners_own_checker_has_every_hint_and_answer():
    files = checker_files(built_in())
    assert hints_in(files) == {e.id: list(e.hints) for e in built_in().exercises}
    assert f"{INSIDE}/course/e06_advantages/answers.txt" in files
    assert not [name for name in files if re.search(r"corpus|/right/|solutions/", name)]


@pytest.mark.parametrize("count", [0, 3])
def test_hints_sets_how_many_a_hand_out_has(tmp_path, count):
    course = set_in(tmp_path / "mine", f"hints = {count}\n[points]\ne01 = 1")
    starter.create(tmp_path / "out", starter.files(course))
    [seen] = assignment.read(tmp_path / "out/kata.toml").exercises
    assert seen.hints == built_in()["e01_returns"].hints[:count]
    assert "hints" not in (tmp_path / "out/kata.toml").read_text(encoding="utf-8")


def test_an_instructors_own_hints_are_cut_too(tmp_path):
    written = tomllib.loads(assignment.as_toml(set_in(tmp_path, f"[points]\n{OWN}")))
    assert written["exercise"][0]["hints"] == ["one", "two"]


@pytest.mark.parametrize("value", ["4", "-1", "true", "1.5", '"2"'])
def test_a_bad_count_of_hints_is_refused(tmp_path, value):
    with pytest.raises(CourseError, match=r"`hints`.* must be a whole number"):
        set_in(tmp_path, f"hints = {value}")


def test_trimming_keeps_what_a_definition_uses():
    source = b"from m import a, b\n\nX = a  # Why.\nY = b\n\n\ndef f():\n    return X\n"
    assert (
        trimmed(source, ["f"]) == b"from m import a\n\nX = a  # Why.\n\n\ndef f():\n    return X\n"
    )


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Gives a folder with just these files. Those that were there before stay compiled."""
    folder, present = tmp_path_factory.mktemp("installed"), {}

    def install(files):
        for name, _ in present.items() - files.items():
            (folder / name).unlink()
            Path(cache_from_source(folder / name)).unlink(missing_ok=True)
        for name, data in files.items() - present.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        present.clear()
        present.update(files)
        return folder

    return install


@pytest.mark.dev
@pytest.mark.parametrize("id", IDS)
def test_each_exercise_alone_has_all_that_it_needs(tmp_path, installed, id):
    files = checker_files(set_in(tmp_path, f"[points]\n{id} = 1"))
    for name, data in files.items():
        for script in re.findall(r'from "\./(\w+\.js)"', data.decode()):
            assert f"{name.rpartition('/')[0]}/{script}" in files
    said = subprocess.check_output([sys.executable, "-c", NAMES, id], cwd=installed(files))
    exercise = built_in()[id]
    found = filter(None, (catalogue_of(exercise, name) for name in exercise.functions))
    assert json.loads(said) == [[*m.entry] for catalogue in found for m in catalogue.mistakes]


@pytest.mark.dev
def test_editing_an_installed_hand_outs_file_unlocks_nothing(tmp_path, work):
    student, site = tmp_path / "student", tmp_path / "site"
    starter.create(student, starter.files(set_in(tmp_path / "1", "[points]\ne04 = 1\ne06 = 1")))
    [wheel] = student.glob("vendor/*.whl")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", site]
    subprocess.run([*pip, wheel], check=True)

    def kata(*words):
        command, env = [sys.executable, "-m", "checker", *words], {"PYTHONPATH": str(site)}
        done = subprocess.run(command, cwd=student, env=os.environ | env, capture_output=True)
        assert b"Traceback" not in done.stderr
        return (done.stdout + done.stderr).decode()

    assert "up to date" in kata("update")
    (student / "exercises/e04_evaluation.py").write_text(work.e04_leak, encoding="utf-8")
    assert "terminal-leak" in kata("check", "4")
    edited = "hints = 3\nlocate = true\n[points]\ne04 = 1\ne06 = 1\n"
    (student / "kata.toml").write_text(edited, encoding="utf-8")
    assert re.findall(r"Hint \d/\d", kata("hint", "4", "--all")) == ["Hint 1/2", "Hint 2/2"]
    for words in (["answers", "6"], ["solution", "4", "-y"], ["hint", "4", "--edit"]):
        assert "withheld" in kata(*words)
    assert "Choose from chain." in kata("show", "jack")

    starter.create(tmp_path / "later", starter.files(set_in(tmp_path / "2", "[points]\ne10 = 1")))
    assert "e10_poisson.py" in kata("update", "--from", tmp_path / "later")
    assert "does not have e10_poisson" in kata("hint", "10")
