"""The line comes on request, the edit only when it is asked for, and the file is never changed."""

import json
from dataclasses import replace

import pytest
from rich.console import Console

from checker.engine import locate
from checker.grade.marking import mark
from checker.grade.submission import submission_at
from checker.terminal.render import SEARCHING
from checker.watch.screen import Screen
from checker.watch.session import Session

WRONG = """\
def discounted_return(rewards, gamma):
    total = 0.0
    for t, reward in enumerate(rewards):
        total = gamma**t * reward
    return total
"""
EDIT = "total += gamma**t * reward"


@pytest.fixture(autouse=True)
def wrong(e01):
    e01.write_text(WRONG, encoding="utf-8")
    yield
    assert e01.read_text(encoding="utf-8") == WRONG


def test_check_gives_the_line_and_hint_the_edit(kata):
    def failure(*options):
        report = json.loads(kata("check", "1", "--json", *options, status=1))
        return report["exercises"][0]["failures"][0]

    assert failure()["fix"] is None
    fix = failure("--locate")["fix"]
    assert (fix["file"], fix["line"], fix["after"].strip()) == ("e01_returns.py", 4, EDIT)
    screen = kata("check", "1", "--locate", status=1)
    assert "e01_returns.py:4" in screen and EDIT not in screen
    assert EDIT in kata("hint", "--edit")


def test_check_says_when_the_search_found_nothing(kata, monkeypatch):
    monkeypatch.setattr(locate, "ALLOWANCE", 0)
    assert locate.NOTHING_FOUND not in kata("check", "1", status=1)
    assert locate.NOTHING_FOUND in kata("check", "1", "--locate", status=1)


def test_watch_mode_finds_the_line_by_itself(folder, wait_for):
    def drawn():
        with (console := Console(width=80, height=40)).capture() as capture:
            console.print(screen)
        return capture.get()

    with Session(folder, focused=True) as session:
        screen = Screen(session)
        wait_for(lambda: "e01_returns.py:1" in drawn(), lambda: session.step(0.02))
        assert SEARCHING in drawn()
        wait_for(lambda: not session.searching, lambda: session.step(0.02))
        assert "e01_returns.py:4" in drawn()
        assert EDIT not in drawn() and SEARCHING not in drawn()
        screen.press("e")
        assert EDIT in drawn()


@pytest.mark.parametrize("allowed", [False, True])
def test_feedback_has_the_edit_only_if_the_instructor_allows_it(folder, worker, allowed):
    versions = submission_at(folder.path, folder.course).versions
    first, _ = mark(replace(folder.course, locate=allowed), versions, worker)
    assert (EDIT in first.failures[0].text) == allowed
