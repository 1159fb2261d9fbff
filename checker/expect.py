"""The assertions of the checks. Shapes are never broadcast, and a failure keeps both sides."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from checker import oracle
from checker.models import MDP, Array
from checker.models.tables import labels
from checker.runtime.child.accidents import Accident

# How to label one axis: a template for the index, such as "{} cars", or a label for each entry.
Axis = str | Sequence[Hashable]
# Given the index of an entry, it writes out the sum that gives the expected number there.
Working = Callable[..., str]


@dataclass
class Mismatch(AssertionError):
    """A result that breaks a law. `wrong` marks where `got` and `want` disagree."""

    law: str
    got: Array | None = None
    want: Array | None = None
    wrong: Array | None = None
    axes: Sequence[Axis] = ()
    relation: str = "expected"
    mistake: str = ""
    working: str = ""  # The sum for the first wrong entry.
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # More about each entry.

    def __str__(self) -> str:
        return self.law


def numbers(got: Any, shape: tuple[int, ...], where: ArrayLike = True, name: str = "") -> Array:
    """A result as an array of floats, if it has this shape and is finite wherever it counts."""
    name = name or "The result"
    wanted = f"an array of shape {shape}" if shape else "a single number"
    if got is None:
        raise Mismatch(f"{name} is None, not {wanted}. Is `return` missing?", mistake="no-return")
    try:
        array = np.asarray(got)
    except ValueError:  # Rows of different lengths.
        array = np.asarray(None)
    if array.dtype.kind not in "biuf" and not _holds_only_numbers(array):
        raise Mismatch(f"{name} should be {wanted}, but is {brief(got)}.", mistake="wrong-type")
    if array.shape != shape:
        found = f"has shape {array.shape}" if array.shape else f"is the single number {got}"
        raise Mismatch(f"{name} should be {wanted}, but {found}.", mistake="wrong-shape")
    array = array.astype(float)
    if (broken := ~np.isfinite(array) & np.asarray(where)).any():
        value = "NaN (not a number)" if np.isnan(array[broken][0]) else "infinity"
        law = f"{name} holds {value}. Look for 0 / 0, 0 * inf, inf - inf or an overflow."
        raise Mismatch(law, array, wrong=broken, mistake="not-finite")
    return array


def expect(
    got: Any,
    want: ArrayLike,
    law: str,
    *,
    tol: ArrayLike | None = None,
    where: ArrayLike = True,
    axes: Sequence[Axis] = (),
    working: Working | None = None,
) -> Array:
    """Check that `got` equals `want` at the entries `where`, to rounding or to within `tol`."""
    want = np.asarray(want, dtype=float)
    try:
        array = numbers(got, want.shape, where)
    except Mismatch as mismatch:
        mismatch.want, mismatch.axes = want, axes
        raise
    slack = 1e-10 * (1 + abs(want)) if tol is None else np.asarray(tol)
    if (wrong := ~(abs(array - want) <= slack) & np.asarray(where)).any():
        worked = working(*np.argwhere(wrong)[0].tolist()) if working else ""
        raise Mismatch(law, array, np.where(where, want, np.nan), wrong, axes, working=worked)
    return array


def expect_at_most(
    got: Any, bound: ArrayLike, law: str, *, tol: float = 1e-9, axes: Sequence[Axis] = ()
) -> None:
    bound = np.asarray(bound, dtype=float)
    array = numbers(got, bound.shape)
    if (wrong := array > bound + tol).any():
        raise Mismatch(law, array, bound, wrong, axes, "at most")


def expect_at_least(
    got: Any, bound: ArrayLike, law: str, *, tol: float = 1e-9, axes: Sequence[Axis] = ()
) -> None:
    bound = np.asarray(bound, dtype=float)
    array = numbers(got, bound.shape)
    if (wrong := array < bound - tol).any():
        raise Mismatch(law, array, bound, wrong, axes, "at least")


def expect_answer(got: Any, want: bool, law: str, working: str = "") -> None:
    """Check a result of True or False. One NumPy bool will do, but an array of them won't."""
    if isinstance(got, np.ndarray) and got.shape == ():
        got = got.item()
    if expect_type(got, bool, "True or False") != want:
        raise Mismatch(f"{law} Yours is {got}, expected {want}.", working=working)


def expect_type(got: Any, kind: type, name: str) -> Any:
    """Check that a result is an instance of `kind`, which `name` describes: "an MDP"."""
    if got is None:
        raise Mismatch(f"The result is None, not {name}. Is `return` missing?", mistake="no-return")
    if not isinstance(got, kind):
        raise Mismatch(f"The result should be {name}, but is {brief(got)}.", mistake="wrong-type")
    return got


def pair(got: Any, name: str) -> tuple[Any, Any]:
    """The two parts of a result, which `name` describes: "(V, policy)"."""
    if not (isinstance(got, tuple | list) and len(got) == 2):
        expect_type(got, tuple, f"the pair {name}")
        law = f"The result should be the pair {name}, but has {len(got)} parts."
        raise Mismatch(law, mistake="wrong-shape")
    return got[0], got[1]


