"""The search for a small edit: what it finds, what it proves, and what it says otherwise."""

import ast
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from checker.course import built_in
from checker.engine import locate as locating
from checker.engine.checks import checks_of
from checker.engine.locate.sense import makes_sense
from checker.engine.locate.source import Edit, Source, bracketed
from checker.engine.report import Failure, Fix
from checker.runtime.child.code import Code
from checker.terminal import render

COURSE = built_in()
SWEEPS = """
import numpy as np

def evaluation_sweep(mdp, policy, V):
    return (policy * (mdp.R + mdp.gamma * mdp.P @ V)).sum(axis=1) * ~mdp.terminal

def policy_evaluation(mdp, policy, tol=1e-10):
"""


@pytest.fixture
def locate(worker, code_with):
    """Searches the whole text of a module, for its first function that fails."""

    def search(name, source, **changes):
        exercise = replace(COURSE.find(name), **changes)
        data = source if isinstance(source, bytes) else dedent(source).lstrip().encode()
        code = code_with().replacing({exercise.id: data})
        defined = worker.load(code, exercise.id)
        checks = [c for f, cs in checks_of(exercise).items() if f in defined for c in cs]
        found = next(filter(None, (check.run(worker, 0.1) for check in checks)))
        function = found.calls[-1].function
        failure = Failure(found.check.name, function, found.kind, "", file=exercise.file)
        return locating.locate(code, exercise, failure, worker)

    return search


def test_an_edit_keeps_the_rest_of_the_line_whatever_the_file_was_saved_as(locate):
    source = (
        "\ufeffdef discounted_return(récompenses, γ):\r\n"  # noqa: RUF001
        "\ttotal = 0\r\n"
        "\tfor t, é in enumerate(récompenses):\r\n"
        "\t\ttotal += é * γ * t  # sûr\r\n"  # noqa: RUF001
        "\treturn total"
    )
    failure = locate("e01", source.encode())
    before = source.splitlines()[3]
    assert failure.fix == Fix("e01_returns.py", 4, before, before.replace("* t", "** t"))
    assert (failure.line, failure.source) == (4, before.strip())


def test_a_missing_statement_is_added_without_any_right_version(locate):
    source = """
    def compute_Q(mdp, V):
        table = [[0.0] * mdp.n_actions for _ in V]
        for s in range(mdp.n_states):
            for a in range(mdp.n_actions):
                table[s][a] = mdp.R[s, a] + mdp.gamma * mdp.P[s, a] @ V
        return table
    """
    fix = locate("e05", source, withheld=True).fix
    assert "if mdp.terminal[s]:" in fix.after
    assert fix.before in fix.after


def test_a_piece_is_borrowed_under_the_learners_names(locate):
    source = """
    import math

    def poisson_buckets(lam, size):
        ps = [math.exp(-lam) * lam**i / math.factorial(i) for i in range(size)]
        return ps
    """
    assert locate("e10", source).fix.after == "    return [*ps, 1 - sum(ps)]"


def test_an_edit_that_only_fixes_the_first_failure_is_not_offered(locate):
    source = """
    def discounted_return(rewards, gamma):
        return sum(gamma**t * r for t, r in enumerate(rewards[:2]))
    """
    after = locate("e01", source).fix.after
    assert "rewards[:3]" not in after
    assert "enumerate(rewards)" in after


@pytest.mark.dev
def test_an_endless_loop_is_fixed_the_same_way_each_time(locate):
    source = """
    def discounted_return(rewards, gamma):
        total, t = 0.0, 0
        while t < len(rewards):
            total += gamma**t * rewards[t]
        t += 1
        return total
    """
    fixes = [locate("e01", source).fix for _ in range(2)]
    assert fixes == [Fix("e01_returns.py", 5, "    t += 1", "        t += 1")] * 2


def test_a_mistake_in_a_helper_is_found_there(locate):
    source = """
    def weight(gamma, t):
        return gamma ** (t + 1)

    def discounted_return(rewards, gamma):
        return sum(weight(gamma, t) * reward for t, reward in enumerate(rewards))
    """
    assert locate("e01", source).fix == Fix(
        "e01_returns.py", 2, "    return gamma ** (t + 1)", "    return gamma ** t"
    )


def test_a_hand_out_shows_no_edit_unless_it_is_allowed(locate):
    source = "def discounted_return(rewards, gamma):\n    return sum(rewards)"
    assert locate("e01", source, may_locate=False).fix is None


