"""Known mistakes in proper_policy."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, rounds, same
from checker.models import MDP
from checker.oracle.episodes import gridworld
from checker.strategies.episodes import trail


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
