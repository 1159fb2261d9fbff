"""Statuses, scores, blame, and diagnoses of code that is written unlike the catalogue's."""

import subprocess
import sys

import pytest

from checker.course import HOME, built_in
from checker.course.stubs import stub
from checker.engine.judge import Judge
from checker.runtime.child.code import Code

COURSE = built_in()
SWEEP = """
def evaluation_sweep(mdp, policy, V):
    new = [0.0] * mdp.n_states
    for s in range(mdp.n_states):
        if mdp.terminal[s]: continue
        for a in range(mdp.n_actions):
            for t in range(mdp.n_states):
                new[s] += policy[s, a] * mdp.P[s, a, t] * (mdp.R[s, a] + mdp.gamma * V[t])
    return np.array(new)
"""
SOLVER = """
def policy_evaluation(mdp, policy, tol=1e-10):
    V, delta = np.zeros(mdp.n_states), 0
    while True:
        delta = 0
        for s in range(mdp.n_states):
            if mdp.terminal[s]: continue
            old, V[s] = V[s], policy[s] @ (mdp.R[s] + mdp.gamma * mdp.P[s] @ V)
            delta = max(delta, abs(V[s] - old))
        if delta < tol: return V
"""
CALLER = """
from .e04_evaluation import evaluation_sweep
def compute_Q(mdp, V):
    always = [np.tile(row, (mdp.n_states, 1)) for row in np.eye(mdp.n_actions)]
    return np.transpose([evaluation_sweep(mdp, policy, V) for policy in always])
"""
NO_GAMMA = SWEEP.replace("mdp.gamma * ", "")


@pytest.mark.parametrize(
    ("source", "old", "new", "mistake"),
    [
        (SWEEP, "mdp.gamma * ", "", "gamma-omitted"),
        (SWEEP, "if mdp.terminal[s]: continue", "", "terminal-leak"),
        (SWEEP, "V[t]", "V[s]", "bootstraps-own-state"),
        (SWEEP, "P[s, a, t]", "P[t, a, s]", "transition-transposed"),
        (SWEEP, "np.array(new)", "2.5 * np.array(new)", "constant-factor"),
        (SWEEP, "np.array(new)", "np.array(new) + 1", "constant-offset"),
        (SWEEP, "np.array(new)", "-np.array(new)", "sign-flipped"),
        (SWEEP, "np.array(new)", "np.roll(new, 1)", "shifted-by-one"),
        (SWEEP, "np.array(new)", "np.array(new, int)", "whole-numbers-only"),
        (SWEEP, "np.array(new)", "np.array(new, 'float32')", "low-precision"),
        (SWEEP, "np.array(new)", "new + np.random.rand(len(new))", None),
        (SWEEP, "np.array(new)", "np.sin(new)", None),
        (SWEEP, "return np.array(new)", "V[:] = new; return V", "changed-argument"),
        (SWEEP, "continue", "mdp.R[s] = 0", "changed-argument"),
        (SOLVER, "mdp.gamma * ", "", "gamma-omitted"),
        (SOLVER, "if mdp.terminal[s]: continue", "", "terminal-leak"),
        (SOLVER, "abs(V[s] - old)", "V[s] - old", "delta-no-abs"),
        (SOLVER, "max(delta, abs(V[s] - old))", "abs(V[s] - old)", "delta-last-state-only"),
        (SOLVER, "delta < tol", "delta < 0.01", "stops-too-early"),
        (SOLVER, "delta < tol", "delta > tol", "stop-test-inverted"),
        pytest.param(SOLVER, "        delta = 0\n", "", "never-stops", marks=pytest.mark.dev),
    ],
    ids=lambda value: "" if value in (SWEEP, SOLVER) else None,
)
def test_a_mistake_is_named_by_its_behaviour(verdict, code_with, source, old, new, mistake):
    assert old in source
    result = verdict("e04", code_with(e04=source.replace(old, new)))
    assert result.failures[0].mistake == mistake


def test_those_sources_pass_unchanged(verdict, code_with):
    assert verdict("e05", code_with(e04=SWEEP, e05=CALLER)).status == "passed"
    assert verdict("e04", code_with(e04=SWEEP + SOLVER)).status == "passed"


def test_a_wrong_choice_is_not_taken_for_lost_fractions(verdict, code_with):
    floored = """
        def greedy_policy(mdp, Q):
            best = np.where(mdp.legal, np.maximum(Q, -9999), -np.inf).argmax(axis=1)
            return np.eye(mdp.n_actions)[best]
    """
    assert verdict("e07", code_with(e07=floored)).failures[0].mistake in (None, "floor-too-high")


def test_state_that_is_kept_between_calls_is_named(verdict, code_with):
    cached = """
        def V_from_Q(Q, policy, seen={}):
            return seen.setdefault(Q.shape, (Q * policy).sum(axis=1))
    """
    shared = """
        def V_from_Q(Q, policy, out=[]):
            out[:] = (Q * policy).sum(axis=1)
            return out
    """
    assert verdict("e05", code_with(e05=cached)).failures[0].mistake == "depends-on-earlier-calls"
    assert verdict("e05", code_with(e05=shared)).failures[0].mistake == "changed-earlier-result"


def test_a_function_scores_all_or_nothing(verdict, code_with):
    result = verdict("e04", code_with(e04=SOLVER.replace("abs(V[s] - old)", "V[s] - old")))
    assert (result.status, result.score, result.max_score) == ("failed", 0.5, 1.0)


