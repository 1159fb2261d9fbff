"""NumPy as a learner's code sees it in a browser: with whole numbers of 64 bits, as on a desktop.

NumPy's default there has 32 bits, in which 13! and 4 ** 16 overflow without a word.
"""

import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

MAKERS = ["arange", "array", "asarray", "empty", "full", "fromiter", "indices", "ones", "zeros"]
MULTIPLIERS = ["cumprod", "prod"]
OPERATORS = ["add", "maximum", "minimum", "power"]


def _making(function: Callable[..., Any]) -> Callable[..., Any]:
    def make(*args: Any, **kwargs: Any) -> Any:
        made, given = function(*args, **kwargs), [*args, *kwargs.values()]
        is_as_asked = any(value is made or value is np.int32 for value in given)
        return made.astype(np.int64) if made.dtype == np.int32 and not is_as_asked else made

    return make


def _widening(function: Callable[..., Any]) -> Callable[..., Any]:
    def widened(first: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(first, int | list | tuple | range) and np.asarray(first).dtype == np.int32:
            first = np.asarray(first, np.int64)
        return function(first, *args, **kwargs)

    return widened


class Operator:
    """A ufunc. Its `reduceat` takes only indices of the default type."""

    def __init__(self, ufunc: np.ufunc) -> None:
        self._ufunc, self._call = ufunc, _widening(ufunc) if ufunc is np.power else ufunc

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._ufunc, name)

    def reduceat(self, array: Any, indices: Any, *args: Any, **kwargs: Any) -> Any:
        narrow = np.asarray(indices).astype(np.intp, casting="same_kind")
        return self._ufunc.reduceat(array, narrow, *args, **kwargs)


@functools.cache
def numpy() -> ModuleType:
    changes = {name: _making(getattr(np, name)) for name in MAKERS}
    changes |= {name: _widening(getattr(np, name)) for name in MULTIPLIERS}
    changes |= {name: Operator(getattr(np, name)) for name in OPERATORS}
    module = ModuleType("numpy")
    vars(module).update(vars(np) | changes, __getattr__=functools.partial(getattr, np))
    return module
