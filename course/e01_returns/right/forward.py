"""A running weight."""


def discounted_return(rewards, gamma):
    total, weight = 0, 1
    for reward in rewards:
        total += weight * reward
        weight *= gamma
    return total
