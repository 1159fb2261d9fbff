"""The true values of f01 and f02: their answers, their figures for Jack, and their pictures."""

import doctest
import importlib
import io
import itertools
from xml.etree import ElementTree

import numpy as np
import pytest
from rich.console import Console

from checker import models, oracle
from checker.course import built_in
from checker.demos.versions import references
from checker.oracle import jack
from checker.show import subjects
from solutions.f01_horizon import backward_induction
from solutions.f02_features import fitted_value_iteration


@pytest.fixture(scope="module")
def book():
    return jack.mdp(models.CarRental())


@pytest.fixture(scope="module")
def Q_star():
    return jack.optimal_q(models.CarRental()).reshape(441, 11)


@pytest.mark.parametrize("id", ["f01_horizon", "f02_features"])
def test_the_answers_are_true(id):
    names = vars(models) | vars(importlib.import_module(f"solutions.{id}"))
    outcome = doctest.testfile(str(built_in()[id].answers), module_relative=False, globs=names)
    assert outcome.attempted and not outcome.failed


def test_no_plan_beats_backward_induction():
    rng = np.random.default_rng(0)
    mdp = models.MDP(rng.dirichlet([1, 1], size=(2, 2)), rng.normal(size=(2, 2)), 1.0)
    final, best = rng.normal(size=2), np.full(2, -np.inf)
    for plan in itertools.product(itertools.product((0, 1), repeat=2), repeat=3):
        chances, total = np.eye(2), np.zeros(2)
        for actions in plan:
            total += chances @ mdp.R[(0, 1), actions]
            chances = chances @ mdp.P[(0, 1), actions]
        best = np.maximum(best, total + chances @ final)
    assert backward_induction(mdp, 3, final)[0][0] == pytest.approx(best)


def test_jack_with_a_deadline(book, Q_star):
    V, policies = backward_induction(book, 10, np.zeros(441))
    steps = [9, 8, 0]  # With one, two and ten days left.
    assert V[steps, 21 * 10 + 10] == pytest.approx([69.9548, 131.6435, 402.2698], abs=1e-4)
    changed = policies[steps].argmax(axis=2) != Q_star.argmax(axis=1)
    assert changed.sum(axis=1).tolist() == [138, 137, 41]


@pytest.mark.parametrize(("count", "error", "loss"), [(3, 51.83, 3.82), (6, 4.66, 1.10)])
def test_jack_with_features(book, Q_star, count, error, loss):
    i, j = np.array(book.states).T
    features = np.column_stack([i**0, i, j, i * i, i * j, j * j])[:, :count]
    V, V_star = features @ fitted_value_iteration(book, features, 150), Q_star.max(axis=1)
    earned = oracle.policy_value(book, oracle.greedy(book, oracle.q_values(book, V)))
    assert abs(V - V_star).max() == pytest.approx(error, abs=0.005)
    assert (V_star - earned).max() == pytest.approx(loss, abs=0.005)


@pytest.mark.dev
@pytest.mark.parametrize(
    ("name", "options", "row"),
    [
        ("deadline", {}, "10 402.27 402.27 41"),
        ("deadline", {"days": 1}, "1 69.95 69.95 138"),
        ("features", {}, "1, i, j, i*i, i*j, j*j 4.66 1.10"),
    ],
)
def test_a_picture_gives_the_true_values_in_ascii_and_makes_a_figure(name, options, row):
    drawing = subjects()[name].draw(references(built_in()), **options)
    Console(file=io.TextIOWrapper(io.BytesIO(), "ascii"), width=80).print(drawing)
    assert row in " ".join(drawing.text().split())
    assert ElementTree.fromstring(drawing.image("svg")).tag.endswith("svg")
