"""The questions on returns and backups, worked in fractions from what their sheets show."""

import functools
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from checker.course import built_in
from checker.quiz.questions import draw, questions_of

NUMBER = r"-?\d+(?:\.\d+)?"
VERSIONS = 200


def numbers(text):
    return [Fraction(found) for found in re.findall(NUMBER, text)]


def gamma_of(problem):
    return Fraction(re.search(f"gamma is ({NUMBER})", problem.text)[1])


def values_of(problem, column=1):
    return {row[0]: Fraction(row[column]) for row in problem.tables[1].rows}


def actions_of(problem):
    """Each legal action's reward, and the probabilities of its next states."""
    actions = {}
    for name, reward, outcomes in problem.tables[0].rows:
        if outcomes != "(not legal)":
            chances = dict(zip(re.findall("[A-E]", outcomes), numbers(outcomes) or [1]))
            assert sum(chances.values()) == 1
            actions[name] = Fraction(reward), chances
    return actions


def q_of(problem, gamma=None, column=1):
    V, gamma = values_of(problem, column), gamma_of(problem) if gamma is None else gamma
    return {
        name: reward + gamma * sum(p * V[t] for t, p in chances.items())
        for name, (reward, chances) in actions_of(problem).items()
    }


def largest(table):
    assert len(set(table.values())) == len(table), "a tie"
    return max(table, key=table.get)


def a_return(problem):
    a, b, c, d, g = numbers(problem.text)
    return a + g * (b + g * (c + g * d)), {
        "gamma-omitted": a + b + c + d,
        "first-reward-discounted": g * (a + g * (b + g * (c + g * d))),
        "discount-not-compounded": g * (a + b + c + d),
        "discount-reversed": d + g * (c + g * (b + g * a)),
    }


def evaluation_entry(problem):
    left, right, gamma = numbers(problem.text)
    assert left + right == 1

    def mean(Q):
        return left * Q["left"] + right * Q["right"]

    return mean(q_of(problem)), {
        "gamma-omitted": mean(q_of(problem, 1)),
        "gamma-on-reward": gamma * mean(q_of(problem, 1)),
        "policy-ignored": sum(q_of(problem).values()),
        "best-action-only": max(q_of(problem).values()),
    }


def one_q(problem):
    state, action = re.search(r"Q\[(\w), (\w+)\]", problem.ask).groups()
    (reward, chances), V, gamma = actions_of(problem)[action], values_of(problem), gamma_of(problem)
    return q_of(problem)[action], {
        "gamma-omitted": q_of(problem, 1)[action],
        "gamma-on-reward": gamma * q_of(problem, 1)[action],
        "probabilities-ignored": reward + gamma * sum(V[t] for t in chances),
        "bootstraps-own-state": reward + gamma * V[state],
    }


def an_advantage(problem):
    rows = {name: (Fraction(p), Fraction(q)) for name, p, q in problem.tables[0].rows}
    assert sum(p for p, _ in rows.values()) == 1
    Q, V = rows[re.search(r"action (\w+)", problem.ask)[1]][1], sum(p * q for p, q in rows.values())
    assert sum(q for _, q in rows.values()) != 3 * V, "the plain mean would be right"
    return Q - V, {
        "advantage-no-baseline": Q,
        "advantage-sign-flipped": V - Q,
        "advantage-wrong-baseline": Q - max(q for _, q in rows.values()),
        "baseline-added": Q + V,
    }


def greedy_action(problem):
    Q, undiscounted, rewards = q_of(problem), q_of(problem, 1), q_of(problem, 0)
    assert undiscounted[largest(Q)] < max(undiscounted.values())
    assert largest(Q) != largest({name: Q[name] - rewards[name] for name in Q})
    return largest(Q), {
        "greedy-on-reward": largest(rewards),
        "largest-size-chosen": largest({name: abs(q) for name, q in Q.items()}),
        "illegal-q-left-zero": largest({name: Q.get(name, 0) for name in problem.choices}),
    }


