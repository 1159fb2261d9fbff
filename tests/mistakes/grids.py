"""Known mistakes in gridworld_mdp."""

import itertools

import numpy as np

from checker.mistakes import Catalogue
from checker.models import MDP
from checker.oracle.episodes import gridworld

from .refusals import complaint, default_changed, graded

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
SHAPES = [(4, 4, 0.0), (3, 3, 0.0), (3, 3, 0.2), (2, 3, 0.0), (3, 2, 0.0), (1, 4, 0.0), (3, 4, 0.3)]

gridworld_mdp = Catalogue(gridworld, SHAPES, view=lambda mdp, *_: graded(mdp, slice(1, -1)))
mistake, sign, example = gridworld_mdp.mistake, gridworld_mdp.sign, gridworld_mdp.example
sign(default_changed)


def changed(shape, **edits):
    """The right MDP, but for the fields that these functions of it replace."""
    mdp = gridworld(*shape)
    return MDP(**vars(mdp) | {field: edit(mdp) for field, edit in edits.items()})


def walking(rows, columns, slip, land):
    """The grid in which a step from row r and column c ends in state `land(r, c, dr, dc)`."""
    cells = list(np.ndindex(rows, columns))
    sure = np.eye(len(cells))[[[land(*cell, *step) for step in STEPS] for cell in cells]]
    mix = [np.roll([1 - slip, slip / 2, 0, slip / 2], a) for a in range(4)]
    return changed((rows, columns, slip), P=lambda _: np.einsum("ad,sdt->sat", mix, sure))


def slipping(rows, columns, chances):
    """`chances` are those of going ahead, a quarter turn right, back, and a quarter turn left."""
    mix = [np.roll(chances, a) for a in range(4)]
    return changed((rows, columns), P=lambda mdp: np.einsum("ad,sdt->sat", mix, mdp.P))


@mistake(last=[0, 1], weighted=[False, True])
def last_step_not_charged(*shape, last, weighted):
    """The step into a terminal cell does not cost 1 in your grid. It is a step like any other: only
    afterwards is there nothing more to pay."""
    ending = gridworld(*shape[: 2 + weighted]).P[:, :, [0, -1]].sum(axis=2)
    return changed(shape, R=lambda _: last * ending - (1 - ending))


@mistake(weighted=[False, True])
def wall_is_free(*shape, weighted):
    """Walking into a wall costs nothing in your grid. It costs 1, like any step."""
    return changed(shape, R=lambda _: np.einsum("sas->sa", gridworld(*shape[: 2 + weighted]).P) - 1)


@mistake
def cost_not_negative(*shape):
    """Each step earns 1. A cost is a negative reward."""
    return changed(shape, R=lambda mdp: -mdp.R)


@mistake
def reward_omitted(*shape):
    """R is left at 0. Every step has the reward -1."""
    return changed(shape, R=lambda mdp: 0 * mdp.R)


@mistake
def wall_is_illegal(*shape):
    """You rule out steps off the grid. They are legal, and leave you where you are."""
    walls = np.einsum("sas->sa", gridworld(*shape[:2]).P) == 1
    return changed(shape, legal=lambda mdp: ~walls | mdp.terminal[:, None])


@mistake(kept=[0, -1])
def one_end_only(*shape, kept):
    """Only one corner is terminal. The first and the last state both are."""
    return changed(shape, terminal=lambda mdp: np.eye(mdp.n_states)[kept])


@mistake
def terminal_not_passed(*shape):
    """No state is terminal. The first and the last are, and MDP has to be told."""
    return changed(shape, terminal=lambda _: None)


@mistake(gamma=[0.9, 0.95, 0.99])
def discount_added(*shape, gamma):
    """Your grid is discounted. The point of this world is that gamma is 1."""
    return changed(shape, gamma=lambda _: gamma)


@mistake(order=list(itertools.permutations(range(4)))[1:])
def actions_out_of_order(*shape, order):
    """Your actions go the wrong ways. From 0 to 3 they are up, right, down and left, and up is
    towards row 0."""
    return changed(shape, P=lambda mdp: mdp.P[:, list(order)])


@mistake
def rows_and_columns_swapped(rows, columns, slip):
    """Your grid is on its side. The cell in row r and column c is state r * columns + c, so it is
    the number of columns that a step down adds."""
    return gridworld(columns, rows, slip)


@mistake
def rows_and_columns_swapped(rows, columns, slip):
    return changed((columns, rows, slip), P=lambda mdp: mdp.P[:, ::-1])


@mistake
def edge_wraps_round(rows, columns, slip):
    """A step off the grid comes back in somewhere else. It must leave you where you are. Test the
    row and the column, not the state's number, and remember that an index of -1 is no error."""
    return walking(
        rows, columns, slip, lambda r, c, dr, dc: (r + dr) % rows * columns + (c + dc) % columns
    )


@mistake(clipped=[False, True])
def edge_wraps_round(rows, columns, slip, clipped):
    def land(r, c, dr, dc):
        t, last = (r + dr) * columns + c + dc, rows * columns - 1
        return np.clip(t, 0, last) if clipped or 0 <= t <= last else r * columns + c

    return walking(rows, columns, slip, land)


