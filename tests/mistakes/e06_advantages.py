"""Known mistakes in advantages and check_zero_advantage."""

import numpy as np

from checker.mistakes import Catalogue

from .e05_q_values import TABLES, weighted_mean


def centred(Q, V):
    return Q - V[:, None]


advantages = Catalogue(centred, [(Q, weighted_mean(Q, policy)) for Q, policy in TABLES])


@advantages.mistake
def advantage_no_baseline(Q, V):
    """You return Q itself. An advantage is measured from the value of its state."""
    return Q


@advantages.mistake
def advantage_broadcast(Q, V):
    """V is lined up with the actions, so an entry loses some other state's value. NumPy matches the
    last axes of two arrays, so one number for each row must be made a column."""
    return Q - V


@advantages.mistake
def advantage_broadcast(Q, V):
    return np.array([[row[a] - V[a] for a in range(len(row))] for row in Q])


@advantages.mistake
def advantage_broadcast(Q, V):
    return Q - V[:, None, None]


@advantages.mistake
def advantage_broadcast(Q, V):
    return Q - V if len(V) == Q.shape[1] else centred(Q, V)


@advantages.mistake(pool=[lambda Q, V: V.mean(), lambda Q, V: Q.mean(), lambda Q, V: Q.mean(0)])
def advantage_pooled_baseline(Q, V, pool):
    """You subtract an average over all the states. Each state is measured from its own value."""
    return Q - pool(Q, V)


@advantages.mistake(pool=[np.max, np.mean, np.min])
def advantage_wrong_baseline(Q, V, pool):
    """You measure from the best, the worst or the plain mean of a state's Q. The baseline is V,
    which is passed in: the mean under the policy."""
    return Q - pool(Q, axis=1, keepdims=True)


@advantages.mistake
def advantage_sign_flipped(Q, V):
    """Your signs are reversed. An action that beats its state's value has a positive advantage."""
    return V[:, None] - Q


@advantages.mistake
def baseline_added(Q, V):
    """V is added to Q. An advantage is their difference."""
    return Q + V[:, None]


@advantages.mistake(state=[0, -1])
def one_baseline_for_all(Q, V, state):
    """Every row loses the same state's value. Each row has a state of its own."""
    return Q - V[state]


@advantages.example("sign-lost")
def distance(Q, V):
    return abs(centred(Q, V))


@advantages.example("clipped-at-zero")
def gains_only(Q, V):
    return np.maximum(centred(Q, V), 0)


def is_zero(A, policy, tol=1e-8):
    return bool((abs(weighted_mean(A, policy)) <= tol).all())


def case(*means, tol=1e-8, row=(-3.0, 1.0), weights=(0.25, 0.75)):
    """Arguments that give each state this weighted mean."""
    return np.array([row]) + np.array(means)[:, None], np.tile(weights, (len(means), 1)), tol


EVEN = {"row": (-1.0, 1.0), "weights": (0.5, 0.5)}

# An answer is a single bit, so it takes many cases to tell these mistakes apart.
check_zero_advantage = Catalogue(
    is_zero,
    [
        *(case(*means) for means in [(0,), (0, 0), (0, 0, 0), (1,), (-1,), (1, -1), (-1, 1)]),
        *(case(*means) for means in [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, -1, 0), (1, 1)]),
        *(case(*means, **EVEN) for means in [(0,), (0, 0), (1,), (1, -1), (0, 1), (1, 0)]),
        *(case(*means, row=(0.0, 0.0)) for means in [(0, 0), (1e-9,), (1, -1)]),
        case(0, row=(0.0, 5.0), weights=(1.0, 0.0)),
        case(1, row=(-2.0, 0.0), weights=(0.25, 0.75)),
        *(case(size) for size in [1e-9, 3e-8, 3e-6, 3e-4, 3e-2]),
        *(case(*means, tol=0.1) for means in [(0.09,), (0.09, 0.09), (0.11, 0), (0.11,), (0.3,)]),
        *(case(*means, tol=0.1) for means in [(0.09, -0.09), (0.06, 0.06), (0.09, -0.15)]),
        case(1e-10, tol=1e-11),
    ],
)
mistake = check_zero_advantage.mistake