def optimality_entry(problem):
    Q, V, gamma = q_of(problem), values_of(problem), gamma_of(problem)
    lucky = [r + gamma * max(map(V.get, chances)) for r, chances in actions_of(problem).values()]
    return Q[largest(Q)], {
        "gamma-omitted": max(q_of(problem, 1).values()),
        "mean-for-max": sum(Q.values()) / 2,
        "greedy-on-reward": Q[largest(q_of(problem, 0))],
        "best-outcome-chosen": max(lucky),
    }


def backward_step(problem):
    Q = q_of(problem)
    assert largest(Q) != largest(q_of(problem, 0))
    return Q[largest(Q)], {
        "every-step-is-the-last": max(q_of(problem, column=2).values()),
        "discount-depends-on-step": max(q_of(problem, 1).values()),
        "row-read-before-it-is-filled": max(q_of(problem, 0).values()),
    }


BY_HAND = {
    "e01": a_return,
    "e04": evaluation_entry,
    "e05": one_q,
    "e06": an_advantage,
    "e07": greedy_action,
    "e09": optimality_entry,
    "f01": backward_step,
}
every_question = pytest.mark.parametrize("name", BY_HAND)


def drawn(name, seed):
    exercise = built_in().find(name)
    (question,) = questions_of(exercise)
    return draw(exercise, question, random.Random(seed))


@functools.cache
def versions(name):
    return [drawn(name, seed) for seed in range(VERSIONS)]


def shown(problem):
    rows = [" ".join(row) for t in problem.tables for row in [[t.title], t.columns, *t.rows]]
    return "\n".join([problem.text, *rows, problem.ask])


@every_question
def test_the_answers_follow_from_what_is_shown_and_all_differ(name):
    for version in versions(name):
        problem = version.problem
        read = str if problem.choices else Fraction
        answer, wrong = BY_HAND[name](problem)
        assert read(problem.spelled(version.answer)) == answer
        assert {w.name: read(problem.spelled(w.value)) for w in version.wrong} == wrong
        assert read(problem.working.split()[-1].rstrip(".")) == answer
        for one, other in combinations([answer, *wrong.values()], 2):
            assert one != other if problem.choices else abs(one - other) > Fraction(1, 10)


@every_question
def test_the_numbers_are_easy_and_hide_no_slip(name):
    for version in versions(name):
        problem = version.problem
        given = [
            n for table in problem.tables for row in table.rows for n in numbers(" ".join(row))
        ]
        given = given or numbers(problem.text)
        if not problem.choices:
            given.append(Fraction(problem.spelled(version.answer)))
        assert all((10 * n).denominator == 1 and 0 < abs(n) < 100 and abs(n) != 1 for n in given)
        if name in ("e04", "e05", "e09", "f01"):
            V = list(values_of(problem).values())
            assert len({*V, given[-1]}) == len(V) + 1
            for _, chances in actions_of(problem).values():
                assert len({*chances.values(), gamma_of(problem)}) == 3


@every_question
def test_every_version_takes_the_same_steps(name):
    def steps(version):
        return "".join(re.findall(r" [-+*=] |\n", version.problem.working))

    assert len(set(map(steps, versions(name)))) == 1


@every_question
def test_versions_are_many_plain_and_repeatable(name):
    sheets = [shown(version.problem) for version in versions(name)]
    # Among only a thousand versions, 200 draws would have about 19 repeats.
    assert len(set(sheets)) >= VERSIONS - 10
    assert all(sheet.isascii() for sheet in sheets)
    assert shown(drawn(name, 0).problem) == sheets[0]


@pytest.mark.parametrize("name", ["e07", "e09", "f01"])
def test_the_best_action_is_in_any_position(name):
    counts = Counter(largest(q_of(version.problem)) for version in versions(name))
    n_actions = len(versions(name)[0].problem.tables[0].rows)
    assert len(counts) == n_actions
    assert max(counts.values()) < 1.4 * VERSIONS / n_actions
