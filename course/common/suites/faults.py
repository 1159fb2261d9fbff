"""What the wrong versions do, where no catalogue has it already."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from checker import oracle
from checker.mistakes.steps import Function
from checker.models import MDP, Array
from course.common.suites.right import roughly
from course.common.suites.versions import solved

SLIGHT = 0.004  # An error that a margin of 0.01 hides, and that the lessons' margins are far below.


def nearly_sure(mdp: MDP, choices: Array) -> Array:
    return np.asarray(0.9 * np.eye(mdp.n_actions)[choices] + 0.1 * oracle.uniform(mdp))


def plus_and_minus(among: Array) -> Array:
    """Rows that sum to 0: 1 at the first of the marked actions, and -1 at the second if any."""
    rank = among * among.cumsum(axis=1)
    return np.asarray((1.0 * (rank == 1) - (rank == 2)) * (rank.max(axis=1, keepdims=True) > 1))


def tilted(amount: float, mdp: MDP) -> Array:
    """The uniform policy, with this share of one legal action's probability given to another."""
    return np.asarray(oracle.uniform(mdp) * (1 + amount * plus_and_minus(mdp.legal)))


def others_cancel(mdp: MDP, choices: Array) -> Array:
    policy = np.eye(mdp.n_actions)[choices]
    return np.asarray(policy + plus_and_minus(mdp.legal & (policy == 0)))


def as_good_as_best(mdp: MDP, Q: Array) -> Array:
    return np.asarray(abs(Q - oracle.best(mdp, Q)[:, None]) < 1e-12)


def ties_cancel(mdp: MDP, Q: Array) -> Array:
    """Two best actions get 2 and -1, which breaks no law but that of the sign."""
    return np.asarray(oracle.greedy(mdp, Q) + plus_and_minus(mdp.legal & as_good_as_best(mdp, Q)))


def illegal_ties(mdp: MDP, Q: Array) -> Array:
    tied = ~mdp.legal & as_good_as_best(mdp, Q)
    illegal = np.eye(mdp.n_actions)[tied.argmax(axis=1)]
    return np.where(tied.any(axis=1, keepdims=True), illegal, oracle.greedy(mdp, Q))


def future_after_the_end(mdp: MDP, V: Array) -> Array:
    return np.where(mdp.terminal[:, None], mdp.gamma * mdp.P @ V, oracle.q_values(mdp, V))


def unending(mdp: MDP) -> MDP:
    return replace(mdp, terminal=mdp.terminal * (mdp.gamma > 0.9999))


def negated_V(mdp: MDP, policy: Array, *_: float) -> Array:
    return -oracle.policy_value(mdp, policy)


def late_rewards(mdp: MDP) -> MDP:
    return replace(mdp, R=mdp.gamma * mdp.R)


def with_policy(mdp: MDP, V: Array) -> tuple[Array, Array]:
    return V, oracle.greedy(mdp, oracle.q_values(mdp, V))


def cleared_afterwards(mdp: MDP, policy: Array, *_: float) -> Array:
    return np.asarray(oracle.policy_value(unending(mdp), policy) * ~mdp.terminal)


def capped_sweeps(mdp: MDP, tol: float = 0) -> tuple[Array, Array]:
    R, P = np.where(mdp.legal, mdp.R, -np.inf), mdp.gamma * mdp.P
    V = np.zeros(mdp.n_states)
    for _ in range(300):
        V = np.where(mdp.terminal, 0, (R + P @ V).max(axis=1))
    return with_policy(mdp, V)


def nearly_solved(mdp: MDP, *_: float) -> tuple[Array, Array]:
    V, policy = solved(mdp)
    return roughly(mdp, V, SLIGHT), policy


def nearly_evaluated(mdp: MDP, policy: Array, *_: float) -> Array:
    return roughly(mdp, oracle.policy_value(mdp, policy), SLIGHT)


def illegal_pays_nothing(mdp: MDP, *_: float) -> tuple[Array, Array]:
    """An illegal action's Q of 0 competes, as if it ended the episode."""
    P = np.pad(mdp.P, [(0, 1), (0, 0), (0, 1)])
    P[..., -1] = np.pad(~mdp.legal, [(0, 1), (0, 0)], constant_values=True)
    R, terminal = np.pad(mdp.R, [(0, 1), (0, 0)]), np.append(mdp.terminal, True)
    return with_policy(mdp, solved(MDP(P, R, mdp.gamma, terminal))[0][:-1])


def one_round(mdp: MDP) -> tuple[Array, Array]:
    policy = oracle.uniform(mdp)
    return oracle.policy_value(mdp, policy), policy


def unmasked(mdp: MDP, Q: Array) -> Array:
    """An illegal action is taken where it is clearly ahead."""
    ahead = oracle.best(mdp, Q) < Q.max(axis=1) - 1e-6
    return np.where(ahead[:, None], np.eye(mdp.n_actions)[Q.argmax(axis=1)], oracle.greedy(mdp, Q))


def choosing(rule: Callable[[MDP, Array], Array]) -> Function:
    """A solver with the right V, whose policy comes from the right Q by this rule."""
    return lambda mdp, *_: (V := solved(mdp)[0], rule(mdp, oracle.q_values(mdp, V)))


def ignoring_rewards(mdp: MDP, *_: float) -> tuple[Array, Array]:
    V = solved(mdp)[0]
    return V, oracle.greedy(mdp, mdp.P @ V)
