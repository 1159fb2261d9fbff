"""The reference solvers, beyond what learners are asked: hard cases, errors, and QuantEcon."""

import numpy as np
import pytest

from checker import oracle
from checker.expect import expect_optimal
from checker.models import MDP, CarRental
from solutions.e08_policy_iteration import policy_iteration
from solutions.e09_value_iteration import value_iteration
from solutions.e13_jack_mdp import jack_mdp
from solutions.e15_gridworld import gridworld_mdp
from solutions.e16_gambler import gambler_mdp
from solutions.e17_gymnasium import mdp_from_outcomes
from solutions.e18_exact_evaluation import exact_evaluation
from solutions.e19_modified_policy_iteration import modified_policy_iteration
from solutions.e20_linear_program import linear_program

UNDISCOUNTED = [policy_iteration, value_iteration]
DISCOUNTED_ONLY = [modified_policy_iteration, linear_program]
SOLVERS = [*UNDISCOUNTED, *DISCOUNTED_ONLY]


def random_mdp(seed, states, actions, gamma, spread=1.0):
    """With illegal actions. The smaller the spread, the fewer next states carry any weight."""
    rng = np.random.default_rng(seed)
    legal = rng.random((states, actions)) < 0.8
    legal[:, 0] = True
    P = rng.dirichlet(np.full(states, spread), (states, actions))
    return MDP(P, rng.normal(size=(states, actions)), gamma, legal=legal)


def assert_solves(solver, mdp, V_star, tol=1e-6):
    V, policy = solver(mdp)
    np.testing.assert_allclose(V, V_star, rtol=0, atol=tol)
    expect_optimal(mdp, policy, V_star, tol=tol)


@pytest.fixture(scope="module")
def jack():
    return jack_mdp(CarRental())


@pytest.mark.parametrize(
    "solver",
    [*SOLVERS[:3], pytest.param(linear_program, marks=pytest.mark.dev)],
)
def test_jack_has_the_known_values_and_moves(solver, jack):
    V, policy = solver(jack)
    V, moves = V.reshape(21, 21), policy.argmax(axis=1).reshape(21, 21) - 5
    known = [421.414063, 574.948324, 636.989607]
    assert [V[0, 0], V[10, 10], V[20, 20]] == pytest.approx(known, abs=1e-6)
    assert [moves[20, 0], moves[0, 20], moves[10, 10]] == [5, -4, 0]


# Value iteration needs some 300,000 sweeps here.
NEAR_ONE = [
    policy_iteration,
    *DISCOUNTED_ONLY,
    pytest.param(value_iteration, marks=pytest.mark.dev),
]


@pytest.mark.parametrize("solver", NEAR_ONE)
def test_rounding_does_not_stall_a_cycle_near_gamma_one(solver):
    """The changes never become alike, and rounding keeps them far above tol."""
    gamma, rewards = 0.9999, np.array([300.0, -100.0, -170.0])
    mdp = MDP(np.eye(3)[[1, 2, 0]][:, None], rewards[:, None], gamma)
    one_lap = [np.roll(rewards, -s) @ gamma ** np.arange(3) for s in range(3)]
    assert_solves(solver, mdp, np.array(one_lap) / (1 - gamma**3), tol=2e-6)


@pytest.mark.parametrize("solver", NEAR_ONE)
def test_a_random_mdp_near_gamma_one(solver):
    mdp = random_mdp(0, 5, 3, 0.9999)
    assert_solves(solver, mdp, oracle.optimal_value(mdp), tol=2e-6)


@pytest.mark.parametrize("gamma", [0.9, 0.9999])
def test_policy_iteration_ends_when_every_action_ties(gamma):
    for seed in range(100):
        P = random_mdp(seed, 12, 3, gamma, spread=0.02).P[:, :1].repeat(3, axis=1)
        P[:4, 1], P[:4, 2] = np.eye(12)[4:8], np.eye(12)[8:]
        assert_solves(
            policy_iteration, MDP(P, np.full((12, 3), 0.7), gamma), [0.7 / (1 - gamma)] * 12
        )


@pytest.mark.parametrize("sweeps", [0, 1, 12, 100])
@pytest.mark.parametrize("tol", [0.5, 1e-3, 1e-9])
def test_modified_policy_iteration_keeps_its_bound_while_it_skips_actions(sweeps, tol):
    for seed in range(8):
        free = random_mdp(seed, 80, 20, 0.9, spread=0.005)  # Large enough for it to skip some.
        mdp = MDP(free.P, free.R - seed % 4, 0.9, np.arange(80) < seed % 3, free.legal)
        V, _ = modified_policy_iteration(mdp, sweeps, tol)
        assert abs(V - oracle.optimal_value(mdp)).max() <= tol
        assert not V[mdp.terminal].any()


@pytest.mark.parametrize("solver", UNDISCOUNTED)
def test_the_gridworld_is_worth_minus_the_steps_to_a_corner(solver):
    rows, columns = np.indices((4, 4))
    steps = np.minimum(rows + columns, 6 - rows - columns)
    assert_solves(solver, gridworld_mdp(), -steps.ravel())


