"""Small worlds to be played, in which every action is legal."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from checker.models import MDP
from checker.runtime.child.sampling import EnvRecipe, RngRecipe
from checker.strategies import mdps, rewards


def line(*rewards: list[float], max_steps: int | None = None) -> EnvRecipe:
    """Every action leads on to the next state. There is a row of rewards for each but the last."""
    R = np.array([*rewards, np.zeros_like(rewards[0])])
    onwards = np.eye(len(R))[np.minimum(np.arange(len(R)) + 1, len(R) - 1)]
    P = np.repeat(onwards[:, None], R.shape[1], axis=1)
    return EnvRecipe(MDP(P, R, 1.0, np.arange(len(R)) == len(R) - 1), 0, max_steps)


def loop(*rewards: float, max_steps: int) -> EnvRecipe:
    """One state that never ends, with a reward for each action."""
    return EnvRecipe(MDP(np.ones((1, len(rewards), 1)), [rewards], 1.0), 0, max_steps)


def maze(ending: float, max_steps: int | None = None, seed: int = 0) -> EnvRecipe:
    """Two states and three actions, of which each step terminates with the chance `ending`.

    Each state has a best action of its own, and an episode may start in either.
    """
    to_s1 = np.array([[0.9, 0.7, 0.8], [0.2, 0.4, 0.1], [0, 0, 0]])
    P = np.stack([(1 - ending) * (1 - to_s1), (1 - ending) * to_s1, np.full((3, 3), ending)], 2)
    R = np.array([[3.1, -1.3, 0.7], [-2.9, -4.3, -0.6], [0, 0, 0]])
    mdp = MDP(P, R, 1.0, [False, False, True])
    return EnvRecipe(mdp, np.array([0.6, 0.4, 0]), max_steps, seed)


MAZE_POLICY = np.array([[0.45, 0.45, 0.1], [0.2, 0.05, 0.75], [1, 0, 0]])
HIGH_STAKES = line([3000], [-50_000])  # To show any clipping of rewards, errors or values.


# In these two, next_state is a live state even when the step terminates. The second starts in s1
# twice and then in s0, so only its third episode is truncated as it terminates.
ENDS_IN_PLACE = replace(line([2.5], [8.5]), ends_in_place=True)
ENDS_AT_THE_LIMIT = replace(ENDS_IN_PLACE, start=np.array([0.5, 0.5, 0]), max_steps=2, seed=3)
# Here every episode ends in that way, even if the agent gives env.reset a seed of its own.
ENDS_WITH_BOTH_FLAGS = replace(ENDS_IN_PLACE, max_steps=2)


def all_legal(mdp: MDP) -> MDP:
    """The same MDP, in which an action that was illegal stays put."""
    P = np.where(mdp.legal[:, :, None], mdp.P, np.eye(mdp.n_states)[:, None])
    return MDP(P, mdp.R, mdp.gamma, mdp.terminal)


def _env(mdp: MDP, max_steps: int, seed: int) -> EnvRecipe:
    live = ~mdp.terminal | (np.arange(mdp.n_states) == 0)
    return EnvRecipe(MDP(all_legal(mdp).P, mdp.R, 1.0, ~live), live / live.sum(), max_steps, seed)


_seeds = st.integers(0, 9999)
envs = st.builds(_env, mdps, st.integers(1, 6), _seeds)  # `policies` fit these too.
rngs = st.builds(RngRecipe, _seeds)
alphas = st.sampled_from([0.5, 1.0, 0.25, 0.1, 0.9])
epsilons = st.sampled_from([0.0, 1.0, 0.5, 0.2])
episode_lists = st.lists(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1), rewards), min_size=1, max_size=5),
    max_size=4,
)
