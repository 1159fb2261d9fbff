"""What passes by itself earns its mark beside other work: in one file, in several, or in rivals."""

import random
from dataclasses import replace

import pytest

from checker.course import built_in
from checker.course.imports import reached
from checker.engine.judge import Judge
from checker.grade.marking import mark
from checker.grade.references import LIMITS
from checker.grade.submission import submission_at
from checker.runtime.child.code import Code
from checker.runtime.worker import Worker

COURSE = built_in()
E04, E05, E08 = map(COURSE.find, "458")
BAD_SWEEP = "\ndef evaluation_sweep(mdp, policy, V):\n    return 0 * V\n"


def solution(name):
    return COURSE.find(name).solution.read_text(encoding="utf-8")


def variant(exercise, name):
    [path] = [path for path in exercise.variants if path.stem == name]
    return path.read_text(encoding="utf-8")


@pytest.fixture
def graded(tmp_path, course, write, worker):
    def graded(points, files, worker=worker):
        assignment = course(f"points = {{{points}}}")
        submission = submission_at(write(tmp_path / "ann", files), assignment)
        marks = mark(assignment, submission.versions, worker)
        return marks, submission.settled(marks).notes

    return graded


@pytest.mark.parametrize("name", ["minus_infinity", "loops"])
def test_a_right_function_that_does_not_suit_its_caller_costs_nothing(graded, name):
    files = {E05.file: variant(E05, name), E08.file: variant(E08, "earlier_exercises")}
    marks, _ = graded("e05 = 2, e08 = 4", files)
    assert [m.score for m in marks] == [2, 4]
    assert "e05_q_values.compute_Q" in marks[1].swapped


@pytest.mark.parametrize("withheld", [False, True])
@pytest.mark.parametrize(
    ("name", "words"),
    [("minus_infinity", "-inf"), pytest.param("not_a_number", "NaN", marks=pytest.mark.dev)],
)
def test_check_points_at_the_function_that_does_not_suit(worker, name, words, withheld):
    exercises = (replace(e, withheld=withheld and e == E05) for e in COURSE.exercises)
    course = replace(COURSE, exercises=tuple(exercises))
    modules = {E05.id: variant(E05, name), E08.id: variant(E08, "earlier_exercises")}
    code = Code.reference(COURSE.exercises).replacing({k: v.encode() for k, v in modules.items()})
    [failure] = Judge(course, code).check(E08, worker).failures
    assert (failure.mistake, failure.cause, failure.file) == (None, "compute_Q", E05.file)
    assert f"yours returns {words} here" in failure.advice
    assert ("the reference compute_Q" in failure.advice) != withheld


def test_a_mistake_costs_once_within_a_file(graded):
    [marked], _ = graded("e04 = 2", {E04.file: solution("4") + BAD_SWEEP})
    assert (marked.score, [f.function for f in marked.failures]) == (1, ["evaluation_sweep"])


def test_the_callers_own_mistake_is_named_beside_it(graded):
    source = solution("4").replace("abs(new_V - V).max()", "(new_V - V).max()") + BAD_SWEEP
    [marked], _ = graded("e04 = 2", {E04.file: source})
    assert marked.score == 0 and all(failure.mistake for failure in marked.failures)


@pytest.mark.parametrize(
    "body",
    [
        "raise NotImplementedError",
        "return evaluation_sweep(mdp, policy, 0 * mdp.terminal)",
        "return evaluation_sweep.__globals__['policy_evaluation'](mdp, policy, tol)",
    ],
)
def test_a_function_never_gets_its_own_reference(graded, body):
    source = (
        "def evaluation_sweep(mdp, policy, V):\n    return policy_evaluation(mdp, policy)\n"
        f"def policy_evaluation(mdp, policy, tol=1e-10):\n    {body}\n"
    )
    assert graded("e04 = 2", {E04.file: source})[0][0].score == 0


WRONG_Q = "\ndef compute_Q(mdp, V):\n    return mdp.R + 0.0\n"


def test_a_mistake_costs_once_in_one_file_for_everything(graded):
    source = solution("5") + solution("9").replace("from .e05_q_values import compute_Q", "")
    marks, notes = graded("e05 = 2, e09 = 2", {"hw1.py": source + WRONG_Q})
    assert [m.score for m in marks] == [1, 2]
    assert notes == ["Graded hw1.py as e05_q_values, e09_value_iteration."]
    assert "Look in  hw1.py:" in marks[0].failures[0].text


def test_a_wrong_helper_is_not_excused_by_its_name(graded):
    files = {E05.file: solution("5"), "e09_value_iteration.py": solution("9") + WRONG_Q}
    assert [m.score for m in graded("e05 = 2, e09 = 2", files)[0]] == [2, 0]


def test_a_right_function_keeps_the_argument_that_its_learner_added(graded):
    e04 = solution("4").replace("tol: float = 1e-10", "tol=1e-10, start=None")
    e08 = variant(E08, "earlier_exercises").replace("(mdp, policy)", "(mdp, policy, start=0)")
    files = {E04.file: e04, E05.file: solution("5") + WRONG_Q, E08.file: e08}
    assert [m.score for m in graded("e04 = 2, e05 = 2, e08 = 2", files)[0]] == [2, 1, 2]


def test_a_function_that_fails_only_through_another_is_not_replaced(graded):
    e09 = (
        solution("9")
        .replace("V: Array) -> Array", "V, extra=0)")
        .replace("optimality_sweep(mdp, V)", "optimality_sweep(mdp, V, extra=0)")
    )
    assert e09.count("extra=0") > 1
    marks, _ = graded("e05 = 2, e09 = 2", {E05.file: solution("5") + WRONG_Q, "e09_hw.py": e09})
    assert (marks[1].score, marks[1].swapped) == (2, ["e05_q_values.compute_Q"])


@pytest.mark.parametrize("better", ["exercises/e04_evaluation.py", "old/e04_evaluation.py", "a.py"])
def test_the_better_of_rival_files_counts(graded, better):
    files = dict.fromkeys([f"exercises/{E04.file}", f"old/{E04.file}"], solution("4") + BAD_SWEEP)
    [marked], [note] = graded("e04 = 2", files | {better: solution("4")})
    assert marked.score == 2
    assert note.startswith(f"Graded {better} as e04_evaluation.") and "earned no more" in note


def test_the_example_cells_of_an_exported_notebook_are_not_run(graded):
    source = f"# In[1]:\n{solution('4')}\n# In[2]:\nget_ipython().system('ls')\nprint(1 / 0)\n"
    assert graded("e04 = 2", {E04.file: source})[0][0].score == 2


@pytest.mark.dev
@pytest.mark.parametrize("seed", [0, 4])
def test_any_mix_of_right_versions_scores_full_marks(graded, seed):
    """A version that meets no other is left to `kata verify`."""
    choose = random.Random(seed).choice
    modules = {e.id: choose(e.variants).read_bytes() for e in COURSE.exercises}
    teams = [reached(modules, id) for id in modules]
    ids = {id for team in teams if len(team) > 1 for id in team}
    files = {COURSE[id].file: modules[id] for id in ids}
    with Worker(LIMITS) as worker:
        marks, _ = graded(", ".join(f"{id} = 1" for id in ids), files, worker)
    assert {m.id: m.failures for m in marks if m.score != 1} == {}
