"""Runs in the worker, as one more module beside the learner's own."""

import copy
import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any

# A plain jack_mdp asks for the same two tables thousands of times, which can take minutes.
WORTH_REMEMBERING = ("poisson_buckets", "expected_rentals", "lot_transitions")


def gather(homes: dict[str, str]) -> list[str]:
    """Make each function, given with its module, callable here. Gives those that are absent."""
    for function, module in homes.items():
        globals()[function] = getattr(
            importlib.import_module(f"exercises.{module}"), function, None
        )
    remember = functools.cache(_remembering)  # Modules that share a function share its memory.
    for scope in [vars(m) for name, m in sys.modules.items() if name.startswith("exercises.")]:
        for name in WORTH_REMEMBERING:
            if callable(scope.get(name)):
                scope[name] = remember(scope[name])
    return [function for function in homes if not callable(globals()[function])]


def _remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    answers: dict[str, Any] = {}

    @functools.wraps(function)
    def once(*args: Any, **kwargs: Any) -> Any:
        if (key := repr((args, kwargs))) not in answers:
            answers[key] = function(*args, **kwargs)
        return copy.deepcopy(answers[key])

    return once
