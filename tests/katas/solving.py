"""What is asked of every solver's (V, policy)."""

from checker import oracle
from checker.expect import Mismatch, expect, expect_optimal, numbers, pair, passes
from checker.strategies.solvers import discounted, forked_roads, high_stakes


def expect_solution(result, mdp, V_star=None, *, tol=1e-6, policy_tol=1e-6):
    """Unless it is given, V* comes from the oracle, which tries every policy of a tiny MDP."""
    V, policy = pair(result, "(V, policy)")
    if V is None:
        raise Mismatch("V, the first of the pair, is None.", mistake="wrong-type")
    numbers(V, (mdp.n_states,), name="V, the first of the pair,")
    V_star = oracle.optimal_value(mdp) if V_star is None else V_star
    law = f"V must be within {tol:.2g} of V*, the most that any policy can get from each state."
    V = expect(V, V_star, law, tol=tol)
    expect_optimal(mdp, policy, V_star, tol=policy_tol)
    return V


def expect_over_20_rounds(impl, solver, gamma=1.0):
    """Any solver may be policy iteration inside, and it may start from any policy."""
    for road in forked_roads(20):
        mdp = discounted(road, gamma)
        expect_solution(getattr(impl.patiently(10), solver)(mdp), mdp)


def expect_no_floor(impl, expect_worth):
    """No finite number may stand in for minus infinity.

    `expect_worth(impl, value)` checks a problem whose values are about that. Large values swallow
    a margin such as 1e-9, which is no mistake, so a cost is tried only if as large a gain works.
    """
    for size in (5e3, 5e6, 9e12):
        if passes(expect_worth, impl.patiently(0.2), size):
            expect_worth(impl, -size)


def expect_solver_has_no_floor(impl, solver):
    def expect_worth(impl, value):
        mdp = high_stakes(value)
        expect_solution(getattr(impl, solver)(mdp), mdp, [value], tol=1e-9 * abs(value))

    expect_no_floor(impl, expect_worth)
