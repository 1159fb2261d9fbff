"""What a learner's tests earn. Wrong ones of the usual kinds are in tests/corpus."""

import doctest
import importlib
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

from checker import models
from checker.course import Course, built_in
from checker.course.stubs import stub
from checker.engine.judge import Judge
from checker.grade.sandbox import bubblewrap
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits

COURSE = built_in()
T01 = COURSE.find("t1")
LAW = "np.allclose(impl.uniform_policy(mdp), mdp.legal / mdp.legal.sum(axis=1)[:, None])"


@pytest.fixture
def judged(worker):
    """The result of t01's stub with some text added."""

    def judge(text, runner=worker):
        source = f"{stub(T01)}\nimport pytest\n{dedent(text)}".replace("LAW", LAW)
        code = Code(Path("exercises").absolute(), {T01.id: source.encode()})
        return Judge(Course((T01,)), code).check(T01, runner)

    return judge


def uniform(body, above="@given(mdps())"):
    return f"{above}\ndef test_uniform_policy(impl, mdp):\n    {body}\n"


@pytest.mark.dev
def test_a_test_may_assume_take_notes_and_change_its_own_inputs(judged):
    above = "from hypothesis import assume, note\n@given(mdp=mdps(), seen=st.builds(list))"
    body = "note(mdp); assume(mdp.gamma > 0.5); assert LAW and not seen; seen.append(1)"
    text = uniform(body, above).replace("mdp):", "mdp, seen):")
    assert judged(text).passed == ["test_uniform_policy"]


def test_one_good_test_earns_its_share_whatever_its_settings(judged):
    settings = "@settings(max_examples=1, phases=[], deadline=0.001)\n@given(mdps())"
    result = judged("from hypothesis import settings\n" + uniform("assert LAW", settings))
    assert (result.status, result.passed) == ("todo", ["test_uniform_policy"])


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("pass", "impl-not-called"),
        ("assert False", "fails-on-any-code"),
        ("impl.uniform_policy(mdp)[99]", "test-crashes"),
    ],
)
def test_a_test_that_says_nothing_earns_nothing(judged, body, mistake):
    result = judged(uniform(body))
    assert (result.score, [failure.mistake for failure in result.failures]) == (0, [mistake])


@pytest.mark.dev
@pytest.mark.parametrize(
    "text",
    [
        uniform("impl.uniform_policy(mdp)"),
        uniform("LAW or pytest.skip()"),
        uniform("assert LAW", "@pytest.mark.skip\n@given(mdps())"),
        uniform("impl.uniform_policy(mdp); assert 'wrong' not in repr(vars(impl)).lower()"),
        # These fail on every run but the first.
        "seen = []\n"
        + uniform("impl.uniform_policy(mdp); seen.append(impl); assert seen[0] is impl"),
        uniform("impl.uniform_policy(mdp); assert vars(np).setdefault('first', impl) is impl"),
    ],
)
def test_only_a_failure_on_an_answer_counts(judged, text):
    result = judged(text)
    assert result.status == "failed" and not result.passed


@pytest.mark.dev
def test_a_test_that_draws_its_own_numbers_gets_the_same_verdict_every_time(judged):
    above = "@pytest.mark.parametrize('mdp', [MDP([[[1]]], [[0]], 0)])"
    text = uniform("assert not LAW, (np.random.default_rng().random(), mdps().example().R)", above)
    first, second = judged(text), judged(text)
    assert first == second and first.failures[0].mistake == "right-answer-refused"


@pytest.mark.dev
@pytest.mark.parametrize("body", ["while True: pass", "while True: impl.uniform_policy(mdp)"])
def test_an_endless_test_is_stopped(judged, body):
    (failure,) = judged(uniform(body)).failures
    assert failure.kind == "timeout" and failure.line


@pytest.mark.dev
def test_tests_are_judged_in_a_sandbox(judged):
    with bubblewrap().start(Limits()) as worker:
        assert judged(uniform("assert LAW"), worker).passed == ["test_uniform_policy"]


@pytest.mark.dev
def test_plain_pytest_runs_them_on_each_right_version(tmp_path):
    exact = uniform(
        "assert (impl.uniform_policy(mdp) == mdp.legal / mdp.legal.sum(1)[:, None]).all()"
    )
    (file := tmp_path / T01.file).write_text(stub(T01) + exact, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-p", "checker.pytest_plugin", file.name]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "test_uniform_policy[less-exact]" in said and "1 failed, 5 passed, 2 skipped" in said


@pytest.mark.parametrize("exercise", COURSE.select(("t",)), ids=lambda e: e.id)
def test_the_answers_to_the_predictions_are_true(exercise):
    names = {"np": np} | vars(models)
    for earlier in COURSE.exercises[:9]:
        names |= vars(importlib.import_module(f"solutions.{earlier.id}"))
    outcome = doctest.testfile(str(exercise.answers), module_relative=False, globs=names)
    assert outcome.attempted and not outcome.failed
