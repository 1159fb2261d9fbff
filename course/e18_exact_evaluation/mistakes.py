"""Known mistakes in exact_evaluation."""

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, Catalogue, Identity, Trial, each, only_when, same, step
from checker.mistakes.catalogues import backup
from checker.mistakes.catalogues.arrays import is_last, only
from checker.mistakes.catalogues.stopping import low_precision
from checker.mistakes.catalogues.worlds import UNDISCOUNTED, WORLDS, some_policy
from checker.mistakes.steps import Function
from checker.models import MDP, Array, chain
from course.e04_evaluation.mistakes import one_action_at_a_time


@step
def evaluate(mdp: MDP, policy: Array) -> Array:
    policy = backup.weights(policy)
    T = steps(for_steps(policy), backup.transitions(mdp.P))
    T, r = cleared(mdp.terminal, T, (for_rewards(policy) * backup.rewards(mdp)).sum(axis=1))
    return finished(mdp.terminal, solved(system(backup.discount(mdp.gamma), T), r))


evaluate.mistakes(
    solve_per_action=one_action_at_a_time,
    gamma_on_reward=lambda mdp, policy: mdp.gamma * evaluate(mdp, policy),
)


@step
def steps(policy: Array, P: Array) -> Array:
    return np.einsum("sa,sat->st", policy, P)


steps.mistakes(transition_transposed=lambda policy, P: steps(policy, P).T)

# The policy weights the steps and the rewards, and may be wrong for only one of them.
for_steps, for_rewards = Identity[Array](), Identity[Array]()
EVEN: list[Function] = [np.ones_like, lambda policy: np.ones_like(policy) / policy.shape[1]]
for_steps.mistakes(future_not_weighted=EVEN, last_action_only=lambda p: only(p, -1, 1))
for_rewards.mistakes(reward_not_weighted=EVEN, last_action_only=lambda p: only(p, -1, 1))


@step
def cleared(terminal: Array, T: Array, r: Array) -> tuple[Array, Array]:
    return T * ~terminal[:, None], r * ~terminal


cleared.mistakes(
    terminal_leak=[lambda end, T, r: (T, r), lambda end, T, r: (T, r * ~end)],
    terminal_keeps_reward=lambda end, T, r: (T * ~end[:, None], r),
    terminal_column_cleared=[
        lambda end, T, r: (T * ~end, r),
        lambda end, T, r: (T * ~end, r * ~end),
    ],
    last_state_taken_as_terminal=lambda end, T, r: cleared(is_last(len(r)), T, r),
)


@step
def system(gamma: float, T: Array) -> Array:
    return np.eye(len(T)) - gamma * T


system.mistakes(
    self_loop_overwritten=lambda gamma, T: system(gamma, T * (1 - np.eye(len(T)))),
    future_subtracted=lambda gamma, T: system(-gamma, T),
    one_for_identity=lambda gamma, T: 1 - gamma * T,
    identity_omitted=each([1, -1], lambda sign, gamma, T: sign * gamma * T),
    transition_transposed=lambda gamma, T: system(gamma, T.T),
    gamma_on_identity=[
        lambda gamma, T: gamma * system(1, T),
        lambda gamma, T: gamma * np.eye(len(T)) - T,
    ],
    sign_flipped=lambda gamma, T: -system(gamma, T),
)


@step
def solved(M: Array, r: Array) -> Array:
    return np.linalg.solve(M, r)


solved.mistakes(
    multiplied_not_solved=lambda M, r: M @ r,
    entrywise_product=[
        lambda M, r: np.linalg.inv(M) * r,
        lambda M, r: r / M,
        lambda M, r: 1 / M @ r,
    ],
    stops_after_one_sweep=lambda M, r: r,
)


@step
def finished(terminal: Array, V: Array) -> Array:
    return V


finished.style(lambda terminal, V: V * ~terminal, matters_to=[cleared])
finished.mistakes(
    terminal_states_dropped=lambda terminal, V: V[~terminal],
    column_returned=lambda terminal, V: V[:, None],
)


def terminal_equation_missing(trials: list[Trial]) -> bool:
    singular = all(trial.says("ingular") for trial in trials if trial.wrong)
    return singular and only_when(trials, lambda mdp, policy: mdp.terminal.any())


def not_exact(trials: list[Trial]) -> bool:
    first, *panel = trials
    close = all(same(trial.got, trial.want, tol=1e-3) for trial in panel)
    return close and (first.got is HANGS or first.shaped)


exact_evaluation = Catalogue(
    oracle.policy_value,
    [(mdp, some_policy(mdp)) for mdp in [*WORLDS, UNDISCOUNTED, chain(gamma=1)]],
    model=evaluate,
    without=["rewards-negated"],
    signs=[terminal_equation_missing, low_precision, not_exact],
)