@pytest.mark.parametrize("solver", UNDISCOUNTED)
def test_the_gambler_gets_a_policy_that_ends(solver):
    mdp = gambler_mdp()
    V, policy = solver(mdp)
    assert V[[25, 50, 75, 99]] == pytest.approx([0.16, 0.4, 0.64, 0.964333], abs=1e-6)
    expect_optimal(mdp, policy, V)


@pytest.mark.parametrize("solver", UNDISCOUNTED)
@pytest.mark.parametrize("heads", [0.5, 0.55])
def test_a_fair_or_kind_coin_gives_the_gamblers_ruin_formula(solver, heads):
    capital, odds = np.arange(31), (1 - heads) / heads
    wins = capital / 30 if heads == 0.5 else (1 - odds**capital) / (1 - odds**30)
    assert_solves(solver, gambler_mdp(30, heads), wins * (capital < 30))


def circle_or_leave(rewards):
    """States in a circle. Each can go on for its reward, or leave for a cost of 5."""
    n = len(rewards)
    P = np.eye(n + 1)[[[(s + 1) % n, n] for s in range(n + 1)]]
    return MDP(P, [[r, -5] for r in [*rewards, 0]], 1, np.arange(n + 1) == n)


@pytest.mark.parametrize("solver", UNDISCOUNTED)
def test_a_circle_that_pays_nothing_gives_the_best_way_to_end(solver):
    """Sweeps from zeros would swing between two answers for ever."""
    assert_solves(solver, circle_or_leave([1, -1]), np.array([-4, -5, 0]))


@pytest.mark.parametrize("solver", UNDISCOUNTED)
@pytest.mark.parametrize(
    "mdp",
    [MDP([[[1]]], [[-1]], 1), circle_or_leave([1]), circle_or_leave([3, -1, -1.99])],
    ids=["no way out", "a loop that pays", "a circle that barely pays"],
)
def test_an_undiscounted_mdp_with_no_answer_is_refused(solver, mdp):
    with pytest.raises(ValueError, match="never ends from state 0"):
        solver(mdp)


@pytest.mark.parametrize("solver", DISCOUNTED_ONLY)
def test_solvers_that_need_a_discount_say_so(solver):
    with pytest.raises(ValueError, match="gamma < 1"):
        solver(gridworld_mdp())


def test_exact_evaluation_refuses_a_policy_that_never_ends():
    with pytest.raises(ValueError, match="never ends from state 0"):
        exact_evaluation(circle_or_leave([-1]), np.array([[1.0, 0.0], [1.0, 0.0]]))


def quantecon_value(mdp):
    """DiscreteDP has no terminal states, so they stay put and pay nothing."""
    from quantecon.markov import DiscreteDP

    over = mdp.terminal[:, None]
    P = np.where((over | ~mdp.legal)[..., None], np.eye(mdp.n_states)[:, None], mdp.P)
    R = np.where(mdp.legal, mdp.R * ~over, -np.inf)
    return DiscreteDP(R, P, mdp.gamma).solve("policy_iteration").v


@pytest.mark.dev
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("gamma", [0.0, 0.5, 0.95, 0.99])
def test_random_mdps_agree_with_quantecon(solver, gamma):
    for seed, (states, actions) in enumerate([(1, 3), (7, 7), (30, 2), (60, 9)]):
        for spread in (1.0, 0.02):
            mdp = random_mdp(seed, states, actions, gamma, spread)
            assert_solves(solver, mdp, quantecon_value(mdp))


def gymnasium_mdp(name, gamma):
    import gymnasium

    return mdp_from_outcomes(gymnasium.make(name).unwrapped.P, gamma)


@pytest.mark.dev
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", ["FrozenLake8x8", "CliffWalking", "Taxi"])
@pytest.mark.filterwarnings("ignore:.*latest versioned environment")
def test_gymnasium_tables_agree_with_quantecon(solver, name):
    mdp = gymnasium_mdp(name, 0.99)
    assert_solves(solver, mdp, quantecon_value(mdp))


@pytest.mark.dev
@pytest.mark.parametrize("solver", UNDISCOUNTED)
@pytest.mark.parametrize(
    "name, state, value",
    [
        ("FrozenLake8x8", 0, 1),  # With time enough, no hole need ever be risked.
        ("CliffWalking", 36, -13),  # Up, eleven steps along the edge, and down.
        ("Taxi", 16, 20),  # The passenger is on board, and at the destination.
    ],
)
@pytest.mark.filterwarnings("ignore:.*latest versioned environment")
def test_gymnasium_tables_with_no_discount(solver, name, state, value):
    mdp = gymnasium_mdp(name, 1.0)
    V, policy = solver(mdp)
    assert V[state] == pytest.approx(value, abs=1e-6)
    expect_optimal(mdp, policy, V)
