"""Known mistakes, matched by behaviour. docs/adding-an-exercise.md shows how to add some."""

from checker.mistakes.catalogue import Catalogue
from checker.mistakes.steps import Identity, always, each, rounds, step
from checker.mistakes.trials import HANGS, Trial, only_when, same

__all__ = [
    "HANGS",
    "Catalogue",
    "Identity",
    "Trial",
    "always",
    "each",
    "only_when",
    "rounds",
    "same",
    "step",
]
