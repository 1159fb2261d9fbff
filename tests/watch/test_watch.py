"""Watch mode: saves, cancelled runs, and the stream for editors."""

import json
import os
import shutil
import subprocess
import threading

import psutil
import pytest

from checker.files import write_whole
from checker.watch import saves
from checker.watch.session import Session

TIME_LIMIT = 60  # Seconds before a test gives up waiting.


@pytest.fixture
def until(wait_for):
    return lambda session, condition: wait_for(condition, lambda: session.step(0.02))


@pytest.fixture
def save(until):
    """Saves by rename, as many editors do, and waits until the session has noticed."""

    def save(session, path, text):
        write_whole(path, text.encode(), durable=False)
        until(session, lambda: session.snapshot.code.modules[path.stem] == text.encode())

    return save


@pytest.fixture
def statuses(until):
    def statuses(session):
        until(session, lambda: not session.pending)
        return [row.status for row in session.rows]

    return statuses


def test_it_opens_on_the_first_unfinished_exercise_and_follows_saves(
    folder, e01, answers, save, statuses
):
    e01.write_text(answers.right, encoding="utf-8")
    with Session(folder, focused=True) as session:
        assert statuses(session) == ["passed", "todo"]
        assert session.focus.id == "e05_q_values"
        save(session, e01, answers.wrong)
        assert (session.focus.id, session.pending) == ("e01_returns", ["e01_returns"])
        assert statuses(session) == ["failed", "todo"]
        session.go_on()
        assert session.focus.id == "e05_q_values"


def test_an_edit_rechecks_what_imports_it(folder, e01, e05, answers, save, statuses):
    e01.write_text(answers.right, encoding="utf-8")
    e05.write_text(answers.leaning, encoding="utf-8")
    with Session(folder, focused=True) as session:
        assert statuses(session) == ["passed", "passed"]
        save(session, e01, answers.wrong)
        assert session.results == {}
        assert statuses(session) == ["failed", "blocked"]


def test_a_save_cancels_the_run_and_nothing_is_left_running(
    folder, e01, answers, tmp_path, until, save, statuses
):
    others = set(psutil.Process().children(recursive=True))
    mark = tmp_path / "pid"
    start = f"import os, pathlib\npathlib.Path({str(mark)!r}).write_text(str(os.getpid()))\n"
    e01.write_text(start + answers.endless, encoding="utf-8")
    with Session(folder, focused=True) as session:
        until(session, lambda: mark.exists() and mark.read_bytes())
        stuck, run = psutil.Process(int(mark.read_bytes())), session._run
        save(session, e01, answers.right)
        assert statuses(session) == ["passed", "todo"]
        until(session, lambda: run.finished)
        assert run.results == {}  # It never got as far as a timeout.
        assert not stuck.is_running() or stuck.status() == psutil.STATUS_ZOMBIE
    assert set(psutil.Process().children(recursive=True)) <= others


@pytest.fixture(params=["events", "no events", "an error"])
def next_save(request, folder, monkeypatch):
    def silent(*_, stop_event, **__):
        while not stop_event.wait(0.01):
            yield set()

    def broken(*_, **__):
        raise OSError("OS file watch limit reached")

    if request.param != "events":
        monkeypatch.setattr("watchfiles.watch", broken if request.param == "an error" else silent)
    monkeypatch.setattr(saves, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(saves, "COARSE_SECONDS", 0.2)
    stop = threading.Event()
    (timer := threading.Timer(TIME_LIMIT, stop.set)).start()
    stream = saves.saves(folder, saves.snapshot(folder), stop)
    yield lambda: next(stream).code.modules
    timer.cancel()
    stream.close()


def test_saves_are_noticed_however_they_come(next_save, workspace, e01):
    e01.write_bytes(b"one")
    assert next_save()["e01_returns"] == b"one"

    before = e01.stat()
    e01.write_bytes(b"two")
    os.utime(e01, ns=(before.st_atime_ns, before.st_mtime_ns))  # As on a drive with a coarse clock.
    assert next_save()["e01_returns"] == b"two"

    shutil.rmtree(workspace.exercises)
    assert next_save() == {}


def test_a_half_done_save_is_waited_for(next_save, e01, monkeypatch):
    e01.write_bytes(b"")
    monkeypatch.setattr(saves.time, "sleep", lambda _: e01.write_bytes(b"whole"))
    assert next_save()["e01_returns"] == b"whole"


@pytest.mark.dev
def test_json_gives_the_object_of_check_at_the_start_and_after_each_save(
    kata, start_kata, e01, answers
):
    with start_kata("watch", "--json", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as watch:
        (timer := threading.Timer(TIME_LIMIT, watch.kill)).start()
        try:
            objects = [json.loads(watch.stdout.readline())]
            for text in (answers.right, answers.right, answers.wrong):
                write_whole(e01, text.encode())
                objects.append(json.loads(watch.stdout.readline()))
        finally:
            timer.cancel()
    assert [o["exercises"][0]["status"] for o in objects] == ["todo", "passed", "passed", "failed"]
    assert objects[-1] == json.loads(kata("check", "--json", status=1))
