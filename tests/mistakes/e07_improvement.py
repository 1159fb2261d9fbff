"""Known mistakes in greedy_policy."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue
from checker.strategies.solvers import all_costs, bandits

from .backup import COSTLY, LEAKY, SQUARE


def pooled(policy, mdp, Q):
    """Actions that tie show their total probability, so every tie-break looks the same."""
    assert np.shape(policy) == Q.shape
    worth = np.where(mdp.legal, Q, -np.inf)
    return ((worth[:, :, None] == worth[:, None]) * np.asarray(policy)[:, None]).sum(axis=2)


def choosing(mdp, choices):
    return np.eye(mdp.n_actions)[choices]


def masked(mdp, Q):
    return np.where(mdp.legal, Q, -np.inf)


def shared(chosen):
    return chosen / chosen.sum(axis=1, keepdims=True)


def table(Q):
    return bandits(np.zeros(np.shape(Q)), 0.5), np.array(Q, dtype=float)


greedy_policy = Catalogue(
    oracle.greedy,
    [
        (SQUARE, np.array([[1.0, 4], [2, 3]])),
        (LEAKY, np.array([[0.0, 0], [5, 2], [-3, 1]])),
        (COSTLY, np.array([[-4.0, -2, 0], [0, -3, -6]])),
        (all_costs(), np.array([[9.0, 3, 1], [2, 5, 9]])),
        (all_costs(), np.array([[1.0, 1, 1], [2, 5, 0]])),
        (all_costs(), np.array([[0.0, 1, 3], [5, 2, 0]])),
        table([[1, 5, 2, 4], [7, 2, 6, 3], [2, 1, 3, 8]]),
        table([[-5, -2, -3], [-4, -7, -2], [-2, -6, -9]]),
        table([[2, 2, 1], [0, 3, 3]]),
    ],
    view=pooled,
    ties=True,
)


@greedy_policy.mistake(share=[False, True])
def illegal_actions_count(mdp, Q, share):
    """You take the largest Q of the whole row, though its action may be illegal. The number there
    means nothing: only the actions in mdp.legal may compete."""
    return shared(Q.max(axis=1, keepdims=True) == Q) if share else choosing(mdp, Q.argmax(axis=1))


@greedy_policy.mistake
def illegal_q_left_zero(mdp, Q):
    """An illegal action counts as 0, so it wins wherever every legal action is worth less than
    that. It must lose to any number at all."""
    return choosing(mdp, (Q * mdp.legal).argmax(axis=1))


@greedy_policy.mistake(rescale=[False, True])
def illegal_removed_too_late(mdp, Q, rescale):
    """You find the best action first and strike out the illegal ones afterwards, which can leave a
    state with nothing. Rule them out before you compare."""
    chosen = (Q.max(axis=1, keepdims=True) == Q) * mdp.legal
    return shared(chosen) if rescale else chosen


@greedy_policy.mistake
def illegal_removed_too_late(mdp, Q):
    return choosing(mdp, Q.argmax(axis=1)) * mdp.legal


@greedy_policy.mistake(share=[False, True])
def illegal_action_ties(mdp, Q, share):
    """You find the best legal value, but then look for it among all the actions. An illegal one
    may happen to hold the same number."""
    chosen = oracle.best(mdp, Q)[:, None] == Q
    return shared(chosen) if share else choosing(mdp, chosen.argmax(axis=1))


@greedy_policy.mistake
def index_among_legal(mdp, Q):
    """You find the best action's place among the legal ones, and use that as its index. The two
    differ once an earlier action is illegal."""
    return choosing(mdp, [row[legal].argmax() for row, legal in zip(Q, mdp.legal)])


@greedy_policy.mistake
def search_starts_at_illegal(mdp, Q):
    """Your search takes action 0 for the best so far, even where it is illegal."""
    allowed = mdp.legal | (np.arange(mdp.n_actions) == 0)
    return choosing(mdp, np.where(allowed, Q, -np.inf).argmax(axis=1))


@greedy_policy.mistake
def value_for_probability(mdp, Q):
    """The best action's entry holds its Q. A policy holds probabilities: that entry is 1."""
    return oracle.greedy(mdp, Q) * Q


