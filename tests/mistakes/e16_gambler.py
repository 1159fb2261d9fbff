"""Known mistakes in winning_chances and best_stakes. Those in gambler_mdp are in games.py."""

from dataclasses import replace

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, rounds, same
from checker.models import MDP
from checker.oracle.episodes import best_chances, gambler

from .games import GAMES, gambler_mdp  # noqa: F401

# `ties`, since a random first guess is at fault for being too high, not for being random.
winning_chances = Catalogue(best_chances, [(gambler(*game),) for game in GAMES], ties=True)


def settled(mdp, start=0.0, ends=(0, 0), paid=1, gamma=1, tol=1e-12):
    """Sweep the states in which the game is on. `ends` are the values of the other two."""
    V = np.full(mdp.n_states, start)
    V[[0, -1]] = ends
    for _ in rounds(5000):
        V, old = np.where(mdp.terminal, V, oracle.best(mdp, paid * mdp.R + gamma * mdp.P @ V)), V
        if abs(V - old).max() < tol:
            return V


@winning_chances.mistake(cleared=[False, True])
def goal_counted_twice(mdp, cleared):
    """Winning is paid twice: by the reward for reaching the goal, and by a value of 1 at the goal.
    R holds the reward already, so the goal is worth 0, like any terminal state."""
    return settled(mdp, ends=(0, 1)) * ~(mdp.terminal & cleared)


@winning_chances.mistake
def goal_value_kept(mdp):
    """Your chances are right, but the goal itself has the value 1, as in the book. Here a terminal
    state is worth 0: nothing is left to earn there."""
    return settled(mdp, ends=(0, 1), paid=0)


@winning_chances.mistake(goal=[(0, 1), (1, 0), (1, 1)], start=[0.0, 1.0])
def terminal_init_nonzero(mdp, goal, start):
    """The state of ruin starts with a value, and keeps it, so that losing looks like winning. Both
    terminal states must be 0 from the start."""
    value, paid = goal
    return settled(mdp, start, ends=(1, value), paid=paid)


@winning_chances.sign
def terminal_init_nonzero(trials):
    """The state of ruin has a value in your answer. It must be 0 from the start, and stay so."""
    return all(np.shape(t.got) == t.want.shape and t.got[0] > 0 for t in trials)


@winning_chances.sign
def started_too_high(trials):
    """Your values solve the Bellman equation, but lie above V*. Once a value is too high, the stake
    of 0 keeps it there for ever. Start from below, with 0 in both terminal states."""

    def stuck_above(V, mdp, truth):
        solves = same(V, oracle.best(mdp, oracle.q_values(mdp, V)), tol=1e-6)
        return solves and (truth - 1e-6 <= V).all()

    return all(
        np.shape(t.got) == t.want.shape and stuck_above(t.got, *t.args, t.want) for t in trials
    )


@winning_chances.example("started-too-high")
def from_a_half(mdp):
    return settled(mdp, start=0.5)


@winning_chances.mistake
def started_too_high(mdp):
    """She always wins, by your values: they started at 1, or the state of ruin did. Once a value is
    too high, the stake of 0 keeps it there. Start from below, with 0 in both terminal states."""
    return settled(mdp, start=1.0)


@winning_chances.mistake
def win_never_paid(mdp):
    """Every chance is 0. Either you leave out R, which holds the reward for reaching the goal, or
    you never try the largest legal stake, the only one that reaches it."""
    return settled(mdp, paid=0)


@winning_chances.mistake(gamma=[0.9, 0.99, 0.999])
def discount_added(mdp, gamma):
    """You discount. That does get round the stake of 0, but V is then no chance of winning."""
    return settled(mdp, gamma=gamma)


def by_rule(mdp, stake):
    """The policy that stakes `stake(the largest legal stake)`."""
    return np.eye(mdp.n_actions)[stake(mdp.legal.sum(axis=1) - 1)]


@winning_chances.mistake
def always_bold(mdp):
    """These are the chances of always staking the most. That is best only with an unkind coin."""
    return oracle.policy_value(mdp, by_rule(mdp, lambda most: most))


@winning_chances.mistake
def always_timid(mdp):
    """These are the chances of always staking 1. That is best only with a kind coin."""
    return oracle.policy_value(mdp, by_rule(mdp, np.sign))


@winning_chances.mistake
def mean_not_max(mdp):
    """These are the chances of staking at random. V* takes the best stake, not their mean."""
    return oracle.policy_value(mdp, oracle.uniform(mdp))


@winning_chances.mistake
def coin_assumed(mdp):
    """Your coin is always the book's 0.4. The chances of each toss are in mdp.P."""
    return best_chances(gambler(mdp.n_states - 1, 0.4))


@winning_chances.sign
def stops_too_early(trials):
    """Your values are still rising towards V* when you stop. The error can be many times the last
    change, so go on until that is tiny, however many sweeps it takes."""

    def on_the_way(V, mdp, truth):  # Sweeps from zeros only rise, and the first one gives R.
        below = (truth + 1e-9 >= V).all() and (oracle.best(mdp, mdp.R) - 1e-9 <= V).all()
        return below and (oracle.best(mdp, oracle.q_values(mdp, V)) >= V - 1e-9).all()

    return same(trials[1].got, trials[1].want) and all(
        np.shape(t.got) == t.want.shape and on_the_way(t.got, *t.args, t.want) for t in trials
    )


