"""The recursion of the lesson."""


def discounted_return(rewards, gamma):
    return rewards[0] + gamma * discounted_return(rewards[1:], gamma) if len(rewards) else 0
