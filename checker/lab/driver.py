"""Runs inside a worker, beside the exercises. It keeps Jack's 17 MB of MDP there between calls."""

import copy
import importlib
from typing import Any

from checker.models import MDP

held: list[MDP] = []


def hold(mdp: MDP) -> None:
    held[:] = [mdp]


def call(module: str, name: str, on_mdp: bool, args: list[Any], cases: list[Any]) -> list[Any]:
    """Call a function once for each case: on the MDP if asked, then `args`, then the case.

    It is given copies, so that code which changes its arguments shows what that does to its result.
    """
    function = getattr(importlib.import_module(f".{module}", __package__), name)
    first = [*(held if on_mdp else []), *copy.deepcopy(args)]
    return [function(*first, *case) for case in cases]