def test_a_function_that_calls_a_wrong_one_is_left_to_that_one(worker):
    source = (
        SWEEPS.replace("mdp.gamma * ", "")
        + "    return evaluation_sweep(mdp, policy, np.zeros(mdp.n_states))"
    )
    exercise = COURSE.find("e04")
    code = Code(Path("exercises").absolute(), {exercise.id: source.encode()})
    failure = Failure("test_policy_evaluation_on_the_chain", "policy_evaluation", "wrong", "")
    failure.file = exercise.file
    found = locating.locate(code, exercise, failure, worker)
    assert (found.fix, found.line) == (None, None)
    assert "evaluation_sweep, which fails too" in found.clue


@pytest.mark.parametrize("body", ["total += 1", "total *= gamma", "total = max(total, reward)"])
def test_a_loop_that_only_does_harm_is_pointed_at_and_gets_no_edit(locate, body):
    source = f"""
    def discounted_return(rewards, gamma):
        total = sum(gamma**t * reward for t, reward in enumerate(rewards))
        for reward in rewards:
            {body}
        return total
    """
    failure = locate("e01", source)
    assert (failure.fix, failure.line, failure.clue) == (None, 3, locating.LOOP_AT_FAULT)


def edit_of(source, old, new):
    start = source.text.index(old)
    return Edit(0, start, start + len(old), new, source.text.count("\n", 0, start) + 1)


SHOP = """\
from model import expected, discounted

class Shop:
    def weeks(self, days):
        return [days * week for week in range(LIMIT + 1)]

    def income(self, days, stock, fee):
        best = 0
        for _ in range(5):
            table = expected(days)
            for day in days:
                if day < stock:
                    takings = day
                else:
                    takings = 0
                    stock += 1
                best = max(best, takings - fee)
        return best + table
"""


@pytest.mark.parametrize(
    ("old", "new", "mistake", "is_sensible"),
    [
        ("takings = 0", "takings = stock", "", True),
        ("                    takings = 0\n", "", "", False),  # An old value does the work.
        ("takings = 0", "takings = max(takings, 0)", "", False),
        ("takings = 0", "takings *= 1", "", False),
        ("best + table", "best + table + day", "", False),
        ("best + table", "best", "", False),  # The table is made for nothing.
        ("day < stock", "day == day", "", False),
        ("stock += 1", "stock += 0", "", False),
        ("stock += 1", "day = stock", "", False),
        ("stock += 1", "stock += _", "", False),
        ("return best", "best = fee\n        return best", "", False),
        ("LIMIT + 1", "LIMIT + days", "", False),
        ("LIMIT + 1", "days + 1", "", True),
        ("range(5)", "range(stock)", "", False),
        ("expected(days)", "discounted(expected(days))", "", False),
        ("expected(days)", "discounted(days)", "", True),
        ("for _ in range(5)", "while True", "silent-round-cap", True),
        ("best = 0", "best = -1", "silent-round-cap", False),
        ("best = 0", "best = -1", "best-starts-at-zero", True),
        ("stock += 1", "stock -= 1", "best-starts-at-zero", False),
        ("takings - fee", "takings + fee", "fee-added", True),
        ("takings = day", "takings = -day", "fee-added", False),
        ("    stock += 1", "stock += 1", "fee-added", True),
        ("takings = day", "takings = abs(day)", "delta-no-abs", True),
        ("takings = day", "takings = -day", "delta-no-abs", False),
    ],
)
def test_an_edit_adds_no_flaw_and_agrees_with_the_name(old, new, mistake, is_sensible):
    source = Source(SHOP.encode())
    assert makes_sense(source, edit_of(source, old, new), mistake) == is_sensible


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("best = a", "best = Q.argmax()"),
        (
            "    for a in Q:\n        best = a\n",
            "    for a in Q:\n        best = a\n    best = 0\n",
        ),
    ],
)
def test_an_edit_does_not_go_round_the_learners_loop(old, new):
    source = Source(
        b"def f(Q):\n    best = 0\n    for a in Q:\n        best = a\n    return best, a\n"
    )
    assert not makes_sense(source, edit_of(source, old, new), "")


def test_an_edit_does_not_overwrite_what_was_just_appended():
    source = Source(b"def f(ps):\n    ps.append(0)\n    return ps\n")
    assert not makes_sense(source, edit_of(source, "return", "ps[-1] = 1\n    return"), "")


