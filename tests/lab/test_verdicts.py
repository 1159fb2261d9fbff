"""Right code is never accused, and what a panel says of wrong code agrees with its numbers."""

import itertools

import pytest
from pytest import approx

from checker.course import built_in
from checker.demos import solvers
from checker.demos.learner import Learner, new_pool
from checker.demos.versions import references
from checker.runtime.worker import Cancelled
from course.lab.panels.compare import compare
from course.lab.settings import Settings


def spoiled(function, result):
    """Code that replaces a solved function. `right` is the solution, and `a` its arguments."""
    return f"right = {function}\ndef {function}(*a):\n    return {result}"


def test_the_slowest_policy_has_no_advantage_when_waiting_is_free(reference):
    zero = reference.result("zero", discount=1, right0=0.05, right1=0.05, other=1)
    assert (zero["case"], zero["holds"], zero["wrong"]) == ("level", [True] * 3, [])


@pytest.mark.dev
@pytest.mark.parametrize("discount", [0, 0.01, 0.99, 1])
def test_no_end_of_the_chains_sliders_accuses_the_references(reference, discount):
    chances = [0.05, 0.5, 0.95, 1] + ([0] if discount < 1 else [])
    for right0, right1, other in itertools.product(chances, chances, (0, 1)):
        zero = reference.result(
            "zero", discount=discount, right0=right0, right1=right1, other=other
        )
        assert zero["case"] in (("level", "better", "mixed", "worse") if other else ("holds",))
        if zero["case"] == "better":
            assert all(theirs >= ours - 1e-9 for theirs, ours in zip(zero["other"], zero["V"]))


@pytest.mark.dev
@pytest.mark.parametrize(
    "settings",
    [
        {"gamma": 0, "cost": 0, "threshold": 1e-8},
        {"gamma": 0.5, "income": 100, "cost": 0, "requests1": 0.1, "requests2": 0.1, "sweeps": 1},
        {"gamma": 0.5, "income": 0, "shuttle": 1, "fee": 100, "limit": 0, "threshold": 100},
    ],
)
def test_right_code_is_never_shown_beyond_its_bound(reference, settings):
    both = reference.result("compare", **settings)
    for stop in both["policy"]["stops"] + both["value"]["stops"]:
        assert not stop["astray"] and stop["distance"] <= stop["bound"]
    assert reference.result("backup", move=5, **settings)["agrees"]


@pytest.mark.dev
@pytest.mark.parametrize(
    ("exercise", "function", "result", "other", "case", "wrong"),
    [
        ("advantages", "check_zero_advantage", "True", 1, "bad-check", []),
        ("advantages", "check_zero_advantage", "False", 0, "bad-check", []),
        ("q_values", "V_from_Q", "a[0].max(axis=1)", 0, "bad-sum", []),
        ("advantages", "advantages", "-right(*a)", 0, "fooled", ["A"]),
        ("advantages", "advantages", "-right(*a)", 1, "bad-values", ["A"]),
        ("evaluation", "policy_evaluation", "0 * right(*a)", 0, "bad-values", ["V", "Q", "A"]),
    ],
)
def test_the_zero_check_says_what_is_wrong(
    learner, folder, exercise, function, result, other, case, wrong
):
    folder.write(exercise, spoiled(function, result), solved=True)
    learner.sources()
    zero = learner.result("zero", mode="mine", other=other)
    assert (zero["case"], zero["wrong"]) == (case, wrong)
    assert learner.result("predict", mode="mine")["wrong"] == wrong


@pytest.mark.dev
def test_a_reward_that_is_not_its_income_less_its_cost_is_noticed(learner, folder):
    folder.write("poisson", "def expected_rentals(rate, cars):\n    return rate")
    learner.sources()
    backup = learner.result("backup", mode="mine", cars1=1, cars2=1)
    assert not backup["agrees"] and backup["net"] == approx(70)


@pytest.mark.dev
def test_a_stopped_comparison_repeats_no_sweep_and_ends_the_same(monkeypatch):
    settings, swept, sweeps = Settings({"gamma": 0.4}), solvers.SolverStep.swept, []

    def stopping_at_every_seventh(step, V):
        sweeps.append(step.sweeps)
        if len(sweeps) % 7 == 0:
            raise Cancelled
        return swept(step, V)

    with new_pool() as pool:
        learner = Learner(references(built_in()), pool)
        whole, resumed = compare(learner, settings), None
        monkeypatch.setattr(solvers.SolverStep, "swept", stopping_at_every_seventh)
        for _ in range(50):
            try:
                resumed = compare(learner, settings)
                break
            except Cancelled:
                continue
    for method, part in itertools.product(("policy", "value"), ("work", "distances", "stops")):
        assert resumed[method][part] == whole[method][part]
    needed = sum(whole[method]["stops"][-1]["sweeps"] for method in ("policy", "value"))
    assert len(sweeps) - len(sweeps) // 7 == needed
