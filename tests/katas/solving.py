"""What is asked of every solver's (V, policy)."""

from checker import oracle
from checker.expect import Mismatch, expect, expect_optimal, numbers, pair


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
