"""What `kata show` says of code that is missing, wrong or slow."""

import contextlib

import pytest

from checker.course import built_in
from checker.course.stubs import stub
from checker.demos import learner
from checker.demos.versions import Broken, Version, home_of
from checker.engine.report import Result
from checker.show import subjects

COURSE = built_in()
TINY = {"capacity": 3, "max_move": 1}
OPTIONS = {
    "convergence": {"gamma": 0.5},
    "gambler": {"goal": 8},
    "gridworld": {"rows": 3, "columns": 3},
    "jack": TINY,
    "big-jack": TINY,
}
OVERFLOWING = """
def poisson_buckets(rate, n):
    import math
    p = [np.exp(-rate) * rate**k / math.factorial(k) for k in range(n)]
    return np.array([*p, 1 - sum(p)])
"""


@pytest.fixture
def draw(code_with):
    """Draws as if the checks had passed, with some functions' bodies replaced."""

    def run(subject, bodies, watch=contextlib.nullcontext, **options):
        additions = {}
        for name, body in bodies.items():
            wrapper = f"\nright = {name}\ndef {name}(*args):\n    {body}\n"
            additions[home_of(COURSE, name).id] = body if "def " in body else wrapper
        code = code_with(**additions)

        def passing(function):
            home = home_of(COURSE, function).id
            return Version(function, home, code, Result(home, "passed", 1, 1, passed=[function]))

        drawing = subjects()[subject].draw(passing, watch, **options or OPTIONS[subject])
        return " ".join(drawing.text().split())

    return run


@pytest.mark.dev
def test_a_stub_is_named_even_in_an_exercise_that_is_only_imported(show, folder):
    exercise = COURSE["e10_poisson"]
    (folder / exercise.file).write_text(stub(exercise), encoding="utf-8")
    message = " ".join(show("jack", "--impl", folder, status=1))
    assert "is still to be written" in message and "e10_poisson.py" in message


def test_a_missing_file_is_named(show, folder):
    (folder / "e04_evaluation.py").unlink()
    assert "e04_evaluation.py is missing." in show("chain", "--impl", folder, status=1)


def test_a_syntax_error_is_placed(show, folder):
    (folder / "e04_evaluation.py").write_text("\ndef policy_evaluation(:\n", encoding="utf-8")
    assert "e04_evaluation.py, line 2" in " ".join(show("chain", "--impl", folder, status=1))


def test_a_hand_out_says_that_it_has_no_references(show, workspace):
    text = "format = 1\nhandout = true\n[points]\ne04 = 1\n"
    (workspace.root / "kata.toml").write_text(text, encoding="utf-8")
    message = " ".join(show("chain", "--solutions", status=1))
    assert "This hand-out has no reference solution of e04_evaluation" in message


@pytest.mark.dev
def test_wrong_numbers_are_drawn_with_a_warning_and_an_unused_stub_is_no_matter(
    show, folder, append
):
    append("e05_q_values", "def V_from_Q(Q, policy):\n    raise NotImplementedError")
    append("e06_advantages", "def advantages(Q, V):\n    return V[:, None] - Q")
    append("e06_advantages", "def check_zero_advantage(A, policy, tol=1e-8):\n    return True")
    text = " ".join(show("chain", "--impl", folder))
    assert " 0.236873" in text and "Don't trust this picture. e06_advantages fails" in text


@pytest.mark.dev
@pytest.mark.parametrize(
    ("subject", "function", "body", "cause"),
    [
        ("convergence", "optimality_sweep", "return args[1] + 1", "never gets to V*"),
        ("convergence", "optimality_sweep", "return args[1]", "never gets to V*"),
        ("convergence", "greedy_policy", "return np.zeros((20, 6))", "sums to 1"),
        ("gambler", "gambler_mdp", "return right(9, 0.4)", "should have 9 states"),
        ("gridworld", "proper_policy_iteration", "return right(*args)[0]", "the pair"),
        ("gridworld", "gridworld_mdp", "m = right(*args); return MDP(m.P, m.R, 1)", "no policy"),
        ("jack", "compute_Q", "return np.random.rand(16, 3)", "has not settled"),
        ("big-jack", "solve_jack", "return right(*args)[0], np.full((4, 4), 9)", "max_move"),
    ],
)
def test_a_result_that_cannot_be_drawn_is_explained(draw, subject, function, body, cause):
    with pytest.raises(Broken) as caught:
        draw(subject, {function: body})
    assert function in caught.value.problem and cause in caught.value.problem
    assert caught.value.source == body


def test_a_policy_that_never_ends_is_drawn_as_such(draw):
    both = """
proper_policy_iteration = lambda mdp: ([0] * 9, np.eye(4)[[1] * 9])
def proper_policy(mdp):
    return np.eye(4)[[0] * 9]
"""
    assert "A proper start: never ends" in draw("gridworld", {"proper_policy": both})


MARKED = {"policy_iteration": "V, policy = right(*args); return V * 0 + 123, policy"}


def test_the_final_answer_is_the_learners_own(draw):
    text = draw("jack", MARKED)
    assert "0 123.00 123.00 123.00 123.00" in text and "linear solve" not in text


@pytest.mark.dev
def test_a_slow_evaluation_is_named_and_the_learners_loop_still_runs(draw, monkeypatch):
    monkeypatch.setattr(learner.Learner, "time_left", 3.0)
    text = draw("jack", MARKED | {"policy_evaluation": "while True: pass"})
    assert "0 123.00 123.00" in text and "nearly all of it in policy_evaluation" in text


def test_jack_is_drawn_without_policy_iteration_and_says_so(draw):
    text = draw("jack", {"policy_iteration": "raise NotImplementedError"})
    assert "not from your policy_iteration. policy_iteration is still to be written" in text


@pytest.mark.dev
def test_convergence_shows_where_the_learners_own_solvers_end(draw):
    text = draw("convergence", {"value_iteration": "V, p = right(*args); return V + 3, p"})
    assert "value_iteration ends 3e+00 from V*" in text


@pytest.mark.dev
def test_big_jack_goes_as_far_as_an_overflow_allows_and_explains_it(draw, monkeypatch):
    monkeypatch.setattr(learner.Learner, "time_left", 1e6)
    quick = """
def solve_jack(jack):
    from .e10_poisson import poisson_buckets
    poisson_buckets(jack.request_rates[1], jack.capacity)
    return np.zeros((2, jack.capacity + 1, jack.capacity + 1)).tolist()
"""
    text = draw("big-jack", {"poisson_buckets": OVERFLOWING, "solve_jack": quick}, gamma=0.9)
    assert "solved 23,409 states, with lots of 152 cars" in text
    assert "OverflowError" in text and "e10_poisson.py, line" in text and "lgamma" in text
    text = draw("big-jack", {"solve_jack": quick}, gamma=0.9)
    assert "solved 40,401 states" in text and "What to change" not in text


@pytest.mark.dev
def test_big_jack_stops_when_time_is_short_and_names_the_cost(draw, monkeypatch):
    monkeypatch.setattr(learner.Learner, "time_left", 0.1)
    slow = "sum(range(10**7)); return right(*args)"
    text = draw("big-jack", {"solve_jack": slow}, gamma=0.5)
    assert "solved 81 states" in text and "most of it in solve_jack" in text
