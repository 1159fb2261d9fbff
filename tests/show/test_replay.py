"""Policies in action, and the page of all pictures."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from rich.console import Console

from checker.models import cliff
from checker.notebook import show as show_in_notebook
from checker.show import replay
from checker.show.replay import Replay, typical_episode

GRID = ["." * 12] * 3 + ["." + "#" * 10 + "G"]
UP, RIGHT, DOWN = 0, 1, 2


def episode_of(actions):
    return typical_episode("Mine", GRID, cliff(), np.eye(4)[actions], 36)


def along_the_edge():
    actions = np.full(48, RIGHT)
    actions[[36, 35]] = UP, DOWN
    return episode_of(actions)


def test_an_episode_follows_the_policy():
    assert along_the_edge().frames[-1] == ((3, 11), "^" + ">" * 11 + "v", -13)


def test_a_fall_is_seen_and_a_policy_that_never_ends_is_stopped():
    frames = episode_of(np.full(48, RIGHT)).frames
    assert [frame.cell for frame in frames[:3]] == [(3, 0), (3, 1), (3, 0)]
    assert frames[-1].reward == -100 * replay.MAX_STEPS


def test_a_terminal_is_shown_every_step(monkeypatch):
    monkeypatch.setattr(replay.time, "sleep", lambda _: None)
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=True, _environ={"TERM": "xterm"})
    Replay("The cliff", GRID, [along_the_edge()]).animate(console)
    assert set(re.findall(r"(\d+) steps?,", screen.getvalue())) == {str(n) for n in range(14)}


@pytest.mark.dev
def test_a_pipe_gets_the_path_and_a_gif_moves(show, workspace):
    lines = show("gridworld", "--solutions", "--play", "--columns", 2, "--save", "my walk.GIF")
    assert any(re.fullmatch(r"After: your best policy [<>v^]{2}", line) for line in lines)
    assert not any("\x1b" in line for line in lines)
    with Image.open(workspace.root / "my walk.GIF") as gif:
        assert gif.format == "GIF" and gif.n_frames >= 3


def test_a_grid_of_ends_has_nothing_to_play(show):
    lines = show("gridworld", "--solutions", "--play", "--rows", 1, "--columns", 2)
    assert "After: your best policy no moves" in lines


@pytest.mark.dev
def test_q_learning_takes_the_edge_of_the_cliff(show):
    assert "After: your Q-learning ^>>>>>>>>>>>v" in show("cliff", "--solutions", "--play")


@pytest.mark.dev
def test_a_script_can_play_too(show, workspace, folder, capsys):
    for module in folder.glob("e*.py"):
        (workspace.exercises / module.name).write_bytes(module.read_bytes())
    show_in_notebook("gridworld", play=True, save="walk.gif")
    assert "3 steps, reward -3" in capsys.readouterr().out
    assert (workspace.root / "walk.gif").read_bytes().startswith(b"GIF")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("chain --play", "No such option"),
        ("chain --save a.gif", ".png or .svg"),
        ("--save a.html cliff", ".png or .svg or .gif"),
        ("all", "Name the page"),
        ("all --save a.png", "must end in .html"),
        ("all --save a.html", "no picture to save"),
    ],
)
def test_a_wrong_command_names_its_cause(show, words, cause):
    assert cause in " ".join(show(*words.split(), status=2))


@pytest.mark.dev
def test_the_page_holds_what_has_passed_and_names_the_rest(show, workspace, folder):
    points = "[points]\ne04 = 1\ne06 = 1\ne09 = 1\n"
    (workspace.root / "kata.toml").write_text(points, encoding="utf-8")
    (folder / "e09_value_iteration.py").unlink()
    assert "Saved 1 picture in mine.html" in show("all", "--impl", folder, "--save", "mine.html")
    page = (workspace.root / "mine.html").read_text(encoding="utf-8")
    assert re.findall(r'(?:src|href)="([^;"]*)', page) == ["data:image/svg+xml"]
    assert "convergence: e09_value_iteration has not passed yet." in page
