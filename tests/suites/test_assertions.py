"""A rewritten assertion says what it compared, and behaves as it did before."""

import ast

import numpy as np
import pytest
from hypothesis import strategies as st

from checker.runtime.child.assertions import NAME, Assertions, undrawn


def run(source, **variables):
    assertions = Assertions()
    tree = ast.fix_missing_locations(assertions.visit(ast.parse(source)))
    try:
        exec(compile(tree, "<test>", "exec"), {NAME: assertions, "np": np, **variables})
    except AssertionError as error:
        return [line.strip() for line in str(error).splitlines()[1:]], assertions
    return None, assertions


@pytest.mark.parametrize(
    ("condition", "lines"),
    [
        ("V[s] == best", ["V[s]  is  2", "best  is  3", "with s = 1"]),
        ("abs(V[0] - best) < 1e-8", ["V[0]  is  1", "best  is  3"]),
        ("np.abs(V - 2 * V).max() < 1e-8", ["V  is  [1, 2]", "2 * V  is  [2, 4]"]),
        ("np.allclose(V, [1, 5], atol=0.1)", ["V  is  [1, 2]", "[1, 5]  is  [1, 5]"]),
        ("(V < -1).all()", ["V  is  [1, 2]"]),
        ("all(v < 2 for v in V)", ["v  is  2"]),
        ("V.shape == (3,), 'my words'", ["V.shape  is  (2,)", "(3,)  is  (3,)", "my words"]),
    ],
)
def test_a_failure_gives_the_values_of_its_sides(condition, lines):
    assert run(f"assert {condition}", V=np.array([1.0, 2.0]), s=1, best=3.0)[0] == lines


def test_each_side_is_evaluated_once_and_only_if_it_is_needed():
    queue = [1, 2, 3]
    said, _ = run("assert q.pop() == 3 or q.pop()\nassert q.pop() == 0", q=queue)
    assert (said, queue) == (["q.pop()  is  2"], [1])


@pytest.mark.parametrize(("other", "nearly"), [(0.3, True), (0.4, False)])
def test_rounding_is_told_from_a_real_difference(other, nearly):
    assert run("assert 0.1 + 0.2 == x", x=other)[1].nearly_equal() == nearly


@pytest.mark.parametrize(
    ("line", "blamed"),
    [
        ("np.zeros((S, 2))", "`S`"),
        ("np.ones(3)[S]", "`S`"),
        ("range(st.integers())", "Something on this line"),
        ("draw(S) / 0", ""),
        ("raise TypeError('Expected a SearchStrategy but got 3')", ""),
    ],
)
def test_a_strategy_is_blamed_only_where_it_is_used_as_a_value(line, blamed):
    scope = {"np": np, "st": st, "S": st.integers(), "draw": lambda _: 1}
    with pytest.raises((TypeError, IndexError, ZeroDivisionError)) as raised:
        exec(compile(line, "<test>", "exec"), scope)
    assert undrawn(raised.value, "<test>", line) == blamed
