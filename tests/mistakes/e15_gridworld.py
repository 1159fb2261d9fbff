"""Known mistakes in proper_policy_iteration. The rest are in grids.py and proper_policies.py."""

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, Catalogue, rounds, same
from checker.models import MDP
from checker.oracle.episodes import gridworld, least_cost
from checker.strategies.episodes import shortcuts, trail

from .grids import gridworld_mdp  # noqa: F401
from .proper_policies import backwards, barred, proper_policy  # noqa: F401


def value(mdp, policy):
    mdp.require_finite(policy)
    return oracle.policy_value(mdp, policy)


def solved(mdp):
    V = least_cost(mdp)
    return V, oracle.greedy(mdp, oracle.q_values(mdp, V))


def both_values(result, mdp):
    """V, then the policy's exact value, or ones if it does not end."""
    V, policy = (np.asarray(part, float) for part in result)
    assert V.shape == (mdp.n_states,) and policy.shape == mdp.legal.shape
    return [V, value(mdp, policy) if mdp.ends(policy).all() else np.ones_like(V)]


def iterate(mdp, policy, limit=None, margin=1e-9, evaluate=value):
    for done in rounds(30):
        V = evaluate(mdp, policy)
        Q = oracle.q_values(mdp, V)
        gains = oracle.best(mdp, Q) > (policy * Q).sum(axis=1) + margin
        if not gains.any() or done == limit:
            return V, policy
        policy = np.where(gains[:, None], oracle.greedy(mdp, Q), policy)


# Every policy ends in the first three.
SAFE = [shortcuts(1, gain=0.5), shortcuts(4, gain=0.5), barred(shortcuts(2, gain=0.25))]
TRAPS = [trail([0, 1, 2]), trail([1, 0], chance=0.25), gridworld(2, 3, slip=0.5)]

proper_policy_iteration = Catalogue(
    solved, [(mdp,) for mdp in [*SAFE, *TRAPS]], view=both_values, ties=True
)
mistake = proper_policy_iteration.mistake
sign, example = proper_policy_iteration.sign, proper_policy_iteration.example


@mistake(gamma=[0.9, 0.95, 0.99, 0.999, 0.9999, 0.99999])
def discount_added(mdp, gamma):
    """You discount. That does give every policy a value, but it answers another question."""
    faint = MDP(mdp.P, mdp.R, gamma, mdp.terminal, mdp.legal)
    return iterate(faint, backwards(mdp))


@mistake
def cost_not_negative(mdp):
    """Your V counts the cost. A value is a sum of rewards, so here it is negative."""
    V, policy = solved(mdp)
    return -V, policy


@mistake
def random_walk_value(mdp):
    """Your V is that of a random walk. That is a proper start, but the policy must then be improved
    and evaluated again, until nothing is gained."""
    V = value(mdp, oracle.uniform(mdp))
    return V, oracle.greedy(mdp, oracle.q_values(mdp, V))


def stuck(trial):
    return trial.got is HANGS or any(
        word in str(trial.result) for word in ("never ends", "ingular")
    )


@sign
def improper_start_policy(trials):
    """Your solver is right where every policy ends, and stuck where some don't: it evaluates a
    policy that never ends, which has no value. Start from one that is proper."""
    return not any(trial.wrong for trial in trials[1:3]) and stuck(trials[4])


@example("improper-start-policy")
def from_the_first_action(mdp):
    return iterate(mdp, backwards(mdp, passes=0))


@example("improper-start-policy")
def from_the_cheapest_action(mdp):
    return iterate(mdp, oracle.greedy(mdp, mdp.R))


@sign
def illegal_q_left_zero(trials):
    """Your solver is wrong only where some action is illegal. Every real Q is negative here, so the
    0 of an illegal action looks best: leave those out of the maximum."""
    return trials[3].wrong and not any(t.wrong and t.args[0].legal.all() for t in trials)


@example("illegal-q-left-zero")
def every_action_compared(mdp):
    V = least_cost(mdp)
    return V, np.eye(mdp.n_actions)[oracle.q_values(mdp, V).argmax(axis=1)]


def answered(trials):
    return all(np.shape(t.got) == t.want.shape and np.ndim(t.result[1]) == 2 for t in trials)


@sign
def choices_not_policy(trials):
    """You return one action for each state. A policy is a table of probabilities, with a row for
    each state and a column for each action: see e02."""
    return all(np.shape(t.got) == t.want.shape and np.ndim(t.result[1]) == 1 for t in trials)


@example("choices-not-policy")
def with_a_list_of_actions(mdp):
    V, policy = solved(mdp)
    return V, policy.argmax(axis=1)


@sign
def tie_flipping(trials):
    """Your solver never stops where many actions tie. Rounding makes now one and now
    another look best: switch only for a real gain."""
    return trials[0].got is HANGS and not any(trial.wrong for trial in trials[1:6])


@sign
def tie_margin_too_wide(trials):
    """You pass over an action that is slightly better. Allow only for rounding: 1e-8 at most."""
    if not answered(trials) or any(trial.wrong for trial in trials[1:]):
        return False
    (V, earned), V_star = trials[0].got, trials[0].want[0]
    return same(V, earned) and 0 < abs(V - V_star).max() < 1e-3


@example("tie-margin-too-wide")
def gain_of_a_thousandth(mdp):
    return iterate(mdp, backwards(mdp), margin=1e-3)


@sign
def stops_too_early(trials):
    """Your V belongs to a policy that could still be improved. Go on until no state gains by
    switching, however many rounds that takes, and return the value of the last policy."""

    def of_some_policy(trial):  # Each state has an action that its value agrees with.
        mdp, V = trial.args[0], trial.got[0]
        return (np.isclose(oracle.q_values(mdp, V), V[:, None]) & mdp.legal).any(axis=1).all()

    first = trials[0]
    short = answered(trials) and (first.got[0] < first.want[0] - 1e-6).any()
    return short and all(map(of_some_policy, trials))


@example("stops-too-early")
def never_improved(mdp):
    return iterate(mdp, backwards(mdp), limit=0)


@example("stops-too-early")
def ten_rounds_at_most(mdp):
    return iterate(mdp, backwards(mdp), limit=10)


@sign
def evaluation_cut_short(trials):
    """Your policy is optimal, but your V has not yet fallen to its value. With no discount that can
    take many sweeps: go on until the largest change is far below 1e-6."""
    return (
        answered(trials)
        and all(
            same(t.got[1], t.want[1])
            and (t.got[0] >= t.want[0] - 1e-9).all()
            and t.got[0].max() <= 0
            for t in trials
        )
        and not trials[1].wrong
    )


@example("evaluation-cut-short")
def a_hundred_sweeps(mdp):
    V = np.zeros(mdp.n_states)
    for _ in range(100):
        V = oracle.best(mdp, oracle.q_values(mdp, V))
    return V, solved(mdp)[1]


@sign
def policy_not_updated(trials):
    """Your V is right, but the policy that you return is not the one that earns it."""
    return answered(trials) and all(same(t.got[0], t.want[0], tol=1e-6) for t in trials)


@example("policy-not-updated")
def first_policy_returned(mdp):
    return least_cost(mdp), backwards(mdp)
