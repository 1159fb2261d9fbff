"""Known mistakes in shuttle_mdp: in the bill for the move, in the fees, or in the new MDP."""

from dataclasses import replace

import numpy as np

from checker.mistakes import Catalogue
from checker.oracle import jack as truth
from checker.strategies.jack import BUSY, SMALL

from .e11_one_day import moved
from .e13_jack_mdp import changed, legal_passed_as_terminal
from .refusals import refused


def right_bill(jack, move, free):
    return jack.move_cost * (max(move - free, 0) if move > 0 else -move)


def right_fees(jack, state, move, limit, fee):
    return fee * sum(cars > limit for cars in truth.morning(jack, state, move))


def shuttle(
    jack, free_moves=1, parking_limit=10, parking_fee=4.0, bill=right_bill, fees=right_fees
):
    mdp = truth.mdp(jack)
    R = mdp.R.copy()
    for (i, j), move in truth.pairs(jack):
        paid = bill(jack, move, free_moves) + fees(jack, (i, j), move, parking_limit, parking_fee)
        R[i * (jack.capacity + 1) + j, move + jack.max_move] += jack.move_cost * abs(move) - paid
    return changed(mdp, R=R)


bills = Catalogue(right_bill, panel=[])
mistake = bills.mistake


@mistake
def shuttle_free_both_ways(jack, move, free):
    """The first cars are free in both directions. The ride only goes from lot 1 to lot 2."""
    return right_bill(jack, abs(move), free)


@mistake
def shuttle_wrong_way(jack, move, free):
    """The free ride goes from lot 2 to lot 1. It should go with a positive move."""
    return right_bill(jack, -move, free)


@mistake
def shuttle_refunds_one_dollar(jack, move, free):
    """You take $1 off the bill for a free car. It saves the whole of jack.move_cost."""
    return jack.move_cost * abs(move) - np.clip(move, 0, free)


@mistake(floor=[0, -np.inf])
def shuttle_refunds_one_dollar(jack, move, free, floor):
    return max(jack.move_cost * abs(move) - free * (move > 0), floor)


@mistake
def move_cost_hard_coded(jack, move, free):
    """A free car saves the book's $2, whatever jack.move_cost says."""
    return jack.move_cost * abs(move) - 2 * np.clip(move, 0, free)


@mistake(least=[0, 1])
def unused_rides_refunded(jack, move, free, least):
    """Jack is paid for free rides that he does not use. No more cars are free than are moved."""
    return jack.move_cost * (abs(move) - free * (move >= least))


@mistake(floor=[0, -np.inf])
def shuttle_shifts_every_move(jack, move, free, floor):
    """The free cars are taken off every move, whatever its sign. A move from lot 2 to lot 1, or no
    move at all, must cost what it did before."""
    return jack.move_cost * (abs(move - free) if floor else max(move - free, 0))


@mistake
def shuttle_shifts_every_move(jack, move, free):
    return jack.move_cost * (abs(move) - min(move, free))


@mistake
def unused_rides_charged(jack, move, free):
    """Jack pays for free rides that he does not use. A move within free_moves costs nothing."""
    return jack.move_cost * abs(move - free * (move > 0))


@mistake
def move_cost_signed(jack, move, free):
    """Moving cars from lot 2 to lot 1 earns money. The cost goes by the size of the move."""
    return np.sign(move) * right_bill(jack, move, free)


@mistake
def zero_is_falsy(jack, move, free):
    """A free_moves of 0 is treated as 1. It means that no car rides free."""
    return right_bill(jack, move, free or 1)


@mistake
def free_moves_ignored(jack, move, free):
    """Exactly one car rides free, whatever free_moves says."""
    return right_bill(jack, move, 1)


@mistake
def free_moves_ignored(jack, move, free):
    return right_bill(jack, move, min(free, 1))


@mistake
def shuttle_omitted(jack, move, free):
    """Every moved car is still paid for. The first free_moves from lot 1 to lot 2 are not."""
    return right_bill(jack, move, 0)


@mistake
def whole_move_free(jack, move, free):
    """All the cars from lot 1 to lot 2 ride free. Only the first free_moves do."""
    return right_bill(jack, move, move * (free > 0))


@mistake
def only_small_moves_free(jack, move, free):
    """A move of more than free_moves is paid in full. Its first cars are still free."""
    return right_bill(jack, move, free * (move <= free))


@mistake
def only_large_moves_free(jack, move, free):
    """A move of fewer than free_moves is paid in full. It should cost nothing."""
    return right_bill(jack, move, free * (move >= free))


@mistake
def move_charged_twice(jack, move, free):
    """The move is paid for twice. jack_mdp's R has its full cost in it already."""
    return right_bill(jack, move, free) + right_bill(jack, move, 0)


@mistake
def refund_charged(jack, move, free):
    """The free cars cost double. A refund raises the reward."""
    return 2 * right_bill(jack, move, 0) - right_bill(jack, move, free)


parking = Catalogue(right_fees, panel=[])
mistake = parking.mistake


@mistake
def parking_on_next_state(jack, state, move, limit, fee):
    """You charge by the cars that are there next evening. The fee is for tonight, after the move
    and before any rentals, so there is no chance in it."""
    rows = zip(truth.lots(jack), truth.morning(jack, state, move))
    return fee * sum(table[cars, limit + 1 :].sum() for table, cars in rows)


@mistake
def parking_before_move(jack, state, move, limit, fee):
    """You charge by the cars before the move. Jack can move cars to avoid the fee."""
    return right_fees(jack, state, 0, limit, fee)