@mistake(pool=[np.mean, np.sum])
def policy_ignored(A, policy, tol=1e-8, pool=None):
    """You test the plain sum or mean of each row. It is the mean under the policy that is 0."""
    return bool((abs(pool(A, axis=1)) <= tol).all())


@mistake(weighted=[False, True])
def each_advantage_tested(A, policy, tol=1e-8, weighted=None):
    """You ask each advantage to be 0. Good and bad actions are not 0: they cancel in the mean."""
    return bool((abs(A * (policy if weighted else 1)) <= tol).all())


@mistake
def each_advantage_tested(A, policy, tol=1e-8):
    return is_zero(abs(A), policy, tol)


@mistake(sign=[1, -1])
def check_no_abs(A, policy, tol=1e-8, sign=None):
    """A mean that is far from 0 passes if it lies on one side. Test its size, whatever its sign."""
    return bool((sign * weighted_mean(A, policy) <= tol).all())


@mistake
def check_no_abs(A, policy, tol=1e-8):
    return bool(abs(weighted_mean(A, policy).max()) <= tol)


@mistake(pool=[np.mean, np.sum])
def states_pooled(A, policy, tol=1e-8, pool=None):
    """You test all the states together, so one can make up for another. Each must pass alone."""
    return bool(abs(pool(weighted_mean(A, policy))) <= tol)


@mistake(pool=[np.mean, np.sum, np.linalg.norm])
def states_pooled(A, policy, tol=1e-8, pool=None):
    return bool(pool(abs(weighted_mean(A, policy))) <= tol)


@mistake
def total_not_reset(A, policy, tol=1e-8):
    """Each state's sum starts from the previous state's. Start every state from zero."""
    return bool((abs(weighted_mean(A, policy).cumsum()) <= tol).all())


@mistake
def sum_over_states(A, policy, tol=1e-8):
    """You add up each column, over the states. A state's mean adds up its own row."""
    return bool((abs((policy * A).sum(axis=0)) <= tol).all())


@mistake
def any_state_suffices(A, policy, tol=1e-8):
    """One good state is enough to pass. Every state must be good."""
    return bool((abs(weighted_mean(A, policy)) <= tol).any())


@mistake(state=[0, -1])
def one_state_only(A, policy, tol=1e-8, state=None):
    """One state alone decides, the first or the last. The answer is True only after all pass."""
    return bool(abs(weighted_mean(A, policy)[state]) <= tol)


@mistake(fixed=[1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1])
def tolerance_too_loose(A, policy, tol=1e-8, fixed=None):
    """You allow a fixed, loose error, so a wrong advantage passes. Keep to the tol passed in."""
    return is_zero(A, policy, fixed)


@mistake(fixed=[1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2])
def tolerance_too_loose(A, policy, tol=1e-8, fixed=None):
    """You allow more than tol, so a wrong advantage passes. Keep to tol, whose default is 1e-8."""
    return is_zero(A, policy, max(tol, fixed))


@mistake
def tol_ignored(A, policy, tol=1e-8):
    """You always allow 1e-8, as np.allclose does unless its `atol` is set. Use the given tol."""
    return is_zero(A, policy)


@mistake
def exact_zero_demanded(A, policy, tol=1e-8):
    """You ask for exactly 0, which rounding seldom leaves. Allow an error of tol."""
    return is_zero(A, policy, 0)


@mistake
def mean_over_actions_twice(A, policy, tol=1e-8):
    """You weight by the policy and then divide by the number of actions, so too much passes. The
    weights already sum to 1."""
    return is_zero(A / A.shape[1], policy, tol)


@mistake
def answer_inverted(A, policy, tol=1e-8):
    """You say True where the check fails, and False where it passes."""
    return not is_zero(A, policy, tol)


@mistake
def answer_for_each_state(A, policy, tol=1e-8):
    """You give an answer for each state. One True or False is wanted, for them all."""
    return abs(weighted_mean(A, policy)) <= tol


@mistake(answer=[False, True])
def constant_answer(A, policy, tol=1e-8, answer=None):
    """Your answer is the same whatever the arguments are."""
    return answer
