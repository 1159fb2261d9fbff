"""The shape of an error, for mistakes that no catalogue knows.

A pattern must fit every trial, and be seen in the first, which is the one that is shown.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from checker.mistakes import Trial, same
from checker.mistakes.trials import close
from checker.models import Array

Pattern = tuple[str, float]  # A name, and the number that its advice quotes.

# Ways to spoil the right answer, most telling first.
SPOILED: list[tuple[str, Callable[[Array], Any]]] = [
    ("sign-flipped", np.negative),
    ("transposed", np.transpose),
    ("reversed", lambda want: np.flip(want, 0 if want.ndim else ())),
    ("sign-lost", np.abs),
    ("clipped-at-zero", lambda want: want.clip(0)),
]
# Pairs of indices that pick an array's later and earlier entries: by row, by column, and by both.
NEIGHBOURS: list[tuple[Any, Any]] = [
    (np.s_[1:], np.s_[:-1]),
    (np.s_[..., 1:], np.s_[..., :-1]),
    (np.s_[1:, 1:], np.s_[:-1, :-1]),
]


def exact(trials: list[Trial]) -> Iterator[Pattern]:
    """The ways in which every answer follows from the right one."""
    if shaped := all(trial.shaped for trial in trials):
        yield from _lost_digits(trials)
    if _telling(trials):
        for name, spoil in SPOILED:
            if all(same(trial.got, np.asarray(spoil(trial.want))) for trial in trials):
                yield name, 0
    if shaped and _telling(trials):
        yield from _arithmetic(*_joined(trials))
        yield from _shifted(trials)


def _telling(trials: list[Trial]) -> bool:
    return trials[0].wrong and sum(trial.wrong for trial in trials) >= 2


def _joined(trials: list[Trial]) -> tuple[Array, Array]:
    got = np.concatenate([trial.got.ravel() for trial in trials])
    return got, np.concatenate([trial.want.ravel() for trial in trials])


def _lost_digits(trials: list[Trial]) -> Iterator[Pattern]:
    got, want = _joined(trials)
    if not trials[0].error or len(np.unique(want[~close(got, want, 1e-13)])) < 2:
        return
    if (got == got.astype(np.float32)).all() and same(got, want, tol=1e-4):
        yield "low-precision", 0
    whole = any(same(got, cut(want)) for cut in (np.trunc, np.floor, np.round))
    if whole and len(np.unique(got[~close(got, want)])) > 2:
        yield "whole-numbers-only", 0
    for digits in range(1, 10):
        if same(got, got.round(digits), 1e-13) and abs(got - want).max() <= 0.51 * 10.0**-digits:
            yield "rounded", 0


def _arithmetic(got: Array, want: Array) -> Iterator[Pattern]:
    if len(np.unique(want[~close(got, want)].round(7))) < 3:
        return  # Too little to go on: some factor or offset fits any one number.
    if len(np.unique(got)) == 1:
        yield "constant-answer", got[0]
    factor, offset = got @ want / (want @ want), (got - want).mean()
    if same(got, factor * want):
        yield "constant-factor", factor
    if same(got, want + offset):
        yield "constant-offset", offset


def _shifted(trials: list[Trial]) -> Iterator[Pattern]:
    """Each entry holds its neighbour's answer, along one axis or along all."""
    for one, other in [*NEIGHBOURS, *(both[::-1] for both in NEIGHBOURS)]:
        try:
            parts = [(trial.got[one], trial.want[other], trial.want[one]) for trial in trials]
        except IndexError:  # The result has too few axes.
            continue
        moved = [not same(there, here) for _, there, here in parts]
        if moved[0] and sum(moved) >= 3 and all(same(got, there) for got, there, _ in parts):
            yield "shifted-by-one", 0
