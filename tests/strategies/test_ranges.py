"""Code that is wrong only at the edge of a stub's range is caught, and right code there is not."""

import numpy as np
import pytest

from checker.course import built_in
from checker.engine.checks import checks_of
from checker.expect import Mismatch, expect_optimal, expect_policy
from checker.strategies.solvers import bandits

SOLVE = """
import numpy as np

def solve(mdp, floor=-np.inf, margin=0.0, limit=10**9, dtype=float, tol=1e-10):
    V = np.zeros(mdp.n_states, dtype)
    for _ in range(limit):
        Q = np.where(mdp.legal, (mdp.R + mdp.gamma * mdp.P @ V) * ~mdp.terminal[:, None], floor)
        V, old = Q.max(axis=1).astype(dtype), V
        if abs(V - old).max() < tol:
            break
    best = Q > V[:, None] - margin if margin else Q == Q.max(axis=1, keepdims=True)
    return V, best / best.sum(axis=1, keepdims=True)

def value_of(mdp, policy):
    flow = np.einsum("sa,sat->st", policy, mdp.P) * ~mdp.terminal[:, None]
    rewards = (policy * mdp.R).sum(axis=1) * ~mdp.terminal
    return np.linalg.solve(np.eye(mdp.n_states) - mdp.gamma * flow, rewards)

def best_of(scores):
    return np.eye(scores.shape[1])[scores.argmax(axis=1)]

def improve(mdp, policy, rounds):
    for _ in range(rounds):
        policy = best_of(mdp.R + mdp.gamma * mdp.P @ value_of(mdp, policy))
    return value_of(mdp, policy), policy
"""
STARTS = [
    "best_of(0 * mdp.R)",
    "best_of(0 * mdp.R + [0, 1])",
    "0 * mdp.R + 0.5",
    "0 * mdp.R + [0.01, 0.99]",
    "best_of(mdp.R)",
    "best_of(-mdp.R)",
    "best_of(mdp.P @ ~mdp.terminal)",
    "best_of(np.random.random(mdp.R.shape))",
]


@pytest.fixture
def run(worker, code_with):
    """Adds source to a solution and runs the check with this in its name: (failure, notes)."""

    def run(name, source, check):
        exercise, passes = built_in().find(name), []
        worker.load(code_with(**{name: SOLVE + source}), exercise.id)
        (found,) = [c for checks in checks_of(exercise).values() for c in checks if check in c.name]
        return found.run(worker, passes=passes), [note for impl in passes for note in impl._notes]

    return run


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("e08", "policy_iteration"),
        ("e09", "value_iteration"),
        ("e15", "proper_policy_iteration"),
        ("e19", "modified_policy_iteration"),
        ("e20", "linear_program"),
    ],
)
def test_no_number_stands_in_for_minus_infinity(run, name, function):
    for floor in (-100, -1e12):
        assert run(name, f"{function} = lambda mdp: solve(mdp, {floor})", "very_low")[0]


def test_a_margin_that_large_values_swallow_is_no_mistake(run):
    assert not run("e09", "value_iteration = lambda mdp: solve(mdp, margin=1e-9)", "very_low")[0]
    both = "value_iteration = lambda mdp: solve(mdp, -1000, margin=1e-9)"
    assert run("e09", both, "very_low")[0]


def test_a_limit_on_sweeps_is_caught(run):
    source = "proper_policy_iteration = lambda mdp: solve(mdp, limit=10_000)"
    assert run("e15", source, "10000_sweeps")[0]
    source = "winning_chances = lambda mdp: solve(mdp, limit=1000)[0]"
    assert run("e16", source, "thousands")[0]


@pytest.mark.parametrize("start", STARTS)
def test_20_rounds_are_too_few_from_any_start(run, start):
    source = "policy_iteration = lambda mdp: improve(mdp, {}, {})"
    assert run("e08", source.format(start, 20), "20_rounds")[0]
    assert not run("e08", source.format(start, 21), "20_rounds")[0]


@pytest.mark.parametrize(
    ("name", "function", "check"),
    [
        ("e09", "value_iteration", "distant"),
        ("e15", "proper_policy_iteration", "20_rounds"),
        ("e19", "modified_policy_iteration", "distant"),
    ],
)
def test_20_rounds_are_too_few_in_other_solvers(run, name, function, check):
    assert run(name, f"{function} = lambda mdp: improve(mdp, best_of(mdp.R), 20)", check)[0]


@pytest.mark.parametrize("start", ["moves", "-moves", "-abs(moves)"])
def test_five_rounds_are_too_few_for_jack(run, start):
    source = """
from .e13_jack_mdp import jack_mdp

def solve_jack(jack, tol):
    mdp, moves, size = jack_mdp(jack), np.array([-1, 0, 1]), jack.capacity + 1
    policy = best_of(np.where(mdp.legal, {}, -np.inf))
    for _ in range({}):
        policy = best_of(np.where(mdp.legal, mdp.R + 0.9 * mdp.P @ value_of(mdp, policy), -np.inf))
    return value_of(mdp, policy).reshape(size, size), (policy @ moves).reshape(size, size)
"""
    assert run("e21", source.format(start, 5), "distant")[0]
    assert not run("e21", source.format(start, 15), "distant")[0]


