"""The manifest, the lessons and the stubs agree, and `kata verify` notices when they don't."""

import ast
import doctest
import importlib
import shutil
from dataclasses import replace

import pytest

from checker.course import Course, built_in
from checker.course.stubs import stub
from checker.engine.verify import verify

COURSE = built_in()
each_exercise = pytest.mark.parametrize("exercise", COURSE.exercises, ids=lambda e: e.id)


def functions(source):
    return {n.name: n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)}


@each_exercise
def test_a_lessons_example_runs(exercise):
    outcome = doctest.testmod(importlib.import_module(f"solutions.{exercise.id}"))
    assert outcome.attempted and not outcome.failed


@each_exercise
def test_a_stub_has_its_solutions_signature_and_docstring_and_no_more(exercise):
    solved = functions(exercise.solution.read_text(encoding="utf-8"))
    unsolved = functions(stub(exercise))
    assert tuple(unsolved) == exercise.steps + exercise.functions
    for name, function in unsolved.items():
        solved[name].body[1:] = ast.parse("raise NotImplementedError").body
        solved[name].decorator_list = []  # A test's @given is the learner's to write.
        assert ast.dump(function) == ast.dump(solved[name])


@each_exercise
def test_the_manifest_has_three_hints_and_every_import(exercise):
    assert len(set(exercise.hints)) == 3
    tree = ast.parse(exercise.solution.read_text(encoding="utf-8"))
    imports = {n.module for n in ast.walk(tree) if isinstance(n, ast.ImportFrom) and n.level}
    earlier = {other.id for other in COURSE.exercises[: COURSE.exercises.index(exercise)]}
    assert imports <= set(exercise.needs) <= earlier


CATALOGUE = """
from checker.mistakes import Catalogue

def total(rewards, gamma):
    return sum(gamma**t * reward for t, reward in enumerate(rewards))

discounted_return = Catalogue(total, [([1.0, 2.0], 0.5)])

@discounted_return.mistake
def harmless(rewards, gamma):
    "It is right."
    return total(rewards, gamma)

@discounted_return.mistake
def misfiled(rewards, gamma):
    "It returns nothing."
"""


def test_verify_finds_each_kind_of_fault(tmp_path):
    real = COURSE.find("1")
    copy = replace(real, home=tmp_path)
    for name in ("solution", "checks"):
        getattr(copy, name).parent.mkdir(parents=True)
        shutil.copy(getattr(real, name), getattr(copy, name))
    shutil.copytree(tmp_path / "solutions", tmp_path / "exercises")
    (variants := tmp_path / "tests" / "variants" / real.id).mkdir(parents=True)
    (variants / "bad.py").write_text("def discounted_return(r, g): return 0", encoding="utf-8")
    copy.folder.mkdir(parents=True)
    copy.part("mistakes").write_text(CATALOGUE, encoding="utf-8")
    faults = "\n".join(verify(Course((copy,)), copy).faults)
    for words in ["bad.py does not pass", "needs 3", "not its solution's stub"]:
        assert words in faults
    assert "harmless is not caught" in faults and "misfiled is named no-return" in faults
