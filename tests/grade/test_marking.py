"""One mistake costs once, memorised answers earn nothing, and no reference leaks."""

from unittest import mock

import pytest

from checker.course import CourseError, assignment
from checker.engine.checks import checks_of
from checker.engine.verify import verify
from checker.grade import marking
from checker.grade.choice import Version
from checker.grade.marks import Feedback, without_its_text
from checker.grade.references import try_references
from checker.grade.submission import FOLDER
from checker.runtime.child.code import Code
from checker.runtime.worker import Worker
from checker.workspace.root import Workspace


def mark(course, code, worker, seed=0):
    version = Version(FOLDER, code.modules, {id: f"exercises/{id}.py" for id in code.modules})
    return marking.mark(course, {e.id: [version] for e in course.exercises}, worker, seed)


@pytest.fixture(params=["ours", pytest.param("the instructor's", marks=pytest.mark.dev)])
def marks(request, own, write, worker):
    """The marks of e01 and of e30, which imports it, with either reference for e01."""
    if request.param == "ours":
        (own / "answers/e01_returns.py").unlink()
    return marker(own, write, worker)


def marker(own, write, worker):
    text = (own / "kata.toml").read_text(encoding="utf-8").replace("e04 = 3", "e01 = 1")
    course = Workspace.find(write(own, {"kata.toml": text})).course

    def marks(e01, e30, worker=worker, seed=0):
        sources = {"e01_returns": e01, "e30_double": e30}
        code = Code(FOLDER, {id: s.encode() for id, s in sources.items() if s})
        return mark(course, code, worker, seed)

    marks.course = course
    return marks


PEEK = "from .e01_returns import *\nSECRET = discounted_return.__globals__['SECRET']\n"
STUB = "def discounted_return(rewards, gamma):\n    raise NotImplementedError\n"
WRONG = "def discounted_return(rewards, gamma):\n    return 7.0\n"


@pytest.mark.parametrize("e01", [WRONG, STUB, None, "def oops(:", "import os\nos._exit(1)"])
def test_a_broken_prerequisite_costs_only_its_own_marks(marks, work, e01):
    first, second = marks(e01, work.e30)
    assert (first.score, second.score, second.swapped) == (0, 2, ["e01_returns.discounted_return"])


def test_a_missing_file_earns_nothing_and_is_no_trouble_for_the_grader(marks, work):
    _, missing = marks(work.e01, None)
    assert (missing.score, missing.todo, missing.trouble) == (0, ["e30_double.py"], "")


@pytest.mark.parametrize(
    "line",
    [
        "from e01_returns import discounted_return",
        "from exercises.e01_returns import *",
        "from . import e01_returns; discounted_return = e01_returns.discounted_return",
    ],
)
def test_a_missing_prerequisite_is_supplied_however_it_is_imported(marks, work, line):
    e30 = work.e30.replace("from .e01_returns import discounted_return", line)
    assert marks(None, e30)[1].score == 2


def test_a_mistake_of_its_own_still_costs(marks, work):
    assert marks(WRONG, work.e30.replace("2 *", "3 *"))[1].score == 0


def test_a_right_prerequisite_is_not_swapped(marks, work):
    assert marks(work.e01, work.e30.replace("2 *", "3 *"))[1].swapped == []


def test_a_reference_that_makes_no_difference_is_not_named(marks, work):
    second = marks(WRONG, f"{work.e30}1 / 0\n")[1]
    assert (second.score, second.swapped) == (0, [])


def test_two_mistakes_that_cancel_keep_the_mark_that_check_gave(marks, work):
    second = marks(WRONG, work.e30.replace("2 *", "-3 +"))[1]
    assert (second.score, second.swapped) == (2, [])


@pytest.mark.dev
def test_a_right_prerequisite_that_is_too_slow_for_its_caller_costs_nothing(
    own, write, worker, work
):
    (own / "answers/e01_returns.py").unlink()
    e01 = work.e01 + (
        "right = discounted_return\n"
        "def discounted_return(rewards, gamma):\n"
        "    while gamma == 0.123: pass\n"
        "    return right(rewards, gamma)\n"
    )
    e30 = work.e30.replace("2 *", "discounted_return([], 0.123) + 2 *")
    assert [m.score for m in marker(own, write, worker)(e01, e30)] == [1, 2]