@pytest.mark.parametrize("guess", ["0", "mdp.R[:, 0] / (1 - mdp.gamma)"])
@pytest.mark.parametrize(
    ("name", "function", "sweeps", "check"),
    [
        ("e04", "policy_evaluation", 10_000, "as_tol_asks"),
        ("e08", "policy_iteration", 10_000, "10000_sweeps"),
        ("e09", "value_iteration", 10_000, "as_tol_asks"),
        ("e19", "modified_policy_iteration", 2000, "as_tol_asks"),
    ],
)
def test_a_good_first_guess_does_not_hide_a_limit(run, name, function, sweeps, check, guess):
    source = f"""
def {function}(mdp, *policy, **options):
    V = {guess} * ~mdp.terminal
    for _ in range({sweeps}):
        V = (mdp.R + mdp.gamma * mdp.P @ V)[:, 0] * ~mdp.terminal
    return V if policy else (V, np.ones(mdp.R.shape))
"""
    assert run(name, source, check)[0].calls[-1].args[0].gamma > 0.99


@pytest.mark.parametrize(
    "source",
    [
        "from .e09_value_iteration import value_iteration as policy_iteration",
        "from . import e19_modified_policy_iteration as e19\n"
        "policy_iteration = lambda mdp: e19.modified_policy_iteration(mdp)",
        "def value_iteration(mdp): return solve(mdp)\npolicy_iteration = value_iteration",
    ],
)
def test_e08_is_not_earned_by_a_later_solver(run, source):
    assert run("e08", source, "no_later_solver")[0].error.mistake == "another-solver-called"


def test_a_helper_in_e08_may_share_the_name_of_a_later_solver(run):
    source = "def value_iteration(mdp, pi): return value_of(mdp, pi)\n"
    source += "policy_evaluation = value_iteration"
    assert not run("e08", source, "no_later_solver")[0]


@pytest.mark.dev
@pytest.mark.parametrize(
    ("name", "source", "check"),
    [
        ("e04", "policy_evaluation = lambda mdp, _: solve(mdp, tol=1e-300)[0]", "never_settles"),
        ("e08", "policy_iteration = lambda mdp: solve(mdp, tol=1e-300)", "accurately"),
        ("e09", "value_iteration = lambda mdp: solve(mdp, tol=1e-300)", "never_settles"),
    ],
)
def test_waiting_for_no_change_at_all_is_caught(run, name, source, check):
    assert run(name, source, check)[0].kind == "timeout"


def test_float32_chances_are_caught(run):
    assert run("e16", "winning_chances = lambda mdp: solve(mdp, dtype='f4')[0]", "thousands")[0]


def test_code_that_only_knows_real_coins_is_judged_on_a_real_one(run):
    source = """
def winning_chances(mdp):
    assert mdp.P[1, 1, 1] == 0
    return solve(mdp)[0]
"""
    assert not run("e16", source, "thousands")[0]


def test_a_tail_that_starts_at_a_fixed_count_is_caught_in_full_lots(run):
    source = """
from . import e12_jack_transitions as e12
from .e10_poisson import poisson_buckets
e12.poisson_buckets = lambda rate, n: np.pad(poisson_buckets(rate, min(n, 11)), (0, max(n - 11, 0)))
"""
    assert run("e13", source, "as_large_as_the_books")[0]


def test_a_float32_policy_is_right_and_a_rounded_one_is_not():
    mdp = bandits([[1000, 1000, 1000]], 0.9)
    expect_optimal(mdp, np.full((1, 3), 1 / 3, np.float32), np.array([10_000]))
    with pytest.raises(Mismatch, match="sums to 1"):
        expect_policy(mdp, np.full((1, 3), 0.3333333))


def test_e20_needs_a_linear_program(run):
    found, _ = run("e20", "linear_program = solve", "solves_a_linear_program")
    assert found.error.mistake == "no-linear-program"


def test_shortcuts_in_e19_pass_with_a_note_each(run):
    source = "modified_policy_iteration = lambda mdp, sweeps=1, tol=0: solve(mdp, tol=1e-14)"
    found, notes = run("e19", source, "as_long_as")
    assert not found
    assert ["step 3" in notes[0], "Step 2" in notes[1]] == [True, True]
    assert run("e19", "", "as_long_as") == (None, [])


def test_only_a_loop_over_next_states_gets_a_note(run):
    source = """
def compute_Q(mdp, V):
    Q = np.zeros(mdp.R.shape)
    for s, a in np.argwhere(mdp.legal & ~mdp.terminal[:, None]):
        Q[s, a] = mdp.R[s, a] + mdp.gamma * {}
    return Q
"""
    check = "compute_Q_of_a_larger"
    found, notes = run("e05", source.format("sum(p * v for p, v in zip(mdp.P[s, a], V))"), check)
    assert not found
    assert "From loops to arrays" in notes[0]
    assert run("e05", source.format("mdp.P[s, a] @ V"), check) == (None, [])


def test_buckets_worked_out_in_the_innermost_loop_get_a_note(run):
    source = """
def lot_transitions(asked, back, top):
    table = np.zeros((top + 1, top + 1))
    for cars in range(top + 1):
        for left in range(cars + 1):
            for evening in range(left, top + 1):
                chance = poisson_buckets(back, top - left)[evening - left]
                table[cars, evening] += poisson_buckets(asked, cars)[cars - left] * chance
    return table
"""
    found, notes = run("e12", source, "lot_transitions_of_a_large")
    assert not found
    assert "innermost loop" in notes[0]


def test_an_odd_limit_on_moves_is_checked_at_its_top(run):
    source = """
def legal_moves(jack, state):
    return [m for m in range(-jack.max_move, jack.max_move | 1) if -state[1] <= m <= state[0]]
"""
    assert run("e11", source, "legal_moves_in_large_lots")[0]


def test_a_sweep_is_checked_at_a_large_gamma(run):
    source = """
def evaluation_sweep(mdp, policy, V):
    Q = mdp.R + min(mdp.gamma, 0.9) * (mdp.P @ V)
    return np.where(mdp.terminal, 0.0, (policy * Q).sum(axis=1))
"""
    assert run("e04", source, "right_side_of_the_bellman")[0]
