"""A polynomial in gamma, as a NumPy scalar."""

import numpy as np


def discounted_return(rewards, gamma):
    return np.polyval(np.asarray(rewards)[::-1], gamma)
