"""Known mistakes in build_mdp. Each changes one step of `build`."""

import numpy as np

from checker.mistakes import Catalogue
from checker.models import MDP


def build(states, actions, transitions, reward, terminal, gamma, pay=None):
    """`pay(state, outcomes)` stands in for the expected reward of a pair."""
    S, A = len(states), len(actions)
    P, R, legal = np.zeros((S, A, S)), np.zeros((S, A)), np.zeros((S, A), bool)
    for (state, action), outcomes in transitions.items():
        s, a = states.index(state), actions.index(action)
        legal[s, a] = True
        R[s, a] = pay(state, outcomes) if pay else sum(p * reward[t] for t, p in outcomes)
        for t, p in outcomes:
            P[s, a, states.index(t)] += p
    return MDP(P, R, gamma, [state in terminal for state in states], legal, states, actions)


def changed(mdp, **fields):
    return MDP(**(vars(mdp) | fields))


SWAP = {("a", "go"): [("b", 1.0)], ("b", "go"): [("a", 1.0)]}
CYCLE = {("a", "go"): [("b", 1.0)], ("b", "go"): [("c", 1.0)], ("c", "go"): [("a", 1.0)]}
RISKY = {("a", "go"): [("a", 0.25), ("b", 0.75)], ("b", "go"): [("b", 0.4), ("a", 0.6)]}
REPEATS = SWAP | {("a", "go"): [("b", 0.2), ("a", 0.5), ("b", 0.3)]}
TWO_WAYS = RISKY | {("a", "stay"): [("a", 1.0)], ("b", "stay"): [("b", 1.0)]}
NUMBERED = {(1, "go"): [(0, 1.0)], (0, "go"): [(0, 0.5), (1, 0.5)]}
PAY = {"a": 2.0, "b": -0.5}

build_mdp = Catalogue(
    build,
    [
        (["a", "b"], ["go"], SWAP, PAY, set(), 0.5),
        (["a", "b", "c"], ["go"], CYCLE, PAY | {"c": 7.0}, {"a", "c"}, 0.9),
        (["a", "b"], ["go"], RISKY, PAY, {"b"}, 0.7),
        (["a", "b"], ["go"], REPEATS, PAY, set(), 0.9),
        (["b", "a"], ["stay", "go"], TWO_WAYS, PAY, {"b"}, 0.9),
        (["a", "b"], ["go", "stay"], SWAP | {("b", "stay"): [("b", 1.0)]}, PAY, set(), 0.9),
        ([1, 0], ["go"], NUMBERED, {0: 3.0, 1: 1.0}, {0}, 0.9),
    ],
)
mistake = build_mdp.mistake


@mistake
def reward_on_leaving(*tables):
    """You pay the reward of the state that is left. It is paid on entering the next state."""
    return build(*tables, pay=lambda state, outcomes: tables[3][state])


@mistake(pool=[np.sum, np.mean])
def reward_not_weighted(*tables, pool):
    """The outcomes' rewards are not weighted by their probabilities. R is an expectation."""
    return build(*tables, pay=lambda _, outcomes: pool([tables[3][t] for t, _ in outcomes]))


@mistake(weighted=[False, True], which=[0, -1])
def one_outcome_only(*tables, weighted, which):
    """Only one outcome of each pair counts toward R, as if each overwrote the last. They add up."""

    def pay(state, outcomes):
        t, p = outcomes[which]
        return tables[3][t] * (p if weighted else 1)

    return build(*tables, pay=pay)


@mistake
def reward_omitted(*tables):
    """R is left at 0. Each outcome adds its share of the reward for entering its state."""
    return build(*tables, pay=lambda *_: 0)


@mistake
def repeats_counted_again(*tables):
    """A repeated next state adds its whole probability so far to R, not only the new part."""

    def pay(state, outcomes):
        so_far = [
            sum(p for u, p in outcomes[: i + 1] if u == t) for i, (t, _) in enumerate(outcomes)
        ]
        return sum(p * tables[3][t] for p, (t, _) in zip(so_far, outcomes))

    return build(*tables, pay=pay)


