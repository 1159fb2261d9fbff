"""Known mistakes in gambler_mdp."""

import numpy as np

from checker.mistakes import Catalogue, Identity, Trial, always, each, step
from checker.mistakes.catalogues import building
from checker.mistakes.catalogues.building import both_ends, undiscounted
from checker.models import MDP, Array
from checker.oracle.episodes import gambler


def build(goal: int = 100, heads: float = 0.4) -> MDP:
    s, a = np.indices(size(goal))
    heads, terminal = coin(heads), both_ends(len(s))
    legal = useful(s, a, goal, affordable(s, a, goal))
    P = tossed(*outcomes(s, a, np.eye(len(s))), heads) * legal[..., None]
    return building.built(P, paid(P, s, a, heads) * legal, undiscounted(1.0), terminal, legal)


@step
def size(goal: int) -> tuple[int, int]:
    return goal + 1, goal // 2 + 1


size.mistakes(stakes_miscounted=lambda goal: (goal + 1, goal + 1))


coin = Identity[float]()
coin.mistakes(coin_reversed=lambda heads: 1 - heads, coin_assumed=always(0.4, 0.5))


@step
def affordable(s: Array, a: Array, goal: int) -> Array:
    return a <= np.minimum(s, goal - s)


affordable.mistakes(
    stake_limit_one_sided=[lambda s, a, goal: a <= s, lambda s, a, goal: a <= goal - s],
    largest_stake_left_out=lambda s, a, goal: a < np.minimum(s, goal - s).clip(1),
)


@step
def useful(s: Array, a: Array, goal: int, legal: Array) -> Array:
    return legal


useful.mistakes(zero_stake_left_out=lambda s, a, goal, legal: legal & ((a > 0) | (s % goal == 0)))


@step
def outcomes(s: Array, a: Array, to: Array) -> tuple[Array, Array]:
    """Where heads and tails lead, each as a row of `to`."""
    return to[(s + a).clip(max=len(to) - 1)], to[(s - a).clip(0)]


outcomes.mistakes(
    coin_reversed=lambda s, a, to: outcomes(s, a, to)[::-1],
    stake_not_settled=[
        lambda s, a, to: (outcomes(s, a, to)[0], to[s]),
        lambda s, a, to: (outcomes(s, a, to)[0], to[0 * s]),
        lambda s, a, to: (outcomes(s, 2 * a, to)[0], outcomes(s, a, to)[1]),
        lambda s, a, to: outcomes(s, np.sign(a), to),
    ],
)


@step
def tossed(won: Array, lost: Array, heads: float) -> Array:
    return heads * won + (1 - heads) * lost


tossed.mistakes(
    zero_stake_overwritten=[
        lambda won, lost, heads: np.where(lost, 1 - heads, heads * won),
        lambda won, lost, heads: np.where(won, heads, (1 - heads) * lost),
    ],
    tails_mishandled=lambda won, lost, heads: heads * (won + lost),
)


@step
def paid(P: Array, s: Array, a: Array, heads: float) -> Array:
    return heads * (s + a == len(P) - 1)


paid.style(lambda P, s, a, heads: P[..., -1], matters_to=[outcomes])
paid.mistakes(
    reward_not_weighted=lambda P, s, a, heads: 1.0 * (s + a == len(P) - 1),
    coin_reversed=lambda P, s, a, heads: (1 - heads) * (s + a == len(P) - 1),
    ruin_punished=lambda P, s, a, heads: P[..., -1] - P[..., 0],
    ruin_rewarded=lambda P, s, a, heads: P[..., -1] + P[..., 0],
    every_win_paid=lambda P, s, a, heads: heads * (a > 0),
    reward_in_coins=[
        *each([0, 1], lambda loss, P, s, a, heads: (heads - loss * (1 - heads)) * a),
        lambda P, s, a, heads: P[..., -1] * (len(P) - 1),
    ],
)


def miscounted(trials: list[Trial], axis: int) -> bool:
    """Whether the shown MDP has the wrong length along this axis of R."""
    mdp = trials[0].result
    return isinstance(mdp, MDP) and mdp.R.shape[axis] != gambler(*trials[0].args).R.shape[axis]


def capitals_miscounted(trials: list[Trial]) -> bool:
    return miscounted(trials, 0)


def stakes_miscounted(trials: list[Trial]) -> bool:
    return miscounted(trials, 1)


def stake_limit_one_sided(trials: list[Trial]) -> bool:
    """Heads leads past the goal."""
    past = all(
        t.says(rf"index \d+ is out .* axis 2 with size {t.args[0] + 1}$") for t in trials[1:]
    )
    return past and trials[0].says("IndexError")


def illegal_actions_allowed(trials: list[Trial]) -> bool:
    return trials[0].wrong and all(
        isinstance(t.result, MDP) and t.result.legal.all() for t in trials
    )


GAMES = [(2, 0.3), (4, 0.25), (5, 0.4), (6, 0.75), (7, 0.125), (5, 0.7), (8, 0.45)]
gambler_mdp = Catalogue(
    gambler,
    GAMES,
    view=lambda mdp, *_: building.graded(mdp, slice(1, -1)),
    model=build,
    without=[
        building.given_gamma,
        "last-state-taken-as-terminal",
        "grid-shape-assumed",
        "legal-inverted",
        "whole-numbers-only",
    ],
    signs=[
        building.default_changed,
        building.terminal_as_indices,
        capitals_miscounted,
        stakes_miscounted,
        stake_limit_one_sided,
        illegal_actions_allowed,
        building.row_left_empty,
    ],
    seconds=1,
)
