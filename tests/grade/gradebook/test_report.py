"""What the report and the page of similar work hold. test_report_browser.py opens them."""

import random
import re
from pathlib import Path

import pytest

import checker
from checker.course import assignment, built_in
from checker.course.notebooks import Notebook
from checker.grade.choice import Version
from checker.grade.marks import Feedback, Mark
from checker.grade.report.listings import MAX_LINES, MAX_WIDTH, excerpt, listing, with_helpers
from checker.grade.report.misconceptions import Misconceptions, known_advice
from checker.grade.report.pages import distribution
from checker.mistakes.table import table

COURSE, E01, E04 = built_in(), "e01_returns", "e04_evaluation"
LONG = "score = 1\ndef discounted_return(rewards, gamma):\n" + (
    "    rewards = [gamma * r for r in rewards[1:]]\n" * 6
)
CATALOGUE = '''\
from checker.mistakes import Catalogue

doubled_return = Catalogue(lambda rewards, gamma: 2, [([1], 0.5)], lambda rewards, gamma: 2)


@doubled_return.mistake
def not_doubled(rewards, gamma):
    """Multiply by two."""
    return 1
'''


def failing(id, *names, advice="Ann's words."):
    failure = Feedback("f", "wrong", advice, names[0], advice, advice, mistakes=list(names))
    return Mark(id, "failed", 0, [failure])


def test_the_distribution_has_a_band_for_each_tenth_and_one_for_full_marks():
    assert distribution([0, 0.29, 0.3, 2.1, 2.99, 3], 3) == [2, 1, 0, 0, 0, 0, 0, 1, 0, 1, 1]
    assert distribution([0], 0)[-1] == 1


def test_a_student_counts_once_for_each_of_their_mistakes():
    rng, names = random.Random(0), [*table()][:6]
    made = [{id: rng.sample(names, rng.randint(1, 3)) for id in (E01, E04)} for _ in range(30)]
    counts = Misconceptions(COURSE)
    for student in made:
        counts.add([failing(id, *found) for id, found in student.items()])
    wanted = {name: sum(name in s[E01] + s[E04] for s in made) for name in names}
    assert {found.name: found.students for found in counts.ranked()} == wanted
    assert [found.students for found in counts.ranked()] == sorted(wanted.values(), reverse=True)


def test_no_words_or_numbers_of_a_student_reach_the_summary():
    counts = Misconceptions(COURSE)
    counts.add([failing(E01, "ann-aalto"), failing(E04, "changed-argument")])
    counts.add([failing(E01, "constant-factor", advice="Your answer is always 1234 times it.")])
    assert [(found.name, found.advice) for found in counts.ranked()] == [
        ("changed-argument", "The function changes one of its arguments. Work on a copy."),
        ("constant-factor", "Your answer is always … times the right one."),
    ]
    assert counts.unnamed == 1


def test_every_name_that_the_checker_gives_can_be_counted():
    sources = [path.read_text("utf-8") for path in Path(checker.__file__).parent.rglob("*.py")]
    names = {name for text in sources for name in re.findall(r'mistake ?= ?"([\w-]+)"', text)}
    assert "no-return" in names
    assert names <= known_advice(COURSE[E01]).keys()


@pytest.mark.parametrize(
    ("catalogue", "advice"), [(CATALOGUE, "Multiply by two."), ("1 / 0", None)], ids=["ok", "bad"]
)
def test_an_instructors_own_mistakes_are_counted(own, write, catalogue, advice):
    check = "def test_more(impl):\n    raise Mismatch('No.', mistake='tripled')\n"
    write(own, {"tests/mistakes/e30_double.py": catalogue, "tests/katas/test_e30_double.py": check})
    known = known_advice(assignment.read(own / "kata.toml")["e30_double"])
    assert (known.get("not-doubled"), known["tripled"]) == (advice, "")


@pytest.mark.parametrize("seed", range(10))
def test_every_line_and_character_is_shown_or_counted(seed):
    rng = random.Random(seed)
    lines = ["x" * rng.choice([1, MAX_WIDTH, 900]) for _ in range(rng.choice([5, 401, 2000]))]
    marked = rng.sample(range(1, len(lines) + 1), rng.randint(0, 3))
    shown = excerpt("a.py", "\n".join(lines).encode(), marked)
    assert len(shown.lines) == min(len(lines), MAX_LINES)
    assert [line.number for line in shown.lines if line.is_marked] == sorted(marked)
    number = 0
    for line in shown.lines:
        number += line.lines_left_out + 1
        assert line.number == number
        assert len(line.text) + line.characters_left_out == len(lines[number - 1])
    assert number + shown.lines_left_out == len(lines)


def test_code_has_its_helpers_and_the_students_own_file_name():
    modules = {E01: b"import util\n", "util": b"import deep\n", "deep": b"x = 1", "unused": b"y"}
    code = Version(Path(), modules, {E01: "hw1.py"})
    files = [listing(code, name).file for name in with_helpers(code, [E01, E04])]
    assert files == ["hw1.py", "util.py", "deep.py"]


def test_code_from_a_script_has_the_scripts_line_numbers():
    script = b"unused = 1\n\n\ndef discounted_return(rewards, gamma):\n    'Doc.'\n    return 0\n"
    module = Notebook.from_script("hw1.py", script, COURSE).module(COURSE[E01])
    shown = listing(Version(Path(), {E01: module}), E01)
    assert shown.file == "hw1.py"
    assert [(line.number, line.text) for line in shown.lines] == [
        (4, "def discounted_return(rewards, gamma):"),
        (6, "    return 0"),
    ]


def test_the_report_shows_feedback_as_the_instructor_edited_it(term):
    term.hand_in({"ann/": 3})
    term.grade()
    (term.out / "feedback/ann.txt").write_bytes("Très bien, Ann.".encode())
    term.grade()
    assert "<pre>Très bien, Ann.</pre>" in term.read("report.html")


def test_similar_work_changes_no_mark(term):
    term.hand_in({f"{name}/e01_returns.py": LONG for name in "ab"})
    term.grade()
    assert "<b>a; b</b>" in term.read("similar.html")
    assert term.totals == {"a": "1", "b": "1"}


def test_a_teams_work_is_listed_only_if_someone_outside_it_shares_it(term):
    term.hand_in({f"{name}/e01_returns.py": LONG for name in ("ann", "bo", "cy")})
    for team, is_listed in [("Blue", True), ("Red", False)]:
        term.write({"groups.csv": f"student,group\nann,Red\nbo,Red\ncy,{team}"})
        term.fill(export=term.canvas())
        assert ('id="group-1"' in term.read("similar.html")) == is_listed
