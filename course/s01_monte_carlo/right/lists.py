"""Plain lists, Python's own `random`, and each return summed forwards."""

import random


def run_episode(env, policy, rng):
    steps, done = [], False
    state = env.reset()[0]
    while not done:
        action = random.choices(range(env.action_space.n), weights=policy[state])[0]
        after, reward, terminated, truncated, _ = env.step(action)
        steps.append([state, action, reward])
        state, done = after, terminated or truncated
    return steps


def mc_prediction(episodes, n_states, gamma):
    returns = [[] for _ in range(n_states)]
    for episode in episodes:
        seen = set()
        for t, (state, _, _) in enumerate(episode):
            if state not in seen:
                seen.add(state)
                returns[state].append(sum(gamma**k * step[2] for k, step in enumerate(episode[t:])))
    return [sum(found) / len(found) if found else 0 for found in returns]
