"""Plain lists and Python's own `random`. Ties go to the last action, and Sarsa updates late."""

import random


def epsilon_greedy(q, epsilon, rng):
    anything = random.randint(0, len(q) - 1)
    best = max(range(len(q)), key=lambda a: (q[a], a))
    return best if random.random() >= epsilon else anything


def zeros(env):
    return [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]


def q_learning(env, episodes, gamma, alpha, epsilon, rng):
    Q = zeros(env)
    for _ in range(episodes):
        state, _ = env.reset()
        while True:
            action = epsilon_greedy(Q[state], epsilon, rng)
            after, reward, terminated, truncated, _ = env.step(action)
            later = 0 if terminated else max(Q[after])
            Q[state][action] += alpha * (reward + gamma * later - Q[state][action])
            if terminated or truncated:
                break
            state = after
    return Q


def sarsa(env, episodes, gamma, alpha, epsilon, rng):
    Q = zeros(env)
    for _ in range(episodes):
        state, waiting, done = env.reset()[0], None, False
        while True:
            action = epsilon_greedy(Q[state], epsilon, rng)
            if waiting:
                s, a, reward, discount = waiting
                Q[s][a] += alpha * (reward + discount * Q[state][action] - Q[s][a])
            if done:
                break
            after, reward, terminated, truncated, _ = env.step(action)
            waiting = state, action, reward, 0 if terminated else gamma
            state, done = after, terminated or truncated
    return Q
