"""What the catalogues of the four solvers share: each returns (V, policy)."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue, same
from checker.strategies import loops
from checker.strategies.solvers import all_costs, close_call, now_or_later, stay_or_cash_in

from .e07_improvement import greedy_policy
from .optimality import CHOICES, optimality
from .stopping import settle

NO_POLICY = 1e9  # Stands for the value of a row that is no distribution over legal actions.
CLOSE_CALL, SLOW = close_call(3e-7), loops([1], 0.99)
PANEL = [*CHOICES, all_costs(), now_or_later(), stay_or_cash_in(), loops([1, -1, 0], 0.5)]


def solve(mdp, *_, **__):
    return with_policy(mdp, oracle.optimal_value(mdp))


def with_policy(mdp, V):
    return V, oracle.greedy(mdp, oracle.q_values(mdp, V))


def worth(result, mdp, *_):
    """Two columns: V, and the policy's exact value, which every optimal policy shares.

    A policy that was built on a wrong V says nothing more, so there V stands in both.
    """
    V, policy = (np.asarray(part, dtype=float) for part in result)
    assert V.shape == (mdp.n_states,)
    if not same(V, oracle.optimal_value(mdp)):
        return np.column_stack([V, V])
    assert policy.shape == mdp.legal.shape
    valid = np.isclose((policy * mdp.legal).sum(axis=1), 1) & np.isclose(abs(policy).sum(axis=1), 1)
    value = oracle.policy_value(mdp, policy) if valid.all() else np.where(valid, V, NO_POLICY)
    return np.column_stack([V, value])


def values(trial):
    """The V of a trial, or None if it has none of the right shape."""
    try:
        V = np.asarray(trial.result[0], dtype=float)
    except (TypeError, ValueError, LookupError):
        return None
    return V if V.shape == trial.want.shape[:1] else None


def right_values(trial):
    return (V := values(trial)) is not None and same(V, trial.want[:, 0])


def on(mdp, trials):
    """The panel's trial of this MDP, unless too many calls before it hung."""
    return next((trial for trial in trials[1:] if trial.args[0] is mdp), None)


def solver(panel, but=()):
    """A catalogue with the mistakes that any solver can make, but for those that are named."""
    catalogue = Catalogue(solve, [(mdp,) for mdp in panel], view=worth, ties=True)

    @catalogue.inherit(optimality, but)
    def with_a_wrong_sweep(sweep, mdp, **_):
        return with_policy(mdp, settle(lambda V: sweep(mdp, V), mdp, 1e-11))

    @catalogue.inherit(last_step, but)
    def with_a_wrong_last_step(policy_for, mdp, **_):
        V = oracle.optimal_value(mdp)
        return V, policy_for(mdp, V)

    for sign in [pair_swapped, policy_missing, policy_as_indices, divides_by_gamma]:
        catalogue.sign(sign)
    for sign in [lookahead_given_q, tie_margin_too_wide, policy_not_greedy]:
        catalogue.sign(sign)
    for name, change in MISSHAPEN.items():
        catalogue.example(name)(lambda mdp, change=change, **_: change(*solve(mdp)))
    return catalogue


# Each takes (mdp, V*) and gives the policy.
last_step = Catalogue(lambda mdp, V: with_policy(mdp, V)[1], panel=[])
IN_GREEDY = ["illegal-q-left-zero", "terminal-row-empty", "ties-not-shared", "worst-action-chosen"]


def all_but(catalogue, names):
    return [mistake.name for mistake in catalogue.mistakes if mistake.name not in names]


@last_step.inherit(greedy_policy, all_but(greedy_policy, IN_GREEDY))
def with_a_wrong_choice(greedy, mdp, V):
    return greedy(mdp, oracle.q_values(mdp, V))


@last_step.mistake
def policy_ignores_gamma(mdp, V):
    """V is right, but the policy is chosen with no discount. Compare actions by the same backup
    that gave V."""
    return oracle.greedy(mdp, mdp.R + mdp.P @ V)


@last_step.mistake
def policy_ignores_reward(mdp, V):
    """V is right, but the policy only heads for the best next state. The reward on the way counts
    too."""
    return oracle.greedy(mdp, mdp.P @ V)


