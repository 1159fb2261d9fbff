"""Modified policy iteration: stop early, with a guarantee.

A sweep of value iteration looks at every action. A sweep for one fixed action in each state costs
A times less, yet carries value just as far. So mix the two (Puterman, Markov Decision Processes,
sections 6.5 and 6.6). Start from zeros, and repeat:

    1. Improve: one optimality sweep takes V to `best`, and gives each state's greedy action.
    2. Stop if the bounds below are close enough.
    3. Evaluate in part: from `best`, do `sweeps` sweeps with those actions. That is the next V.

When to stop? Let low and high be the smallest and the largest entry of best - V. An optimality
sweep keeps order, and adding c to every value adds gamma * c to its result. So a further one would
change each value by between gamma * low and gamma * high, the next by between gamma ** 2 * low and
gamma ** 2 * high, and so on all the way to V*. Add them up, with k = gamma / (1 - gamma):

    best + k * low  <=  V*  <=  best + k * high

The midpoint, best + k * (low + high) / 2, is within k * (high - low) / 2 of V*. Once that is at
most tol, return the midpoint. The changes need not be small, only alike, and that comes far sooner.

Terminal states fit in, as states that stay put and pay nothing. Their change is 0, and it counts
towards low and high. Their value is known, so leave it at 0 when you move to the midpoint.

One state pays 1 for ever, at gamma = 0.99. The first sweep gives best = 1, so low = high = 1, and
the bounds already meet at 1 + 99 * 1. Value iteration takes 2,300 sweeps to get there.

>>> V, policy = modified_policy_iteration(MDP(P=[[[1]]], R=[[1]], gamma=0.99))
>>> print(V.round(6))
[100.]
>>> from checker.models import chain
>>> V, policy = modified_policy_iteration(chain())
>>> print(V.round(6), policy[:2].argmax(axis=1))
[0.9 1.  0. ] [1 1]

For step 3, mdp.P[np.arange(S), choices] is the (S, S) table of the chosen actions. Those three
steps are all that you need. (The reference solution also skips needless work.)
"""

import numpy as np

from checker.models import MDP, Array


def modified_policy_iteration(
    mdp: MDP, sweeps: int = 12, tol: float = 1e-10
) -> tuple[Array, Array]:
    """(V, policy): V, shape (S,), within tol of V*, and a policy, shape (S, A), greedy for it.

    The greedy actions of the last optimality sweep will do as the policy.
    `sweeps`, 1 or more, is the most evaluation sweeps in a round. It changes how long this takes,
    but never how accurate it is. Set no limit on the rounds. You are given gamma < 1.
    """
    if mdp.gamma == 1:
        raise ValueError("the bounds on V* need gamma < 1: use policy_iteration or value_iteration")
    states, k = np.arange(mdp.n_states), mdp.gamma / (1 - mdp.gamma)
    R = np.where(mdp.legal, mdp.R * ~mdp.terminal[:, None], -np.inf)
    discount = mdp.gamma * ~mdp.terminal
    V, Q = np.zeros(mdp.n_states), R
    choices = Q.argmax(axis=1)
    T = mdp.P[states, choices]
    seen = set()
    while (key := hash(V.tobytes())) not in seen:  # Only rounding can bring a V back.
        seen.add(key)
        best = Q[states, choices]
        change = best - V
        low, high = change.min(), change.max()
        # Changes that differ only in their last digits are as alike as they can get.
        if k * (high - low) / 2 <= tol or high - low <= 4 * np.spacing(abs(best).max()):
            V = best + k * (low + high) / 2 * ~mdp.terminal
            break
        V, old = _partial_value(R[states, choices], T, discount, best, sweeps, tol / k), V
        Q = _next_Q(mdp, R, discount[:, None], Q, V, V - old)
        choices, before = Q.argmax(axis=1), choices
        switched = np.flatnonzero(choices != before)
        T[switched] = mdp.P[switched, choices[switched]]
    return V, np.eye(mdp.n_actions)[choices]


def _partial_value(
    r: Array, T: Array, discount: Array, V: Array, sweeps: int, alike: float
) -> Array:
    """Sweep with fixed actions, but no longer than it takes for the changes to be alike."""
    for sweep in range(1, sweeps + 1):
        V, old = r + discount * T.dot(V), V
        if sweep % 3 == 0 and (change := V - old).max() - change.min() <= alike:
            break
    return V


def _next_Q(mdp: MDP, R: Array, discount: Array, Q: Array, V: Array, moved: Array) -> Array:
    """The Q of the new V, wherever an action may be the best. Elsewhere, a bound from above.

    Each Q has moved by gamma times a mean of `moved`, so an action that was far behind still is.
    Reading P is the main cost, and once V has nearly settled this skips most of it.
    """
    if mdp.P.size > 100_000:  # A smaller P is quicker to read than to sort out.
        least, most = discount * moved.min(), discount * moved.max()
        s, a = np.nonzero(Q + most >= Q.max(axis=1, keepdims=True) + least)
        if len(s) < Q.size / 4:  # Picking out more rows is slower than reading them all.
            new: Array = Q + most
            new[s, a] = R[s, a] + discount[s, 0] * mdp.P[s, a].dot(V)
            return new
    future = mdp.P.reshape(Q.size, -1).dot(V).reshape(Q.shape)
    return np.asarray(R + discount * future)
