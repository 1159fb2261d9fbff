"""The shape of an error, for mistakes that no catalogue knows. A pattern must fit every trial."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Trial, same
from checker.models import MDP, Array

Finding = tuple[str, str]  # A name and its advice.

# Ways to spoil the right answer, most telling first.
SPOILED: list[tuple[str, Callable[[Array], Array], str]] = [
    ("sign-flipped", np.negative, "has the opposite sign. Check the order of a subtraction"),
    ("transposed", np.transpose, "is transposed: its rows and columns have changed places"),
    ("reversed", lambda want: np.flip(want, 0 if want.ndim else ()), "is in reverse order"),
    ("sign-lost", np.abs, "has lost its minus signs"),
    ("clipped-at-zero", lambda want: want.clip(0), "is 0 wherever it should be negative"),
]
# Pairs of indices that pick an array's later and earlier entries: by row, by column, and by both.
NEIGHBOURS: list[tuple[Any, Any]] = [
    (np.s_[1:], np.s_[:-1]),
    (np.s_[..., 1:], np.s_[..., :-1]),
    (np.s_[1:, 1:], np.s_[:-1, :-1]),
]


def describe(catalogue: Catalogue, trials: list[Trial]) -> Finding | None:
    pairs = [(t.got, t.want) for t in trials if not isinstance(t.got, str)]
    if len(pairs) < len(trials) or not all(np.isfinite(got).all() for got, _ in pairs):
        return None
    for name, spoil, symptom in SPOILED if sum(t.wrong for t in trials) >= 2 else []:
        if all(same(got, np.asarray(spoil(want))) for got, want in pairs):
            return name, f"Your answer would be right, but it {symptom}."
    if any(got.shape != want.shape for got, want in pairs):
        return None
    got, want = (np.concatenate([part.ravel() for part in side]) for side in zip(*pairs))
    findings = [_arithmetic(got, want), _shifted(pairs), _confined(trials)]
    if catalogue.sums_to_one:
        findings.append(_leaking([got for got, _ in pairs]))
    return next((finding for found in findings for finding in found), None)


def _arithmetic(got: Array, want: Array) -> Iterator[Finding]:
    if same(got, want):
        if (got == got.astype(np.float32)).all() and (want != want.astype(np.float32)).any():
            yield "low-precision", "Your numbers have only 7 digits. Use float, not float32."
        return
    if len(np.unique(want[~np.isclose(got, want)].round(7))) < 2:
        return  # Too little to go on: some factor or offset fits any one number.
    if len(np.unique(got)) == 1:
        yield "constant-answer", f"Your answer is {got[0]:g} whatever the arguments are."
    if (got == got.round()).all() and (abs(got - want) < 1 - 1e-9).all():
        yield (
            "whole-numbers-only",
            "Your numbers have lost their fractions. An array of integers, or //, does that.",
        )
    for digits in range(1, 7):
        if (got == got.round(digits)).all() and (abs(got - want) <= 10.0**-digits).all():
            yield "rounded", f"Your numbers are rounded to {digits} places. Don't round them."
    factor, offset = got @ want / (want @ want), (got - want).mean()
    if same(got, factor * want):
        yield "constant-factor", f"Your answer is always {factor:.6g} times the right one."
    if same(got, want + offset):
        yield "constant-offset", f"Your answer is always off by {offset:+.6g}."


def _shifted(pairs: list[tuple[Array, Array]]) -> Iterator[Finding]:
    """Each entry holds its neighbour's answer, along one axis or along all."""
    for one, other in [*NEIGHBOURS, *(both[::-1] for both in NEIGHBOURS)]:
        try:
            parts = [(got[one], want[other]) for got, want in pairs]
        except IndexError:  # The result has too few axes.
            continue
        telling = sum(len(np.unique(got)) > 1 for got, _ in parts) >= 2
        if telling and all(same(*part) for part in parts):
            yield (
                "shifted-by-one",
                "Your numbers are right, but each is one place from where it belongs. "
                "Check where your indices and ranges start.",
            )


def _confined(trials: list[Trial]) -> Iterator[Finding]:
    """All the wrong entries belong to one sort of state."""
    places: list[tuple[str, str, Callable[[MDP], Any]]] = [
        ("wrong-at-terminal", "in terminal states", lambda mdp: mdp.terminal),
        ("wrong-at-illegal", "in states with an illegal action", lambda mdp: ~mdp.legal.all(1)),
        ("first-state-wrong", "in the first state", lambda mdp: np.arange(mdp.n_states) == 0),
        ("last-state-wrong", "in the last state", lambda mdp: np.arange(mdp.n_states)[::-1] == 0),
    ]
    wrong = []
    for trial in filter(lambda trial: trial.wrong, trials):
        mdp = trial.args[0] if trial.args else None
        if not isinstance(mdp, MDP) or trial.want.shape[:1] != (mdp.n_states,):
            return
        errors = ~np.isclose(trial.got, trial.want, 1e-7, 1e-7)
        wrong.append((mdp, errors.reshape(mdp.n_states, -1).any(axis=1)))
    for name, where, place in places:
        telling = sum(not place(mdp).all() for mdp, _ in wrong) >= 2
        if telling and all(place(mdp)[states].all() for mdp, states in wrong):
            yield (
                name,
                f"Your answer is wrong only {where}. Look at how your code treats that case.",
            )


def _leaking(results: list[Array]) -> Iterator[Finding]:
    totals = np.concatenate([result.sum(axis=-1).ravel() for result in results])
    if totals.min() < 1 - 1e-9 and totals.max() < 1 + 1e-9:
        yield (
            "probability-lost",
            f"Your probabilities sum to as little as {totals.min():.9g}: some outcome is left out.",
        )
    if totals.max() > 1 + 1e-9 and totals.min() > 1 - 1e-9:
        yield (
            "probability-gained",
            f"Your probabilities sum to as much as {totals.max():.9g}: something is counted twice.",
        )
