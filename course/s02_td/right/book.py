"""The book's pseudocode, with a test of `terminated` added. It ignores `rng`."""

import random
from collections import defaultdict


def td_prediction(env, policy, episodes, gamma, alpha, rng):
    V = defaultdict(float)
    for _ in range(episodes):
        S, _ = env.reset()
        while True:
            A = random.choices(range(len(policy[S])), policy[S])[0]
            S2, R, terminated, truncated, _ = env.step(A)
            V[S] += alpha * (R + (0 if terminated else gamma * V[S2]) - V[S])
            S = S2
            if terminated or truncated:
                break
    return [V[s] for s in range(env.observation_space.n)]
