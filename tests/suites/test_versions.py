"""The versions that a learner's tests meet are as right, or as wrong, as they claim to be."""

import functools

import numpy as np
import pytest

from checker.course import built_in
from checker.engine.checks import checks_of
from checker.mistakes.table import table
from checker.models import MDP, chain, chain_policy
from checker.runtime.child.code import Code
from checker.runtime.in_process import InProcess
from course.common.suites.right import RIGHT
from course.common.suites.versions import PLAIN, SIGNATURES, ImplVersion
from course.common.suites.wrong import ADVANTAGE_LAWS, POLICY_LAWS, SOLVER_LAWS

SUITES = {"t01": POLICY_LAWS, "t02": ADVANTAGE_LAWS, "t03": SOLVER_LAWS}

COURSE = built_in()
WRONG = [v for suite in SUITES.values() for versions in suite.wrong.values() for v in versions]


def passes(version, function):
    """By the checks of the exercise that the function comes from."""

    def stand_in(name, *args, **kwargs):
        return version.answer(name, SIGNATURES[name].bind(*args, **kwargs).arguments)

    exercise = next(e for e in COURSE.exercises if function in e.functions)
    runner = InProcess({function: functools.partial(stand_in, function)})
    runner.load(Code.reference(COURSE.exercises), exercise.id)
    checks = [check for check in checks_of(exercise)[function] if "default" not in check.name]
    return next(filter(None, (check.run(runner) for check in checks)), None) or True


@pytest.mark.dev
@pytest.mark.parametrize("version", RIGHT, ids=lambda version: version.name)
def test_a_right_version_passes_the_courses_checks(version):
    for function in version.changes or PLAIN:
        assert (found := passes(version, function)) is True, (found.check.name, found.error)


@pytest.mark.dev
@pytest.mark.parametrize("version", WRONG, ids=lambda version: version.name)
def test_a_wrong_version_fails_them(version):
    assert version.name in table()
    assert all(passes(version, function) is not True for function in version.changes)


def test_each_graded_test_has_wrong_versions():
    tests = {exercise.id[:3]: exercise.functions for exercise in COURSE.select(("t",))}
    assert {id: tuple(suite.wrong) for id, suite in SUITES.items()} == tests


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("uniform_policy",), "missing a required argument"),
        (("uniform_policy", [[1]]), "mdp should be an MDP"),
        (("greedy_policy", chain(), np.zeros(3)), r"Q should be an array of shape \(3, 2\)"),
        (("advantages", [[np.nan]], [0]), "Q holds NaN"),
        (("advantages", np.zeros((401, 1)), np.zeros(401)), "between 1 and 400"),
        (("deterministic_policy", chain(), [0, 2, 0]), "a legal action for each state"),
        (("policy_evaluation", chain(), np.ones((3, 2))), "sums to 1"),
        (("policy_evaluation", chain(1), chain_policy(0)), "the policy must soon reach"),
        (("value_iteration", chain(1)), "every policy must soon reach"),
        (("policy_iteration", MDP([[[1]]], [[1e300]], 0.5)), "beyond"),
    ],
)
def test_a_call_outside_the_contract_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        ImplVersion().call(*call)


def test_no_version_can_be_told_by_an_error_or_a_shape():
    """Or else a test with no assertion would catch it."""
    for mdp in MDP([[[1]]], [[0]], 0), MDP([[[0, 1]], [[0, 1]]], [[1], [1]], 1, [0, 1]):
        given = {"mdp": mdp, "policy": np.ones(mdp.R.shape), "Q": mdp.R, "V": mdp.R[:, 0]}
        given["choices"] = [0] * mdp.n_states
        for version in RIGHT + WRONG:
            for function in version.changes:
                args = [given[name] for name in SIGNATURES[function].parameters if name != "tol"]
                got, want = version.call(function, *args), ImplVersion().call(function, *args)
                assert list(map(np.shape, got)) == list(map(np.shape, want)), version.name