def expect_policy(mdp: MDP, got: Any) -> Array:
    """Check that each row is a distribution over its state's legal actions.

    The rows of the policy that comes back are scaled to sum to 1, so rounding costs it no value.
    """
    policy = numbers(got, mdp.legal.shape, name="The policy")
    nothing, axes = np.zeros_like(policy), labels(mdp)
    expect_at_least(policy, nothing, "No probability of a policy is negative.", axes=axes)
    if (wrong := (policy > 1e-12) & ~mdp.legal).any():
        law, want = "A policy never takes an illegal action.", np.where(mdp.legal, np.nan, 0)
        raise Mismatch(law, policy, want, wrong, axes, mistake="illegal-action-taken")
    totals = policy.sum(axis=1)
    if (wrong := abs(totals - 1) > 1e-9 + float32_slack(policy)).any():
        law, want = "Each row of a policy sums to 1.", np.ones_like(totals)
        raise Mismatch(law, totals, want, wrong, axes, mistake="policy-not-normalised")
    return np.asarray(policy / totals[:, None])


def float32_slack(probabilities: Array) -> float:
    """How far rounding may have moved probabilities that were kept as float32. Otherwise 0."""
    return 3e-7 if (probabilities.astype(np.float32) == probabilities).all() else 0.0


def expect_ends(mdp: MDP, policy: Array) -> None:
    """Check that a policy is sure to reach a terminal state, from every state."""
    if not (ends := mdp.ends(policy * (policy > 1e-12))).all():
        law = "Your policy must end from every state, but from some it loops forever."
        outcomes = np.where(ends, "ends", "never ends")
        columns = _policy_columns(mdp, policy)
        raise Mismatch(law, outcomes, wrong=~ends, axes=labels(mdp), columns=columns)


def expect_optimal(mdp: MDP, got: Any, V_star: Array, *, tol: float = 1e-6) -> Array:
    """Judge a policy by its exact value. Without a discount it must also end."""
    policy = expect_policy(mdp, got)
    if mdp.gamma == 1:
        expect_ends(mdp, policy)
    law = "The exact value of the policy that you returned must be V*."
    try:
        expect(oracle.policy_value(mdp, policy), V_star, law, tol=tol, axes=labels(mdp))
    except Mismatch as mismatch:
        mismatch.columns = _policy_columns(mdp, policy)
        raise
    return policy


def expect_terminal_rows(got: Any) -> MDP:
    """For the exercises that ask for probabilities in terminal states, which MDP does not need."""
    mdp: MDP = expect_type(got, MDP, "an MDP")
    if (empty := (mdp.legal & ~mdp.P.any(axis=2)).any(axis=1)).any():
        law = (
            f"The probabilities for terminal state {mdp.states[empty.argmax()]!r} sum to 0, not 1."
        )
        raise Mismatch(law, mistake="row-left-empty")
    return mdp


def expect_mdp(
    got: Any, want: MDP, *, where: ArrayLike = True, working: Working | None = None
) -> MDP:
    """Check each field but the labels. `where` marks the graded states; `working` explains R."""
    mdp: MDP = expect_type(got, MDP, "an MDP")
    S, A, rows = want.states, want.actions, np.broadcast_to(where, want.n_states)
    size = (mdp.n_states, mdp.n_actions)
    expect(size, (len(S), len(A)), "The MDP has the wrong size.", axes=[("states", "actions")])
    expect(mdp.gamma, want.gamma, "The MDP's gamma is not the one that was given.")
    if (wrong := mdp.terminal != want.terminal).any():
        raise Mismatch("`terminal` is wrong.", mdp.terminal, want.terminal, wrong, [S])
    rows = rows[:, None]
    if (wrong := (mdp.legal != want.legal) & rows).any():
        raise Mismatch(
            "`legal` is wrong.", mdp.legal, np.where(rows, want.legal, mdp.legal), wrong, [S, A]
        )
    law = "P[s, a, t], the probability that a takes s to t, is wrong."
    expect(mdp.P, want.P, law, where=rows[..., None], axes=[S, A, S], tol=1e-9)
    law = "R[s, a], the expected reward, is wrong."
    expect(
        mdp.R, want.R, law, where=rows, axes=[S, A], tol=1e-9 * (1 + abs(want.R)), working=working
    )
    return mdp


def passes(check: Callable[..., Any], *args: Any) -> bool:
    """Whether a check holds. Use it to choose the next case, where failing is no fault."""
    try:
        check(*args)
    except (AssertionError, Accident):
        return False
    return True


def brief(value: Any, limit: int = 70) -> str:
    text = " ".join(repr(value).split())
    return text if len(text) <= limit else text[: limit - 3] + "..."


def _policy_columns(mdp: MDP, policy: Array) -> dict[str, list[str]]:
    """What the policy does in each state, and where that leads."""

    def listed(names: list[str], chances: Array) -> str:
        possible = [name for name, chance in zip(names, chances) if chance > 1e-12]
        return ", ".join(possible[:3] + ["..."] * (len(possible) > 3))

    states, actions = labels(mdp)
    return {
        "your action": [listed(actions, row) for row in policy],
        "leads to": [listed(states, row) or "(terminal)" for row in oracle.flow(mdp, policy)],
    }


def _holds_only_numbers(array: Array) -> bool:
    """True of integers too large for int64, which NumPy keeps as objects."""
    return array.dtype == object and all(isinstance(item, int | float) for item in array.flat)
