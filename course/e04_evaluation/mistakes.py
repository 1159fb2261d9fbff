"""Known mistakes in evaluation_sweep and policy_evaluation."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, each, step
from checker.mistakes.catalogues import stopping
from checker.mistakes.catalogues.backup import average, q_values, swept
from checker.mistakes.catalogues.worlds import UNDISCOUNTED, WORLDS, some_policy, some_values
from checker.models import MDP, Array


def sweep(mdp: MDP, policy: Array, V: Array) -> Array:
    return swept(lambda V: backed_up(mdp, policy, V), V)


@step
def backed_up(mdp: MDP, policy: Array, V: Array) -> Array:
    return average(q_values(mdp, V), policy)


def half_weighted(how: tuple[str, str], mdp: MDP, policy: Array, V: Array) -> Array:
    """The reward and the future are each pooled over the actions in a way of their own."""
    now = q_values(mdp, 0 * V)
    pools = {"policy": policy, "sum": 1, "mean": 1 / mdp.n_actions}
    return (pools[how[0]] * now + pools[how[1]] * (q_values(mdp, V) - now)).sum(axis=1)


backed_up.mistakes(
    reward_not_weighted=each([("sum", "policy"), ("mean", "policy")], half_weighted),
    future_not_weighted=each([("policy", "sum"), ("policy", "mean")], half_weighted),
    transition_transposed=[
        lambda mdp, pi, V: backed_up(mdp, pi, 0 * V) + mdp.gamma * V @ oracle.flow(mdp, pi),
        lambda mdp, pi, V: (
            backed_up(mdp, pi, 0 * V)
            + mdp.gamma * np.einsum("s,sa,sat->t", V, pi, mdp.P) * ~mdp.terminal
        ),
    ],
)


@step
def evaluate(mdp: MDP, policy: Array, tol: float) -> Array:
    return stopping.settle(lambda V: backed_up(mdp, policy, V), mdp, tol)


def one_action_at_a_time(mdp: MDP, policy: Array, *_: float) -> Array:
    constant = np.eye(mdp.n_actions)[:, None].repeat(mdp.n_states, axis=1)
    return (policy * oracle.policy_value(mdp, constant).T).sum(axis=1)


evaluate.mistakes(solve_per_action=one_action_at_a_time)

evaluation_sweep = Catalogue(
    sweep, [(mdp, some_policy(mdp), some_values(mdp)) for mdp in [*WORLDS, UNDISCOUNTED]]
)
policy_evaluation = Catalogue(
    lambda mdp, policy, tol=0: oracle.policy_value(mdp, policy),
    [(mdp, some_policy(mdp)) for mdp in [*WORLDS, UNDISCOUNTED, *stopping.LOOPS]],
    model=lambda mdp, policy, tol=1e-10: evaluate(mdp, policy, tol),
    without=stopping.ONE_SWEEP_ONLY,
    signs=[*stopping.SIGNS, stopping.threshold_vanishes, stopping.never_stops],
)
