"""What watch mode draws, and what its keys do."""

import io
import os
import select
import signal
import sys

import pytest
from prompt_toolkit.input import create_pipe_input
from rich.console import Console

from checker.engine.report import Failure, Result, Table
from checker.runtime.child.code import Code
from checker.watch.keyboard import pressed
from checker.watch.screen import Screen
from checker.watch.session import Session

TALL = Table("V", ["", "yours", "expected"], [[f"s{i}", "1", "2"] for i in range(12)], [11])
FAILURE = Failure(
    check="test_discounted_return_by_hand",
    function="discounted_return",
    kind="wrong",
    problem="The law that was broken. " * 6,
    mistake="gamma-omitted",
    advice="What was [bold]misunderstood[/bold]. " * 5,
    call="discounted_return(rewards, gamma)",
    inputs=[TALL] * 4,
    comparison=TALL,
    file="e01_returns.py",
    line=7,
    printed="noise\n" * 40,
)


@pytest.fixture
def screen(folder, no_spare_workers):
    results = {
        "e01_returns": Result("e01_returns", "failed", 0, 1, [FAILURE]),
        "e05_q_values": Result("e05_q_values", "passed", 1, 1),
    }
    folder.progress.record(Code.read(folder.path), results)
    with Session(folder, focused=True) as session:
        yield Screen(session)


def drawn(screen, *keys, encoding="utf-8", height=24):
    for key in keys:
        screen.press(key)
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    Console(file=stream, width=80, height=height, legacy_windows=False).print(screen)
    text = stream.buffer.getvalue().decode(encoding)
    assert len(text.splitlines()) == height and "q quit" in text.splitlines()[-1]
    return text


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_a_tall_failure_keeps_its_diagnosis_and_hint_in_view(screen, encoding):
    text = drawn(screen, "h", encoding=encoding)
    for part in ["Called", "gamma-omitted: What was [bold]", "e01_returns.py:7", "Hint 1/3"]:
        assert part in text
    assert "d shows the whole case" in text and "1 of 2 passed" in text


def test_a_tall_terminal_shows_everything(screen):
    text = drawn(screen, height=100)
    assert "noise" in text and "d shows" not in text


def test_details_scroll_to_the_end_and_no_further(screen):
    assert "more below" in drawn(screen, "d")
    assert "e01_returns.py:7" in drawn(screen, *["page down"] * 20)
    assert "1 more below" in drawn(screen, "up")


def test_the_list_chooses_an_exercise(screen):
    assert "> e05_q_values" in drawn(screen, "l", "down", "down", height=8)
    assert "Every check passes" in drawn(screen, "back")
    assert "gamma-omitted" in drawn(screen, "n")


def test_a_pending_exercise_shows_no_verdict(screen):
    screen.session.results.clear()
    text = drawn(screen)
    assert "Checking" in text and "0 of 2 passed, checking 2" in text and "failed" not in text


def test_keys_have_names():
    with create_pipe_input() as keyboard:
        keyboard.send_text("H\x1b[A\x1bOB\n\x03")
        assert pressed(keyboard) == ["h", "up", "down", "back", "q"]
        keyboard.send_text("\x1b[D\x1b[1;5H\x1b[3~")  # Left, Home, Delete.
        assert not {"d", "h", "s"} & set(pressed(keyboard))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
@pytest.mark.parametrize(
    "ending", ["q", *(pytest.param(name, marks=pytest.mark.dev) for name in ("SIGINT", "SIGTERM"))]
)
def test_the_terminal_is_restored(start_kata, workspace, ending):
    import termios

    ours, theirs = os.openpty()
    before, output = termios.tcgetattr(theirs), b""

    def read_until(text):
        nonlocal output
        while text not in output:
            assert select.select([ours], [], [], 60)[0], output
            output += os.read(ours, 65536)

    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    with start_kata(stdin=theirs, stdout=theirs, env=environment) as kata:
        read_until(b"q\x1b[0m quit")
        assert termios.tcgetattr(theirs) != before
        if ending == "q":
            os.write(ours, b"q")
        else:
            kata.send_signal(signal.Signals[ending])
        read_until(b"\x1b[?1049l")  # It leaves the alternate screen.
        assert kata.wait(60) == 0
    assert termios.tcgetattr(theirs) == before
    assert b"36m" not in output  # No cyan.
    os.close(ours)
    os.close(theirs)


def test_a_tall_picture_starts_at_its_top_and_scrolls(screen):
    screen.show("".join(f"\x1b[31mrow {n}.\x1b[0m\r\n" for n in range(40)))
    assert "row 0." in drawn(screen) and "row 39." not in drawn(screen)
    assert "row 39." in drawn(screen, *["page down"] * 3)
    assert "Called" in drawn(screen, "back")


def test_a_fault_in_the_search_for_the_line_is_shown_and_the_verdict_stands(
    screen, monkeypatch, wait_for
):
    monkeypatch.setattr("checker.engine.judge.Judge.locate", lambda *_: 1 / 0)
    wait_for(lambda: screen.session.search_error, lambda: screen.session.step(0.02))
    text = drawn(screen, height=200)
    assert "the search for the line failed: ZeroDivisionError" in text and "gamma-omitted" in text
