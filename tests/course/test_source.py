"""Checking and grading agree on what is work, since both ask this."""

import pytest

from checker.course import built_in
from checker.course.source import holds_work, without_docstrings
from checker.course.stubs import stub

E01 = built_in().find("1")


@pytest.mark.parametrize(
    ("source", "is_work"),
    [
        ("", False),
        ("\ufeff# It is in my notebook.\r\n", False),
        (stub(E01), False),
        (stub(E01) + "def helper():\n    return 1\n", False),
        (stub(E01) + "discounted_return = lambda rewards, gamma: 0\n", True),
        (stub(E01) + "from .tools import discounted_return\n", True),
        (stub(E01) + "from .tools import *\n", True),
        (stub(E01) + "def (", True),
        ("def discounted_retrun(rewards, gamma):\n    return 0\n", True),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_work_is_anything_but_a_stub(source, is_work):
    assert holds_work(source.encode(), E01) == is_work


def test_no_code_is_left_out_with_a_docstring():
    source = b'"""A lesson."""\ndef f(): "Short."; return 1\n'
    assert without_docstrings(source) == [(2, 'def f(): "Short."; return 1')]
