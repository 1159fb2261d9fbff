"""What a failure says: two mistakes, no false name, and a verdict that outlives its catalogue."""

import pytest

from checker.engine import diagnosis, patterns
from checker.engine.failures import DiagnosisWarning

Q = "def compute_Q(mdp, V): return {}"
LIVE = "* ~mdp.terminal[:, None]"


@pytest.fixture
def failure(verdict, code_with):
    return lambda body: verdict("e05", code_with(e05=Q.format(body))).failures[0]


def test_both_of_two_mistakes_are_listed(failure):
    found = failure("mdp.R + mdp.P @ V")
    assert (found.mistake, found.mistakes) == ("gamma-omitted", ["gamma-omitted", "terminal-leak"])


def test_an_unknown_second_mistake_is_announced(failure):
    found = failure(f"(mdp.R + mdp.P @ V) {LIVE} + 7 * mdp.terminal[:, None] * (len(V) == 5)")
    assert found.mistakes == ["gamma-omitted"]
    assert found.advice.endswith("There is more after this.")


def test_advice_that_is_not_about_the_shown_case_says_so(failure):
    found = failure(
        f"(mdp.R + 0.9 * mdp.P @ V) {LIVE} + 7 * (mdp.states[0] == 's0' and mdp.gamma == 0.9)"
    )
    assert found.mistakes == ["gamma-hard-coded"] and "shows on other calls" in found.advice


def test_a_name_from_a_check_is_listed_too(failure):
    assert failure("None").mistakes == ["no-return"]


def test_a_pattern_must_hold_on_fresh_cases(failure, monkeypatch):
    """The chain and the panel have no gamma of 0, 0.25 or 0.75."""
    body = f"(mdp.R + mdp.gamma * mdp.P @ V) {LIVE} * (1 if mdp.gamma in (0, 0.25, 0.75) else 3)"
    assert failure(body).mistake is None
    monkeypatch.setattr(diagnosis, "_fresh", lambda *_: [])
    assert failure(body).advice == "Your answer is always 3 times the right one."


def test_a_fault_in_a_diagnosis_is_seen_and_leaves_the_verdict(failure, monkeypatch):
    monkeypatch.setattr(patterns, "exact", lambda *_: 1 / 0)
    with pytest.warns(DiagnosisWarning, match="ZeroDivisionError"):
        found = failure("np.sin(mdp.R)")
    assert (found.kind, found.mistakes) == ("wrong", [])
