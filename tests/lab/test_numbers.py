"""What the panels are told, against values known from the book and from other solvers."""

import numpy as np
import pytest
from pytest import approx

from course.lab.panels import solving

CORNERS = [0, 10 * 21 + 10, 440]  # (0, 0), (10, 10) and (20, 20).


def steps(reader, panel, action, until, frame=None, **settings):
    """The frames of a run, from the given one or the start."""
    frames = [frame or reader.result(panel, **settings)]
    while not frames[-1][until]:
        frames.append(reader.result(panel, action=action, step=frames[-1]["step"], **settings))
    return frames


def test_the_chain(reference):
    chain = reference.result("values")
    assert chain["V"] == approx([0.735123, 0.898483, 0], abs=1e-6)
    assert np.ravel(chain["Q"]) == approx([0.661610, 0.808635, 0.661610, 1, 0, 0], abs=1e-6)
    assert chain["A"][1] == approx([-0.236873, 0.101517], abs=1e-6)
    assert reference.result("values", discount=1)["V"] == approx([1, 1, 0], abs=1e-6)
    assert reference.result("predict")["after"]["V"] == approx([0.794897, 0.971541, 0], abs=1e-6)


def test_an_endless_undiscounted_policy_gets_a_message(reference):
    assert "never ends from state 's0'" in reference.ask("values", discount=1, right0=0)["problem"]


def test_advantages_average_to_zero_only_under_their_own_policy(reference):
    own, other = reference.result("zero"), reference.result("zero", other=1)
    assert (own["holds"], own["case"]) == ([True, True, True], "holds")
    assert (other["holds"], other["case"]) == ([False, False, True], "worse")


def test_one_state_with_a_positive_sum_does_not_make_a_better_policy(reference):
    mixed = reference.result("zero", other=1, right0=0.3)
    assert mixed["means"][0] > 0 and mixed["case"] == "mixed"
    assert (mixed["other"][0], mixed["V"][0]) == approx((0, 0.636), abs=1e-3)
    better = reference.result("zero", other=1, right0=0.3, right1=0.3)
    assert better["case"] == "better" and better["other"] == approx([0.9, 1, 0])


def test_each_distribution_has_its_own_rate_and_keeps_its_tail(reference):
    rates = {"requests1": 0.1, "requests2": 15, "returns1": 2.5, "returns2": 7}
    for name, chances in reference.result("poisson", **rates).items():
        assert (chances[0], sum(chances)) == approx((np.exp(-rates[name]), 1))


def test_the_worked_backup(reference):
    backup = reference.result("backup", V=[100] * 441)
    assert backup["rentals"] == approx([2.999616, 3.995869], abs=1e-6)
    assert (backup["expected"], backup["future"], backup["Q"]) == approx(
        (69.954846, 90, 159.954846)
    )
    assert reference.result("grid")["rewards"][CORNERS[1]] == approx(69.954846)


def test_an_illegal_move_becomes_the_nearest_legal_one(reference):
    day = reference.result("day", cars1=2, cars2=19, move=5)
    assert (day["move"], day["parked"], day["cost"], day["lost"]) == (2, [0, 20], 4, 1)


def test_days_add_up_and_their_mean_nears_the_expectation(reference):
    night = {"cars1": 16, "cars2": 1, "move": 3, "shuttle": 1}
    few, many = (reference.result("day", days=days, **night) for days in (3, 1000))
    assert few["rewards"] == many["rewards"][:3]
    assert few["extras"] == 2 - 4
    assert few["reward"] == few["income"] - few["cost"] + few["extras"]
    assert many["means"][-1] == approx(many["expected"], abs=2)


@pytest.mark.dev
@pytest.mark.parametrize(("cars1", "cars2", "move"), [(20, 3, 5), (9, 8, 1), (2, 20, -4)])
def test_the_backup_agrees_with_the_mdp_when_every_rule_is_changed(reference, cars1, cars2, move):
    rules = {"requests1": 1, "requests2": 5, "returns1": 4, "returns2": 2.5, "gamma": 0.5}
    rules |= {"income": 7, "cost": 3, "shuttle": 1, "free": 2, "limit": 8, "fee": 1.5}
    frame = reference.result("policy", **rules)
    frame = reference.result("policy", action="sweep", step=frame["step"], **rules)
    night = {"cars1": cars1, "cars2": cars2, "move": move, "V": frame["step"]["V"]}
    backup = reference.result("backup", **rules, **night)
    assert backup["Q"] == approx(frame["Q"][cars1 * 21 + cars2][move + 5])


@pytest.mark.dev
def test_settled_values_are_not_a_stable_policy(reference):
    *_, before, settled = steps(reference, "policy", "sweep", "settled", threshold=20)
    assert settled["step"]["V"] == approx(before["target"])
    assert (settled["cells"], settled["stable"], settled["finished"]) == (0, False, False)
    assert settled["Q"][0] == [None] * 5 + [approx(settled["target"][0])] + [None] * 5
    for action in ("improve", "improve"):  # A second improvement has nothing new to go on.
        settled = reference.result("policy", action=action, step=settled["step"], threshold=20)
        assert (settled["stable"], settled["settled"]) == (False, False)
    assert not steps(reference, "policy", "sweep", "settled", settled, threshold=20)[-1]["stable"]


@pytest.mark.dev
def test_the_full_loop_improves_after_the_sweeps_allowed(reference):
    frames = steps(reference, "policy", "next", "finished", sweeps=3, gamma=0.5)
    assert [frame["step"]["since"] for frame in frames[1:6]] == [1, 2, 3, 0, 1]
    assert [frame["cycle"] for frame in frames[:6]] == [0, 1, 1, 1, 1, 2]
    assert frames[-1]["stable"] and 0 < frames[-1]["distance"] < 0.5


@pytest.mark.dev
def test_value_iteration_stopped_early_is_still_far_off(reference):
    frame = steps(reference, "value", "sweep", "finished")[-1]
    assert (frame["step"]["sweeps"], round(frame["distance"], 2)) == (45, 4.25)
    assert frame["distance"] <= frame["bound"]
    sizes = np.abs(frame["step"]["change"])
    assert sizes[frame["marked"]].min() >= np.delete(sizes, frame["marked"]).max()


@pytest.mark.dev
@pytest.mark.parametrize(
    ("shuttle", "values"),
    [(0, [421.414063, 574.948324, 636.989607]), (1, [429.946305, 580.963973, 603.536701])],
)
def test_both_methods_reach_the_optimal_values(reference, shuttle, values):
    both = reference.result("compare", shuttle=shuttle)
    for method in ("policy", "value"):
        assert np.take(both[method]["V"], CORNERS) == approx(values, abs=1e-6)
    assert (both["disagreements"], both["astray"]) == (0, False)
    assert both["value"]["work"][:3] == [0, 4221, 8442]
    assert both["policy"]["work"][:3] == [0, 441, 882]


@pytest.mark.dev
def test_a_run_ends_when_every_action_ties(reference):
    both = reference.result("compare", income=0, cost=0)
    assert both["policy"]["stops"][0] == {
        "sweeps": 1,
        "improvements": 1,
        "work": 4662,
        "distance": 0,
        "bound": 0,
        "astray": False,
    }


@pytest.mark.dev
def test_a_run_has_a_limit(reference, monkeypatch):
    monkeypatch.setattr(solving, "MAX_SWEEPS", 5)
    assert "not ended after 5 sweeps" in reference.ask("compare")["problem"]