@mistake
def parking_for_lost_cars(jack, state, move, limit, fee):
    """Cars above capacity count towards the limit. They have left: go by after_move."""
    return fee * (moved(state, move) > limit).sum()


@mistake
def direction_reversed(jack, state, move, limit, fee):
    """For the fee, your cars go the wrong way. A positive move takes them from lot 1 to lot 2."""
    return right_fees(jack, state, -move, limit, fee)


@mistake
def parking_per_car(jack, state, move, limit, fee):
    """You charge for each car above the limit. A lot pays once, however many there are."""
    return fee * sum(max(cars - limit, 0) for cars in truth.morning(jack, state, move))


@mistake(extra=[-1, 1])
def parking_limit_off_by_one(jack, state, move, limit, fee, extra):
    """The fee starts one car too early or too late. A lot with exactly parking_limit cars pays
    nothing, and one more costs the fee."""
    return right_fees(jack, state, move, limit + extra, fee)


@mistake(pool=[max, min, sum])
def one_fee_for_both_lots(jack, state, move, limit, fee, pool):
    """You judge the two lots together. Each has its own limit, and pays its own fee."""
    return fee * (pool(truth.morning(jack, state, move)) > limit)


@mistake(lot=[0, 1])
def one_lot_pays(jack, state, move, limit, fee, lot):
    """Only one of the lots ever pays the fee. Check both."""
    return fee * (truth.morning(jack, state, move)[lot] > limit)


@mistake
def parking_only_when_moving(jack, state, move, limit, fee):
    """The fee is charged only with some moves. A crowded lot pays whatever the move was."""
    return right_fees(jack, state, move, limit, fee) * (move != 0)


@mistake
def parking_only_when_moving(jack, state, move, limit, fee):
    return right_fees(jack, state, move, limit, fee) * (move > 0)


@mistake
def fee_added(jack, state, move, limit, fee):
    """The fee is added to the reward. Jack is the one who pays it."""
    return right_fees(jack, state, move, limit, -fee)


@mistake
def parking_fee_ignored(jack, state, move, limit, fee):
    """The fee is always $4, whatever parking_fee says."""
    return right_fees(jack, state, move, limit, 4)


@mistake
def zero_is_falsy(jack, state, move, limit, fee):
    """A parking_fee of 0 is replaced by the default. It means that parking is free."""
    return right_fees(jack, state, move, limit, fee or 4)


@mistake
def one_fee_for_both_lots(jack, state, move, limit, fee):
    return fee * sum(cars > limit for cars in set(truth.morning(jack, state, move)))


@mistake
def whole_numbers_only(jack, state, move, limit, fee):
    """The fee has lost its fraction. An array of integers does that."""
    return right_fees(jack, state, move, limit, int(fee))


@mistake
def fee_never_charged(jack, state, move, limit, fee):
    """No lot here pays the fee. Either it is left out, or your limit is the book's 10 cars and not
    parking_limit."""
    return 0


shuttle_mdp = Catalogue(
    shuttle,
    [
        (replace(SMALL, capacity=1, max_move=1), 1, 0, 4.0),
        (replace(SMALL, capacity=2, max_move=0), 1, 1, 3.0),
        (replace(SMALL, capacity=2), 0, 2, 1.5),
        (replace(SMALL, capacity=2), 3, 0, 2.5),
        (BUSY, 1, 10, 4.0),
        (BUSY, 1, 0, 0.0),
        (SMALL, 1, 1, 5.0),
        (replace(SMALL, max_move=3), 2, 2, 0.5),
    ],
)
mistake = shuttle_mdp.mistake


@shuttle_mdp.inherit(bills)
def with_a_wrong_bill(bill, *args, **terms):
    return shuttle(*args, **terms, bill=bill)


@shuttle_mdp.inherit(parking)
def with_wrong_fees(fees, *args, **terms):
    return shuttle(*args, **terms, fees=fees)


@mistake
def terms_hard_coded(jack, *terms, **named):
    """You use the book's one free car, 10 spaces and $4, whatever the arguments say."""
    return shuttle(jack)


@mistake
def nothing_changed(jack, *terms, **named):
    """This is jack_mdp's own R. Build the new MDP from your corrected copy."""
    return truth.mdp(jack)


@mistake
def gamma_hard_coded(*args, **terms):
    """The discount is a fixed number. Pass on jack.gamma."""
    return changed(shuttle(*args, **terms), gamma=0.9)


@mistake
def move_used_as_index(jack, *terms, **named):
    """You correct R at the index `move`, so negative moves count from the far end. A move has the
    index move + max_move."""
    mdp = truth.mdp(jack)
    change = shuttle(jack, *terms, **named).R - mdp.R
    return changed(mdp, R=mdp.R + np.roll(change, -jack.max_move, axis=1))


@mistake
def states_by_column(jack, *terms, **named):
    """You correct the row of the mirrored state. (i, j) has the index i * (capacity + 1) + j."""
    mdp, size = truth.mdp(jack), jack.capacity + 1
    change = (shuttle(jack, *terms, **named).R - mdp.R).reshape(size, size, -1)
    return changed(mdp, R=mdp.R + change.swapaxes(0, 1).reshape(mdp.R.shape))


shuttle_mdp.sign(legal_passed_as_terminal)


@refused(shuttle_mdp)
def legal_not_passed(*args, **terms):
    """The new MDP takes every move for legal, and the illegal ones have no probabilities. Pass on
    the old one's `legal`, by name."""
    return changed(shuttle(*args, **terms), legal=None)
