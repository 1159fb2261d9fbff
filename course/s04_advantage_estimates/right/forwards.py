"""The definition, summed forwards in plain lists."""


def gae(rewards, values, last_value, gamma, lam):
    V = [*values, last_value]
    errors = [reward + gamma * V[t + 1] - V[t] for t, reward in enumerate(rewards)]
    return [
        sum((gamma * lam) ** k * error for k, error in enumerate(errors[t:]))
        for t in range(len(errors))
    ]
