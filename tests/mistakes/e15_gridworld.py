"""Known mistakes in proper_policy and proper_policy_iteration. The grid's are in grids.py."""

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, Catalogue, rounds, same
from checker.models import MDP
from checker.oracle.episodes import gridworld, least_cost
from checker.strategies.episodes import shortcuts, trail

from .grids import gridworld_mdp  # noqa: F401


def backwards(mdp, passes=None, enough=0.0, settle=True):
    """Choose an action whose chance of reaching a known state is over `enough`, pass after pass."""
    choices, known = mdp.legal.argmax(axis=1), mdp.terminal.copy()
    for done in rounds(2 * mdp.n_states):
        if known.all() or done == passes:
            return np.eye(mdp.n_actions)[choices]
        for s in np.flatnonzero(~known if settle else ~mdp.terminal):
            if (good := mdp.P[s][:, known].sum(axis=1) > enough).any():
                choices[s], known[s] = good.argmax(), True


def soundness(policy, mdp):
    """Three rows, all ones for a right answer: a legal distribution, deterministic, and ending."""
    policy = np.asarray(policy, float)
    assert policy.shape == mdp.legal.shape
    return [(policy * mdp.legal).sum(axis=1), policy.max(axis=1), mdp.ends(policy)]


def barred(mdp):
    """The same MDP, with a first action that is never legal."""
    first = [(0, 0), (1, 0)]
    P, R, legal = np.pad(mdp.P, [*first, (0, 0)]), np.pad(mdp.R, first), np.pad(mdp.legal, first)
    return MDP(P, R, 1.0, mdp.terminal, legal)


# In the first three, every state is one step from the end.
NEAR = [trail([0, 1]), trail([1, 0]), gridworld(1, 4)]
FAR = [trail([0, 1, 2, 3]), trail([2, 0, 3, 1]), gridworld(3, 3), barred(trail([1, 0, 2]))]
CHANCY = [trail([0, 1], chance=0.25), trail([2, 1, 0], chance=0.1)]

proper_policy = Catalogue(
    backwards, [(mdp,) for mdp in [*NEAR, *FAR, *CHANCY]], view=soundness, ties=True
)
sign, example = proper_policy.sign, proper_policy.example


def tables(trials):
    """Each wrong trial's MDP and policy, or nothing unless all of them have the right shape."""
    wrong = [trial for trial in trials if trial.wrong]
    if any(np.shape(trial.got) != trial.want.shape for trial in wrong):
        return []
    return [(trial.args[0], np.asarray(trial.result, float)) for trial in wrong]


@sign
def choices_not_policy(trials):
    """You return one action for each state. A policy is a table of probabilities, with a row for
    each state and a column for each action: see e02."""
    return all(np.shape(trial.got) == (trial.args[0].n_states,) for trial in trials)


@example("choices-not-policy")
def list_of_actions(mdp):
    return backwards(mdp).argmax(axis=1)


@sign
def terminal_choice_wrong(trials):
    """Your policy is right except in terminal states. What is done there never matters, but each of
    their rows still needs a 1, at an action that is legal."""
    found = tables(trials)
    return bool(found) and all(
        (np.array(soundness(policy, mdp))[:, ~mdp.terminal] == 1).all() for mdp, policy in found
    )


@example("terminal-choice-wrong")
def terminal_rows_empty(mdp):
    return backwards(mdp) * ~mdp.terminal[:, None]


@example("terminal-choice-wrong")
def action_zero_by_default(mdp):
    return np.where(mdp.terminal[:, None], np.eye(mdp.n_actions)[0], backwards(mdp))


@sign
def policy_not_deterministic(trials):
    """Your policy ends, but it spreads itself over several actions. Choose one in each state."""
    found = [soundness(policy, mdp) for mdp, policy in tables(trials)]
    return bool(found) and all(np.allclose(total, 1) and ends.all() for total, _, ends in found)


@example("policy-not-deterministic")
def random_walk(mdp):
    return oracle.uniform(mdp)


def is_sure(mdp):
    return np.isin(mdp.P, [0, 1]).all()


@sign
def small_chance_ignored(trials):
    """Your code is right where every step is certain, but not where the way out takes luck.
    Any chance at all of reaching a known state is enough, since it comes again and again."""
    return not any(trial.wrong and is_sure(*trial.args) for trial in trials) and trials[-1].wrong


@example("small-chance-ignored")
def likely_outcomes_only(mdp):
    return backwards(mdp, enough=0.5)


@sign
def terminal_assumed_last(trials):
    """Your code is right only when the last state is the terminal one. Read mdp.terminal."""
    last = [trial for trial in trials if trial.args[0].terminal.argmax() == trial.want.shape[1] - 1]
    return trials[2].wrong and not any(trial.wrong for trial in last)


@example("terminal-assumed-last")
def from_the_last_state(mdp):
    return backwards(MDP(mdp.P, mdp.R, 1.0, np.eye(mdp.n_states)[-1], mdp.legal))


@sign
def search_stops_early(trials):
    """You find the way from states near the end, but not from those further off. Each state that
    becomes known may open the way for others, so go round again until all of them are known."""

    def only_far_off(mdp, policy):
        near = mdp.P[:, :, mdp.terminal].any(axis=(1, 2))
        return mdp.ends(policy)[near].all()

    found = tables(trials)
    return bool(found) and all(only_far_off(*both) for both in found)


@example("search-stops-early")
def one_pass(mdp):
    return backwards(mdp, passes=1)


@example("search-stops-early")
def ten_passes(mdp):
    return backwards(mdp, passes=10)


@sign
def way_out_not_sought(trials):
    """Your policy does not depend on where the actions lead. No fixed action, and no reward, shows
    the way out: work backwards from the terminal states, using P."""
    rules = [lambda Q: 0 * Q, lambda Q: 0 * Q + np.arange(Q.shape[1]), lambda Q: Q]
    found = tables(trials)
    return len(found) > 3 and any(
        all(same(policy, oracle.greedy(mdp, rule(mdp.R))) for mdp, policy in found)
        for rule in rules
    )


@example("way-out-not-sought")
def first_legal_action(mdp):
    return backwards(mdp, passes=0)


@example("way-out-not-sought")
def cheapest_action(mdp):
    return oracle.greedy(mdp, mdp.R)


@sign
def policy_goes_in_circles(trials):
    """Your policy stays put, or goes round in circles. Each state's action must be able to reach a
    state that was known before it was. So choose only once for each state, and keep that choice."""
    found = [soundness(policy, mdp) for mdp, policy in tables(trials)]
    return bool(found) and all(np.allclose([total, top], 1) for total, top, _ in found)


@example("policy-goes-in-circles")
def chosen_again(mdp):
    return backwards(mdp, settle=False)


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
