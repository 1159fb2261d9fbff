"""One loop over all steps, with a reset at each end. Actions are drawn by rejection."""

import numpy as np


def td_prediction(env, policy, episodes, gamma, alpha, rng):
    V = np.zeros(env.observation_space.n)
    state, _ = env.reset(seed=0)
    while episodes:
        action = env.action_space.sample()
        if rng.uniform() >= policy[state, action]:
            continue
        after, reward, terminated, truncated, _ = env.step(action)
        V[state] += alpha * (reward + (0 if terminated else gamma * V[after]) - V[state])
        state = after
        if terminated or truncated:
            state, _ = env.reset()
            episodes -= 1
    env.close()
    return V
