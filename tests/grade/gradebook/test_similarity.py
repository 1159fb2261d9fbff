"""Copies are listed for a person to judge, and independent work is not."""

import inspect
import tomllib
from dataclasses import replace

import pytest

from checker import oracle
from checker.course import Course, built_in
from checker.course.stubs import stub
from checker.grade.report.published import ORACLE, SOLUTIONS, Published
from checker.grade.report.similarity import Similarity
from checker.grade.report.spool import Spool
from checker.grade.report.structure import structures

COURSE = built_in()
E01, E04, E05, E17 = map(COURSE.find, ["1", "4", "5", "17"])
ORIGINAL = """
def backup(mdp, V, s, a):
    total = mdp.R[s, a]
    for t in range(mdp.n_states):
        total += mdp.gamma * mdp.P[s, a, t] * V[t]
    return total

def evaluation_sweep(mdp, policy, V):
    new = [0.0] * mdp.n_states
    for s in range(mdp.n_states):
        if not mdp.terminal[s]:
            for a in range(mdp.n_actions):
                new[s] += policy[s, a] * backup(mdp, V, s, a)
    return new
"""
DISGUISED = '''
def evaluation_sweep(m, pi, old):
    """My own work."""
    out: list = [0] * m.n_states
    spare = 0
    for i in range(m.n_states):  # Each state.
        print(i)
        if not m.terminal[i]:
            for j in range(m.n_actions):
                out[i] += pi[i, j] * q(m, old, i, j)
    return out

def never_called():
    return [sum(range(n)) for n in range(9) if n % 2]

def q(m, old, i, j):
    x = m.R[i, j]
    for k in range(m.n_states): x += m.gamma * m.P[i, j, k] * old[k]
    return x
'''


def groups(submissions, *exercises):
    """A submission is one source for each exercise."""
    with Spool() as spool:
        similarity = Similarity(Course(exercises), spool)
        for name, sources in submissions.items():
            similarity.add(name, {e.id: s.encode() for e, s in zip(exercises, sources)})
        return similarity.groups()


def listed(submissions, *exercises):
    """Each group's students, after "=" if they are identical, or what they copied."""
    found = groups(submissions, *exercises)
    return [("=" if g.identical else g.source, "".join(g.students)) for g in found]


def solved(exercise):
    return exercise.solution.read_text(encoding="utf-8")


@pytest.mark.parametrize("names", ["abc", "cab", "bca"])
def test_a_shared_passage_is_one_group_whoever_sorts_first(names):
    submissions = dict(zip(names, ([DISGUISED], [ORIGINAL + "# Mine."], [ORIGINAL])))
    [group] = groups(submissions, E04)
    assert (group.students, group.identical) == (["a", "b", "c"], False)
    assert [passage.exact for passage in group.passages] == [False]


def test_a_passage_is_exact_if_only_names_and_comments_differ():
    [group] = groups({"a": [ORIGINAL], "b": [ORIGINAL.replace("total", "x") + "# Mine."]}, E04)
    [passage] = group.passages
    assert passage.exact and passage.lines["a"] == [*range(2, 7), *range(8, 15)]


def test_identical_submissions_come_first_and_once():
    twin = solved(E04).replace("mdp.gamma * ", ""), solved(E05)
    submissions = {"a": [ORIGINAL, ""], "b": [DISGUISED, ""], "y": twin}
    submissions["z"] = [source.replace("\n", "\r\n") for source in twin]
    assert listed(submissions, E04, E05) == [("=", "yz"), ("", "ab")]


def test_code_that_follows_the_lesson_is_no_evidence_against_a_classmate():
    slip = solved(E04).replace("np.where(mdp.terminal, 0.0, (policy * Q).sum(axis=1))", "Q.sum(1)")
    submissions = {"a": [slip + "# Mine."], "y": [slip], "z": [slip]}
    assert listed(submissions, E04) == [("=", "yz")]


def test_the_code_of_a_hint_is_taught():
    exercise = replace(E04, hints=("Try this. " + "\n".join(map(str.strip, ORIGINAL.split("\n"))),))
    [structure] = structures(ORIGINAL.encode(), E04.functions, E04.functions).values()
    published = [Published(Course((e,))) for e in (E04, exercise)]
    own = [p.own_tokens(p.spelled(structure.tokens)) for p in published]
    assert own[1] < own[0] - 20


def test_copies_of_the_solution_are_set_beside_it():
    submissions = {"a": [solved(E17), ORIGINAL], "b": [solved(E17), stub(E04)]}
    assert listed(submissions, E17, E04) == [(SOLUTIONS, "ab")]


def test_one_file_for_everything_hides_no_copy():
    e09 = COURSE.find("9")
    apart = solved(E05), solved(e09)
    submissions = {"a": apart, "b": ["".join(apart)] * 2}
    assert listed(submissions, E05, e09) == [(SOLUTIONS, "ab")]


def test_a_copy_of_the_oracle_is_listed():
    wrapper = "def policy_iteration(m):\n    V = optimal_value(m)\n    return V, greedy(m, V)\n"
    source = inspect.getsource(oracle).replace("every_policy", "everything") + wrapper
    [group] = groups({"a": [source]}, COURSE.find("8"))
    assert group.source == ORACLE and "def optimal_value" in group.passages[0].original


def test_short_functions_count_only_when_many_are_the_same():
    few = {name: (solved(E01) + f"# {name}", solved(E05)) for name in "ab"}
    assert listed(few, E01, E05) == []
    many = COURSE.select(("1", "2", "5", "6", "7"))
    assert listed({"a": [*map(solved, many)]}, *many) == [(SOLUTIONS, "a")]


@pytest.mark.parametrize(
    "source", [stub(E17), "", "def f(:", "\0", "x = " + "-" * 10**5 + "1"], ids=len
)
def test_stubs_and_broken_files_are_left_out(source):
    assert listed(dict.fromkeys("ab", (source,)), E17) == []


def test_independent_right_versions_raise_no_alarm():
    for exercise in COURSE.select(()):
        corpus = exercise.folder / "corpus.toml"
        entries = tomllib.loads(corpus.read_text(encoding="utf-8"))["submission"]
        right = {entry["id"]: [entry["source"]] for entry in entries if entry["label"] == "right"}
        assert len(right) > 1
        assert listed(right, exercise) == []
