"""A model is judged by its values, and a failure is told in the story's words."""

import doctest
import importlib
from collections import defaultdict

import numpy as np
import pytest

from checker import oracle
from checker.course import built_in
from checker.demos.versions import references
from checker.expect import Mismatch
from checker.models import MDP
from checker.models.blackjack import with_card
from checker.oracle import stories
from checker.show import subjects
from course.common.stories import solve
from course.common.stories.plans import expect_machine
from course.common.stories.situations import shop, table
from solutions.e09_value_iteration import value_iteration
from solutions.m03_blackjack import blackjack_mdp

WORKSHOP = (100, 80, 50), (0.0, 0.25), 20, 150, 300, 0.9
SHOP = 2, (0.25, 0.5, 0.25), 10, 4, 2, 1, 0.9


def changed(mdp, field, index, value):
    array = np.array(getattr(mdp, field))
    array[index] = value
    return MDP(**vars(mdp) | {field: array})


def dealt(mdp):
    """The chance of each state in which a game of Blackjack begins."""
    start, hands = np.zeros(mdp.n_states), [((0, False), 1.0)]
    for (total, ace), chance in hands:
        for card in stories.DECK:
            if total < 12:
                hands.append((with_card((total, ace), card), chance / 13))
            else:
                start[mdp.states.index((total, card, ace))] += chance / 13
    return start


@pytest.mark.parametrize("build", [blackjack_mdp, stories.blackjack])
def test_blackjack_has_its_known_values(build):
    mdp = build()
    V = oracle.policy_value(
        mdp, np.eye(2)[[int(isinstance(s, str) or s[0] < 20) for s in mdp.states]]
    )
    assert V[mdp.states.index((13, 2, True))] == pytest.approx(-0.277204, abs=1e-6)
    assert np.array([V, solve(mdp)[0]]) @ dealt(mdp) == pytest.approx(
        [-0.353554, -0.046556], abs=1e-6
    )


@pytest.mark.dev
def test_blackjack_plays_as_gymnasiums_does():
    """Each step's reward, plus the value that follows it, must average to the model's Q."""
    import gymnasium

    mdp, rng = blackjack_mdp(), np.random.default_rng(0)
    V, Q = solve(mdp)
    index = {label: s for s, label in enumerate(mdp.states)}
    env, errors = (
        gymnasium.make("Blackjack-v1", sab=False, natural=False).unwrapped,
        defaultdict(list),
    )
    env.reset(seed=0)
    for _ in range(12_000):
        seen, over = env.reset()[0], False
        while not over:
            action = int(seen[0] < 12 or rng.random() < 0.5)
            after, reward, over, _, _ = env.step(action)
            if seen[0] >= 12:
                error = reward + (0 if over else V[index[after]]) - Q[index[seen], action]
                for group in ("all", ("yours", seen[0], seen[2]), ("dealer", seen[1])):
                    errors[group, action].append(error)
            seen = after
    assert len(errors) == 2 * (1 + 20 + 10)
    for group, some in errors.items():
        assert abs(np.mean(some)) <= 4.5 * (np.std(some) + 0.05) / len(some) ** 0.5, group


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            ("R", (2, 0), 100),
            "choose: run, service, run. On average, week 3 brings 80 in the story",
        ),
        (("legal", (4, 0), False), "best one, but your MDP forbids it"),
        (("terminal", 3, True), "choose: run, run. On average, week 2 brings -15 in the story"),
    ],
)
def test_a_wrong_machine_is_shown_by_its_shortest_plan(change, words):
    with pytest.raises(Mismatch, match=words):
        expect_machine(changed(stories.machine(*WORKSHOP), *change), *WORKSHOP)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("R", (1, 1), 0), "With 1 in stock, order 1. The day's average profit is 3 in the story"),
        (("P", (1, 0), [0.5, 0.5, 0]), "next day with 0 in stock is 0.75 in the story, but 0.5"),
        (("legal", (0, slice(1, 3)), False), "best choice, but your MDP forbids it"),
        (("terminal", 2, True), "With 2 in stock, there is still a choice"),
    ],
)
def test_a_wrong_shop_is_shown_by_the_step_that_is_wrong(change, words):
    with pytest.raises(Mismatch, match=words):
        shop(*SHOP).expect(changed(stories.inventory(*SHOP), *change))


def test_an_action_that_is_never_best_may_be_left_out_but_not_be_wrong():
    expect_machine(changed(stories.machine(*WORKSHOP), "legal", (0, [1, 2]), False), *WORKSHOP)
    mdp = stories.blackjack((6, 10))
    hit_on_20 = mdp.states.index((20, 6, False)), 1
    table((6, 10)).expect(changed(mdp, "legal", hit_on_20, False))
    with pytest.raises(Mismatch, match="With 20 and no usable ace against the dealer's 6, hit"):
        table((6, 10)).expect(changed(mdp, "R", hit_on_20, -2))


@pytest.mark.parametrize(
    ("fields", "mistake"),
    [
        ({"actions": None}, "labels-not-passed"),
        ({"actions": ["stand", "hit"]}, "label-missing"),
        ({"actions": ["stick", "stick"]}, "label-repeated"),
        ({"gamma": 0.99}, "discount-added"),
        ({"terminal": None, "R": np.ones((9, 2))}, "rewards-never-end"),
    ],
)
def test_a_model_that_cannot_be_read_is_told_why(fields, mistake):
    with pytest.raises(Mismatch) as caught:
        table((6, 10)).expect(MDP(**vars(stories.blackjack((6, 10))) | fields))
    assert caught.value.mistake == mistake


def test_a_label_may_be_a_list_or_an_array():
    mdp = stories.blackjack((6, 10))
    for form in (list, np.array):
        table((6, 10)).expect(MDP(**vars(mdp) | {"states": [*map(form, mdp.states[:-1]), {}]}))


@pytest.mark.parametrize("exercise", built_in().select(("m",)), ids=lambda e: e.id)
def test_the_answers_to_the_predictions_are_true(exercise):
    module = importlib.import_module(f"solutions.{exercise.id}")
    names = vars(module) | {"value_iteration": value_iteration}
    outcome = doctest.testfile(str(exercise.answers), module_relative=False, globs=names)
    assert outcome.attempted and not outcome.failed


@pytest.mark.dev
@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("machine", "  3 |           S  S  S  .  R  R  R"),
        ("inventory", "A fee of 8: below s = 2, order up to S = 7"),
        ("twenty-one", " 18 |  .  S  S  S  S  S  S  S  .  .     18 |  S  S  S"),  # As in the book.
    ],
)
def test_a_picture_shows_the_best_policy(name, line):
    drawing = subjects()[name].draw(references(built_in()))
    assert line in drawing.text() and drawing.text().isascii()
    assert b"<svg" in drawing.image("svg")
