"""Optimism as one made-up step for each unknown pair. The agent does its own sweeps, on Q."""

from collections import Counter

import numpy as np

from checker.models import MDP


def count_steps(steps, n_states, n_actions):
    counts = np.zeros((n_states, n_actions, n_states + 1))
    totals = np.zeros((n_states, n_actions))
    for (s, a, reward, t, terminated), times in Counter(map(tuple, steps)).items():
        counts[s, a, -1 if terminated else t] += times
        totals[s, a] += times * reward
    return [counts, totals]


def estimated_mdp(counts, totals, gamma):
    S, A = totals.shape
    end = np.eye(S + 1)[S]
    P = [[row / row.sum() if row.any() else end for row in rows] for rows in counts]
    R = totals / np.maximum(counts.sum(axis=2), 1)
    return MDP([*P, [end] * A], [*R, [0] * A], gamma, end, states=[*range(S), "over"])


def optimistic_mdp(counts, totals, gamma, enough, r_max):
    counts, totals = counts.copy(), totals.copy()
    unknown = counts.sum(axis=2) < enough
    counts[unknown], totals[unknown] = np.eye(counts.shape[2])[-1], r_max / (1 - gamma)
    return estimated_mdp(counts, totals, gamma)


def episode(env, actions):
    state, over = env.reset()[0], False
    while not over:
        after, reward, terminated, truncated, _ = env.step(actions[state])
        yield state, actions[state], reward, after, terminated
        state, over = after, terminated or truncated


def explore(env, episodes, gamma, enough, r_max, rng):
    steps = []
    for _ in range(episodes):
        counted = count_steps(steps, env.observation_space.n, env.action_space.n)
        mdp = optimistic_mdp(*counted, gamma, enough, r_max)
        Q, old = mdp.R, np.inf
        while abs(Q - old).max() > 1e-10:
            Q, old = mdp.R + gamma * mdp.P @ Q.max(axis=1), Q
        steps.extend(episode(env, Q.argmax(axis=1)))
    return steps
