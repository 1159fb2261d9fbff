"""Known mistakes in exact_evaluation."""

import numpy as np

from checker import oracle
from checker.mistakes import HANGS, Catalogue, same
from checker.models import chain

from .backup import WORLDS, some_policy
from .stopping import settle

ENDING = chain(gamma=1)
exact_evaluation = Catalogue(
    oracle.policy_value, [(mdp, some_policy(mdp)) for mdp in [*WORLDS, ENDING]]
)
solve = np.linalg.solve


def folded(mdp, policy, clear=True):
    """(I, T, r) as in the lesson. `clear` zeroes the terminal states' rows."""
    policy = policy * ~(mdp.terminal & clear)[:, None]
    return (
        np.eye(mdp.n_states),
        np.einsum("sa,sat->st", policy, mdp.P),
        (policy * mdp.R).sum(axis=1),
    )


@exact_evaluation.mistake(afterwards=[False, True])
def terminal_leak(mdp, policy, afterwards):
    """Your values are what comes out if value keeps flowing after a terminal state. Clear its row
    of T and its reward before you solve: afterwards, its value has spread to the others."""
    eye, T, r = folded(mdp, policy, clear=False)
    return solve(eye - mdp.gamma * T, r) * ~(mdp.terminal & afterwards)


@exact_evaluation.mistake(afterwards=[False, True])
def terminal_leak(mdp, policy, afterwards):
    eye, T, r = folded(mdp, policy, clear=False)
    return solve(eye - mdp.gamma * T, r * ~mdp.terminal) * ~(mdp.terminal & afterwards)


@exact_evaluation.mistake(afterwards=[False, True])
def terminal_keeps_reward(mdp, policy, afterwards):
    """A terminal state still collects its reward. The episode is over there, so it is worth 0."""
    eye, T, _ = folded(mdp, policy)
    V = solve(eye - mdp.gamma * T, folded(mdp, policy, clear=False)[2])
    return V * ~(mdp.terminal & afterwards)


@exact_evaluation.mistake(reward=[False, True])
def terminal_column_cleared(mdp, policy, reward):
    """You clear the steps into a terminal state, which are a column of T. It is the steps out of
    it, and its reward, that must go."""
    eye, T, r = folded(mdp, policy, clear=False)
    return solve(eye - mdp.gamma * T * ~mdp.terminal, r * ~(mdp.terminal & (not reward)))


@exact_evaluation.mistake
def terminal_states_dropped(mdp, policy):
    """You return only the states that are not terminal. V has an entry for the others too: 0."""
    return oracle.policy_value(mdp, policy)[~mdp.terminal]


@exact_evaluation.mistake
def gamma_omitted(mdp, policy):
    """Your values are what comes out with no discount, as if gamma were 1."""
    eye, T, r = folded(mdp, policy)
    return solve(eye - T, r)


@exact_evaluation.mistake(power=[1, -1])
def gamma_on_reward(mdp, policy, power):
    """The discount reaches the reward too. It belongs to T alone: the reward comes now."""
    eye, T, r = folded(mdp, policy)
    return (
        solve(eye - mdp.gamma * T, mdp.gamma * r) if power == 1 else solve(mdp.gamma * (eye - T), r)
    )


@exact_evaluation.mistake(gamma=[0.9, 0.95, 0.99])
def gamma_hard_coded(mdp, policy, gamma):
    """You use one fixed discount for every MDP. Each MDP brings its own."""
    eye, T, r = folded(mdp, policy)
    return solve(eye - gamma * T, r)


@exact_evaluation.mistake
def future_subtracted(mdp, policy):
    """gamma * T has the wrong sign. It changes sides on its way from V = r + gamma * T @ V."""
    eye, T, r = folded(mdp, policy)
    return solve(eye + mdp.gamma * T, r)


@exact_evaluation.mistake
def one_for_identity(mdp, policy):
    """You subtract gamma * T from 1, which NumPy spreads over every entry. I has its ones only on
    the diagonal."""
    _, T, r = folded(mdp, policy)
    return solve(1 - mdp.gamma * T, r)