def test_a_value_is_not_moved_out_of_its_branch():
    source = Source(SHOP.replace("best = 0", "best = takings = 0").encode())
    assert not makes_sense(source, edit_of(source, "                    takings = 0\n", ""), "")


RIGHT = "gamma**t * rewards[t]"
STEPS = """
def discounted_return(rewards, gamma):
    total = 0.0
    for t in range(len(rewards)):
        total += WRONG
    return total
"""


@pytest.mark.parametrize(
    ("wrong", "proposed", "shown"),
    [
        ("gamma ** (t + 1) * rewards[t]", ("t + 1", "t + 1 - 1"), "gamma ** t * rewards[t]"),
        ("gamma**t * rewards[min(t, 1)]", ("t, 1", "t, 10**9"), RIGHT),
        ("gamma**t * rewards[0]", ("gamma**t * rewards[0]", "gamma ** t * rewards[t]"), RIGHT),
        ("gamma**t * rewards[t] * float(t > 0)", ("t > 0", "t > -1"), RIGHT),
    ],
)
def test_an_edit_that_passes_is_simplified(locate, monkeypatch, wrong, proposed, shown):
    def only(scopes, *_):
        return [edit_of(scopes[0].source, *proposed)]

    monkeypatch.setattr(locating, "ranked_edits", only)
    fix = locate("e01", STEPS.replace("WRONG", wrong)).fix
    assert fix.after.strip() == f"total += {shown}"


def test_a_condition_that_is_always_true_is_no_edit(locate, monkeypatch):
    def only(scopes, *_):
        return [edit_of(scopes[0].source, "t > 0", "t >= 0")]

    monkeypatch.setattr(locating, "ranked_edits", only)
    failure = locate("e01", STEPS.replace("WRONG", "gamma**t * [0, rewards[t]][t > 0]"))
    assert (failure.fix, failure.clue) == (None, locating.NOTHING_FOUND)


@pytest.mark.parametrize(
    "body",
    [
        "Q = (mdp.R + future)\n    Q[mdp.terminal, 0] = 0",
        "keep = ~mdp.terminal[:, None]\n    Q = (mdp.R + keep * future)",
    ],
)
def test_an_edit_does_not_put_a_second_mask_beside_a_wrong_one(locate, monkeypatch, body):
    def only(scopes, *_):
        return [edit_of(scopes[0].source, "Q = ", "Q = ~mdp.terminal[:, None] * ")]

    monkeypatch.setattr(locating, "ranked_edits", only)
    source = f"def compute_Q(mdp, V):\n    future = mdp.gamma * mdp.P @ V\n    {body}\n    return Q"
    assert locate("e05", source).fix is None
    monkeypatch.setattr(locating, "without_older_code", lambda *_: [])
    assert locate("e05", source).fix


def test_only_the_brackets_that_matter_are_kept():
    source = Source(b"y = a * b\n")
    b = source.tree.body[0].value.right
    edit = source.replace(0, b, bracketed(f"{bracketed('b')} + {bracketed('c * d')}"))
    assert source.as_fix(source.tidied(edit), "f.py").after == "y = a * (b + c * d)"


@pytest.mark.parametrize(
    "edit", [Edit(0, 0, 0, "z = 0\n", 1), Edit(0, 12, 12, "z = 0\n", 2), Edit(0, 0, 6, "", 1)]
)
def test_a_fix_put_in_place_of_its_lines_is_the_edit(edit):
    source = Source(b"x = 1\ny = 2\n")
    fix = source.as_fix(edit, "f.py")
    assert fix.line == edit.line
    assert fix.before == source.lines[fix.line - 1]
    fixed = source.text.replace(fix.before, fix.after)
    assert ast.dump(ast.parse(fixed)) == ast.dump(ast.parse(source.edited(edit)))


def test_the_edit_is_shown_only_on_request():
    fix = Fix("e01_returns.py", 2, "    return r", "    return gamma * r")
    failure = Failure("", "f", "wrong", "No.", file=fix.file, line=2, source="return r", fix=fix)
    assert "gamma" not in render.plain(render.failure(failure, Path()))
    shown = render.plain(render.failure(failure, Path(), edit=True))
    assert shown.endswith("e01_returns.py:2\n  - return r\n  + return gamma * r")
