"""A few weights nearly solve Jack's Car Rental, and one weight diverges on two states."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker import oracle
from checker.demos.learner import Learner, drawable
from checker.demos.options import Option
from checker.models import MDP, Array, CarRental
from checker.oracle import jack as truth
from checker.show.picture import BLUE, GREEN, ORANGE, Figure, subject
from checker.show.text import fixed, in_columns, table, titled
from course.common.jack_demo import moves
from course.common.jack_picture import KEY, MOVE, Lots

FUNCTION = "fitted_value_iteration"
FEATURES = {3: "1, i, j", 6: "1, i, j, i*i, i*j, j*j"}
NAMES = ["Greedy for 3 weights", "Greedy for 6 weights", "The best policy"]
SMALL_LOT = 8  # Plain loops can sweep a Jack of this capacity in time.
GAMMAS, TRAP_SWEEPS = (0.9, 0.8), range(0, 31, 5)
TRAP = "Two states, where w = 10 is exact"
ABOUT = (
    "The two states are those of the lesson, with rewards that make them worth 10 and 20 at each "
    "gamma. Jack has i cars at lot 1, and j at lot 2."
)


@dataclass
class Fit:
    """How good some weights are. Each array is indexed by [cars at lot 1, cars at lot 2]."""

    error: Array  # features @ w, less V*.
    loss: Array  # V*, less the exact value of the greedy policy.
    moves: Array


@dataclass
class Features(Lots):
    """The policies are those of the fits, and then the best. V is V*."""

    fits: list[Fit] = field(kw_only=True)
    weights: list[list[float]] = field(kw_only=True)  # On the two states, for each gamma.

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        rows = [
            [names, fixed(abs(fit.error).max(), 2), fixed(fit.loss.max(), 2)]
            for names, fit in zip(FEATURES.values(), self.fits)
        ]
        low, high = fixed(self.V.min(), 0), fixed(self.V.max(), 0)
        yield titled(
            f"Jack: {self.V.size} states, whose true values go from {low} to {high}",
            table(["Features", "Largest error in V", "Most that its policy loses"], rows),
        )
        yield Text(f"{MOVE}. {KEY}", "dim")
        yield in_columns((NAMES[n], self._moves(n, 11)) for n in (1, 2))
        rows = [
            [f"w at gamma = {gamma:g}", *(fixed(w, 1) for w in weights)]
            for gamma, weights in zip(GAMMAS, self.weights)
        ]
        yield titled(TRAP, table(["Sweeps", *map(str, TRAP_SWEEPS)], rows))

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(10.9, 8)
        maps, (values, errors, trap) = figure.subplots(2, 3)
        for index, axes in enumerate(maps):
            image = self._draw_policy(axes, index)
            loss = f"\nloses at most {fixed(self.fits[index].loss.max(), 2)}" if index < 2 else ""
            axes.set_title(NAMES[index] + loss)
        size: dict[str, Any] = {"aspect": 45, "shrink": 0.55, "pad": 0.02}
        figure.colorbar(image, ax=maps, location="bottom", label=MOVE, **size)

        for count, fit, colour in zip(FEATURES, self.fits, (ORANGE, BLUE)):
            label = f"{count} weights"
            values.plot((self.V + fit.error).diagonal(), color=colour, label=label)
            errors.plot(self.V.ravel(), fit.error.ravel(), ".", ms=3, color=colour, label=label)
        values.plot(self.V.diagonal(), "k--", label="Exact")
        values.set(title="Jack's values", xlabel="Cars at each lot", ylabel="Value")
        values.locator_params(axis="x", integer=True)
        errors.set(title="The error in every state", xlabel="Exact value", ylabel="Error")
        for gamma, weights, colour in zip(GAMMAS, self.weights, (ORANGE, GREEN)):
            trap.plot(TRAP_SWEEPS, weights, "o-", color=colour, label=f"gamma = {gamma:g}")
        trap.axhline(10, color="k", ls="--", label="Exact")
        trap.set(title=TRAP, xlabel="Sweeps", ylabel="w")
        for axes in (values, errors, trap):
            axes.legend()
            axes.grid()


def _features(mdp: MDP) -> Array:
    i, j = np.array(mdp.states, dtype=float).T
    return np.column_stack([np.ones_like(i), i, j, i * i, i * j, j * j])


def _fit(learner: Learner, mdp: MDP, features: Array, sweeps: int, V_star: Array) -> Fit:
    learner.stage = f"Fitting {features.shape[1]} weights"
    V = features @ learner.array(FUNCTION, mdp, features, sweeps, shape=features.shape[1:])
    policy = oracle.greedy(mdp, oracle.q_values(mdp, V))
    parts = V, oracle.policy_value(mdp, policy), moves(policy)
    V, earned, moved = (part.reshape(V_star.shape) for part in parts)
    return Fit(V - V_star, V_star - earned, moved)


def _two_states(learner: Learner, gamma: float) -> list[float]:
    rewards = np.array([[10 - 20 * gamma], [20 - 20 * gamma]])
    mdp = MDP(np.eye(2)[[[1], [1]]], rewards, gamma)
    cases = [(mdp, np.array([[1.0], [2.0]]), sweeps) for sweeps in TRAP_SWEEPS]
    return learner.each(FUNCTION, cases, lambda got: float(drawable(got, (1,))[0]))


@subject("features", "f02_features", sweeps=Option("Sweeps of Jack's problem", 150, 0, 500))
def compute(learner: Learner, sweeps: int) -> Features:
    """Six weights nearly solve Jack, and one diverges, in your fitted_value_iteration."""
    weights = [_two_states(learner, gamma) for gamma in GAMMAS]
    jack, about = CarRental(), ABOUT
    mdp = truth.mdp(jack)
    two_sweeps = learner.time(FUNCTION, mdp, _features(mdp), 2)
    if len(FEATURES) * sweeps * two_sweeps / 2 > learner.time_left:
        jack = CarRental(capacity=SMALL_LOT)
        mdp = truth.mdp(jack)
        about += (
            f" His lots hold only {SMALL_LOT} cars here, because your sweeps would take too long "
            'with 20. See "From loops to arrays" in exercise 5 to speed them up.'
        )
    Q = truth.optimal_q(jack)
    fits = [_fit(learner, mdp, _features(mdp)[:, :K], sweeps, Q.max(axis=2)) for K in FEATURES]
    best = Q.argmax(axis=2) - jack.max_move
    return Features(
        f"Fitted value iteration, after {sweeps} sweeps",
        [*(fit.moves for fit in fits), best],
        Q.max(axis=2),
        [int((fit.moves != best).sum()) for fit in fits],
        fits=fits,
        weights=weights,
        about=about,
    )