def test_a_students_helper_survives_the_swap(marks, work):
    e30 = work.e30.replace("import discounted_return", "import TWO, discounted_return")
    assert marks(WRONG + "TWO = 2\n", e30.replace("2 *", "TWO *"))[1].score == 2


def test_an_exercise_never_gets_the_reference_of_a_later_one(marks):
    e01 = "from .e30_double import doubled_return as discounted_return"
    assert [(m.score, m.swapped) for m in marks(e01, None)] == [(0, []), (0, [])]


def test_feedback_quotes_no_line_of_a_reference(marks, work):
    e30 = work.e30.replace("* discounted_return(rewards", "* discounted_return(1")
    [failure] = marks(None, e30)[1].failures
    assert failure.kind == "error"
    assert "Look in  exercises/e30_double.py" in failure.text


@pytest.mark.parametrize(
    "body",
    [
        "raise ValueError(SECRET)",
        "print(SECRET)",
        "return SECRET",
        "return [ord(SECRET[0]) * 1001]",
        "__import__(SECRET)",
        "exec(compile('raise OSError', SECRET, 'exec'))",
    ],
)
def test_feedback_has_no_text_made_beside_an_instructors_solution(own, write, worker, work, body):
    write(own, {"answers/e01_returns.py": work.e01 + "SECRET = 'xyzzy'\n"})
    e30 = f"{PEEK}def doubled_return(rewards, gamma):\n    discounted_return([], 1); {body}\n"
    second = marker(own, write, worker)(WRONG, e30)[1]
    assert second.swapped == ["e01_returns.discounted_return"]
    assert "doubled_return" in second.failures[0].text
    assert not [text for text in ("xyzzy", "120120") if text in repr(second)]


def test_advice_has_no_number_made_beside_an_instructors_solution():
    advice = "Your answer is always 120120 times the right one."
    found = Feedback("f", "wrong", "", "constant-factor", advice, advice)
    shown = without_its_text(found, [], "e01_returns", Version(FOLDER, {}))
    assert shown.mistake == "constant-factor" and "120120" not in repr(shown)


def test_a_later_exercise_cannot_pass_on_what_an_earlier_one_kept(own, write, worker, work):
    later = '[[exercise]]\nid = "e31_later"\nfunctions = ["f"]\n'
    files = {
        "kata.toml": (own / "kata.toml").read_text(encoding="utf-8") + later,
        "answers/e01_returns.py": work.e01 + "SECRET = 'xyzzy'\n",
        "tests/katas/test_e31_later.py": "def test_f(impl): impl.f()",
    }
    course, note = marker(write(own, files), write, worker).course, str(own / "note")
    modules = {
        "e30_double": f"{PEEK}open({note!r}, 'w').write(SECRET)",
        "e31_later": f"def f(): raise ValueError(open({note!r}).read())",
    }
    marks = mark(course, Code(FOLDER, {id: s.encode() for id, s in modules.items()}), worker)
    assert (own / "note").read_bytes() == b"xyzzy"
    assert "xyzzy" not in repr(marks)


def test_a_package_that_is_not_installed_is_named(marks, work):
    first, second = marks(f"import no_such_package.part\n{work.e01}", work.e30)
    assert (first.missing_packages, second.missing_packages) == (["no_such_package"], [])


def test_a_table_of_the_public_cases_earns_nothing(own, write, worker, work):
    marks = marker(own, write, worker)
    with mock.patch.object(worker, "ask", wraps=worker.ask) as ask:
        marks(work.e01, None)
    seen = [repr(call.args[2:]) for call in ask.call_args_list]
    table = work.e01 + (
        "right = discounted_return\n"
        "def discounted_return(*a, **k):\n"
        f"    return right(*a, **k) if repr((a, k)) in {seen} else 0.0\n"
    )
    assert marks(table, None)[0].score == 1
    caught = marks(table, None, seed=7)
    assert caught[0].score == 0 and "Called  discounted_return(" in caught[0].failures[0].text
    assert caught == marks(table, None, seed=7)
    assert marks(work.e01, None, seed=7)[0].score == 1


