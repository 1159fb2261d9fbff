"""One draw from the whole distribution, with ties shared. Both agents choose before they update."""

import numpy as np


def epsilon_greedy(q, epsilon, rng):
    best = q == q.max()
    return rng.choice(len(q), p=epsilon / len(q) + (1 - epsilon) * best / best.sum())


def learn(value, env, episodes, gamma, alpha, epsilon, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(episodes):
        s, done = env.reset()[0], False
        a = epsilon_greedy(Q[s], epsilon, rng)
        while not done:
            t, reward, terminated, truncated, _ = env.step(a)
            b = epsilon_greedy(Q[t], epsilon, rng)
            target = reward + gamma * value(Q[t], b) * (not terminated)
            Q[s, a] = (1 - alpha) * Q[s, a] + alpha * target
            s, a, done = t, b, terminated or truncated
    return Q


def q_learning(env, episodes, gamma, alpha, epsilon, rng):
    return learn(lambda row, _: row.max(), env, episodes, gamma, alpha, epsilon, rng)


def sarsa(env, episodes, gamma, alpha, epsilon, rng):
    return learn(lambda row, action: row[action], env, episodes, gamma, alpha, epsilon, rng)
