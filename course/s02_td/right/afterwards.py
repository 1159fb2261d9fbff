"""All the episodes are played first, and the updates are made afterwards, in order."""

import numpy as np


def transitions(env, policy, episodes, rng):
    for _ in range(episodes):
        state, done = env.reset()[0], False
        while not done:
            action = rng.multinomial(1, policy[state]).argmax()
            after, reward, terminated, truncated, _ = env.step(action)
            yield state, reward, after, terminated
            state, done = after, terminated or truncated


def td_prediction(env, policy, episodes, gamma, alpha, rng):
    V = np.zeros(len(policy))
    for state, reward, after, terminated in list(transitions(env, policy, episodes, rng)):
        V[state] = (1 - alpha) * V[state] + alpha * (reward + gamma * V[after] * (1 - terminated))
    return V
