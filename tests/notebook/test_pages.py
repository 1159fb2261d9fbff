"""The page on solving a problem of one's own gives what it says."""

import doctest
import sys

import pytest

from checker.course import HOME, built_in
from checker.runtime.child.code import Code
from checker.runtime.child.loader import Loader


@pytest.mark.dev
def test_the_page_runs_on_the_solutions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    Loader(Code.reference(built_in().exercises)).install()
    page = HOME / "docs" / "your-own-problem.md"
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 10
    assert not outcome.failed
    assert len(list(tmp_path.glob("*.png"))) == 2
