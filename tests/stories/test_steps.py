"""A slip in a step towards Blackjack is shown at that step, and only the model earns the mark."""

import pytest

from checker.course import built_in
from checker.course.stubs import stub
from checker.engine.judge import Judge
from checker.runtime.child.code import Code

COURSE = built_in()
EXERCISE = COURSE["m03_blackjack"]
SOLUTION, STUB = EXERCISE.solution.read_text(encoding="utf-8"), stub(EXERCISE)


def judged(source, worker):
    code = Code.reference(COURSE.exercises).replacing({EXERCISE.id: source.encode()})
    return Judge(COURSE, code).check(EXERCISE, worker)


def written_before(function, source=SOLUTION):
    """The file of a learner who has reached this function."""
    return source[: source.index(f"def {function}")] + STUB[STUB.index(f"def {function}") :]


@pytest.mark.parametrize("function", EXERCISE.steps + EXERCISE.functions)
def test_the_next_step_is_what_is_left_to_do(function, worker):
    result = judged(written_before(function), worker)
    assert (result.status, result.score) == ("todo", 0)
    assert result.todo == [f"{function} in m03_blackjack.py"]


@pytest.mark.parametrize("is_finished", [False, True])
@pytest.mark.parametrize(
    ("right", "wrong", "step", "name"),
    [
        ("lowest + 10 <= 21", "lowest + 10 < 21", "add_card", "ace-limit-off-by-one"),
        ("chance / len(deck)", "chance / 13", "dealer_ends", "deck-hard-coded"),
        ("end < total", "end <= total", "stick_reward", "draw-not-zero"),
    ],
)
def test_a_slip_is_shown_at_its_step(right, wrong, step, name, is_finished, worker):
    source = SOLUTION.replace(right, wrong)
    source = source if is_finished else written_before("blackjack_mdp", source)
    (failure,) = judged(source, worker).failures
    assert failure.call.startswith(f"{step}(")
    assert (failure.function, failure.mistake) == ("blackjack_mdp", name)


def test_a_right_model_earns_the_mark_whatever_its_steps_are(worker):
    source = SOLUTION.replace("stick_reward", "own") + STUB[STUB.index("def stick_reward") :]
    result = judged(source[: source.rindex("def blackjack_mdp")], worker)
    assert (result.status, result.score) == ("passed", 1)


def test_a_helper_with_other_parameters_is_not_blamed(worker):
    source = SOLUTION.replace("(total: int, shown: int,", "(shown: int, total: int,")
    source = source.replace("stick_reward(total, shown,", "stick_reward(shown, total,")
    (failure,) = judged(source.replace('"over", -1)', '"over", 1)'), worker).failures
    assert failure.call.startswith("blackjack_mdp(") and failure.mistake == "bust-is-paid"
