"""Plain loops and lists, with each sum taken forwards."""

import math


def buffer_gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    estimates = []
    for t in range(len(rewards)):
        total = 0
        for u in range(t, len(rewards)):
            target = rewards[u] if terminated[u] else rewards[u] + gamma * next_values[u]
            total += (gamma * lam) ** (u - t) * (target - values[u])
            if terminated[u] or truncated[u]:
                break
        estimates.append(total)
    return estimates


def chances(row):
    weights = [math.exp(x - max(row)) for x in row]
    return [weight / sum(weights) for weight in weights]


def sampled_gradient(theta, states, actions, advantages, ends, gamma):
    gradient = [[0.0] * len(row) for row in theta]
    discount, episodes = 1, sum(ends)
    for t, s in enumerate(states):
        for a, chance in enumerate(chances(theta[s])):
            gradient[s][a] += discount * advantages[t] * (int(a == actions[t]) - chance) / episodes
        discount = 1 if ends[t] else discount * gamma
    return gradient


def draw(row, rng):
    left = rng.random()
    for action, chance in enumerate(chances(row)):
        left -= chance
        if left < 0:
            return action
    return len(row) - 1


def actor_critic(env, batches, batch_size, gamma, lam, alpha, beta, rng):
    V = [0.0] * env.observation_space.n
    theta = [[0.0] * env.action_space.n for _ in V]
    for _ in range(batches):
        steps = []
        for _ in range(batch_size):
            s, end = env.reset()[0], False
            while not end:
                a = draw(theta[s], rng)
                after, reward, terminated, truncated, _ = env.step(a)
                end = terminated or truncated
                steps.append((s, a, end, reward, V[s], V[after], terminated, truncated))
                s = after
        states, actions, ends, *buffer = zip(*steps)
        A = buffer_gae(*buffer, gamma, lam)
        gradient = sampled_gradient(theta, states, actions, A, ends, gamma)
        for s in set(states):
            own = [estimate for state, estimate in zip(states, A) if state == s]
            V[s] += alpha * sum(own) / len(own)
            for a in range(len(theta[s])):
                theta[s][a] += beta * gradient[s][a]
    return theta, V
