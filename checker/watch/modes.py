"""The two ways to follow a session: on a screen with keys, or as a stream of reports."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator

import click
from rich.console import Group
from rich.live import Live

from checker.show import subject_for
from checker.terminal import render
from checker.terminal.ending import ending
from checker.watch.screen import Screen
from checker.watch.session import Session
from checker.workspace import skipping
from checker.workspace.folder import Folder

KEY_SECONDS = 0.03  # How often the keyboard is looked at.


def stream(folder: Folder, as_json: bool) -> None:
    """Report on the whole course at the start, and after each save that no other overtakes."""
    console, reported = render.terminal(), -1
    with Session(folder, focused=False) as session:
        while True:
            if session.saves != reported and not session.pending:
                code, rows, reported = session.snapshot.code, session.rows, session.saves
                if as_json:
                    click.echo(json.dumps(folder.as_json(code, rows)))
                else:
                    skipped = skipping.skipped(folder.course, session.results)
                    text = render.summary(
                        session.exercises, rows, code.folder, session.swapped, skipped=skipped
                    )
                    if skipping.is_finished(folder.course, session.results):
                        text = Group(text, "", ending(folder.course, session.results))
                    console.print(text, "", crop=False)
            session.step(timeout=0.25)


def interact(folder: Folder) -> None:
    with Session(folder, focused=True) as session:
        screen = Screen(session)
        while (key := _take_over_terminal(screen)) != "q":
            if key == "s":
                screen.show(_picture(session))
            elif sys.platform != "win32":
                os.killpg(0, signal.SIGTSTP)
        if not session.pending:
            render.terminal().print(screen.progress())


def _take_over_terminal(screen: Screen) -> str:
    """Run the screen until a key needs the terminal back. Gives that key."""
    from checker.watch import keyboard  # Here, because a stream has no use for its library.

    session, console = screen.session, render.terminal()
    live = Live(screen, console=console, screen=True, auto_refresh=False)
    with _signals_as_keys() as signalled, keyboard.listening() as pressed, live:
        while True:
            size, saves, running = console.size, session.saves, session.running
            news = session.step(KEY_SECONDS)
            if session.saves != saves and screen.page != "details":
                screen.turn_to("verdict")
            for key in (keys := signalled or pressed()):
                if key in ("q", "suspend") or (key == "s" and subject_for(session.focus.id)):
                    return key
                screen.press(key)
            if news or keys or (console.size, session.running) != (size, running):
                live.refresh()


def _picture(session: Session) -> str:
    """What `kata show` prints, colours and all. Meanwhile its progress bar has the terminal."""
    folder, console = session.folder, render.terminal()
    impl = [] if folder.state else ["--impl", str(folder.path)]
    command = [sys.executable, "-m", "checker", "show", subject_for(session.focus.id) or "", *impl]
    as_here = {
        "FORCE_COLOR": "1",
        "COLUMNS": str(console.width),
        "PYTHONIOENCODING": console.encoding,
    }
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | as_here)
    except KeyboardInterrupt:  # Ctrl-C ends the picture, not the session.
        return ""
    if not done.stdout:
        click.pause("\nPress any key to go back.")  # Its error message is on the terminal.
    return done.stdout.decode(console.encoding, "replace")


@contextlib.contextmanager
def _signals_as_keys() -> Iterator[list[str]]:
    """Ctrl-C and `kill` press q. An exception could strike while the terminal is half changed."""
    keys: list[str] = []
    numbers = signal.SIGINT, signal.SIGTERM
    handlers = [signal.signal(number, lambda *_: keys.append("q")) for number in numbers]
    try:
        yield keys
    finally:
        for number, handler in zip(numbers, handlers):
            signal.signal(number, handler)
