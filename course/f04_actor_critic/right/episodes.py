"""One episode at a time, through lambda-returns, which are also the critic's targets."""

import numpy as np

from .s05_policy_gradient import softmax_policy


def episodes_in(ends):
    return np.split(np.arange(len(ends)), np.flatnonzero(ends[:-1]) + 1)


def buffer_gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    returns = np.zeros(len(rewards))
    for episode in episodes_in(terminated | truncated):
        G = ahead = 0 if terminated[episode[-1]] else next_values[episode[-1]]
        for t in episode[::-1]:
            returns[t] = G = rewards[t] + gamma * ((1 - lam) * ahead + lam * G)
            ahead = values[t]
    return returns - values


def sampled_gradient(theta, states, actions, advantages, ends, gamma):
    episodes, totals = episodes_in(ends), np.zeros(theta.shape)
    for t in episodes:
        np.add.at(totals, (states[t], actions[t]), gamma ** np.arange(len(t)) * advantages[t])
    return (totals - softmax_policy(theta) * totals.sum(axis=1, keepdims=True)) / len(episodes)


def play(env, policy, rng):
    state, terminated, truncated = env.reset()[0], False, False
    while not (terminated or truncated):
        action = rng.multinomial(1, policy[state]).argmax()
        after, reward, terminated, truncated, _ = env.step(action)
        yield state, action, reward, after, terminated, truncated
        state = after


def actor_critic(env, batches, batch_size, gamma, lam, alpha, beta, rng):
    theta = np.zeros((env.observation_space.n, env.action_space.n))
    V = np.zeros(len(theta))
    for _ in range(batches):
        policy, gradients, targets = softmax_policy(theta), [], {}
        for _ in range(batch_size):
            s, a, r, after, terminated, truncated = map(np.array, zip(*play(env, policy, rng)))
            A = buffer_gae(r, V[s], V[after], terminated, truncated, gamma, lam)
            gradients.append(sampled_gradient(theta, s, a, A, terminated | truncated, gamma))
            for state, target in zip(s, A + V[s]):
                targets.setdefault(state, []).append(target)
        theta += beta * np.mean(gradients, axis=0)
        for state, returns in targets.items():
            V[state] = (1 - alpha) * V[state] + alpha * np.mean(returns)
    return theta, V
