"""Answers are read as people type them, and only a known wrong one is explained."""

import random
from unittest import mock

import pytest

from checker.course import CourseError, built_in
from checker.quiz import Problem, questions
from checker.quiz.answers import read, reply
from checker.quiz.questions import Version, Wrong

NUMBER = Problem("", "", float)
ACTION = Problem("", "", float, choices=["left", "leap", "Right"])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(
            (text, 2.5)
            for text in ["2.5", " 2,5 ", "5/2", "2 1/2", "2½", "+2.50", "$2.5", "= 2.5."]
        ),
        *((text, -0.5) for text in ["-.5", "\N{MINUS SIGN}0,5", "- 1 / 2", "-$0.50", "-1.5/3"]),
        ("-2 1/2", -2.5),
        ("0", 0),
    ],
)
def test_a_number_is_read_as_people_type_it(text, value):
    assert read(text, NUMBER).value == value


@pytest.mark.parametrize(
    "text", ["", "abc", "1/0", "1 2", "1.2.3", "nan", "2+3", "9" * 5000, "--1"]
)
def test_anything_else_is_unreadable(text):
    assert read(text, NUMBER) is None


def test_an_action_is_read_by_its_name_or_a_clear_start_of_it():
    typed = [read(text, ACTION) for text in ["LEFT", "r", '"leap".', "le", "", "0"]]
    assert [answer and answer.value for answer in typed] == [0, 2, 1, None, None, None]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        *(
            (text, "Right. The answer is 1.375.")
            for text in ["1.375", "1.38", "1,37", "1.4", "11/8"]
        ),
        ("2.5", "No: 2.5 is what you get without the discount. The answer is 1.375."),
        *((text, "No. The answer is 1.375.") for text in ["1", "1.3", "1.40", "7/5", "-1.375"]),
    ],
)
def test_rounding_is_allowed_and_no_cause_is_guessed(text, said):
    version = Version("", NUMBER, 1.375, [Wrong(2.5, "gamma-omitted", "without the discount")])
    assert reply(read(text, NUMBER), version).text == said


def test_the_command_asks_again_then_explains_and_shows_the_working(kata, workspace):
    version = questions.any_version(built_in().find("5"), random.Random(1))
    wrong = version.wrong[0]
    with mock.patch.object(questions, "any_version", return_value=version):
        said = kata("quiz", 5, typed=f"what?\n{wrong.value:g}\n", env={"COLUMNS": "300"})
    assert "Type one number" in said and f"is what you get {wrong.phrase}." in said
    assert version.problem.working.splitlines()[0] in said


def test_with_no_name_it_asks_about_what_has_passed(kata, e01, answers):
    assert "`kata quiz e01`" in kata("quiz", status=2)
    e01.write_text(answers.right)
    assert "e01_returns" in kata("quiz", typed="0\n")


OWN = {
    "kata.toml": '[points]\ne30_half = 1\n[[exercise]]\nid = "e30_half"\nfunctions = ["half"]\n',
    "solutions/e30_half.py": '"""Halves."""\n\n\ndef half(x):\n    """Half."""\n    return x / 2\n',
    "tests/katas/test_e30_half.py": "def test_half(impl):\n    assert impl.half(6) == 3\n",
    "course/e30_half/mistakes.py": 'def doubled(x):\n    """Divide."""\n    return 2 * x\n',
    "course/e30_half/quiz.py": """
from checker.quiz import Problem, question


@question("half", doubled="if you double it")
def one_half(rng):
    x = rng.choice([3, 3])
    return Problem(f"x is {x}.", "What is half of x?", lambda half: half(x))
""",
}


def test_an_instructors_exercise_can_have_a_question(kata, tmp_path):
    for name, text in OWN.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert "6 is what you get if you double it" in kata("quiz", 30, typed="6\n", cwd=tmp_path)


def test_a_mistake_that_is_not_known_is_refused_with_those_that_are():
    asked = questions.question("discounted_return", tripled="if you triple it")(lambda rng: NUMBER)
    with pytest.raises(CourseError, match=r"has tripled.*gamma-omitted"):
        questions.draw(built_in().find("1"), asked, random.Random(0))
