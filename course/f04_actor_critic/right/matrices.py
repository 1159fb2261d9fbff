"""A linear system, one-hot matrices, and actions drawn by adding Gumbel noise."""

import numpy as np

from .s05_policy_gradient import softmax_policy


def buffer_gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    links = np.diag(gamma * lam * ~(terminated | truncated)[:-1], k=1)
    delta = rewards + gamma * next_values * ~terminated - values
    return np.linalg.solve(np.eye(len(rewards)) - links, delta)


def sampled_gradient(theta, states, actions, advantages, ends, gamma):
    episodes = np.cumsum(ends) - ends
    k = np.arange(len(ends)) - np.searchsorted(episodes, episodes)
    scores = np.eye(theta.shape[1])[actions] - softmax_policy(theta)[states]
    return np.eye(len(theta))[states].T * (gamma**k * advantages) @ scores / ends.sum()


def actor_critic(env, batches, batch_size, gamma, lam, alpha, beta, rng):
    S, n = env.observation_space.n, env.action_space.n
    theta, V = np.zeros((S, n)), np.zeros(S)
    for _ in range(batches):
        steps, finished, state = [], 0, None
        while finished < batch_size:
            if state is None:
                state, _ = env.reset()
            action = np.argmax(theta[state] + rng.gumbel(size=n))
            after, reward, terminated, truncated, _ = env.step(action)
            steps.append((state, action, reward, after, terminated, truncated))
            state = None if terminated or truncated else after
            finished += state is None
        s, a, r, after, terminated, truncated = map(np.array, zip(*steps))
        A = buffer_gae(r, V[s], V[after], terminated, truncated, gamma, lam)
        V = V + alpha * np.bincount(s, A, S) / np.bincount(s, minlength=S).clip(1)
        theta = theta + beta * sampled_gradient(theta, s, a, A, terminated | truncated, gamma)
    return theta, V
