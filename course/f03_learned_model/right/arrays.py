"""Whole arrays. The agent keeps running counts, and breaks ties in Q at random."""

import numpy as np

from checker.models import MDP

from .e09_value_iteration import value_iteration


def count_steps(steps, n_states, n_actions):
    table = np.array(steps, float).reshape(-1, 5)
    s, a, _, t, terminated = table.astype(int).T
    counts = np.zeros((n_states, n_actions, n_states + 1), int)
    totals = np.zeros((n_states, n_actions))
    np.add.at(counts, (s, a, np.where(terminated, n_states, t)), 1)
    np.add.at(totals, (s, a), table[:, 2])
    return counts, totals


def estimated_mdp(counts, totals, gamma):
    counts, totals = np.pad(counts, [(0, 1), (0, 0), (0, 0)]), np.pad(totals, [(0, 1), (0, 0)])
    counts[:, :, -1] += counts.sum(axis=2) == 0
    tries = counts.sum(axis=2)
    return MDP(counts / tries[:, :, None], totals / tries, gamma, np.eye(len(tries))[-1])


def optimistic_mdp(counts, totals, gamma, enough, r_max):
    """The end's own row is made optimistic too, which does no harm."""
    mdp = estimated_mdp(counts, totals, gamma)
    unknown = np.pad(counts.sum(axis=2), [(0, 1), (0, 0)]) < enough
    P = np.where(unknown[:, :, None], mdp.terminal, mdp.P)
    return MDP(P, np.where(unknown, r_max / (1 - gamma), mdp.R), gamma, mdp.terminal)


def explore(env, episodes, gamma, enough, r_max, rng):
    sizes, steps = (env.observation_space.n, env.action_space.n), []
    counts, totals = count_steps([], *sizes)
    for _ in range(episodes):
        mdp = optimistic_mdp(counts, totals, gamma, enough, r_max)
        Q = mdp.R + gamma * mdp.P @ value_iteration(mdp)[0]
        s, done = env.reset()[0], False
        while not done:
            a = rng.choice(np.flatnonzero(Q[s] >= Q[s].max() - 1e-9))
            t, reward, terminated, truncated, _ = env.step(a)
            counts[s, a, -1 if terminated else t] += 1
            totals[s, a] += reward
            steps.append((s, a, reward, t, terminated))
            s, done = t, terminated or truncated
    return steps
