"""Known mistakes in gridworld_mdp."""

import itertools
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Identity, Trial, always, each, step
from checker.mistakes.catalogues import building
from checker.mistakes.catalogues.building import undiscounted
from checker.models import MDP, Array
from checker.oracle.episodes import gridworld

STEPS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
TURNED = [np.roll(range(4), -turn) for turn in range(4)]  # Each action, after some right turns.
ORDERS = [list(order) for order in itertools.permutations(range(4))][1:]


def build(rows: int = 4, columns: int = 4, slip: float = 0.0) -> MDP:
    rows, columns = sides(rows, columns)
    r, c = np.divmod(np.arange(rows * columns)[:, None], columns)
    dr, dc = directions(STEPS).T
    lands = landing(rows, columns, r, c, dr, dc)
    terminal = building.both_ends(len(lands))
    P = terminal_rows(spread(lands, turns(slip)), terminal)
    legal = walls(lands == np.arange(len(lands))[:, None], terminal)
    return building.built(by_action(P), costs(P, lands), undiscounted(1.0), terminal, legal)


@step
def sides(rows: int, columns: int) -> tuple[int, int]:
    return rows, columns


sides.mistakes(
    rows_and_columns_swapped=lambda rows, columns: (columns, rows),
    grid_shape_assumed=[*always((4, 4)), lambda rows, columns: (rows, rows)],
)


# The sides of a step may be found from its place in the list, or from where it points.
directions, by_action = Identity[Array](), Identity[Array]()
directions.mistakes(actions_out_of_order=each(ORDERS, lambda order, steps: steps[order]))
by_action.mistakes(actions_out_of_order=each(ORDERS, lambda order, P: P[:, order]))


@step
def kept_in(size: int, place: Array) -> Array:
    return place.clip(0, size - 1)


kept_in.mistakes(
    edge_wraps_round=[lambda size, place: place % size, lambda size, x: x.clip(max=size - 1)],
)


@step
def numbered(rows: int, columns: int, r: Array, c: Array) -> Array:
    return r * columns + c


numbered.mistakes(
    rows_and_columns_swapped=[
        lambda rows, columns, r, c: r * rows + c,
        lambda rows, columns, r, c: c * rows + r,
    ],
)


@step
def landing(rows: int, columns: int, r: Array, c: Array, dr: Array, dc: Array) -> Array:
    """The state that each step from each cell ends in."""
    return numbered(rows, columns, kept_in(rows, r + dr), kept_in(columns, c + dc))


def by_number(clipped: bool, rows: int, columns: int, *step: Array) -> Array:
    r, c, dr, dc = step
    t, size = (r + dr) * columns + c + dc, rows * columns
    return t.clip(0, size - 1) if clipped else np.where((t >= 0) & (t < size), t, r * columns + c)


def inside(margins: tuple[int, int], rows: int, columns: int, *step: Array) -> Array:
    (low, high), (r, c, dr, dc) = margins, step
    free = (low <= r + dr) & (r + dr < rows - high) & (low <= c + dc) & (c + dc < columns - high)
    return (r + dr * free) * columns + c + dc * free


landing.mistakes(
    edge_wraps_round=[
        *each([False, True], by_number),
        lambda rows, cols, r, c, dr, dc: kept_in(rows, r + dr) * cols + (c + dc) % cols,
        lambda rows, cols, r, c, dr, dc: (r + dr) % rows * cols + kept_in(cols, c + dc),
    ],
    wall_off_by_one=each([(1, 0), (0, 1), (1, 1)], inside),
    rows_and_columns_swapped=[
        lambda rows, columns, r, c, dr, dc: landing(rows, columns, *cells(rows, r, c), dr, dc),
        lambda rows, cols, r, c, dr, dc: kept_in(cols, r + dr) * cols + kept_in(rows, c + dc),
    ],
    wall_bounces_back=lambda rows, columns, r, c, dr, dc: numbered(
        rows,
        columns,
        *(n - 1 - abs(n - 1 - abs(x)) for n, x in [(rows, r + dr), (columns, c + dc)]),
    ),
)


def cells(rows: int, r: Array, c: Array) -> tuple[Array, Array]:
    """Each state's row and column, if they are worked out with the number of rows."""
    return np.divmod(np.arange(len(r))[:, None], rows)


@step
def turns(slip: float) -> Any:
    """The chances of going ahead, a quarter turn right, back, a quarter turn left, and nowhere."""
    return 1 - slip, slip / 2, 0, slip / 2, 0


def towards(shares: tuple[int, ...], slip: float) -> Array:
    return slip * np.divide(shares, sum(shares)) + [1 - slip, 0, 0, 0, 0]


def divided(how: tuple[float, float, bool], slip: float) -> Array:
    lost, side, rescaled = how
    chances = np.array([1 - lost * slip, side * slip, 0, side * slip, 0])
    return chances / chances.sum() if rescaled else chances


WAYS = ["01110", "11110", "01000", "00010", "01100", "00110", "00100", "00001", "11010"]
turns.mistakes(
    slip_ignored=always((1, 0, 0, 0, 0)),
    slip_wrong_way=each([tuple(map(int, way)) for way in WAYS], towards),
    slip_misdivided=[
        *each(itertools.product([0], [0.5, 1], [False, True]), divided),
        *each([(1, 1, False), (1, 1, True)], divided),
        *each([(2, 1, False), (1, 1 / 3, False), (0.5, 0.25, False)], divided),
        lambda slip: turns(1 - slip),
        lambda slip: turns(2 / 3 * (slip > 0)),
    ],
)


