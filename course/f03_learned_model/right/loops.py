"""Plain loops and lists. The agent takes the last of the policy's actions, and draws nothing."""

from checker.models import MDP

from .e09_value_iteration import value_iteration


def count_steps(steps, n_states, n_actions):
    counts = [[[0] * (n_states + 1) for _ in range(n_actions)] for _ in range(n_states)]
    totals = [[0] * n_actions for _ in range(n_states)]
    for s, a, reward, t, terminated in steps:
        if terminated:
            t = n_states
        counts[s][a][t] += 1
        totals[s][a] += reward
    return counts, totals


def estimated_mdp(counts, totals, gamma):
    return build(counts, totals, gamma, 0, 0)


def optimistic_mdp(counts, totals, gamma, enough, r_max):
    return build(counts, totals, gamma, enough, r_max / (1 - gamma))


def build(counts, totals, gamma, enough, promise):
    S, A = len(totals), len(totals[0])
    P = [[[0] * S + [1] for _ in range(A)] for _ in range(S + 1)]
    R = [[0] * A for _ in range(S + 1)]
    for s in range(S):
        for a in range(A):
            tries = sum(counts[s][a])
            if tries < enough:
                R[s][a] = promise
            elif tries > 0:
                P[s][a] = [count / tries for count in counts[s][a]]
                R[s][a] = totals[s][a] / tries
    return MDP(P, R, gamma, [False] * S + [True])


def explore(env, episodes, gamma, enough, r_max, rng):
    S, A, steps = env.observation_space.n, env.action_space.n, []
    for _ in range(episodes):
        counts, totals = count_steps(steps, S, A)
        _, policy = value_iteration(optimistic_mdp(counts, totals, gamma, enough, r_max))
        state, _ = env.reset()
        while True:
            action = max(a for a in range(A) if policy[state][a] > 0)
            after, reward, terminated, truncated, _ = env.step(action)
            steps.append([state, action, reward, after, terminated])
            if terminated or truncated:
                break
            state = after
    return steps
