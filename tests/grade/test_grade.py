"""`kata grade` from end to end. These submissions are our own, so they need no sandbox."""

import re
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from checker.grade import batch
from checker.grade.marking import mark

E01, E04 = "e01_returns.py", "e04_evaluation.py"
GRADE = "grade", "class.zip", "--out", "out", "--no-sandbox"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def graded(tmp_path_factory, write, zipped, kata, work):
    students = {
        f"right/{E01}": work.e01,
        f"right/{E04}": work.e04,
        f"élève/{E01}": work.e01,
        f"élève/{E04}": work.e04_leak,
        f"=1+1/{E04}": work.e04_leak,
        f"crash/{E01}": "import os\nos._exit(0)",
        f"{MARKUP}.zip": "not a zip",
        "empty/": "",
    }
    files = {
        "kata.toml": "[points]\ne01 = 1\ne04 = 3",
        "class.zip": zipped(students),
        "sheet.csv": "Student,ID,Katas (1)\nPoints Possible,,8\nright,5,\nabsent,6,\n",
    }
    root = write(tmp_path_factory.mktemp("graded"), files)
    kata(*GRADE, "--gradebook", "sheet.csv", cwd=root)
    return root


def test_every_student_has_a_row_with_the_reason(graded, grades):
    rows = grades(graded / "out")
    totals = {"'=1+1": "1.5", "right": "4", "élève": "2.5"}
    totals |= dict.fromkeys(["crash", "empty", MARKUP], "0")
    assert {name: row["total"] for name, row in rows.items()} == totals
    assert "os._exit" in rows["crash"]["notes"]
    assert "empty" in rows["empty"]["notes"]
    assert "corrupt" in rows[MARKUP]["notes"]
    header = b"\xef\xbb\xbfstudent,total,max_total,e01_returns,e04_evaluation,"
    assert (graded / "out/grades.csv").read_bytes().startswith(header)


def test_feedback_has_the_counterexample_and_the_mistake(graded):
    text = (graded / "out/feedback/élève.txt").read_text(encoding="utf-8")
    assert text.startswith("élève: 2.5 of 4 points")
    assert all(part in text for part in ("evaluation_sweep(", "<- wrong", "terminal-leak"))


def test_the_report_counts_the_mistake_and_names_nobody_above_its_folds(graded):
    summary, _, folded = (graded / "out/report.html").read_text("utf-8").partition("<details")
    assert re.search(r'"count">2 .*\n.*<b>terminal-leak</b>', summary)
    assert "élève" in folded and "élève" not in summary
    assert MARKUP not in summary + folded


def test_the_gradebook_is_a_filled_copy(graded):
    assert b"right,5,8\r\nabsent,6,\r\n" in (graded / "out/sheet-filled.csv").read_bytes()
    assert b"No submission: absent" in (graded / "out/unmatched.txt").read_bytes()
    assert b"right,5,\n" in (graded / "sheet.csv").read_bytes()


@pytest.fixture
def in_this_process(monkeypatch, worker):
    """Marking uses the tests' own worker, so that no process has to start."""

    def start(grader, jobs):
        monkeypatch.setattr(batch, "_mark", lambda work: mark(grader.course, work, worker))
        return ThreadPoolExecutor(1)

    monkeypatch.setattr(batch, "_processes", start)


@pytest.mark.usefixtures("in_this_process")
def test_new_points_are_graded_afresh_and_the_old_gradebook_is_kept(
    tmp_path, write, zipped, kata, grades, work
):
    write(tmp_path, {"class.zip": zipped({f"a/{E01}": work.e01})})
    for points in "12":
        kata(*GRADE, cwd=write(tmp_path, {"kata.toml": f"[points]\ne01 = {points}"}))
        assert grades(tmp_path / "out")["a"]["total"] == points
    assert b"a,1,1" in (tmp_path / "out/grades.previous.csv").read_bytes()


@pytest.mark.usefixtures("in_this_process")
def test_turning_locate_off_takes_the_edits_out_of_the_feedback(
    tmp_path, write, zipped, kata, work
):
    write(tmp_path, {"class.zip": zipped({f"a/{E01}": work.e01_late_start})})
    for locate in ["true", "false"]:
        kata(*GRADE, cwd=write(tmp_path, {"kata.toml": f"locate = {locate}\npoints.e01 = 1"}))
        text = (tmp_path / "out/feedback/a.txt").read_text(encoding="utf-8")
        assert ("This edit" in text) == (locate == "true")


def test_without_a_sandbox_nothing_runs(graded, kata):
    said = kata(*GRADE[:3], "none", cwd=graded, status=2, env={"PATH": ""})
    assert "--no-sandbox" in said
    assert not (graded / "none").exists()


def test_a_students_assignment_file_is_never_used(tmp_path, write, kata):
    write(tmp_path, {"a/kata.toml": "[points]\ne01 = 100", f"a/exercises/{E01}": ""})
    said = kata("grade", "..", "--out", "out", "--no-sandbox", cwd=tmp_path / "a", status=2)
    assert "can't be trusted" in said


@pytest.mark.dev
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_resumes(
    tmp_path, write, zipped, kata, start_kata, wait_for, wait_until_ended, grades, work, how
):
    log, gate = tmp_path / "log", tmp_path / "gate"
    wait = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.01)\n"
    students = {
        f"a/{E01}": work.e01 + f"print('a', file=open({str(log)!r}, 'a'), flush=True)",
        f"b/{E01}": work.e01 + wait,
    }
    write(tmp_path, {"class.zip": zipped(students), "kata.toml": "[points]\ne01 = 1"})
    with start_kata(*GRADE, "--jobs", 1, cwd=tmp_path) as run:
        wait_for((tmp_path / "out/feedback/a.txt").exists)
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, how))
        run.wait(60)
    assert not (tmp_path / "out/grades.csv").exists()
    wait_until_ended(children)

    gate.touch()
    kata(*GRADE, cwd=tmp_path)
    assert [row["total"] for row in grades(tmp_path / "out").values()] == ["1", "1"]
    assert log.read_bytes() == b"a\n"