@step
def spread(lands: Array, chances: Any) -> Array:
    to = np.eye(len(lands))
    P = sum(chances[turn] * to[lands[:, TURNED[turn]]] for turn in range(4))
    return P + chances[4] * to[:, None]


def assigned(how: tuple[tuple[int, ...], bool], lands: Array, chances: Any) -> Array:
    (order, skip_zeros), (s, a) = how, np.indices(lands.shape)
    P = np.zeros((*lands.shape, len(lands)))
    for turn in order:
        if chances[turn] or not skip_zeros:
            P[s, a, lands[:, TURNED[turn]]] = chances[turn]
    return P


def blocked(lands: Array) -> Array:
    return (lands == np.arange(len(lands))[:, None])[..., None]


spread.mistakes(
    repeats_overwritten=each(
        itertools.product([(0, 1, 3), (1, 3, 0), (3, 0, 1)], [False, True]), assigned
    ),
    no_slip_at_wall=lambda lands, chances: np.where(
        blocked(lands), spread(lands, turns(0)), spread(lands, chances)
    ),
    lost_at_the_wall=lambda lands, p: spread(lands, p) * (1 - np.eye(len(lands))[:, None]),
)


@step
def terminal_rows(P: Array, terminal: Array) -> Array:
    return P


terminal_rows.style(lambda P, end: building.staying(P, end[:, None]), [spread, turns])


@step
def walls(blocked: Array, terminal: Array) -> Array | None:
    return None


walls.mistakes(wall_is_illegal=lambda blocked, terminal: ~blocked | terminal[:, None])


@step
def costs(P: Array, lands: Array) -> Array:
    return -np.ones(lands.shape)


def last_step(how: tuple[int, str], P: Array, lands: Array) -> Array:
    (pays, by), chance = how, P[..., [0, -1]].sum(axis=2)
    ending = {"chance": chance, "any": chance > 0, "aim": np.isin(lands, [0, len(P) - 1])}[by]
    return (pays + 1) * ending - 1


costs.mistakes(
    last_step_not_charged=each(itertools.product([0, 1], ["chance", "any", "aim"]), last_step),
    wall_is_free=[
        lambda P, lands: np.einsum("sas->sa", P) - 1,
        lambda P, lands: blocked(lands)[..., 0] - 1,
    ],
    only_walls_cost=[
        lambda P, lands: -np.einsum("sas->sa", P),
        lambda P, lands: -1.0 * blocked(lands)[..., 0],
    ],
    goal_reward_only=lambda P, lands: P[..., [0, -1]].sum(axis=2),
    reward_once_per_outcome=[
        lambda P, lands: 3 * costs(P, lands),
        lambda P, _: -(P > 0).sum(axis=2),
    ],
)


def slip_mass_wrong(trials: list[Trial]) -> bool:
    failed = [trial for trial in trials if trial.wrong]
    return trials[0].wrong and all(t.args[2:] > (0,) and t.says("sum to") for t in failed)


def wall_off_by_one(trials: list[Trial]) -> bool:
    """Even on square grids, a step leads past the last state."""
    square = [t for t in trials[1:] if t.args[0] == t.args[1]]
    past = all(t.says(rf"index \d+ is out .* size {t.args[0] ** 2}$") for t in square)
    return past and bool(square) and trials[0].says("IndexError")


def wall_mishandled(trials: list[Trial]) -> bool:
    """Every step that meets no wall is right, and the shown grid's P is not."""

    def agrees(trial: Trial, walls_too: bool) -> bool:
        P = gridworld(*trial.args).P[1:-1]
        pairs = (np.einsum("sas->sa", P[:, :, 1:-1]) == 0) | walls_too
        return np.allclose(trial.result.P[1:-1][pairs], P[pairs])

    if not all(trial.shaped and isinstance(trial.result, MDP) for trial in trials):
        return False
    return all(agrees(trial, False) for trial in trials) and not agrees(trials[0], True)


def grid_shape_assumed(trials: list[Trial]) -> bool:
    """Square grids are right, or at least the book's is, and the shown grid is not square."""
    square = [trial for trial in trials[1:] if trial.args[:2] == (4, 4)]
    return len(set(trials[0].args[:2])) == 2 and not any(trial.wrong for trial in square)


SHAPES = [(2, 3, 0.2), (2, 3, 0.0), (3, 2, 0.0), (3, 3, 0.0), (3, 3, 0.2), (1, 4, 0.0), (3, 4, 0.3)]
gridworld_mdp = Catalogue(
    gridworld,
    [*SHAPES, (3, 1, 0.4), (4, 4, 0.0), (4, 4, 0.1)],
    view=lambda mdp, *_: building.graded(mdp, slice(1, -1)),
    model=build,
    without=[building.given_gamma, "last-state-taken-as-terminal", "legal-passed-as-terminal"],
    signs=[
        building.default_changed,
        building.terminal_as_indices,
        wall_off_by_one,
        slip_mass_wrong,
        grid_shape_assumed,
        wall_mishandled,
    ],
    seconds=1,
)
