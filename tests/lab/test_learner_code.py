"""Whose code a panel runs, and what happens when it goes wrong."""

import nbformat
import psutil
import pytest
from pytest import approx

from course.lab import jobs

pytestmark = pytest.mark.dev

NO_DISCOUNT = "def compute_Q(mdp, V):\n    return (mdp.R + mdp.P @ V) * ~mdp.terminal[:, None]"
# Wrong at once for the checks, so that only the lab's own call goes on for ever.
ENDLESS = """
def advantages(Q, V):
    while abs(V[0] - 0.735123) < 1e-6:
        pass
"""


def badges(sources):
    return {badge["name"]: (badge["own"], badge["verdict"]) for badge in sources}


def test_the_first_answer_does_not_wait_for_the_checks(learner):
    answer = learner.ask("values")
    assert answer["result"]["V"][0] == approx(0.735123)
    assert set(badges(answer["badges"]).values()) == {(False, "unchecked")}


def test_each_function_is_used_once_it_passes_or_when_forced(learner, folder):
    folder.write("q_values", NO_DISCOUNT, solved=True)
    found = badges(learner.sources()["zero"])
    assert found["V_from_Q"] == (True, "passes")
    assert found["compute_Q"] == (False, "fails")
    assert found["advantages"] == (False, "unwritten")
    assert learner.result("values")["Q"][0][0] == approx(0.661610)
    assert learner.result("values", mode="mine")["Q"][0][0] == approx(0.735123)
    assert not any(b["own"] or b["reason"] for b in learner.sources("reference")["zero"])


def test_a_hand_out_says_which_reference_it_lacks(student):
    assert [badge["absent"] for badge in student.sources()["values"]] == [False, True, False]
    assert "no reference solution of e05_q_values" in student.ask("values")["problem"]


def test_a_reference_never_calls_the_learners_wrong_code(learner, folder):
    folder.write("poisson", "def expected_rentals(rate, cars):\n    return 0.0")
    learner.sources()
    backup = learner.result("backup", mode="mine")
    assert (backup["rentals"], backup["expected"]) == ([0, 0], approx(69.954846))


def test_a_save_changes_the_stamps_of_only_the_panels_that_it_reaches(learner, folder):
    folder.write("advantages", "from .mine import advantages")
    (folder.path / "mine.py").write_bytes(b"def advantages(Q, V):\r\n    return Q - V[:, None]")
    before = learner.sources("mine")
    (folder.path / "mine.py").write_bytes(b"def advantages(Q, V):\r\n    return V[:, None] - Q")
    while_checking = learner.client.post("/api/mine/sources").json["panels"]["values"]
    assert [badge["outdated"] for badge in while_checking] == [False, False, True]
    after = learner.sources("mine")
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"values", "zero", "predict"}
    assert learner.result("values", mode="mine")["A"][1][1] == approx(-0.101517, abs=1e-6)


def test_each_kind_of_accident_gets_a_message(learner, folder, monkeypatch):
    monkeypatch.setattr("checker.demos.learner.FAILING_SECONDS", 0.3)
    folder.write("advantages", ENDLESS)
    folder.write("poisson", "def poisson_buckets(rate, n):\n    print('rate', rate)\n    1 / 0")
    folder.write("one_day", "def legal_moves(jack, state):\n    import os; os._exit(3)")
    folder.write("jack_transitions", "def jack_reward(jack, state, move):\n    return [1, 2]")
    folder.write("jack_mdp", "def broken(:")
    learner.sources()
    for panel, words in {
        "values": "Your advantages was stopped after 0.3 seconds",
        "poisson": "ZeroDivisionError",
        "day": "os._exit",
        "grid": "should be a single number",
        "policy": "Your jack_mdp gave no answer. SyntaxError",
    }.items():
        assert words in learner.ask(panel, mode="mine")["problem"]
        assert "result" in learner.ask(panel)
    place, printed = learner.ask("poisson", mode="mine")["detail"].splitlines()
    assert place.startswith("e10_poisson.py, line") and place.endswith(": 1 / 0")
    assert printed == "rate 3.0"


def test_work_in_a_notebook_is_placed_at_its_cell(learner, folder):
    cell = nbformat.v4.new_code_cell("def advantages(Q, V):\n    return 1 / 0")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), folder.path / "mine.ipynb")
    assert "mine.ipynb, cell 1, line 2" in learner.sources()["values"][-1]["reason"]
    assert learner.ask("values", mode="mine")["detail"].startswith("mine.ipynb, cell 1, line 2")


@pytest.mark.parametrize("ending", ["stopped", "replaced", "abandoned"])
def test_a_hang_disturbs_nobody_and_ends_with_its_question(
    learner, folder, wait_for, monkeypatch, ending
):
    monkeypatch.setattr("checker.demos.learner.FAILING_SECONDS", 250.0)
    note = folder.path.parent / "pid"
    tell = f"import os, pathlib; pathlib.Path({str(note)!r}).write_bytes(b'%d' % os.getpid())"
    folder.write("advantages", ENDLESS.replace("pass", f"{tell}\n        while True: pass"))
    learner.sources()
    hung = learner.begin("values", mode="mine")
    pid = int(wait_for(lambda: hung() and note.exists() and note.read_bytes()))
    assert "result" in learner.ask("values", tab="other")
    assert "result" in learner.ask("poisson", mode="mine")
    assert hung()["progress"].startswith("Your advantages is running")
    if ending == "stopped":
        learner.client.post("/api/stop/values/tab")
    elif ending == "replaced":
        learner.ask("values")
    else:
        monkeypatch.setattr(jobs, "ABANDONED", 0)
    wait_for(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie")


def test_a_slow_mdp_shows_progress_and_is_built_once(learner, folder, wait_for):
    gate, log = folder.path.parent / "gate", folder.path.parent / "log"
    for name in ("poisson", "one_day", "jack_transitions"):
        folder.write(name, "", solved=True)
    slow = f"""
import os, time
quick = jack_mdp
def jack_mdp(jack):
    if jack.gamma == 0.123:
        with open({str(log)!r}, "ab") as file:
            file.write(b"built")
        while not os.path.exists({str(gate)!r}):
            time.sleep(0.01)
    return quick(jack)
"""
    folder.write("jack_mdp", slow, solved=True)
    assert badges(learner.sources()["value"])["jack_mdp"] == (True, "passes")
    waiting = [learner.begin(panel, gamma=0.123) for panel in ("policy", "value")]
    wait_for(lambda: all("Your jack_mdp is running" in again()["progress"] for again in waiting))
    assert "result" in learner.ask("backup", gamma=0.123)
    gate.touch()
    wait_for(lambda: all("result" in again() for again in waiting))
    folder.write("evaluation", "", solved=True)
    learner.sources()
    assert "result" in learner.ask("policy", gamma=0.123)
    assert log.read_bytes() == b"built"


@pytest.mark.parametrize(
    ("mdp", "words"),
    [
        ("MDP([[[1]]], [[0]], 0.9)", "should have 441 states"),
        ("MDP(np.full((441, 11, 441), 1 / 441), np.full((441, 11), 1e308), 0.9)", "far too large"),
    ],
)
def test_an_mdp_that_cannot_be_solved_gets_a_message(learner, folder, mdp, words):
    folder.write("jack_mdp", f"import numpy as np\ndef jack_mdp(jack):\n    return {mdp}")
    learner.sources()
    assert words in learner.ask("compare", mode="mine")["problem"]
