"""Known mistakes in mdp_from_outcomes."""

import numpy as np

from checker.mistakes import Catalogue
from checker.models import MDP

from .refusals import graded, refused


def pairs(table):
    return {(s, a): table[s][a] for s in range(len(table)) for a in range(len(table[0]))}


def arrays(table, edit=list):
    """P and R, once `edit` has had its way with each pair's list of outcomes."""
    S, A = len(table), len(table[0])
    P, R = np.zeros((S + 1, A, S + 1)), np.zeros((S + 1, A))
    P[S, :, S] = 1
    for (s, a), outcomes in pairs(table).items():
        for p, t, r, end in edit(outcomes):
            P[s, a, S if end else t] += p
            R[s, a] += p * r
    return P, R


def convert(table, gamma, edit=list, **fields):
    P, R = arrays(table, edit)
    terminal = np.arange(len(P)) == len(table)
    return MDP(**{"P": P, "R": R, "gamma": gamma, "terminal": terminal} | fields)


def each(change):
    return lambda outcomes: [change(*outcome) for outcome in outcomes]


def with_rewards(table, gamma, reward):
    """Every outcome of a pair pays `reward(probabilities, rewards)`."""

    def edit(outcomes):
        ps, _, rs, _ = np.array(outcomes, float).T
        return [(p, t, reward(ps, rs), end) for p, t, _, end in outcomes]

    return convert(table, gamma, edit)


def entered_at_the_end(table):
    return {t for outcomes in pairs(table).values() for _, t, _, end in outcomes if end}


def as_dicts(table, order=list):
    return {s: dict(order(list(enumerate(row)))) for s, row in enumerate(table)}


SURE = [[[(1.0, 1, 2.5, False)], [(1.0, 0, -1, False)]], [[(1.0, 0, 3, False)]] * 2]
ENDING = [[[(1.0, 1, -1, False)]], [[(1.0, 2, 4, True)]], [[(1.0, 2, 0, True)]]]
SPLIT = [[[(0.25, 0, 1, False), (0.75, 1, -2, False)]], [[(0.4, 0, 3, True), (0.6, 1, 5, False)]]]
TAXI = [[[(1.0, 1, 20, True)], [(1.0, 1, -1, False)]], [[(1.0, 0, 0.5, False)]] * 2]
TWICE = [[[(0.25, 1, 1, False)] * 2 + [(0.5, 0, 2, False)]], [[(1.0, 0, 1, True)]]]
TWO_ENDS = [[[(0.2, 0, 1, True), (0.3, 1, 2, True), (0.5, 1, 7, False)]], [[(1.0, 1, 0, False)]]]

mdp_from_outcomes = Catalogue(
    convert,
    [
        *((as_dicts(table), 0.9) for table in (SURE, ENDING, SPLIT, TAXI, TWICE, TWO_ENDS)),
        (dict(reversed(as_dicts(ENDING).items())), 0.5),
        (as_dicts(TAXI, reversed), 0.5),
        (SPLIT, 0.75),
    ],
    view=lambda mdp, table, gamma: graded(mdp, slice(len(table))),
)
mistake, sign = mdp_from_outcomes.mistake, mdp_from_outcomes.sign


@mistake
def terminated_ignored(table, gamma):
    """A terminated outcome carries on from the state that it names, so value keeps flowing after
    the episode is over. Its probability belongs to the added state."""
    return convert(table, gamma, each(lambda p, t, r, end: (p, t, r, False)))


@mistake
def terminated_inverted(table, gamma):
    """The outcomes that go on and those that are terminated have changed places."""
    return convert(table, gamma, each(lambda p, t, r, end: (p, t, r, not end)))


@mistake(redirected=[False, True])
def entered_state_made_terminal(table, gamma, redirected):
    """You treat a state as the end because some terminated outcome names it. Another outcome may
    enter the same state and carry on: a flag speaks only for its own outcome."""
    edit = each(lambda p, t, r, end: (p, t, r, end and redirected))
    ends = [*entered_at_the_end(table), len(table)]
    return convert(table, gamma, edit, terminal=np.isin(range(len(table) + 1), ends))


