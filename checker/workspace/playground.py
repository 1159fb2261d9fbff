"""A Python prompt with a learner's code loaded. It decides no verdict, so it needs no worker."""

import code as console
import contextlib
import importlib
import re
import traceback
from collections.abc import Sequence
from typing import Any

import numpy as np

from checker import models
from checker.course import Exercise
from checker.runtime.child.code import Code
from checker.runtime.child.loader import PACKAGE, Loader


class Prompt(console.InteractiveConsole):
    def raw_input(self, prompt: str = "") -> str:
        """A line that is pasted from a lesson comes with a prompt of its own."""
        return re.sub(r"^\s*(>>>|\.\.\.)( |$)", "", super().raw_input(prompt))


def names_from(exercises: Sequence[Exercise]) -> dict[str, Any]:
    """NumPy, all of `checker.models`, and the functions of these exercises."""
    names: dict[str, Any] = {"np": np} | {name: getattr(models, name) for name in models.__all__}
    for exercise in exercises:
        with contextlib.suppress(Exception):  # One that is broken may not be needed.
            module = vars(importlib.import_module(f"{PACKAGE}.{exercise.id}"))
            names |= {
                name: module[name] for name in exercise.steps + exercise.functions if name in module
            }
    return names


def names_at(exercises: Sequence[Exercise]) -> dict[str, Any]:
    """The last exercise's names, the functions of those before it, and all of `checker.models`."""
    *earlier, last = exercises
    return names_from(earlier) | vars(importlib.import_module(f"{PACKAGE}.{last.id}"))


def play(code: Code, exercises: Sequence[Exercise]) -> None:
    Loader(code).install()
    last = exercises[-1]
    try:
        names = names_at(exercises)
    except Exception as error:
        raise SystemExit("".join(traceback.format_exception(error, limit=-1))) from None
    with contextlib.suppress(ImportError):
        importlib.import_module("readline")  # Arrow keys and history, where there is such a thing.
    banner = f"Your {last.id} and the exercises before it are loaded. Type exit() to leave."
    Prompt(names).interact(banner, exitmsg="")
