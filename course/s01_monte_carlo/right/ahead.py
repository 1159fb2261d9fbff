"""An action is drawn for every state before each step, by NumPy's global generator."""

import numpy as np


def run_episode(env, policy, rng):
    env.reset()  # A spare reset does no harm.
    states, actions, rewards = [env.reset()[0]], [], []
    ends = ()
    while not any(ends):
        everywhere = (np.random.rand(len(policy), 1) >= policy.cumsum(axis=1)[:, :-1]).sum(axis=1)
        actions.append(everywhere[states[-1]])
        state, reward, *ends, _ = env.step(actions[-1])
        states.append(state)
        rewards.append(reward)
    return list(zip(states, actions, rewards))


def mc_prediction(episodes, n_states, gamma):
    totals, counts = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        states, _, rewards = map(np.array, zip(*episode))
        for state, t in zip(*np.unique(states, return_index=True)):
            totals[state] += rewards[t:] @ float(gamma) ** np.arange(len(rewards) - t)
            counts[state] += 1
    return np.divide(totals, counts, out=np.zeros(n_states), where=counts > 0)
