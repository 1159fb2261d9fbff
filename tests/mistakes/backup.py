"""Mistakes in the backup Q = R + gamma * P @ V, which every sweep and solver inherits."""

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue
from checker.models import MDP, chain

# Small MDPs that tell mistakes apart, quickest first.
ONE_WAY = MDP(  # No state comes twice, so even a backup with no discount settles.
    P=[[[0, 0.5, 0.5], [0, 0.75, 0.25]], [[0, 0, 1], [0, 0, 1]], [[0, 0, 1], [0, 0, 1]]],
    R=[[1, 2], [3, -1], [0, 0]],
    gamma=0.5,
    terminal=[False, False, True],
)
NO_REWARD = MDP(P=[[[0.5, 0.5]], [[1, 0]]], R=[[0], [0]], gamma=0.5)
SQUARE = MDP(  # S = A, so that mixing up the axes raises no error.
    P=[[[0.25, 0.75], [1, 0]], [[0.5, 0.5], [0.1, 0.9]]], R=[[3, -1], [-2, 0.5]], gamma=0.5
)
COSTLY = MDP(  # Every reward is negative, and some actions are illegal.
    P=[[[0, 1], [0.5, 0.5], [0, 0]], [[0, 0], [0.3, 0.7], [1, 0]]],
    R=[[-1, -3, 0], [0, -2, -5]],
    gamma=0.6,
    legal=[[True, True, False], [False, True, True]],
)
LEAKY = MDP(  # The terminal state comes first, and its rows lead back into play.
    P=[[[0, 1, 0], [0, 0, 1]], [[0.5, 0, 0.5], [0.2, 0.8, 0]], [[0.6, 0.3, 0.1], [0.25, 0.75, 0]]],
    R=[[4, 2], [1, -0.5], [-2, 1.25]],
    gamma=0.7,
    terminal=[True, False, False],
)
WORLDS = [ONE_WAY, NO_REWARD, SQUARE, COSTLY, LEAKY, chain()]


def some_values(mdp):
    return np.array([2.0, -3.0, 0.7, 1.5])[: mdp.n_states] * ~mdp.terminal


def some_policy(mdp):
    weights = np.array([[1, 3, 2], [4, 1, 2], [2, 3, 1]])[: mdp.n_states, : mdp.n_actions]
    return weights * mdp.legal / (weights * mdp.legal).sum(axis=1, keepdims=True)


def ended(mdp, Q):
    return np.where(mdp.terminal[:, None], 0.0, Q)


def legal_part(Q, mdp, V):
    assert np.shape(Q) == mdp.legal.shape
    return np.where(mdp.legal, Q, 0)


backup = Catalogue(oracle.q_values, [(mdp, some_values(mdp)) for mdp in WORLDS], view=legal_part)


@backup.mistake
def gamma_omitted(mdp, V):
    """Your values are what comes out with no discount, as if gamma were 1. What follows the next
    state counts for less than the reward now."""
    return ended(mdp, mdp.R + mdp.P @ V)


@backup.mistake
def gamma_on_reward(mdp, V):
    """You discount the reward along with the next value. The reward comes now, at full worth."""
    return ended(mdp, mdp.gamma * (mdp.R + mdp.P @ V))


@backup.mistake
def gamma_on_reward_only(mdp, V):
    """The discount is on the wrong term: it belongs to the next value, not to the reward."""
    return ended(mdp, mdp.gamma * mdp.R + mdp.P @ V)


@backup.mistake
def gamma_twice(mdp, V):
    """The next value is discounted twice, though it is only one step away."""
    return ended(mdp, mdp.R + mdp.gamma**2 * mdp.P @ V)


@backup.mistake(gamma=[0.9, 0.95, 0.99])
def gamma_hard_coded(mdp, V, gamma):
    """You use one fixed discount for every MDP. Each MDP brings its own."""
    return ended(mdp, mdp.R + gamma * mdp.P @ V)


@backup.mistake
def future_subtracted(mdp, V):
    """The next value is taken away from the reward. A return adds the two."""
    return ended(mdp, mdp.R - mdp.gamma * mdp.P @ V)


@backup.mistake
def reward_averaged_with_future(mdp, V):
    """The reward is scaled by 1 - gamma, as in a moving average. A return counts it in full."""
    return ended(mdp, (1 - mdp.gamma) * mdp.R + mdp.gamma * mdp.P @ V)


@backup.mistake
def reward_omitted(mdp, V):
    """Only the next state's value is backed up. The reward for the step itself is missing."""
    return ended(mdp, mdp.gamma * mdp.P @ V)


@backup.mistake
def future_omitted(mdp, V):
    """Only the immediate reward is counted. The value of the next state is missing."""
    return ended(mdp, mdp.R)