@mistake
def entered_state_made_terminal(table, gamma):
    ends = entered_at_the_end(table)
    return convert(table, gamma, each(lambda p, t, r, end: (p, t, r, t in ends)))


@mistake(pool=[any, all, lambda flags: flags[0], lambda flags: flags[-1]])
def one_flag_for_the_pair(table, gamma, pool):
    """One flag decides for all the outcomes of a pair. Some may end while others go on."""

    def edit(outcomes):
        end = pool([outcome[3] for outcome in outcomes])
        return [(p, t, r, end) for p, t, r, _ in outcomes]

    return convert(table, gamma, edit)


@mistake
def last_reward_dropped(table, gamma):
    """A terminated outcome pays nothing. Only the future is lost: that step's reward counts."""
    return convert(table, gamma, each(lambda p, t, r, end: (p, t, 0 if end else r, end)))


@mistake
def only_last_reward_kept(table, gamma):
    """Only terminated outcomes add to R. Every outcome's reward counts."""
    return convert(table, gamma, each(lambda p, t, r, end: (p, t, r if end else 0, end)))


@mistake(pool=[np.sum, np.mean])
def reward_not_weighted(table, gamma, pool):
    """The outcomes' rewards are not weighted by their probabilities. R is an expectation."""
    return with_rewards(table, gamma, lambda ps, rs: pool(rs))


@mistake(power=[0, 1])
def last_outcome_only(table, gamma, power):
    """Only a pair's last outcome counts toward R, as if each overwrote the total. They add up."""
    return with_rewards(table, gamma, lambda ps, rs: ps[-1] ** power * rs[-1])


@mistake
def reward_averaged_twice(table, gamma):
    """You weight the rewards and then divide by their number. The weighted sum is the mean."""
    return with_rewards(table, gamma, lambda ps, rs: (ps * rs).mean())


@mistake
def reward_omitted(table, gamma):
    """R is left at 0. Each outcome adds its reward, weighted by its probability."""
    return with_rewards(table, gamma, lambda ps, rs: 0)


@mistake
def gamma_on_reward(table, gamma):
    """You discount the rewards. The MDP only carries gamma: its solvers do the discounting."""
    return with_rewards(table, gamma, lambda ps, rs: gamma * ps @ rs)


@mistake
def whole_number_rewards(table, gamma):
    """R has lost its fractions. An array of integers does that."""

    def running_total(ps, rs):
        total = 0
        for share in ps * rs:
            total = int(total + share)
        return total

    return with_rewards(table, gamma, running_total)


@mistake
def probabilities_ignored(table, gamma):
    """Every outcome of a pair counts alike. Each has a probability of its own."""
    return convert(table, gamma, lambda row: [(1 / len(row), *outcome[1:]) for outcome in row])


@mistake(fixed=[1.0, 0.9, 0.99])
def gamma_not_passed(table, gamma, fixed):
    """Your MDP has a gamma of its own. Pass on the one that you were given."""
    return convert(table, fixed)


@mistake
def terminal_not_passed(table, gamma):
    """No state is terminal. The added state is, and MDP has to be told."""
    return convert(table, gamma, terminal=None)


@mistake
def end_state_off_by_one(table, gamma):
    """You mark the table's own last state as terminal. Its states are 0 to S - 1, so the added one
    has the index S."""
    return convert(table, gamma, terminal=np.arange(len(table) + 1) == len(table) - 1)


@mistake
def end_state_off_by_one(table, gamma):
    return convert(table, gamma, each(lambda p, t, r, end: (p, len(table) - 1 if end else t, r, 0)))


@mistake
def numpy_flag_missed(table, gamma):
    """You test `terminated` with `is True`, and NumPy's True is another object. Test its truth."""
    return convert(table, gamma, each(lambda p, t, r, end: (p, t, r, end is True)))


@mistake(levels=["states", "actions", "both"])
def dict_order_trusted(table, gamma, levels):
    """You number the states or actions in the order that their dict lists them. It is the key that
    is the index, and the keys may come in any order."""

    def listed(level, trusted):
        return list(level.values()) if trusted and isinstance(level, dict) else level

    rows = listed(table, levels != "actions")
    return convert([listed(rows[s], levels != "states") for s in range(len(rows))], gamma)