@last_step.mistake
def policy_ignores_future(mdp, V):
    """V is right, but the policy goes by the immediate reward. Make it greedy for the final V."""
    return oracle.greedy(mdp, mdp.R)


@last_step.mistake
def policy_never_improved(mdp, V):
    """V is right, but the policy is still the uniform one. Make it greedy for the final V."""
    return oracle.uniform(mdp)


MISSHAPEN = {
    "pair-swapped": lambda V, policy: (policy, V),
    "policy-missing": lambda V, policy: V,
    "policy-as-indices": lambda V, policy: (V, policy.argmax(axis=1)),
}


def shapes(trial):
    try:
        return [np.shape(part) for part in trial.result]
    except (TypeError, ValueError):
        return None


def pair_swapped(trials):
    """You return (policy, V). V comes first."""
    return all(shapes(t) == [t.args[0].legal.shape, t.want.shape[:1]] for t in trials)


def policy_missing(trials):
    """You return V alone. Return the pair (V, policy)."""
    return all(same(trial.got, trial.want[:, 0]) for trial in trials)


def policy_as_indices(trials):
    """Your policy holds one action index for each state. A policy is a table of probabilities,
    with a row for each state and a column for each action, as in e02."""
    return all(shapes(trial) == [trial.want.shape[:1]] * 2 for trial in trials)


def divides_by_gamma(trials):
    """You divide by gamma, or by 1 - gamma, where that is 0. Rearrange the test so that it
    multiplies."""
    first, *panel = trials
    edge = first.args[0].gamma in (0, 1) and same(first.got, "ZeroDivisionError")
    return edge and not any(trial.wrong for trial in panel if trial.args[0].gamma < 1)


def lookahead_given_q(trials):
    """A V, with one number for each state, seems to be used where a Q belongs, or the other way
    round: your code runs only when there are as many actions as states."""
    telling = [(t, t.args[0].n_states != t.args[0].n_actions) for t in trials]
    telling = [(t, uneven) for t, uneven in telling if min(t.args[0].legal.shape) > 1]
    return all(same(t.got, "ValueError") == uneven for t, uneven in telling) and len(telling) > 3


def tie_margin_too_wide(trials):
    """A slightly worse action counts as tied with the best, and the small loss adds up over every
    step. Look for a margin above 1e-8, or np.isclose, whose margin grows with the values."""
    for trial in trials:
        mdp, V_star = trial.args[0], trial.want[:, 0]
        if (
            shapes(trial) != [V_star.shape, mdp.legal.shape]
            or np.shape(trial.got) != trial.want.shape
        ):
            return False
        if trial.wrong:  # V is V*, or else the policy's value, and each choice is nearly greedy.
            value = oracle.policy_value(mdp, np.asarray(trial.result[1], dtype=float))
            behind = oracle.best(mdp, oracle.q_values(mdp, value)) - value
            if behind.max() > 0.3 or not (right_values(trial) or same(values(trial), value)):
                return False
    close = [trial for trial in trials if trial.wrong and same(trial.args[0].P, CLOSE_CALL.P)]
    return any(trial.got.max() < NO_POLICY for trial in close)


def policy_not_greedy(trials):
    """Your V is right, but the policy does not earn it. It must be greedy for the V that you
    return, with a legal choice in every state."""
    right = all(right_values(t) and np.shape(t.got) == t.want.shape for t in trials)
    return right and trials[0].wrong


def short_of_the_limit(trials):
    """Whether the backup is right, but slow worlds are left on their way from 0 to V*."""
    if any(values(trial) is None for trial in trials) or not right_values(trials[1]):
        return False
    slow = [t for t in trials if t.args[0].n_actions == 1 and not t.args[0].terminal.any()]
    share = np.concatenate(
        [values(t)[t.want[:, 0] != 0] / t.want[t.want[:, 0] != 0, 0] for t in slow]
    )
    rest = [t for t in trials if t.args[0].gamma < 0.9]
    settled = all(same(values(trial), trial.want[:, 0], tol=0.05) for trial in rest)
    return settled and 0 < share.min() < 1 - 1e-14 and share.max() < 1 + 1e-9