@greedy_policy.mistake
def legal_inverted(mdp, Q):
    """You rule out the legal actions and keep the illegal ones. True in mdp.legal means allowed."""
    return choosing(mdp, np.where(mdp.legal, -np.inf, Q).argmax(axis=1))


@greedy_policy.mistake(start=[0, -1], fallback=["first", "first legal", "none"])
def best_starts_at_zero(mdp, Q, start, fallback):
    """Your search starts from a best value of 0 or so, which no action beats where all are
    negative. Start below every possible number."""
    default = {
        "first": choosing(mdp, [0]),
        "first legal": choosing(mdp, mdp.legal.argmax(axis=1)),
        "none": 0,
    }[fallback]
    return np.where(oracle.best(mdp, Q)[:, None] > start, oracle.greedy(mdp, Q), default)


@greedy_policy.mistake(floor=[-1e3, -1e9])
def floor_too_high(mdp, Q, floor):
    """A large negative number stands in for "worse than anything", but Q can be lower still.
    Floats have a true minus infinity."""
    return choosing(mdp, np.where(mdp.legal, Q, floor).argmax(axis=1))


@greedy_policy.mistake
def worst_action_chosen(mdp, Q):
    """You take the action with the smallest Q. These are rewards, so more is better."""
    return oracle.greedy(mdp, -Q)


@greedy_policy.mistake
def worst_action_chosen(mdp, Q):
    return choosing(mdp, masked(mdp, Q).argmin(axis=1))


@greedy_policy.mistake
def largest_size_chosen(mdp, Q):
    """You compare sizes and drop the signs, so a large loss beats a small gain."""
    return oracle.greedy(mdp, abs(Q))


@greedy_policy.mistake
def greedy_on_reward(mdp, Q):
    """You choose by the immediate reward. Q counts what comes afterwards as well."""
    return oracle.greedy(mdp, mdp.R * ~mdp.terminal[:, None])


@greedy_policy.mistake
def best_of_each_column(mdp, Q):
    """You find the best state for each action. Each state (a row) needs its best action."""
    policy = np.zeros(Q.shape)
    policy[np.arange(len(Q)), masked(mdp, Q).argmax(axis=0)] = 1
    return policy


@greedy_policy.mistake
def best_of_each_column(mdp, Q):
    return choosing(mdp, masked(mdp, Q).argmax(axis=0))


@greedy_policy.mistake
def whole_columns_set(mdp, Q):
    """An action that is best in one state is switched on in all of them. Indexing with `:` and a
    list takes whole columns: pair each row with its own column."""
    policy = np.zeros(Q.shape)
    policy[:, masked(mdp, Q).argmax(axis=1)] = 1
    return policy


@greedy_policy.mistake
def best_of_whole_table(mdp, Q):
    """You compare with the largest Q of the whole table. Each state has a best of its own."""
    return masked(mdp, Q) == masked(mdp, Q).max()


@greedy_policy.mistake
def ties_not_shared(mdp, Q):
    """Every action that ties for best gets probability 1, so its row sums to more than 1. Take one
    of them, or divide the 1 among them."""
    return masked(mdp, Q) == oracle.best(mdp, Q)[:, None]


@greedy_policy.mistake(beats=[np.greater, np.greater_equal])
def earlier_best_kept(mdp, Q, beats):
    """Each action that is the best so far gets a 1, and keeps it when a better one turns up. Write
    the choice once, after you have seen every action."""
    so_far = np.maximum.accumulate(masked(mdp, Q), axis=1)
    return beats(Q, np.insert(so_far[:, :-1], 0, -np.inf, axis=1)) & mdp.legal


@greedy_policy.mistake
def best_never_updated(mdp, Q):
    """You end up with the last legal action, whatever it is worth. When an action beats the best
    so far, remember its value as well as its index."""
    return oracle.greedy(mdp, np.arange(mdp.n_actions) + 0 * Q)


@greedy_policy.mistake
def best_not_reset(mdp, Q):
    """The best value so far is carried from one state to the next. Each state starts afresh."""
    record, choice, choices = -np.inf, 0, []
    for row in masked(mdp, Q):
        if row.max() > record:
            record, choice = row.max(), row.argmax()
        choices.append(choice)
    return choosing(mdp, choices)