@mistake
def rewards_in_dict_order(states, actions, transitions, reward, terminal, gamma):
    """You take the rewards in the order of their dict. Look each one up by its state's label."""
    return build(states, actions, transitions, dict(zip(states, reward.values())), terminal, gamma)


@mistake
def whole_number_rewards(*tables):
    """R has lost its fractions. An array of integers does that."""
    mdp = build(*tables)
    return changed(mdp, R=mdp.R.astype(int))


@mistake
def last_reward_dropped(states, actions, transitions, reward, terminal, gamma):
    """Entering a terminal state pays nothing. That step is paid like any other."""
    reward = {state: 0 if state in terminal else reward[state] for state in states}
    return build(states, actions, transitions, reward, terminal, gamma)


@mistake(pays=[False, True], stays=[False, True])
def terminal_rows_rewritten(*tables, pays, stays):
    """You change the rows of terminal states. Copy them from the tables like any others: it is
    `terminal` that says they don't count."""
    mdp = build(*tables)
    ends = mdp.terminal[:, None]
    P = np.where(ends[..., None] & (stays or pays), np.eye(mdp.n_states)[:, None], mdp.P)
    return changed(mdp, P=P, R=mdp.R * (pays or ~ends))


@mistake
def terminal_not_passed(*tables):
    """No state is terminal in your MDP. It needs one True or False for each state."""
    return changed(build(*tables), terminal=None)


@mistake
def terminal_inverted(*tables):
    """`terminal` is True where the episode goes on, and False where it is over."""
    mdp = build(*tables)
    return changed(mdp, terminal=~mdp.terminal)


@mistake
def last_state_taken_as_terminal(*tables):
    """You treat the last state as the terminal one. Any states may be terminal, or none."""
    return changed(build(*tables), terminal=np.arange(len(tables[0]))[::-1] == 0)


@mistake
def missing_pair_made_legal(states, actions, transitions, reward, terminal, gamma):
    """A pair that the table does not list becomes a legal action. It should be illegal."""
    stay = {(state, action): [(state, 1.0)] for state in states for action in actions}
    return build(states, actions, stay | transitions, reward, terminal, gamma)


@mistake
def missing_pair_made_legal(*tables):
    mdp = build(*tables)
    return changed(mdp, P=mdp.P + ~mdp.legal[..., None] * np.eye(len(mdp.P))[:, None], legal=None)


@mistake(which=[(True, True), (True, False), (False, True)])
def labels_sorted(states, actions, *rest, which):
    """Your states or actions are in sorted order. An index is a place in the given list."""
    states, actions = (sorted(x) if sort else x for x, sort in zip((states, actions), which))
    return build(states, actions, *rest)


@mistake
def transition_transposed(*tables):
    """P is filled in backwards. Its axes are state, action, next state."""
    mdp = build(*tables)
    return changed(mdp, P=mdp.P.T)


@mistake
def gamma_hard_coded(*tables):
    """Your MDP has one fixed discount, whatever gamma is passed in."""
    return changed(build(*tables), gamma=0.9)


def fails_just_when(trials, condition):
    return all(trial.wrong == condition(*trial.args[:3]) for trial in trials[1:]) and condition(
        *trials[0].args[:3]
    )


@build_mdp.sign
def repeats_overwritten(trials):
    """Only tables that list a next state twice go wrong. Its probabilities must add up, where an
    assignment keeps only the last."""
    return fails_just_when(trials, lambda _, __, T: any(len(dict(o)) < len(o) for o in T.values()))


@build_mdp.example("repeats-overwritten")
def assigned(states, actions, transitions, *rest):
    return build(states, actions, {k: dict(o).items() for k, o in transitions.items()}, *rest)


@build_mdp.sign
def missing_pair_not_illegal(trials):
    """Only tables with a missing pair go wrong. Such a pair is illegal: skip it, and tell the MDP
    so through `legal`."""
    return fails_just_when(trials, lambda S, A, T: len(T) < len(S) * len(A))


@build_mdp.example("missing-pair-not-illegal")
def legal_not_passed(*tables):
    return changed(build(*tables), legal=None)