@exact_evaluation.mistake(clear=[True, False])
def transition_transposed(mdp, policy, clear):
    """T is used backwards, so value flows the wrong way. Its row is the state that you leave."""
    eye, T, r = folded(mdp, policy, clear)
    return solve(eye - mdp.gamma * T.T * (clear | ~mdp.terminal[:, None]), r * ~mdp.terminal)


@exact_evaluation.mistake
def multiplied_not_solved(mdp, policy):
    """You multiply r by the matrix. V is the unknown that the matrix takes to r."""
    eye, T, r = folded(mdp, policy)
    return (eye - mdp.gamma * T) @ r


@exact_evaluation.mistake
def entrywise_product(mdp, policy):
    """`*` multiplies entry by entry, and leaves a table. A matrix times a vector is `@`."""
    eye, T, r = folded(mdp, policy)
    return np.linalg.inv(eye - mdp.gamma * T) * r


@exact_evaluation.mistake(which=["T", "r", "both"])
def policy_ignored(mdp, policy, which):
    """In r or in T, every action counts alike. The policy weights both."""
    (eye, T, r), (_, flat_T, flat_r) = (
        folded(mdp, policy),
        folded(mdp, 0 * policy + 1 / mdp.n_actions),
    )
    return solve(eye - mdp.gamma * (T if which == "r" else flat_T), r if which == "T" else flat_r)


@exact_evaluation.mistake
def reward_not_weighted(mdp, policy):
    """The policy weights the steps, but not the rewards. It decides both."""
    eye, T, _ = folded(mdp, policy)
    return solve(eye - mdp.gamma * T, mdp.R.sum(axis=1) * ~mdp.terminal)


@exact_evaluation.mistake
def likeliest_action_only(mdp, policy):
    """You follow only the policy's likeliest action. Each one counts, by its probability."""
    return oracle.policy_value(mdp, oracle.greedy(mdp, policy))


@exact_evaluation.mistake
def last_action_only(mdp, policy):
    """Only the last action counts, as if each one overwrote the total. They must add up."""
    return oracle.policy_value(mdp, policy * np.eye(mdp.n_actions)[-1])


@exact_evaluation.mistake(weighted=[False, True])
def solve_per_action(mdp, policy, weighted):
    """Each state is valued as if its own action were taken everywhere. After the first step, it is
    the next state's row of the policy that decides: fold the policy in, and solve once."""
    always = np.eye(mdp.n_actions)[:, None].repeat(mdp.n_states, axis=1)
    weights = policy if weighted else oracle.greedy(mdp, policy)
    return (weights * oracle.policy_value(mdp, always).T).sum(axis=1)


@exact_evaluation.mistake
def solve_per_action(mdp, policy):
    everywhere = policy[:, None].repeat(mdp.n_states, axis=1)
    return oracle.policy_value(mdp, everywhere).diagonal()


def nearly_right(trials):
    return all(same(trial.got, trial.want, tol=1e-3) for trial in trials[1:])


@exact_evaluation.sign
def not_exact(trials):
    """Your values are close, but not exact. Sweeps stop short of V, and a nudge to gamma or to the
    matrix changes the problem. Solve the equations once, just as they stand, in ordinary floats."""
    first = trials[0].got
    return nearly_right(trials) and (same(first, HANGS) or not isinstance(first, str))


@exact_evaluation.example("not-exact")
def by_sweeps(mdp, policy):
    _, T, r = folded(mdp, policy)
    return settle(lambda V: r + mdp.gamma * T @ V, mdp, 1e-14)


@exact_evaluation.example("not-exact")
def gamma_kept_below_one(mdp, policy):
    eye, T, r = folded(mdp, policy)
    return solve(eye - min(mdp.gamma, 1 - 1e-12) * T, r)


@exact_evaluation.example("not-exact")
def diagonal_nudged(mdp, policy):
    eye, T, r = folded(mdp, policy)
    return solve(eye * (1 + 1e-13) - mdp.gamma * T, r)


@exact_evaluation.example("sign-flipped")
def sides_mixed_up(mdp, policy):
    eye, T, r = folded(mdp, policy)
    return solve(mdp.gamma * T - eye, r)
