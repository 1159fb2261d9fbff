"""Each solution, with one of its laws or corners taken out, must let a wrong version through."""

import pytest

from benchmarks.diagnoses import COURSE, Submission, failure_of
from checker.runtime.child.code import Code

ACCEPTED, NARROW = "wrong-answer-accepted", "inputs-too-narrow"
SIGN, LEGAL, SUM = (
    "(policy >= 0).all()",
    "np.allclose(policy[~mdp.legal], 0)",
    "np.allclose(policy.sum(axis=1), 1)",
)
BOTH = "(impl.policy_iteration, impl.value_iteration)"
GAMMAS = "[(0.5, 4), (0.75, 8)]"
# For each test, the assertions that it can't do without.
LAWS = {
    "t1 uniform_policy": [LEGAL, SUM, "np.allclose(row[legal], row[legal][0])"],
    "t1 deterministic_policy": [
        SIGN,
        SUM,
        "np.allclose(policy[np.arange(mdp.n_states), chosen], 1)",
    ],
    "t1 greedy_policy": [SIGN, LEGAL, SUM, "(shortfall[policy > 0] <= 1e-8).all()"],
    "t2 nothing_counts_after_the_end": [
        "np.allclose(V[mdp.terminal], 0)",
        "np.allclose(impl.compute_Q(mdp, V)[mdp.terminal], 0)",
        "np.allclose(impl.policy_evaluation(richer, policy), V, atol=1e-8)",
    ],
    "t2 advantages_by_hand": [
        "np.allclose(V, [value])",
        "np.allclose(Q, [[1 + gamma * value, 3 + gamma * value]])",
        "np.allclose(impl.advantages(Q, V), [[-1, 1]])",
    ],
    "t3 the_policies_are_optimal": [SIGN, SUM, "(shortfall[policy > 0] <= 1e-5).all()"],
}


def failure_after(edit, test, worker):
    """The failure of one of a solution's tests, once some of the file's text is replaced."""
    exercise, name = COURSE.find(test[:2]), f"test_{test[3:]}"
    source = Code.reference(COURSE.exercises).modules[exercise.id].decode()
    assert edit[0] in source
    return failure_of(Submission(exercise, name, "wrong", source.replace(*edit), name), worker)


@pytest.mark.dev
@pytest.mark.parametrize(("test", "law"), [(test, law) for test in LAWS for law in LAWS[test]])
def test_every_law_is_needed(test, law, worker):
    assert failure_after((law, f"({law} or True)"), test, worker).mistake == ACCEPTED


@pytest.mark.dev
@pytest.mark.parametrize(
    ("test", "old", "new", "mistake"),
    [
        ("t2 advantages_by_hand", GAMMAS, "[(0.5, 4)]", NARROW),
        ("t2 advantages_by_hand", GAMMAS, "[(0.9, 20)]", NARROW),
        ("t3 the_solvers_agree", "[0.5, 0.99]", "[0.9]", NARROW),
        ("t3 the_solvers_agree", "st.none() | states", "st.none()", NARROW),
        ("t3 the_solvers_agree", "min_size=1", "min_size=A", NARROW),
        ("t3 the_solvers_agree", "integers(-5, 3)", "integers(0, 3)", NARROW),
        ("t3 the_values_are_optimal", "[0.5, 0.99]", "[0.9]", NARROW),
        ("t3 the_values_are_optimal", BOTH, "[impl.policy_iteration]", "function-not-called"),
        ("t3 the_values_are_optimal", BOTH, "[impl.value_iteration]", "function-not-called"),
        (
            "t3 the_policies_are_optimal",
            "V[:, None] - action_values(mdp, V)",
            "abs(V[:, None] - (mdp.R + mdp.gamma * mdp.P @ V) * ~mdp.terminal[:, None])",
            ACCEPTED,
        ),
    ],
)
def test_every_corner_is_needed(test, old, new, mistake, worker):
    assert failure_after((old, new), test, worker).mistake == mistake


@pytest.mark.dev
@pytest.mark.parametrize("edit", [("mdp=mdps()", "mdp=mdps"), ("draw(states)", "draw(mdps)")])
def test_a_strategy_without_its_brackets_is_put_in_plain_words(edit, worker):
    failure = failure_after(edit, "t3 the_solvers_agree", worker)
    assert failure.mistake == "strategy-not-called" and "<function" not in failure.problem


@pytest.mark.dev
def test_a_refused_answer_is_shown_with_its_mdp_and_policy(worker):
    edit = "(policy * A).sum(axis=1)", "A.mean(axis=1)"
    failure = failure_after(edit, "t2 advantages_average_to_zero", worker)
    assert (failure.mistake, failure.call) == ("right-answer-refused", "advantages(Q, V)")
    assert "policy  is" in failure.problem and "mdp.terminal  is" in failure.problem
    assert "advantages gave" in failure.problem and "mistake is in the test" in failure.advice
