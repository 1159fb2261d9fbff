"""The one caller: what it refuses, what it remembers, and what it says of slow code."""

import numpy as np
import pytest

from checker.course import built_in
from checker.demos import solvers
from checker.demos.learner import Learner, about, new_pool
from checker.demos.versions import Broken, Version, home_of
from checker.engine.report import Result
from checker.models import CarRental, chain, chain_policy


@pytest.fixture(scope="module")
def pool():
    with new_pool() as pool:
        yield pool


@pytest.fixture
def learner_with(code_with, pool):
    def build(**additions):
        code = code_with(**additions)

        def passing(function):
            home = home_of(built_in(), function).id
            return Version(function, home, code, Result(home, "passed", 1, 1, passed=[function]))

        return Learner(passing, pool)

    return build


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return None", "Is `return` missing?"),
        ("return Q * np.nan", "NaN"),
        ("return V", "but has shape (3,)"),
        ("return Q + 1e308", "far too large"),
        ("raise ValueError('\\x1b[2J')", "ValueError: ?[2J"),
    ],
)
def test_an_answer_that_cannot_be_drawn_is_placed_at_its_line(learner_with, body, cause):
    learner = learner_with(e06=f"import numpy as np\ndef advantages(Q, V):\n    {body}")
    with pytest.raises(Broken) as caught:
        learner.array("advantages", np.ones((3, 2)), np.ones(3), shape=(3, 2))
    assert cause in caught.value.problem
    assert (caught.value.file, caught.value.source) == ("e06_advantages.py", body)


def test_placing_a_problem_repeats_none_of_pythons_warnings(learner_with, recwarn):
    learner = learner_with(e06='def advantages(Q, V):\n    return "\\d"')
    with pytest.raises(Broken, match="can't be drawn"):
        learner.array("advantages", 0, 0, shape=())
    assert not recwarn


def test_code_that_takes_too_long_is_stopped(learner_with):
    learner = learner_with(e06="def advantages(Q, V):\n    while True: pass")
    with pytest.raises(Broken, match=r"stopped after 0\.1 seconds"):
        learner.call("advantages", 0, 0, check=id, seconds=0.1)


def test_each_lots_table_is_built_once_and_then_copied(learner_with):
    once = """
        asked, table = [], lot_transitions
        def lot_transitions(*args):
            assert args not in asked
            asked.append(args)
            return table(*args)
        def jack_transitions(jack, state, move):
            lot_transitions(3, 3, 1).fill(0)
            return lot_transitions(3, 3, 1)
    """
    table = learner_with(e12=once).array("jack_transitions", CarRental(), (0, 0), 0, shape=(2, 2))
    assert table.sum(axis=1) == pytest.approx(1)


def test_a_linear_solve_stands_in_only_when_asked(learner_with):
    learner = learner_with(e04="def policy_evaluation(*args):\n    1 / 0")
    assert learner.solution("policy_iteration", chain(), exact=True)[0] == pytest.approx(
        [0.9, 1, 0]
    )
    with pytest.raises(Broken, match="ZeroDivisionError"):
        learner.solution("policy_iteration", chain())


@pytest.mark.dev
def test_a_long_wait_is_announced_with_its_cost(learner_with, wait_for):
    learner = learner_with(e05="def compute_Q(mdp, V):\n    sum(range(10**6))")
    warnings = []
    learner.warn = warnings.append
    with learner.forecast(10**6, "compute_Q", chain(), np.zeros(3)):
        assert "hours, nearly all of it in compute_Q" in wait_for(lambda: warnings)[0]


def test_times_are_rounded():
    times = [about(seconds) for seconds in (0.2, 47.3, 250, 7300)]
    assert times == ["about 1 second", "about 47 seconds", "about 4 minutes", "about 2 hours"]


def test_a_solver_carries_on_from_any_of_its_steps(learner_with):
    learner, mdp, start = learner_with(), chain(), solvers.SolverStep.start(chain_policy())
    steps = list(solvers.policy_iteration(learner, mdp, start, 1e-9, sweeps=2))
    rest = list(solvers.policy_iteration(learner, mdp, steps[2], 1e-9, sweeps=2))
    assert [step.V.tolist() for step in rest] == [step.V.tolist() for step in steps[3:]]
    assert pytest.approx([0.9, 1, 0]) == steps[-1].V and steps[-1].stable