@mistake
def edge_wraps_round(rows, columns, slip):
    def land(r, c, dr, dc):
        return min(r + dr, rows - 1) * columns + min(c + dc, columns - 1)

    return walking(rows, columns, slip, land)


@mistake(margins=[(1, 0), (0, 1), (1, 1)])
def wall_off_by_one(rows, columns, slip, margins):
    """An outer row or column can't be entered. Rows run from 0 to rows - 1, both included, and
    columns likewise."""
    low, high = margins

    def land(r, c, dr, dc):
        inside = low <= r + dr < rows - high and low <= c + dc < columns - high
        return (r + dr * inside) * columns + c + dc * inside

    return walking(rows, columns, slip, land)


@mistake
def slip_ignored(rows, columns, slip):
    """Your steps never slip. Each goes to either side with probability slip / 2."""
    return gridworld(rows, columns)


@mistake(
    shares=[(0, 1, 1, 1), (1, 1, 1, 1), (0, 1, 0, 0), (0, 0, 0, 1), (0, 1, 1, 0), (0, 0, 1, 0)]
)
def slip_wrong_way(rows, columns, slip, shares):
    """A slip goes the wrong way. It is a quarter turn to the left or to the right of the step that
    was meant, each as likely as the other, and never backwards or on the spot."""
    return slipping(rows, columns, slip * np.divide(shares, sum(shares)) + [1 - slip, 0, 0, 0])


@mistake
def slip_wrong_way(rows, columns, slip):
    stay = np.eye(rows * columns)[:, None]
    return changed((rows, columns), P=lambda mdp: (1 - slip) * mdp.P + slip * stay)


@mistake(shares=[(0, 0.5), (0, 1), (1, 1), (2, 1), (0.5, 0.25)])
def slip_misdivided(rows, columns, slip, shares):
    """Your steps slip too often or too seldom. `slip` is the chance of slipping at all, and the two
    sides share it."""
    ahead, side = 1 - shares[0] * slip, shares[1] * slip
    return slipping(rows, columns, np.array([ahead, side, 0, side]) / (ahead + 2 * side))


@sign
def slip_mass_wrong(trials):
    """The chances of a slippery step don't come to 1 - slip ahead and slip / 2 to each side. Where
    two of the three outcomes land on one cell, as they do at a wall, they must add up."""
    return trials[0].wrong and all(t.args[2] and complaint(t.result) for t in trials if t.wrong)


@example("slip-mass-wrong")
def whole_slip_to_each_side(rows, columns, slip):
    return slipping(rows, columns, [1 - slip, slip, 0, slip])


@sign
def row_left_empty(trials):
    """Some action has no outcome at all. Even a terminal state needs rows of P that sum to 1: let
    it lead to itself."""
    return all(complaint(trial.result) == "sum to 0," for trial in trials)


@example("row-left-empty")
def terminal_states_skipped(*shape):
    return changed(shape, P=lambda mdp: mdp.P * ~mdp.terminal[:, None, None])


@sign
def lost_at_the_wall(trials):
    """Probability goes missing at the edge. A step off the grid leads back to the same cell, and
    outcomes that land on one cell must add up, not overwrite each other."""
    return all(complaint(trial.result) for trial in trials)


@example("lost-at-the-wall")
def blocked_steps_skipped(*shape):
    return changed(shape, P=lambda mdp: mdp.P * (1 - np.eye(mdp.n_states)[:, None]))


@sign
def wall_mishandled(trials):
    """Your steps are right, except for some that would leave the grid. Those stay put, at all four
    edges. Remember that an index of -1 is no error: it counts from the end."""

    def only_at_walls(mdp, want):
        inner = np.einsum("sas->sa", want.P) == 0
        inner[[0, -1]] = False
        alike = isinstance(mdp, MDP) and mdp.P.shape == want.P.shape
        return alike and np.allclose(mdp.P[inner], want.P[inner])

    book = trials[1].result
    return all(only_at_walls(t.result, gridworld(*t.args)) for t in trials) and not np.allclose(
        book.P[1:-1], gridworld(4, 4).P[1:-1]
    )


@example("wall-mishandled")
def no_ceiling(rows, columns, slip):
    def land(r, c, dr, dc):
        return min(r + dr, rows - 1) * columns + np.clip(c + dc, 0, columns - 1)

    return walking(rows, columns, slip, land)


@sign
def grid_shape_assumed(trials):
    """Your code is right on the 4 by 4 grid, but not on every shape. Look for a fixed 4 or 15, or
    for `rows` where `columns` belongs: the cell (r, c) is state r * columns + c."""
    book, _, slippery = trials[1:4]
    sure = [trial for trial in trials if not trial.args[2]]
    return not book.wrong and any(t.wrong for t in sure) and (trials[2].wrong or not slippery.wrong)


@example("grid-shape-assumed")
def rows_for_columns(rows, columns, slip):
    def land(r, c, dr, dc):
        return np.clip(r + dr, 0, rows - 1) * rows + np.clip(c + dc, 0, columns - 1)

    return walking(rows, columns, slip, land)


@example("grid-shape-assumed")
def always_four_by_four(rows, columns, slip):
    return gridworld(4, 4, slip)


@example("default-changed")
def slippery_by_default(rows=4, columns=4, slip=0.1):
    return gridworld(rows, columns, slip)
