"""Whose code a panel runs, and what happens when it goes wrong."""

import psutil
import pytest
from pytest import approx

from checker.lab import calls, jobs

NO_DISCOUNT = "def compute_Q(mdp, V):\n    return (mdp.R + mdp.P @ V) * ~mdp.terminal[:, None]"
# Wrong at once for the checks, so that only the lab's own call goes on for ever.
ENDLESS = """
def advantages(Q, V):
    while abs(V[0] - 0.735123) < 1e-6:
        pass
"""


def badges(sources):
    return {badge["name"]: (badge["own"], badge["verdict"]) for badge in sources["badges"]}


def test_the_first_answer_does_not_wait_for_the_checks(learner):
    answer = learner.ask("values")
    assert answer["result"]["V"][0] == approx(0.735123)
    assert set(badges(answer["sources"]).values()) == {(False, "unchecked")}


def test_each_function_is_used_once_it_passes_or_when_forced(learner, folder):
    folder.write("q_values", NO_DISCOUNT, solved=True)
    found = badges(learner.sources()["zero"])
    assert found["V_from_Q"] == (True, "passes")
    assert found["compute_Q"] == (False, "fails")
    assert found["advantages"] == (False, "unwritten")
    assert learner.result("values")["Q"][0][0] == approx(0.661610)
    assert learner.result("values", mode="mine")["Q"][0][0] == approx(0.735123)
    assert not any(own for own, _ in badges(learner.sources("reference")["zero"]).values())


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
    after = learner.sources("mine")
    changed = {name for name in before if before[name]["stamp"] != after[name]["stamp"]}
    assert changed == {"values", "zero", "predict"}
    assert learner.result("values", mode="mine")["A"][1][1] == approx(-0.101517, abs=1e-6)


def test_each_kind_of_accident_gets_a_message(learner, folder, monkeypatch):
    monkeypatch.setattr(calls, "WARY", 0.3)
    folder.write("advantages", ENDLESS)
    folder.write("poisson", "def poisson_buckets(rate, n):\n    print('rate', rate)\n    1 / 0")
    folder.write("one_day", "def legal_moves(jack, state):\n    import os; os._exit(3)")
    folder.write("jack_transitions", "def jack_reward(jack, state, move):\n    return [1, 2]")
    folder.write("jack_mdp", "def broken(:")
    learner.sources()
    for panel, words in {
        "values": "Your advantages gave no answer. It was stopped after 0.3 seconds",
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


@pytest.mark.parametrize("ending", ["stopped", "replaced", "abandoned"])
def test_a_hang_disturbs_nobody_and_ends_with_its_question(
    learner, folder, eventually, monkeypatch, ending
):
    monkeypatch.setattr(calls, "WARY", 250.0)
    note = folder.path.parent / "pid"
    tell = f"import os, pathlib; pathlib.Path({str(note)!r}).write_bytes(b'%d' % os.getpid())"
    folder.write("advantages", ENDLESS.replace("pass", f"{tell}\n        while True: pass"))
    learner.sources()
    hung = learner.begin("values", mode="mine")
    pid = int(eventually(lambda: hung() and note.exists() and note.read_bytes()))
    assert "result" in learner.ask("values", tab="other")
    assert "result" in learner.ask("poisson", mode="mine")
    assert hung()["progress"] == "Your advantages is running"
    if ending == "stopped":
        learner.client.post("/api/stop/values/tab")
    elif ending == "replaced":
        learner.ask("values")
    else:
        monkeypatch.setattr(jobs.Job, "abandoned", True)
    eventually(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie")


def test_a_slow_mdp_shows_progress_is_built_once_and_can_be_skipped(learner, folder, eventually):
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
    eventually(lambda: all("Your jack_mdp is running" in again()["progress"] for again in waiting))
    assert "result" in learner.ask("backup", gamma=0.123)
    assert "result" in learner.ask("value", gamma=0.123, mode="quick", tab="other")
    gate.touch()
    eventually(lambda: all("result" in again() for again in waiting))
    folder.write("evaluation", "", solved=True)
    learner.sources()
    assert "result" in learner.ask("policy", gamma=0.123)
    assert log.read_bytes() == b"built"


@pytest.mark.parametrize(
    ("mdp", "words"),
    [
        ("MDP([[[1]]], [[0]], 0.9)", "should have 441 states"),
        ("MDP(np.full((441, 11, 441), 1 / 441), np.full((441, 11), 1e308), 0.9)", "grown past"),
    ],
)
def test_an_mdp_that_cannot_be_solved_gets_a_message(learner, folder, mdp, words):
    folder.write("jack_mdp", f"import numpy as np\ndef jack_mdp(jack):\n    return {mdp}")
    learner.sources()
    assert words in learner.ask("compare", mode="mine")["problem"]