def test_a_caller_points_at_the_function_that_is_wrong(verdict, code_with):
    sweep, solver = verdict("e04", code_with(e04=NO_GAMMA)).failures
    assert sweep.mistake == "gamma-omitted"
    assert solver.mistake is None and "calls evaluation_sweep" in solver.message


def test_an_exercise_is_blocked_by_a_failing_import(verdict, code_with):
    result = verdict("e05", code_with(e04=NO_GAMMA, e05=CALLER))
    assert (result.status, result.blocked_by) == ("blocked", ["e04_evaluation"])
    assert result.failures[0].mistake is None
    assert verdict("e05", code_with(e04="def (", e05=CALLER)).status == "blocked"
    assert verdict("e05", code_with(e04=NO_GAMMA)).status == "passed"


def test_an_error_inside_a_right_import_is_placed_at_the_call(verdict, code_with):
    result = verdict("e05", code_with(e05=CALLER.replace("policy, V)", "policy, V[1:])")))
    (failure,) = result.failures
    assert (result.status, failure.file) == ("failed", "e05_q_values.py")
    assert "V[1:]" in failure.source and "was calling e04_evaluation.py:" in failure.message


def test_an_import_that_never_ends_is_waited_for_only_once(worker, code_with, tmp_path):
    log = tmp_path / "imports"
    endless = f"with open({str(log)!r}, 'a') as log: log.write('x')\nwhile True: pass"
    judge = Judge(COURSE, code_with(e04=endless, e05=CALLER).replacing({"__init__": b""}))
    (first,), (second,) = (judge.check(COURSE.find(n), worker).failures for n in ("4", "5"))
    assert (second.kind, second.message, second.source) == ("timeout", first.message, first.source)
    assert log.read_text() == "x"


def test_an_exercise_waits_for_a_stub_or_a_missing_file(verdict, code_with):
    code = code_with(e05=CALLER)
    waiting = verdict("e05", code.replacing({"e04_evaluation": stub(COURSE.find("4")).encode()}))
    assert (waiting.status, waiting.score) == ("todo", 0.5)
    assert waiting.todo == ["evaluation_sweep in e04_evaluation.py"]
    alone = Code(code.folder, {"e05_q_values": code.modules["e05_q_values"]})
    assert verdict("e05", alone).todo == verdict("e04", alone).todo == ["e04_evaluation.py"]


@pytest.mark.parametrize("package", [".", "exercises.", ""])
def test_earlier_exercises_can_be_imported_in_any_usual_way(verdict, code_with, package):
    result = verdict("e05", code_with(e05=CALLER.replace("from .", f"from {package}")))
    assert (result.status, result.imports) == ("passed", ["e04_evaluation"])


def test_a_drawn_counterexample_is_shrunk(verdict, code_with):
    wrong = "\ndef V_from_Q(Q, policy): return (Q * policy)[:, :2].sum(axis=1)"
    (failure,) = verdict("e05", code_with(e05=wrong)).failures
    Q, _ = failure.inputs
    assert (len(Q.rows), Q.columns) == (1, ["", "a0", "a1", "a2"])


def test_cases_do_not_depend_on_what_else_is_imported(tmp_path):
    constants = [bytes([n]) * size for n in range(40) for size in (4, 12, 43)]
    (tmp_path / "noise.py").write_text(f"NOISE = {constants}", encoding="utf-8")
    script = f"""
import hashlib, importlib, sys
sys.path.append({str(tmp_path)!r})
importlib.import_module(sys.argv[1])
from checker.course import built_in
from checker.engine.checks import checks_of
from checker.runtime.child.wire import pack
checks = checks_of(built_in().find("4")).values()
print(hashlib.sha256(pack([check.cases() for group in checks for check in group])).hexdigest())
"""
    quiet, noisy = (
        subprocess.check_output([sys.executable, "-c", script, name], cwd=HOME)
        for name in ("math", "noise")
    )
    assert quiet == noisy


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("uniform_policy(mdp)", "from .e02_policies import uniform_policy"),
        ("np.zeros(mdp.n_states, mdp.n_actions)", "one tuple"),
        ("mdp.R + mdp.P[:, 0, :1] * np.ones(7)", "last axes"),
        ("mdp.R.tolist()[0, 0]", "wrap its result in np.array"),
        ("mdp.R.tolist().sum()", "wrap its result in np.array"),
        ("V[len(V)]", "0 to n - 1"),
        ("mdp.gamma ^ 2", "not ^"),
        ("mdp.terminals", "Did you mean terminal?"),
    ],
)
def test_a_familiar_error_is_put_in_plain_words(verdict, code_with, body, words):
    (failure,) = verdict("e05", code_with(e05=f"def compute_Q(mdp, V): return {body}")).failures
    assert words in failure.message and failure.mistake is None


def test_a_list_passes_with_a_note_where_the_stub_says_array(verdict, code_with):
    listed = "\ndef V_from_Q(Q, policy): return (Q * policy).sum(axis=1).tolist()"
    result = verdict("e05", code_with(e05=listed))
    assert result.status == "passed" and "V_from_Q returns a Python list" in result.notes[0]
    assert [verdict(name, code_with()).notes for name in ("e05", "e11", "s02")] == [[]] * 3
