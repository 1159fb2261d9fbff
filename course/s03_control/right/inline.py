"""The agents choose for themselves, with the environment's sampler and NumPy's global generator."""

import numpy as np


def epsilon_greedy(q, epsilon, rng):
    """The others together have the chance epsilon * (A - 1) / A."""
    best = int(np.argmax(q))
    if rng.binomial(1, epsilon * (len(q) - 1) / len(q)):
        return (best + int(rng.integers(1, len(q)))) % len(q)
    return best


def choose(env, row, epsilon):
    if np.random.rand() < epsilon:
        return env.action_space.sample()
    return np.random.choice(np.flatnonzero(row == row.max()))


def q_learning(env, episodes, gamma, alpha, epsilon, rng):
    Q = np.zeros([env.observation_space.n, env.action_space.n])
    for episode in range(episodes):
        state, done = env.reset(seed=episode)[0], False
        while not done:
            action = choose(env, Q[state], epsilon)
            after, reward, terminated, truncated, _ = env.step(action)
            if not terminated:
                reward += gamma * Q[after, Q[after].argmax()]
            Q[state, action] -= alpha * (Q[state, action] - reward)
            state, done = after, terminated or truncated
    return Q


def sarsa(env, episodes, gamma, alpha, epsilon, rng):
    Q = np.zeros([env.observation_space.n, env.action_space.n])
    for _ in range(episodes):
        state, _ = env.reset()
        pair = state, choose(env, Q[state], epsilon)
        while pair:
            state, reward, terminated, truncated, _ = env.step(pair[1])
            after = None if terminated else (state, choose(env, Q[state], epsilon))
            Q[pair] += alpha * (reward + (gamma * Q[after] if after else 0) - Q[pair])
            pair = None if truncated else after
    return Q
