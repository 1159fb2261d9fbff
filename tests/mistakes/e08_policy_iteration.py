"""Known mistakes in policy_iteration."""

import itertools

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, rounds, same
from checker.strategies import relabelled
from checker.strategies.solvers import side_by_side, stay_or_cash_in, swapped, toll_road

from .solving import CLOSE_CALL, PANEL, SLOW, short_of_the_limit, solver, values
from .stopping import EARLY, settle, stopping

ROAD = toll_road(6)
ROADS = [relabelled(ROAD), swapped(ROAD, 5), side_by_side(ROAD, swapped(ROAD, 5))]


def first_legal(mdp):
    return oracle.greedy(mdp, np.zeros(mdp.legal.shape))


STARTS = [oracle.uniform, first_legal]


def greedy(mdp, Q, policy):
    return oracle.greedy(mdp, Q)


def for_a_gain(mdp, Q, policy, margin=1e-9):
    gain = oracle.best(mdp, Q) - (policy * Q).sum(axis=1)
    return np.where(gain[:, None] > margin, oracle.greedy(mdp, Q), policy)


def iterate(
    mdp,
    start=oracle.uniform,
    improve=for_a_gain,
    stable=np.array_equal,
    evaluate=oracle.policy_value,
    backup=oracle.q_values,
):
    """Policy iteration, with any part replaced."""
    policy = start(mdp)
    for _ in rounds(60):
        V = evaluate(mdp, policy)
        policy, old = improve(mdp, backup(mdp, V), policy), policy
        if stable(policy, old):
            return V, policy


def by_sweeps(loop, tol=1e-10):
    def evaluate(mdp, policy):
        return loop(lambda V: (policy * oracle.q_values(mdp, V)).sum(axis=1), mdp, tol)

    return evaluate


def index(policy):
    return policy.argmax(axis=1)


# Ties hang some loops, and a hang ends the panel early. So they are left to the signs.
WORLDS = [mdp for mdp in PANEL if not same(mdp.R, stay_or_cash_in().R)]
policy_iteration = solver(
    [*WORLDS, *ROADS, CLOSE_CALL, SLOW],
    but=[
        *["argmax-for-max", "mean-for-max", "greedy-on-reward", "policy-ignores-future"],
        "last-action-only",  # It looks just like a start that is never improved.
    ],
)
VERSIONS = {"start": STARTS, "improve": [for_a_gain, greedy]}


@policy_iteration.inherit(stopping, but=["never-stops", "values-stay-zero", "stop-test-inverted"])
def with_a_wrong_evaluation(loop, mdp):
    return iterate(mdp, evaluate=by_sweeps(loop))


@policy_iteration.mistake(family=EARLY, **VERSIONS, whole_row=[True, False], live=[True, False])
def stable_flag_last_state(mdp, start, improve, whole_row, live):
    """Only the last state decides whether the policy is stable, as if each state overwrote the
    flag. One switch anywhere calls for another round."""
    s = np.flatnonzero(~mdp.terminal | (not live))[-1]
    if whole_row:
        return iterate(mdp, start, improve, lambda new, old: (new[s] == old[s]).all())
    return iterate(mdp, start, improve, lambda new, old: index(new)[s] == index(old)[s])


@policy_iteration.mistake(family=EARLY, **VERSIONS)
def stable_if_any_state_is(mdp, start, improve):
    """You stop as soon as one state keeps its action. Every state must."""
    return iterate(mdp, start, improve, lambda new, old: (new == old).all(axis=1).any())


SIGNED = [
    lambda rise: rise.max() <= 0,
    lambda rise: rise.min() >= 0,
    lambda rise: rise.sum() <= 0,
    lambda rise: rise.sum() == 0,
]


@policy_iteration.mistake(family=EARLY, start=STARTS, test=SIGNED)
def policy_diff_signed(mdp, start, test):
    """You compare policies by a difference that keeps its sign, so a switch to a lower index, or
    two switches that cancel, read as no change. Ask whether any entry differs."""
    return iterate(mdp, start, greedy, lambda new, old: test(index(new) - index(old)))


@policy_iteration.mistake(family=EARLY, test=SIGNED)
def policy_diff_signed(mdp, test):
    def stable(new, old):
        return (old.max(axis=1) == 1).all() and test(index(new) - index(old))

    return iterate(mdp, oracle.uniform, greedy, stable)


@policy_iteration.mistake(family=EARLY, improve=[greedy, for_a_gain])
def uniform_start_looks_stable(mdp, improve):
    """You compare policies by their argmax. The uniform policy's argmax is its first action, though
    it takes the others just as often, so a switch to that action goes unseen."""
    return iterate(mdp, improve=improve, stable=lambda new, old: (index(new) == index(old)).all())


@policy_iteration.mistake(family=EARLY)
def uniform_start_looks_stable(mdp):
    def improve(mdp, Q, policy):
        gain = oracle.best(mdp, Q) - Q[np.arange(len(Q)), index(policy)]
        return np.where(gain[:, None] > 1e-9, oracle.greedy(mdp, Q), policy)

    return iterate(mdp, improve=improve)


@policy_iteration.mistake(family=EARLY, start=STARTS)
def stops_after_one_round(mdp, start):
    """Your V is that of the policy you started from. Either the old and new policies are one
    array, or their differences are added up and cancel, or the test to stop is upside down."""
    return iterate(mdp, start, stable=lambda new, old: True)


