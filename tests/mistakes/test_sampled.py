"""Diagnosing code that draws random numbers."""

import numpy as np
import pytest

from checker.course import built_in
from checker.engine.checks import checks_of
from checker.engine.diagnosis import catalogue_of, diagnose
from checker.mistakes import Trial
from checker.mistakes.sampled import Sampled
from checker.runtime.child.code import Code
from checker.runtime.in_process import InProcess

COURSE = built_in()
SAMPLED = [
    ("s1", "run_episode"),
    ("s2", "td_prediction"),
    ("s3", "epsilon_greedy"),
    ("s3", "sarsa"),
]


def counterexample(exercise, name, function):
    runner = InProcess({name: function})
    runner.load(Code.reference(COURSE.exercises), exercise.id)
    return next(
        filter(None, (check.run(runner) for check in checks_of(exercise)[name])), None
    ), runner


@pytest.mark.dev
@pytest.mark.parametrize(("id", "name"), SAMPLED)
def test_the_model_passes_and_no_odd_result_breaks_a_diagnosis(id, name):
    exercise = COURSE.find(id)
    model = catalogue_of(exercise, name).model
    assert counterexample(exercise, name, model)[0] is None
    for odd in ["text", 0.5, [], {0: 1}, [[1], [2, 3]], [None] * 3, [float("nan")] * 3, print]:
        for function in (lambda *_, odd=odd: odd, lambda *args, odd=odd: (model(*args), odd)[1]):
            found, runner = counterexample(exercise, name, function)
            finding = diagnose(exercise, found, runner, restart=None)
            assert finding is None or all(entry.advice for entry in finding.entries)


def test_a_failure_names_the_first_wrong_step_and_does_its_sum(verdict, code_with):
    source = code_with().modules["s02_td"].decode().replace("if terminated", "if truncated")
    (failure,) = verdict("s2", source).failures
    assert failure.mistake == "truncation-taken-as-termination"
    assert failure.comparison.rows == [["V[s0]", "episode 2, step 1", "3.5", "3.75"]]
    assert "V[s0] = 2 + 0.25 * (8 + 0.5 * 2 - 2) = 3.75" in failure.working


def test_what_is_left_out_is_not_named_and_shifts_no_sign():
    exercise = COURSE.find("s3")
    ours = catalogue_of(exercise, "epsilon_greedy")
    faults, signs = ([test for _, test in some] for some in (ours.faults, ours.signs))
    without = ["value-for-action", "always-explores"]
    fewer = Sampled(
        ours.model,
        ours.panel,
        ours.chances,
        ours.choices,
        without=without,
        faults=faults,
        signs=signs,
    )
    assert fewer.signs == ours.signs and len(fewer.faults) == len(faults) - 1

    wrong = next(m for m in ours.mistakes if m.entry.name == "always-explores")
    trials = [Trial(args, {}, np.zeros(()), np.zeros(()), wrong(*args)) for args in ours.panel]
    assert ours.finding(trials, lambda *_: []).entries == [wrong.entry]
    assert fewer.finding(trials, lambda *_: []) is None
