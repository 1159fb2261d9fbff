"""The Gumbel trick, a seed for each episode, and a running mean."""

import numpy as np


def run_episode(env, policy, rng):
    state, _ = env.reset(seed=int(rng.integers(2**32)))
    with np.errstate(divide="ignore"):
        logs = np.log(policy)
    episode = []
    while True:
        action = np.argmax(logs[state] + rng.gumbel(size=policy.shape[1]))
        outcome = env.step(action)
        episode.append((np.int64(state), action, np.float64(outcome[1])))
        if any(outcome[2:4]):
            return episode
        state = outcome[0]


def mc_prediction(episodes, n_states, gamma):
    V, counts = np.zeros(n_states), np.zeros(n_states, int)
    for episode in episodes:
        states, G = [step[0] for step in episode], 0
        for t in range(len(episode) - 1, -1, -1):
            G = gamma * G + episode[t][2]
            if states[t] not in states[:t]:
                counts[states[t]] += 1
                V[states[t]] += (G - V[states[t]]) / counts[states[t]]
    return V
