"""The pictures of the tracks state their worlds, and show estimates that close on exact answers."""

import numpy as np
import pytest

from checker.course import built_in
from checker.demos.versions import references
from checker.show import subjects

pytestmark = pytest.mark.dev


def drawn(name, **options):
    drawing = subjects()[name].draw(references(built_in()), **options)
    assert max(map(len, drawing.text().splitlines())) <= 80
    assert drawing.figure().axes
    if name != "blackjack":  # Its game has no discount to state.
        assert "gamma = " in " ".join(drawing.text().split())
        assert "gamma = " in " ".join(drawing.figure().get_supxlabel().split())
    return drawing.picture


def test_monte_carlo_closes_on_the_value_of_blackjack():
    picture = drawn("blackjack", episodes=10_000)
    assert picture.exact[13 - 12, 2 - 1, 1] == pytest.approx(-0.277204, abs=1e-6)
    assert picture.errors[-1] < 0.25 < 0.5 < picture.errors[0]


def test_a_large_alpha_learns_sooner_and_ends_further_off():
    picture = drawn("random-walk")
    assert picture.exact == pytest.approx(np.arange(1, 6) / 6)
    small, _, large = (error.y for error in picture.errors)
    assert large[1] < small[1] and small[-1] < large[-1] < 0.2


def test_q_learning_knows_the_best_way_and_sarsa_earns_more():
    picture = drawn("cliff")
    q_learning, sarsa = picture.agents
    assert q_learning.values[-1] == pytest.approx(picture.best, abs=0.01)
    assert (q_learning.outcome, sarsa.outcome) == ("13 steps", "17 steps")
    assert sarsa.rewards[-100:].mean() > q_learning.rewards[-100:].mean() + 10


def test_lam_trades_bias_for_noise():
    picture = drawn("bias-variance")
    bias, noise, error = picture.parts.values()
    assert (picture.exact, bias[0]) == pytest.approx((1 / 6, 0.8 / 6))
    assert (np.diff(bias) < 0).all() and (np.diff(noise) > 0).all()
    assert error.min() < min(error[0], error[-1])


def test_ascent_climbs_to_the_best_value():
    picture = drawn("ascent")
    for scores in (climb.y for climb in picture.climbs):
        assert (np.diff(scores) > 0).all() and picture.best - 0.02 < scores[-1] < picture.best


def test_the_shop_is_the_lessons():
    """As in the lesson's example, and the answers to its two predictions."""
    orders = drawn("inventory").orders
    assert (orders[8][:3].tolist(), orders[0][:4].tolist()) == ([7, 6, 0], [3, 2, 1, 0])
    assert drawn("inventory", storage=2).orders[8][:2].tolist() == [4, 0]


def test_the_machine_states_the_numbers_that_it_was_given():
    assert "service_cost = 25, price = 150" in drawn("machine", service_cost=25).about