@backup.mistake
def reward_once_per_outcome(mdp, V):
    """The reward is added once for each next state. R already averages over them: count it once."""
    return ended(mdp, mdp.n_states * mdp.R + mdp.gamma * mdp.P @ V)


@backup.mistake
def reward_once_per_outcome(mdp, V):
    return ended(mdp, (mdp.P > 0).sum(axis=2) * mdp.R + mdp.gamma * mdp.P @ V)


@backup.mistake
def reward_of_next_state(mdp, V):
    """You read R in the row of the next state. R[s, a] belongs to the state that you leave."""
    return ended(mdp, np.einsum("sat,ta->sa", mdp.P, mdp.R) + mdp.gamma * mdp.P @ V)


@backup.mistake
def last_outcome_only(mdp, V):
    """Only the last next state counts, as if each one overwrote the total. They must add up."""
    return ended(mdp, mdp.R + mdp.gamma * mdp.P[:, :, -1] * V[-1])


@backup.mistake
def last_outcome_only(mdp, V):
    return ended(mdp, mdp.P[:, :, -1] * (mdp.R + mdp.gamma * V[-1]))


@backup.mistake(weighted=[False, True])
def last_outcome_only(mdp, V, weighted):
    last = mdp.n_states - 1 - (mdp.P[:, :, ::-1] > 0).argmax(axis=2)
    chance = np.take_along_axis(mdp.P, last[..., None], axis=2)[..., 0]
    return ended(mdp, mdp.R * (chance if weighted else 1) + mdp.gamma * chance * V[last])


@backup.mistake
def likeliest_outcome_only(mdp, V):
    """You follow only the likeliest next state. Each one counts, by its probability."""
    return ended(mdp, mdp.R + mdp.gamma * V[mdp.P.argmax(axis=2)])


@backup.mistake
def probabilities_ignored(mdp, V):
    """The next states' values are not weighted by their probabilities in P."""
    return ended(mdp, mdp.R + mdp.gamma * (mdp.P > 0) @ V)


@backup.mistake
def probabilities_ignored(mdp, V):
    return ended(mdp, mdp.R + mdp.gamma * V.mean())


@backup.mistake
def mean_for_sum(mdp, V):
    """The weighted next values are divided by the number of states. The probabilities already sum
    to 1, so their weighted sum is the mean."""
    return ended(mdp, mdp.R + mdp.gamma * (mdp.P * V).mean(axis=2))


@backup.mistake
def bootstraps_own_state(mdp, V):
    """You back up the value of the state that you are in, so value never spreads. It is the next
    state's value that counts."""
    return ended(mdp, mdp.R + mdp.gamma * V[:, None])


@backup.mistake
def transition_transposed(mdp, V):
    """P is read backwards, so value flows the wrong way. Its axes are state, action, next state."""
    return ended(mdp, mdp.R + mdp.gamma * mdp.P.T @ V)


@backup.mistake
def transition_transposed(mdp, V):
    return ended(mdp, mdp.P.T.sum(axis=2) * mdp.R + mdp.gamma * mdp.P.T @ V)


@backup.mistake
def state_and_action_swapped(mdp, V):
    """P is read with the action first. Its axes are state, action, next state."""
    if mdp.n_states != mdp.n_actions:
        raise IndexError
    return ended(mdp, mdp.R + mdp.gamma * mdp.P.swapaxes(0, 1) @ V)


@backup.mistake
def terminal_leak(mdp, V):
    """Your values are what comes out if value keeps flowing after a terminal state. The episode is
    over there, whatever that state's rows of P and R hold."""
    return mdp.R + mdp.gamma * mdp.P @ V


@backup.mistake
def terminal_keeps_reward(mdp, V):
    """A terminal state still collects its reward. The episode is over there, so it is worth 0."""
    return mdp.R + ended(mdp, mdp.gamma * mdp.P @ V)


@backup.mistake
def last_reward_dropped(mdp, V):
    """The step into a terminal state loses its reward. Only what comes after that step is 0."""
    return ended(mdp, mdp.R * (mdp.P @ ~mdp.terminal) + mdp.gamma * mdp.P @ V)


@backup.mistake
def last_state_taken_as_terminal(mdp, V):
    """You treat the last state as the terminal one. Any state may be terminal, or none."""
    Q = mdp.R + mdp.gamma * mdp.P @ V
    Q[-1] = 0
    return Q


@backup.mistake
def last_state_skipped(mdp, V):
    """The last state is never worked out, as if a range stopped one short."""
    Q = oracle.q_values(mdp, V)
    Q[-1] = 0
    return Q
