"""The truth about small MDPs, by linear algebra and brute force. It never uses `solutions/`."""

import itertools
import math

import numpy as np

from checker.models import MDP, Array

MAX_POLICIES = 256  # Up to here, the best policy is found by trying them all.


def q_values(mdp: MDP, V: Array) -> Array:
    """The right-hand side of the Bellman equation, for each state and action."""
    return np.asarray((mdp.R + mdp.gamma * (mdp.P @ V)) * ~mdp.terminal[:, None])


def best(mdp: MDP, Q: Array) -> Array:
    """Each state's largest Q among its legal actions."""
    return np.asarray(np.where(mdp.legal, Q, -np.inf).max(axis=1))


def uniform(mdp: MDP) -> Array:
    return np.asarray(mdp.legal / mdp.legal.sum(axis=1, keepdims=True))


def greedy(mdp: MDP, Q: Array) -> Array:
    """The policy that takes each state's first best legal action."""
    return np.asarray(np.eye(mdp.n_actions)[np.where(mdp.legal, Q, -np.inf).argmax(axis=1)])


def flow(mdp: MDP, policy: Array) -> Array:
    """flow[s, t]: the chance that the episode goes on from s to t. Policies may be stacked."""
    return np.asarray(np.einsum("...sa,sat->...st", policy, mdp.P) * ~mdp.terminal[:, None])


def policy_value(mdp: MDP, policy: Array) -> Array:
    """A policy's exact value. At gamma = 1 the policy must end. Policies may be stacked."""
    rewards = (policy * mdp.R).sum(axis=-1) * ~mdp.terminal
    system = np.eye(mdp.n_states) - mdp.gamma * flow(mdp, policy)
    return np.asarray(np.linalg.solve(system, rewards[..., None])[..., 0])


def optimal_value(mdp: MDP) -> Array:
    """V*, where gamma < 1 or every policy ends."""
    options = [np.flatnonzero(row) for row in mdp.legal]
    if math.prod(map(len, options)) <= MAX_POLICIES:
        every_policy = np.eye(mdp.n_actions)[np.array(list(itertools.product(*options)))]
        return np.asarray(policy_value(mdp, every_policy).max(axis=0))
    V = policy_value(mdp, uniform(mdp))
    while True:
        better = policy_value(mdp, greedy(mdp, q_values(mdp, V)))
        if (better <= V + 1e-12 * (1 + abs(V))).all():
            return better
        V = better


def horizon(mdp: MDP) -> float:
    """The most (discounted) steps that any policy can expect: how far errors can pile up."""
    if mdp.gamma < 1:
        return 1 / (1 - mdp.gamma)
    clock = MDP(mdp.P, np.ones_like(mdp.R), 1.0, mdp.terminal, mdp.legal)
    return max(1.0, float(optimal_value(clock).max()))


def allowed_error(mdp: MDP, V: Array, tol: float) -> float:
    """How far from V a sweep can be when its largest change is below tol, rounding included."""
    return (tol + 1e-13 * max(1.0, float(abs(V).max()))) * horizon(mdp)
