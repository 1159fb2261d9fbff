"""Known mistakes in shuttle_mdp: in the bill for the move, in the fees, or in the new MDP."""

from dataclasses import replace

import numpy as np

from checker.mistakes import Catalogue, Identity, always, each, step
from checker.mistakes.catalogues.building import built, given_P, given_R
from checker.models import MDP, Array, CarRental
from checker.oracle import jack as truth
from checker.strategies.jack import BUSY, SMALL
from course.e13_jack_mdp.mistakes import grid, wrong_only_in_large_lots


def shuttle(
    jack: CarRental, free_moves: int = 1, parking_limit: int = 10, parking_fee: float = 4.0
) -> MDP:
    mdp, (i, j, move) = truth.mdp(jack), grid(jack, jack.max_move)
    refund = jack.move_cost * abs(move) - bill(jack.move_cost, move, free(free_moves))
    lots = crowded(limit(parking_limit), *overnight(jack, i, j, move))
    change = placed(corrected(refund, fee(parking_fee) * charged(*lots), move))
    return built(mdp.P, mdp.R + change.reshape(mdp.R.shape), jack.gamma, None, mdp.legal)


free = Identity[int]()
free.mistakes(
    free_moves_ignored=[*always(1), lambda free: min(free, 1)],
    zero_is_falsy=lambda free: free or 1,
    shuttle_omitted=always(0),
    whole_move_free=lambda free: 99 * free,
)


@step
def bill(cost: float, move: Array, free: int) -> Array:
    return cost * (abs(move) - move.clip(0, free))


bill.mistakes(
    shuttle_free_both_ways=lambda cost, move, free: bill(cost, abs(move), free),
    shuttle_wrong_way=lambda cost, move, free: bill(cost, -move, free),
    shuttle_refunds_one_dollar=[
        lambda cost, move, free: cost * abs(move) - move.clip(0, free),
        lambda cost, move, free: cost * abs(move) - free * (move > 0),
    ],
    prices_hard_coded=lambda cost, move, free: cost * abs(move) - 2 * move.clip(0, free),
    unused_rides_refunded=each([0, 1], lambda k, cost, m, free: cost * (abs(m) - free * (m >= k))),
    shuttle_shifts_every_move=[
        lambda cost, move, free: cost * abs(move - free),
        lambda cost, move, free: cost * (move - free).clip(0),
        lambda cost, move, free: cost * (abs(move) - move.clip(max=free)),
    ],
    unused_rides_charged=lambda cost, move, free: cost * abs(move - free * (move > 0)),
    move_cost_signed=lambda cost, move, free: np.sign(move) * bill(cost, move, free),
    only_small_moves_free=lambda cost, move, free: cost * abs(move) * ((move < 0) | (move > free)),
    only_large_moves_free=lambda cost, move, free: cost * (abs(move) - free * (move >= free)),
    move_cost_twice=lambda cost, move, free: bill(cost, move, free) + cost * abs(move),
    refund_charged=lambda cost, move, free: cost * (abs(move) + move.clip(0, free)),
)


@step
def overnight(jack: CarRental, i: Array, j: Array, move: Array) -> tuple[Array, Array]:
    return (i - move).clip(0, jack.capacity), (j + move).clip(0, jack.capacity)


overnight.mistakes(
    parking_before_move=lambda jack, i, j, move: (i, j),
    parking_for_lost_cars=lambda jack, i, j, move: (i - move, j + move),
    direction_reversed=lambda jack, i, j, move: overnight(jack, i, j, -move),
    # Each lot is in every state next evening, with some chance. `crowded` knows what to do.
    parking_on_next_state=lambda jack, i, j, move: tuple(
        table[cars] for table, cars in zip(truth.lots(jack), overnight(jack, i, j, move))
    ),
)


limit = Identity[int]()
limit.mistakes(parking_limit_off_by_one=[lambda limit: limit - 1, lambda limit: limit + 1])


@step
def crowded(limit: int, m: Array, n: Array) -> tuple[Array, Array]:
    """For each lot, the chance that it is above the limit, given its cars or their chances."""
    if m.ndim > 3:
        return m[..., limit + 1 :].sum(axis=-1), n[..., limit + 1 :].sum(axis=-1)
    return 1 * (m > limit), 1 * (n > limit)


crowded.mistakes(
    parking_per_car=lambda limit, m, n: ((m - limit).clip(0), (n - limit).clip(0)),
    one_fee_for_both_lots=lambda limit, m, n: (m + n > limit, 0),
    parking_test_inverted=lambda limit, m, n: (1 * (m < limit), 1 * (n < limit)),
)


@step
def charged(first: Array, second: Array) -> Array:
    return first + second


charged.mistakes(
    one_fee_for_both_lots=[np.maximum, np.minimum],
    one_lot_pays=[lambda first, second: first, lambda first, second: second],
)


fee = Identity[float]()
fee.mistakes(
    fee_added=lambda fee: -fee,
    parking_fee_ignored=always(4),
    zero_is_falsy=lambda fee: fee or 4,
    whole_numbers_only=int,
    fee_never_charged=always(0),
)


@step
def corrected(refund: Array, fees: Array, move: Array) -> Array:
    return refund - fees


corrected.mistakes(
    parking_only_when_moving=[
        lambda refund, fees, move: refund - fees * (move != 0),
        lambda refund, fees, move: refund - fees * (move > 0),
    ],
    nothing_changed=lambda refund, fees, move: 0 * refund,
)


placed = Identity[Array]()
placed.mistakes(
    move_used_as_index=lambda change: np.roll(change, -(change.shape[2] // 2), axis=2),
    states_by_column=lambda change: change.swapaxes(0, 1),
)

shuttle_mdp = Catalogue(
    shuttle,
    [
        (replace(SMALL, capacity=2), 1, 0, 2.5),
        (replace(SMALL, capacity=1, max_move=1), 1, 0, 4.0),
        (replace(SMALL, capacity=2, max_move=0), 1, 1, 3.0),
        (replace(SMALL, capacity=2), 0, 2, 1.5),
        (replace(SMALL, capacity=2), 3, 0, 2.5),
        (BUSY, 1, 10, 4.0),
        (BUSY, 1, 0, 0.0),
        (SMALL, 0, 1, 5.0),
        (replace(SMALL, max_move=3), 2, 2, 0.5),
    ],
    without=[given_P, given_R, "row-left-empty"],
    signs=[wrong_only_in_large_lots],
    seconds=2,
)