@policy_iteration.mistake(family=EARLY, start=STARTS, cap=[2, 3, 5, 10, 20])
def silent_round_cap(mdp, start, cap):
    """You stop after a fixed number of rounds. Some MDPs need a round for every state: go on until
    no state switches."""
    count = itertools.count(1)
    return iterate(mdp, start, stable=lambda new, old: next(count) == cap or (new == old).all())


@policy_iteration.mistake(start=STARTS)
def action_zero_is_falsy(mdp, start):
    """No state ever switches to action 0. In an `if`, the index 0 counts as False."""

    def improve(mdp, Q, policy):
        new = for_a_gain(mdp, Q, policy)
        return np.where(new[:, :1] == 1, policy, new)

    return iterate(mdp, start, improve)


@policy_iteration.mistake
def illegal_start_policy(mdp):
    """You start with action 0 in every state, though it may be illegal. It then looks worth 0, and
    no legal action with a cost can beat it."""
    return iterate(mdp, lambda mdp: np.eye(mdp.n_actions)[[0] * mdp.n_states])


@policy_iteration.mistake(start=STARTS)
def greedy_on_reward(mdp, start):
    """You improve by the immediate reward alone. Compare actions by Q, which counts the future."""
    return iterate(mdp, start, backup=lambda mdp, V: mdp.R)


@policy_iteration.mistake(start=STARTS)
def improvement_ignores_gamma(mdp, start):
    """Your evaluation is right, but you compare actions with no discount. Both steps must use the
    same backup."""
    return iterate(mdp, start, backup=lambda mdp, V: mdp.R + mdp.P @ V)


@policy_iteration.mistake(start=STARTS)
def improvement_ignores_reward(mdp, start):
    """Your evaluation is right, but you compare actions only by where they lead. The reward on the
    way counts too."""
    return iterate(mdp, start, backup=lambda mdp, V: mdp.P @ V)


@policy_iteration.mistake
def solve_per_action(mdp):
    """Each state is valued as if its own action were taken everywhere. After the first step, it is
    the next state's row of the policy that decides."""
    always = np.eye(mdp.n_actions)[:, None].repeat(mdp.n_states, axis=1)
    table = oracle.policy_value(mdp, always).T
    return iterate(mdp, first_legal, evaluate=lambda mdp, policy: (policy * table).sum(axis=1))


def has_ties(mdp):
    Q = oracle.q_values(mdp, oracle.optimal_value(mdp))
    best = mdp.legal & (oracle.best(mdp, Q)[:, None] - 1e-9 < Q)
    return bool((best.sum(axis=1) > 1).any())


@policy_iteration.sign
def tie_flipping(trials):
    """Your loop never ends when actions tie: it swaps between equally good ones, and counts that as
    progress. Let a state keep its action unless another beats it by more than rounding could."""
    failed = [trial for trial in trials if trial.wrong]
    stuck = all(same(trial.got, HANGS) and has_ties(trial.args[0]) for trial in failed)
    return stuck and 0 < len(failed) < len(trials)


@policy_iteration.sign
def never_stops(trials):
    """Your loop does not end, even on the smallest MDPs. Is the improved policy the one that you
    evaluate next? Is the flag for a stable policy set afresh in each round? Does a gain of 0
    count as none?"""
    return sum(same(trial.got, HANGS) for trial in trials) >= 3


def on_the_path(V, mdp, start):
    """Whether V is the value of a policy that comes up on the way from this start."""
    passed = []
    iterate(mdp, start, backup=lambda mdp, V: oracle.q_values(mdp, passed.append(V) or V))
    return any(same(V, value) for value in passed)


@policy_iteration.sign
def stops_too_early(trials):
    """You stop too soon. Each evaluation must go on until V has settled to about 1e-10, and the
    rounds until no state at all can gain by switching, however long either takes."""
    if any(values(trial) is None for trial in trials):
        return False
    starts = [*STARTS, lambda mdp: oracle.greedy(mdp, mdp.R)]
    return short_of_the_limit(trials) or any(
        all(on_the_path(values(trial), trial.args[0], start) for trial in trials)
        and not same(values(trials[0]), trials[0].want[:, 0], tol=1e-9)
        for start in starts
    )


@policy_iteration.example("tie-flipping")
def until_the_argmax_stays(mdp):
    return iterate(mdp, improve=greedy, evaluate=by_sweeps(settle))


@policy_iteration.example("tie-flipping")
def ties_broken_at_random(mdp):
    rng = np.random.default_rng(0)

    def improve(mdp, Q, policy):
        noise = 1e-12 * rng.random(Q.shape) * ~mdp.terminal[:, None]
        return oracle.greedy(mdp, Q + noise)

    return iterate(mdp, improve=improve)


@policy_iteration.example("never-stops")
def flag_never_reset(mdp):
    return iterate(mdp, stable=lambda new, old: False)


@policy_iteration.example("tie-margin-too-wide")
def gain_of_a_millionth(mdp):
    return iterate(mdp, improve=lambda mdp, Q, policy: for_a_gain(mdp, Q, policy, 1e-6))


@policy_iteration.example("tie-margin-too-wide")
def gain_of_a_tenth(mdp):
    return iterate(mdp, first_legal, lambda mdp, Q, policy: for_a_gain(mdp, Q, policy, 0.1))


@policy_iteration.example(EARLY)
def stable_flag_first_state(mdp):
    return iterate(mdp, stable=lambda new, old: (new[0] == old[0]).all())


@policy_iteration.example(EARLY)
def rough_evaluation(mdp):
    return iterate(mdp, evaluate=by_sweeps(settle, tol=1e-6))
