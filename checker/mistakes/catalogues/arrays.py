"""Small operations on arrays, from which many wrong versions are made."""

import numpy as np

from checker.models import Array


def only(table: Array, index: int | slice, axis: int = 0) -> Array:
    """A table with zeros outside one place, or one slice, of an axis."""
    kept = np.zeros(table.shape[axis], bool)
    kept[index] = True
    return np.where(kept.reshape(-1, *[1] * (table.ndim - axis - 1)), table, 0)


def first_true(flags: Array) -> Array:
    return flags & (flags.cumsum(axis=-1) == 1)


def last_true(flags: Array) -> Array:
    return first_true(flags[..., ::-1])[..., ::-1]


def is_last(size: int) -> Array:
    return np.arange(size) == size - 1


def normalised(weights: Array, axis: int = -1) -> Array:
    return weights / weights.sum(axis, keepdims=True)


def powers(base: float, terms: Array) -> Array:
    """1, base, base ** 2 and so on, one for each term."""
    return float(base) ** np.arange(len(terms))