@winning_chances.example("stops-too-early")
def loose_tolerance(mdp):
    return settled(mdp, tol=1e-6)


@winning_chances.example("stops-too-early")
def one_sweep(mdp):
    return settled(mdp, tol=np.inf)


def worth(policy, mdp, V):
    """A policy's chances of winning. The faintest discount makes one that never ends worth 0."""
    assert np.shape(policy) == mdp.legal.shape
    faint = MDP(mdp.P, mdp.R, 1 - 1e-12, mdp.terminal, mdp.legal)
    return [*oracle.policy_value(faint, np.asarray(policy)), *(policy * mdp.legal).sum(axis=1)]


def stakes(mdp, V, Q=None, margin=1e-9):
    """The smallest of the best stakes above 0."""
    Q = np.where(mdp.legal, oracle.q_values(mdp, V) if Q is None else Q, -np.inf)
    Q[1:-1, 0] = -np.inf
    return np.eye(mdp.n_actions)[(Q.max(axis=1, keepdims=True) - margin <= Q).argmax(axis=1)]


SOLVED = [(mdp, best_chances(mdp)) for (mdp,) in winning_chances.panel]
best_stakes = Catalogue(stakes, SOLVED, view=worth, ties=True)


@best_stakes.mistake
def always_bold(mdp, V):
    """You always stake the most. That is best only with an unkind coin: let V decide."""
    return by_rule(mdp, lambda most: most)


@best_stakes.mistake
def always_timid(mdp, V):
    """You always stake 1, which is best only with a kind coin. Let V decide, and count stakes as
    tied only if they are within 1e-8."""
    return by_rule(mdp, np.sign)


@best_stakes.mistake
def reward_omitted(mdp, V):
    """You compare the stakes by the next state's value alone, so she shuns the goal, which is worth
    0. The reward for reaching it is in R."""
    return stakes(mdp, V, Q=mdp.P @ V)


@best_stakes.mistake(fill=[0, 1])
def terminal_stake_wrong(mdp, V, fill):
    """The rows of the terminal states are not policies. Even there, the one legal stake, 0, must
    have probability 1."""
    policy = stakes(mdp, V)
    policy[mdp.terminal] = fill * np.eye(mdp.n_actions)[1]
    return policy


def shortfalls(trials):
    """For each trial, how far the worst stake that is taken falls short of V*, or None."""
    for trial in trials:
        totals = slice(trial.args[0].n_states, None)
        if np.shape(trial.got) != trial.want.shape or not np.allclose(trial.got[totals], 1):
            return None
    gaps = [(V[:, None] - oracle.q_values(mdp, V)) for mdp, V in (t.args for t in trials)]
    return [gap[1:-1][np.asarray(t.result)[1:-1] > 0].max() for gap, t in zip(gaps, trials)]


@best_stakes.sign
def zero_stake_chosen(trials):
    """Your policy is greedy, but somewhere it stakes 0 for ever, and so never wins. That stake ties
    with the best in every state, and rounding can even put it ahead: don't let it win."""
    gaps = shortfalls(trials)
    stuck = gaps and not trials[0].args[0].ends(np.asarray(trials[0].result)).all()
    return bool(stuck and max(gaps) < 1e-4)


@best_stakes.example("zero-stake-chosen")
def first_argmax(mdp, V):
    return oracle.greedy(mdp, oracle.q_values(mdp, V))


@best_stakes.example("zero-stake-chosen")
def every_exact_tie(mdp, V):
    Q = oracle.q_values(mdp, V)
    best = mdp.legal & (oracle.best(mdp, Q)[:, None] == Q)
    return best / best.sum(axis=1, keepdims=True)


@best_stakes.sign
def stake_off_by_one(trials):
    """Each stake is 1 too small. If you slice off the column of stake 0, index 0 means stake 1."""
    raised = [replace(t, result=np.roll(t.result, 1, axis=1)) for t in trials if shortfalls([t])]
    return len(raised) == len(trials) and max(shortfalls(raised)) < 1e-8


@best_stakes.example("stake-off-by-one")
def sliced_argmax(mdp, V):
    return np.eye(mdp.n_actions)[oracle.q_values(mdp, V)[:, 1:].argmax(axis=1)]


@best_stakes.sign
def tie_margin_too_wide(trials):
    """You count a stake as tied when it is a little worse than the best, and the losses add up over
    many tosses. Allow only for rounding: 1e-8 at most."""
    gaps = shortfalls(trials)
    return bool(gaps and gaps[0] > 1e-8 and not trials[1].wrong and max(gaps) < 0.051)


@best_stakes.example("tie-margin-too-wide")
def rounded_to_five_places(mdp, V):
    return stakes(mdp, V, Q=oracle.q_values(mdp, V).round(5))


@best_stakes.sign
def choices_not_policy(trials):
    """You return one stake for each state. A policy is a table of probabilities, with a row for
    each state and a column for each stake: see e02."""
    return all(np.shape(trial.got) == trial.args[1].shape for trial in trials)


@best_stakes.example("choices-not-policy")
def list_of_stakes(mdp, V):
    return stakes(mdp, V).argmax(axis=1)