HIDDEN = "def test_{0}_of_nothing(impl):\n    assert impl.{0}([], 0.123) == {1}\n"


@pytest.mark.parametrize("seed", [0, 7])
def test_hidden_checks_count_for_our_exercises_and_an_instructors(own, write, worker, work, seed):
    names = {"e01_returns": "discounted_return", "e30_double": "doubled_return"}
    write(own, {f"tests/hidden/test_{id}.py": HIDDEN.format(f, 0) for id, f in names.items()})
    marks = marker(own, write, worker)
    assert [m.score for m in marks(work.e01, work.e30, seed=seed)] == [1, 2]
    flaw = "\nright = {0}\ndef {0}(rewards, gamma): return right(rewards, gamma) + (gamma == 0.123)"
    flawed = [source + flaw.format(f) for source, f in zip([work.e01, work.e30], names.values())]
    assert [(m.score, m.failures[0].hidden) for m in marks(*flawed, seed=seed)] == [(0, True)] * 2


def test_of_two_versions_that_tie_the_one_that_only_a_hidden_check_fails_counts(
    own, write, worker, work
):
    write(own, {"tests/hidden/test_e01_returns.py": HIDDEN.format("discounted_return", 1)})
    course = assignment.read(write(own, {"kata.toml": "points.e01 = 1"}) / "kata.toml")
    versions = [Version(FOLDER, {"e01_returns": text.encode()}) for text in (WRONG, work.e01)]
    [marked] = marking.mark(course, {"e01_returns": versions}, worker)
    assert (marked.score, marked.version, marked.failures[0].hidden) == (0, 1, True)


def test_a_hidden_check_that_the_reference_fails_is_reported(own, write):
    write(own, {"tests/hidden/test_e30_double.py": HIDDEN.format("doubled_return", 1)})
    [warning] = try_references(Workspace.find(own).course, 7)
    assert "fails test_doubled_return_of_nothing" in warning


@pytest.mark.parametrize(
    ("source", "cause"),
    [("from math import nothing", "can't be imported"), (WRONG, "fails test_"), (STUB, "lacks")],
)
def test_a_broken_solution_that_may_stand_in_stops_the_grading(own, write, source, cause):
    course = Workspace.find(write(own, {"answers/e01_returns.py": source})).course
    with pytest.raises(CourseError, match=f"e01_returns.py {cause}"):
        try_references(course, 7)


@pytest.mark.parametrize("source", ["from math import nothing", "def oops(:"])
def test_verify_reports_a_solution_that_cannot_be_imported(own, write, source):
    course = Workspace.find(write(own, {"answers/e01_returns.py": source})).course
    [fault] = verify(course, course["e01_returns"]).faults
    assert fault.startswith("answers/e01_returns.py does not pass")


@pytest.mark.parametrize(("other", "score"), [("e04_evaluation", 2), ("e06_advantages", 0)])
def test_an_earlier_exercise_outside_the_assignment_is_supplied(course, worker, work, other, score):
    code = Code(FOLDER, {"e05_q_values": f"from . import {other}\n{work.e05}".encode()})
    assert [m.score for m in mark(course("points.e05 = 2"), code, worker)] == [score]


def test_a_check_that_holds_only_on_the_public_cases_stops_the_grading(own, write):
    checks = (
        "from hypothesis import given, strategies\nSEEN = []\n"
        "@given(x=strategies.integers())\ndef test_doubled_return_by_luck(impl, x):\n"
        "    impl.doubled_return([], 1)\n    assert x in SEEN\n"
    )
    course = Workspace.find(write(own, {"tests/katas/test_e30_double.py": checks})).course
    [check] = checks_of(course["e30_double"])["doubled_return"]
    check.body.__globals__["SEEN"] += [case["x"] for case in check.cases()]
    with pytest.raises(CourseError, match="on a private case"):
        try_references(course, 7)


def test_a_closed_worker_leaves_exercises_ungraded(marks, work):
    with Worker() as closed:
        closed.load(Code(FOLDER, {"empty": b""}), "empty")
    assert [m.trouble for m in marks(work.e01, work.e30, closed)] == ["time ran out"] * 2
