"""No sequence of edits, swaps, resets and undos loses a line, wherever it is interrupted."""

import contextlib
import itertools
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from checker import files
from checker.course import CourseError
from checker.workspace import backups
from checker.workspace.backups import Backups

NAMES = ["exercises/e01_a.py", "exercises/e02_b.py", "exercises/e03_c.py"]
CONTENTS = {"swap": b"solution\n", "reset": b"stub\n"}


def history(root):
    (root / "exercises").mkdir(exist_ok=True)
    return Backups(root)


def contents(root):
    paths = {name: root / name for name in NAMES}
    return {name: path.read_bytes() if path.exists() else None for name, path in paths.items()}


def interrupted(root, action, line, killed):
    """Run an action up to its nth line. Gives the folder as it is left, and whether it finished.

    A killed process cleans nothing up, so what it leaves is a copy of the disk at that moment.
    """
    left, lines = root, itertools.count()

    def trace(frame, event, _):
        nonlocal left
        if frame.f_code.co_filename not in (backups.__file__, files.__file__):
            return None
        if frame.f_code.co_name.startswith("<"):
            return None  # A comprehension changes nothing.
        if event == "line" and next(lines) == line:
            if killed:
                left = Path(tempfile.mkdtemp(dir=root.parent))
                shutil.copytree(root, left, dirs_exist_ok=True)
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    with contextlib.suppress(KeyboardInterrupt):
        try:
            sys.settrace(trace)
            action(history(root))
            return root, True
        finally:
            sys.settrace(before)
    return left, False


class Learner(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.root = Path(self.home.name) / "workspace"
        self.root.mkdir()
        self.written = []
        self.promises = []  # What each undo must bring back, the latest last.
        for name in NAMES[:2]:
            self.edit(name)

    def teardown(self):
        self.home.cleanup()

    @rule(name=st.sampled_from(NAMES))
    def edit(self, name):
        self.written.append(f"line {len(self.written)} é\r\n".encode())
        with (history(self.root).root / name).open("ab") as file:
            file.write(self.written[-1])

    @rule(
        command=st.sampled_from(list(CONTENTS)),
        names=st.lists(st.sampled_from(NAMES), min_size=1, unique=True),
        line=st.none() | st.integers(0, 110),
        killed=st.booleans(),
    )
    def replace(self, command, names, line, killed):
        old, new = contents(self.root), dict.fromkeys(names, CONTENTS[command])
        self.root, finished = interrupted(
            self.root, lambda history: history.replace(command, new), line, killed
        )
        if len(history(self.root).undoable()) > len(self.promises):
            self.promises.append({name: old[name] for name in names if old[name] != new[name]})
        else:
            assert contents(self.root) == old
        self.expect_between(old, old | new, finished)

    @precondition(lambda self: self.promises)
    @rule(edited=st.booleans(), line=st.none() | st.integers(0, 130), killed=st.booleans())
    def undo(self, edited, line, killed):
        if edited:
            self.edit(min(self.promises[-1]))
        old = contents(self.root)
        self.root, finished = interrupted(self.root, Backups.undo, line, killed)
        undone = len(history(self.root).undoable()) < len(self.promises)
        assert undone or not finished
        self.expect_between(old, old | self.promises[-1], undone)
        if undone:
            self.promises.pop()

    def expect_between(self, old, new, finished):
        for name, data in contents(self.root).items():
            assert data == new[name] or (data == old[name] and not finished)

    @invariant()
    def every_line_is_in_a_plain_file(self):
        kept = [*self.root.glob("exercises/e*.py"), *self.root.glob(".kata/backups/v1/0*/e*.py")]
        lines = {line for path in kept for line in path.read_bytes().splitlines(keepends=True)}
        assert lines >= set(self.written)


@pytest.mark.parametrize("sequences", [4, pytest.param(60, marks=pytest.mark.dev)])
def test_no_sequence_loses_a_line(sequences):
    size = settings(max_examples=sequences, stateful_step_count=15, deadline=None, database=None)
    run_state_machine_as_test(seed(5)(lambda: Learner()), settings=size)


@pytest.mark.dev
def test_undo_recovers_from_a_kill_at_every_line_of_a_swap(tmp_path):
    mine = {NAMES[0]: b"mine\n", NAMES[1]: None, NAMES[2]: None}
    swap = dict.fromkeys(NAMES[:2], CONTENTS["swap"])
    for line in itertools.count():
        (root := tmp_path / str(line)).mkdir()
        (history(root).root / NAMES[0]).write_bytes(b"mine\n")
        root, finished = interrupted(root, lambda h: h.replace("swap", swap), line, killed=True)
        assert contents(root)[NAMES[0]] in (b"mine\n", CONTENTS["swap"])
        assert {f"exercises/{path.name}" for path in (root / "exercises").iterdir()} <= set(NAMES)
        if history(root).undoable():
            history(root).undo()
        assert contents(root) == mine
        if finished:
            break
    assert line > 40


def test_the_layout_of_format_1_can_be_read(tmp_path):
    for name, data in {
        "0009-swap/e01_a.py": b"first",
        "0010-reset/e02_b.py.absent": b"",
        "0011-swap/e01_a.py": b"taken back",
        "0011-swap/undone": b"",
        "0012-undo/e01_a.py": b"solution",
        "unfinished-1/e01_a.py": b"half",
    }.items():
        (path := tmp_path / ".kata/backups/v1" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    (history(tmp_path).root / NAMES[1]).write_bytes(b"stub")
    assert [history(tmp_path).undo()[0].number for _ in range(2)] == [10, 9]
    assert contents(tmp_path) == dict(zip(NAMES, [b"first", None, None]))
    with pytest.raises(CourseError, match="no swap or reset"):
        history(tmp_path).undo()


def test_backups_of_another_format_are_refused(tmp_path):
    (tmp_path / ".kata/backups/v2").mkdir(parents=True)
    with pytest.raises(CourseError, match="another version"):
        history(tmp_path).replace("swap", {NAMES[0]: b"solution"})


def test_a_file_that_is_saved_during_a_swap_is_left_alone(tmp_path, monkeypatch):
    path = history(tmp_path).root / NAMES[0]
    path.write_bytes(b"old")

    def write_while_saving(target, data, **options):
        files.write_whole(target, data, **options)
        path.write_bytes(b"new")

    monkeypatch.setattr(backups, "write_whole", write_while_saving)
    with pytest.raises(CourseError, match="saved just now"):
        history(tmp_path).replace("swap", {NAMES[0]: b"solution"})
    assert path.read_bytes() == b"new"