def overwritten(table):
    P, _ = arrays(table)
    for (s, a), outcomes in pairs(table).items():
        for p, t, _, end in outcomes:
            P[s, a, -1 if end else t] = p
    return P


@refused(mdp_from_outcomes, rescaled=[False, True])
def repeats_overwritten(table, gamma, rescaled):
    """When two outcomes lead to the same state, or both end, only one of them is kept in P. Their
    probabilities add up. (With a list of indices, even += keeps only one.)"""
    P = overwritten(table)
    return convert(table, gamma, P=P / P.sum(axis=2, keepdims=True) if rescaled else P)


@refused(mdp_from_outcomes)
def repeats_dropped(table, gamma):
    """An outcome that is listed twice counts only once. Each listing adds its probability."""
    return convert(table, gamma, set)


@refused(mdp_from_outcomes)
def terminated_outcome_dropped(table, gamma):
    """The probability of a terminated outcome goes nowhere. It belongs to the added state."""
    P, _ = arrays(table)
    P[:-1, :, -1] = 0
    return convert(table, gamma, P=P)


@refused(mdp_from_outcomes)
def stops_at_terminated_outcome(table, gamma):
    """You stop reading a pair's list at its first terminated outcome. Outcomes are alternatives,
    not steps that follow each other, so every one counts."""
    return convert(
        table, gamma, lambda row: [o for i, o in enumerate(row) if not any(e for *_, e in row[:i])]
    )


@refused(mdp_from_outcomes)
def terminated_outcome_counted_twice(table, gamma):
    """A terminated outcome goes both to the added state and to the one that it names. It must go
    only to the added state."""
    return convert(table, gamma, lambda row: [*row, *((p, t, 0, False) for p, t, _, e in row if e)])


@refused(mdp_from_outcomes, how=["empty", "illegal", "one action"])
def end_row_empty(table, gamma, how):
    """The added state lacks probabilities. They are never used, but MDP wants each state to have
    a legal action, and the row of P for each legal action to sum to 1."""
    P, _ = arrays(table)
    P[-1, int(how == "one action") :] = 0
    return convert(table, gamma, P=P, legal=P.any(axis=2) if how == "illegal" else None)


@sign
def end_state_missing(trials):
    """Your MDP has only the table's own states. Always add one more, for terminated outcomes to go
    to, even if there are none."""
    sizes = [getattr(t.result, "n_states", 0) == len(t.args[0]) for t in trials if t.wrong]
    return bool(sizes) and all(sizes)


@mdp_from_outcomes.example("end-state-missing")
def added_only_when_needed(table, gamma):
    P, R = arrays(table)
    return convert(table, gamma) if P[:-1, :, -1].any() else MDP(P[:-1, :, :-1], R[:-1], gamma)


@mdp_from_outcomes.example("end-state-missing")
def states_marked_in_place(table, gamma):
    P, R = arrays(table, each(lambda p, t, r, end: (p, t, r, False)))
    terminal = [s in entered_at_the_end(table) for s in range(len(table))]
    return MDP(P[:-1, :, :-1], R[:-1], gamma, terminal)


def is_a(kind, table):
    return isinstance(table, kind) or isinstance(table[0], kind)


@sign
def dicts_assumed(trials):
    """Your code reads dicts, but either level of the table may be a list. Lengths and indices work
    on both."""
    return all(trial.wrong == is_a(list, trial.args[0]) for trial in trials)


@mdp_from_outcomes.example("dicts-assumed")
def by_items(table, gamma):
    return convert({s: dict(row.items()) for s, row in table.items()}, gamma)


@sign
def lists_assumed(trials):
    """Your code reads lists, but either level of the table may be a dict, and a loop over a dict
    gives its keys. Lengths and indices work on both."""
    return all(trial.wrong == is_a(dict, trial.args[0]) for trial in trials)


@mdp_from_outcomes.example("lists-assumed")
def by_iteration(table, gamma):
    return convert([list(map(list, row)) for row in table], gamma)