@greedy_policy.mistake
def last_action_skipped(mdp, Q):
    """The last action is never chosen, as if a range stopped one short."""
    return choosing(mdp, masked(mdp, Q)[:, :-1].argmax(axis=1))


def untouched(mdp, start):
    """The rows that a policy holds before any choice is written."""
    return {"zeros": 0, "uniform": oracle.uniform(mdp), "first": choosing(mdp, [0])}[start]


@greedy_policy.mistake(start=["zeros", "uniform"])
def action_zero_is_falsy(mdp, Q, start):
    """Action 0 is never stored. In an `if`, the index 0 counts as False, just as None does."""
    policy = oracle.greedy(mdp, Q)
    return np.where(policy[:, :1], untouched(mdp, start), policy)


@greedy_policy.mistake(start=["zeros", "uniform", "first"])
def policy_write_outside_loop(mdp, Q, start):
    """Only the last state gets its choice. Is it stored inside the loop over states?"""
    last = np.arange(len(Q))[:, None] == len(Q) - 1
    return np.where(last, oracle.greedy(mdp, Q), untouched(mdp, start))


@greedy_policy.mistake
def return_inside_loop(mdp, Q):
    """Only the first state gets its choice. Is `return` inside the loop over states?"""
    return oracle.greedy(mdp, Q) * (np.arange(len(Q))[:, None] == 0)


@greedy_policy.mistake
def terminal_row_empty(mdp, Q):
    """A terminal state's row is all zeros. It is never used, but it must still sum to 1."""
    return oracle.greedy(mdp, Q) * ~mdp.terminal[:, None]


@greedy_policy.mistake(start=["first", "all"])
def terminal_row_illegal(mdp, Q, start):
    """A terminal state takes an illegal action. Its row is never used, but must still be legal."""
    row = choosing(mdp, [0]) if start == "first" else 1 / mdp.n_actions
    return np.where(mdp.terminal[:, None], row, oracle.greedy(mdp, Q))


@greedy_policy.mistake
def softmax_for_greedy(mdp, Q):
    """Better actions are only more likely. A greedy policy gives the worse ones nothing."""
    return shared(np.exp(masked(mdp, Q) - oracle.best(mdp, Q)[:, None]))


@greedy_policy.mistake(epsilon=[0.01, 0.05, 0.1])
def epsilon_greedy(mdp, Q, epsilon):
    """You keep a little probability for exploring. With the model in hand there is no need."""
    return (1 - epsilon) * oracle.greedy(mdp, Q) + epsilon * oracle.uniform(mdp)


@greedy_policy.sign
def policy_as_indices(trials):
    """You return the index of each state's best action. A policy is a table of probabilities, with
    a row for each state and a column for each action, as in e02."""
    return all(
        np.shape(t.got) == t.want.shape[:1] and set(t.got) <= set(range(t.want.shape[1]))
        for t in trials
    )


@greedy_policy.sign
def tie_margin_too_wide(trials):
    """A slightly worse action counts as tied with the best. Only values within 1e-8 may. Look for
    a margin, for rounding, or for np.isclose, whose own margin grows with the values."""
    first, (mdp, Q) = trials[0], trials[0].args
    if np.shape(first.got) != Q.shape or any(trial.wrong for trial in trials[1:]):
        return False
    behind = (oracle.best(mdp, Q)[:, None] - masked(mdp, Q))[first.got > 0]
    return 0 < behind.max(initial=0) <= 0.5


@greedy_policy.example("policy-as-indices")
def indices(mdp, Q):
    return masked(mdp, Q).argmax(axis=1)


@greedy_policy.example("tie-margin-too-wide")
def later_action_must_gain_a_tenth(mdp, Q):
    return choosing(mdp, (masked(mdp, Q) > oracle.best(mdp, Q)[:, None] - 0.1).argmax(axis=1))


@greedy_policy.example("tie-margin-too-wide")
def isclose_by_default(mdp, Q):
    return shared(np.isclose(masked(mdp, Q), oracle.best(mdp, Q)[:, None]))


@greedy_policy.example("tie-margin-too-wide")
def rounded_to_six_places(mdp, Q):
    return oracle.greedy(mdp, Q.round(6))
