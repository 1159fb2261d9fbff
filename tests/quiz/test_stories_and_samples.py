"""The questions on Jack's lots and on learning, worked again from the numbers that they show."""

import functools
import random
import re
from fractions import Fraction
from itertools import combinations

import pytest

from checker.course import built_in
from checker.quiz.questions import draw, questions_of

VERSIONS = 300


def said(problem, pattern):
    """The number that stands for # in the text."""
    return Fraction(re.search(pattern.replace("#", r"(-?\d+(?:\.\d+)?)"), problem.text)[1])


def cells(problem):
    """The table's numbers, by the name of their row and then of their column."""
    [table] = problem.tables
    return {row[0]: dict(zip(table.columns[1:], map(Fraction, row[1:]))) for row in table.rows}


def expected_rentals(problem):
    cars = said(problem, "has # cars")
    p = {int(k): chance for k, chance in cells(problem)["Probability"].items()}
    assert sum(p.values()) == 1
    assert all(chance > 0 and (20 * chance).denominator == 1 for chance in p.values())
    right = sum(min(k, cars) * p[k] for k in p)
    assert right.denominator > 1
    return right, {
        "poisson-tail-dropped": sum(k * p[k] for k in p if k <= cars),
        "tail-off-by-one": sum(min(k, cars) * p[k] for k in p if k != cars),
        "stock-ignored": sum(k * p[k] for k in p),
        "leftover-not-rentals": sum(max(cars - k, 0) * p[k] for k in p),
    }


def lots(problem):
    rows = cells(problem)
    assert all(count > 1 for row in rows.values() for count in row.values())
    return [list(rows[name].values()) for name in ("Cars before the move", "Requests", "Returns")]


def reward(problem):
    before, asked, back = lots(problem)
    income, cost = said(problem, "earns #"), said(problem, "costs #")
    moved = said(problem, "# cars go from lot 2 to lot 1")
    cars = [before[0] + moved, before[1] - moved]
    with_returns = [cars[0] + back[0], cars[1] + back[1]]
    assert said(problem, "move is #") == -moved < -1
    assert cars[0] > asked[0] and 1 < cars[1] < asked[1]
    assert max(cars) < said(problem, "room for #")

    def earned(stock):
        return income * sum(map(min, stock, asked))

    return earned(cars) - cost * moved, {
        "move-cost-signed": earned(cars) + cost * moved,
        "unmet-demand-paid": income * sum(asked) - cost * moved,
        "income-before-move": earned(before) - cost * moved,
        "same-day-returns-rented": earned(with_returns) - cost * moved,
    }


def evening(problem):
    (source, before), (_, asked), (_, back) = lots(problem)
    room, moved = said(problem, "room for #"), said(problem, "# cars go from lot 1 to lot 2")
    assert said(problem, "move is #") == moved < source
    assert asked <= before < room < before + moved
    assert before + moved - asked + back < room
    return room - asked + back, {
        "overflow-kept": before + moved - asked + back,
        "move-ignored": before - asked + back,
        "returns-ignored": room - asked,
    }


def update(problem, old, ahead):
    """The new value, and what the mistakes that both updates share make of it."""
    gamma, alpha = said(problem, "gamma = #"), said(problem, "alpha = #")
    paid = said(problem, "reward of #")
    error = paid + gamma * ahead - old
    assert 0 < alpha < Fraction(1, 2) < gamma < 1 != alpha + gamma
    assert min(paid, old, ahead) > 1 and old not in (ahead, paid + ahead)
    assert error in range(-9, -1)
    return old + alpha * error, {
        "gamma-omitted": old + alpha * (paid + ahead - old),
        "old-value-not-subtracted": old + alpha * (paid + gamma * ahead),
    }


def td_update(problem):
    V = cells(problem)["V"]
    here, there = re.search(r"from state (\w) to state (\w)", problem.text).groups()
    assert f"V[{here}]" in problem.ask
    assert len(set(V.values())) == len(V)
    right, wrong = update(problem, V[here], V[there])
    return right, wrong | {
        "alpha-omitted": said(problem, "reward of #") + said(problem, "gamma = #") * V[there],
        "old-value-overwritten": right - V[here],
    }


def q_learning_update(problem):
    Q = cells(problem)
    here, there = re.findall(r"state (\w)\b", problem.text)
    action, next_action = re.findall(r'"(\w+)"', problem.text)
    assert f"Q[{here}, {action}]" in problem.ask
    assert all(len(set(row.values())) == len(row) for row in Q.values())
    old, best = Q[here][action], max(Q[there].values())
    assert max(Q[here].values()) > max(old, best)
    right, wrong = update(problem, old, best)
    weight = said(problem, "alpha = #") * said(problem, "gamma = #")
    return right, wrong | {
        "sarsa-for-q-learning": right - weight * (best - Q[there][next_action]),
        "next-value-of-same-action": right - weight * (best - Q[there][action]),
    }


BY_HAND = {
    expected_rentals: "e10",
    reward: "e11",
    evening: "e11",
    td_update: "s02",
    q_learning_update: "s03",
}
each_question = pytest.mark.parametrize("by_hand", BY_HAND)


@functools.cache
def versions(by_hand):
    exercise = built_in().find(BY_HAND[by_hand])
    [question] = [q for q in questions_of(exercise) if q.draw.__name__ == by_hand.__name__]
    return [draw(exercise, question, random.Random(seed)) for seed in range(VERSIONS)]


@each_question
def test_every_answer_follows_from_what_is_shown_and_stands_apart(by_hand):
    for version in versions(by_hand):
        right, wrong = by_hand(version.problem)
        assert version.answer == pytest.approx(float(right))
        given = {mistake.name: mistake.value for mistake in version.wrong}
        assert given == pytest.approx({name: float(value) for name, value in wrong.items()})
        values = [right, *wrong.values()]
        assert all(abs(a - b) > Fraction(1, 10) for a, b in combinations(values, 2))
        assert right > 1 and (20 * right).denominator == 1


@each_question
def test_the_last_sum_of_the_working_gives_the_answer(by_hand):
    for version in versions(by_hand):
        *_, figures, result = version.problem.working.split(" = ")
        assert result == version.problem.spelled(version.answer)
        assert eval(figures) == pytest.approx(version.answer)


@each_question
def test_versions_are_plain_and_seldom_repeat(by_hand):
    shown = {f"{v.problem.text} {v.problem.tables} {v.problem.ask}" for v in versions(by_hand)}
    assert all(text.isascii() for text in shown)
    assert len(shown) > 0.85 * VERSIONS
