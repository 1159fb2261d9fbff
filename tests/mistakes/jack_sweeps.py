"""Known mistakes in the sweep of solve_jack. Calls are compared by their V."""

from dataclasses import replace

import numpy as np

from checker.mistakes import Catalogue, rounds
from checker.models import CarRental
from checker.oracle import jack as truth

from .e12_jack_transitions import rates
from .jack_lots import cut_table

# The prices are high, so that an error of tol is nothing beside any value.
ONE_WAY = CarRental(3, 1, (0.5, 4), (3, 0.25), rental_income=900.0, move_cost=60.0, gamma=0.6)
OTHER_WAY = CarRental(3, 2, (5, 0.75), (0.5, 2), rental_income=1200.0, move_cost=140.0, gamma=0.5)
PANEL = [
    replace(ONE_WAY, gamma=0.0),
    replace(OTHER_WAY, gamma=0.0),
    replace(OTHER_WAY, gamma=0.1),  # Even values that should grow without end settle here.
    ONE_WAY,
    replace(ONE_WAY, max_move=2),
    OTHER_WAY,
    replace(ONE_WAY, capacity=1, gamma=0.95),
    replace(OTHER_WAY, capacity=2, max_move=0),
    replace(ONE_WAY, capacity=2, rental_income=-900.0),
    CarRental(2, 1, (20, 13), (11, 17), rental_income=600.0, move_cost=25.0, gamma=0.4),
]


def values(V_and_moves, *_):
    V, _ = V_and_moves
    return V


def optimum(jack, tol=1e-6):
    Q = truth.optimal_q(jack)
    return Q.max(axis=2), Q.argmax(axis=2) - jack.max_move


def sweeper(jack, **changes):
    """V -> Q[i, j, move + max_move], where `changes` replace its parts."""
    m, n, legal = truth.mornings(jack)
    cost = jack.move_cost * np.abs(truth.all_moves(jack))
    parts = {"lots": truth.lots(jack), "m": m, "n": n, "legal": legal, "cost": cost} | changes
    m, n, (P1, P2) = parts["m"], parts["n"], parts["lots"]
    reward = parts.get("income", truth.income(jack)[m, n]) - parts["cost"]
    reward, gamma = np.where(parts["legal"], reward, -np.inf), parts.get("gamma", jack.gamma)
    ahead = parts.get("ahead", lambda P1, V, P2: P1 @ V @ P2.T)
    return lambda V: reward + gamma * ahead(P1, V, P2)[m, n]


def solve(jack, tol=1e-6, settled=None, **changes):
    """Value iteration. `settled(change)` stands in for the test that ends it."""
    sweep, V = sweeper(jack, **changes), np.zeros((jack.capacity + 1,) * 2)
    settled = settled or (lambda change: abs(change).max() <= min(tol, 1e-8) * (1 - jack.gamma))
    for _ in rounds(50 + 40 / (1 - jack.gamma)):
        Q = sweep(V)
        V, old = Q.max(axis=2), V
        if settled(V - old):
            return V, Q.argmax(axis=2) - jack.max_move


def grid(jack):
    """i, j and the move, for each entry of Q."""
    return np.meshgrid(*[range(jack.capacity + 1)] * 2, truth.all_moves(jack), indexing="ij")


solve_jack = Catalogue(optimum, [(jack,) for jack in PANEL], view=values, ties=True)
mistake = solve_jack.mistake


@solve_jack.inherit(rates)
def with_wrong_rates(misread, jack, tol=1e-6):
    return solve(misread(jack), tol)


@mistake(flips=[(False, False), (True, True), (True, False)])
def transition_transposed(jack, tol=1e-6, *, flips):
    """A lot's table is the wrong way round. Its rows are mornings and its columns evenings, so
    each table must meet V with its columns: lot 1's from the left, and lot 2's from the right."""
    P1, P2 = truth.lots(jack)
    return solve(jack, tol, lots=(P1.T if flips[0] else P1, P2 if flips[1] else P2.T))


@mistake(
    ahead=[
        lambda P1, V, P2: P2 @ V @ P1.T,
        lambda P1, V, P2: P1 @ V.T @ P2.T,
        lambda P1, V, P2: P2 @ V.T @ P1.T,
    ]
)
def locations_crossed(jack, tol=1e-6, *, ahead):
    """In the look-ahead, the two lots are mixed up. V's rows and P1 belong to lot 1, and its
    columns and P2 to lot 2."""
    return solve(jack, tol, ahead=ahead)


@mistake
def locations_crossed(jack, tol=1e-6):
    m, n, _ = truth.mornings(jack)
    return solve(jack, tol, m=n, n=m)


@mistake(ahead=[lambda P1, V, P2: P1 * V * P2.T, lambda P1, V, P2: P1 * V * P2])
def tables_multiplied_entrywise(jack, tol=1e-6, *, ahead):
    """You multiply the tables and V entry by entry. A mean over evenings needs matrix products."""
    return solve(jack, tol, ahead=ahead)


@mistake(ahead=[lambda P1, V, P2: V, lambda P1, V, P2: P1 @ V, lambda P1, V, P2: V @ P2.T])
def day_skipped(jack, tol=1e-6, *, ahead):
    """You read V at the morning's cars, for one lot or both. A day of rentals and returns lies
    between a morning and the next state."""
    return solve(jack, tol, ahead=ahead)


@mistake
def never_stops(jack, tol=1e-6):
    """Your loop never ends. Check that tomorrow's value is multiplied by gamma, that each sweep
    starts from the last one's V, and that the largest change starts again from 0."""
    return solve(jack, tol, gamma=1.0)


@mistake
def never_stops(jack, tol=1e-6):
    return solve(jack, tol, settled=lambda change: jack.gamma == 0, gamma=1.0)


@mistake
def gamma_hard_coded(jack, tol=1e-6):
    """You discount by the book's 0.9, whatever jack.gamma says."""
    return solve(replace(jack, gamma=0.9), tol)


@mistake
def gamma_twice(jack, tol=1e-6):
    """Tomorrow's value is discounted twice. Both lots live through the same one day."""
    return solve(jack, tol, gamma=jack.gamma**2)


@mistake(cost_too=[False, True])
def gamma_on_reward(jack, tol=1e-6, *, cost_too):
    """You discount today's income. Only the value of the next evening is discounted."""
    cost = jack.move_cost * (jack.gamma if cost_too else 1)
    return solve(replace(jack, rental_income=jack.gamma * jack.rental_income, move_cost=cost), tol)


@mistake
def income_before_move(jack, tol=1e-6):
    """The income goes by the cars before the move. It is the morning's cars that are rented."""
    return solve(jack, tol, income=truth.income(jack)[..., None])


@mistake
def income_crossed(jack, tol=1e-6):
    """Your table of income is transposed. Its rows belong to lot 1, and its columns to lot 2."""
    return solve(jack, tol, income=truth.income(jack).T[truth.mornings(jack)[:2]])


@mistake
def incomes_multiplied(jack, tol=1e-6):
    """You multiply the two lots' rentals. Their chances multiply, but their rentals add up."""
    rented = map(np.vectorize(truth.rentals), jack.request_rates, truth.mornings(jack))
    return solve(jack, tol, income=jack.rental_income * next(rented) * next(rented))


@mistake
def worst_move_chosen(jack, tol=1e-6):
    """You take the smallest value over the moves. Jack wants the largest."""
    V, moves = solve(replace(jack, rental_income=-jack.rental_income, move_cost=-jack.move_cost))
    return -V, moves


@mistake
def min_of_means(jack, tol=1e-6):
    """The income goes by the smaller of the stock and the rate. Use the expected rentals."""
    rented = map(np.minimum, truth.mornings(jack), jack.request_rates)
    return solve(jack, tol, income=jack.rental_income * sum(rented))


@mistake(prices=[{"rental_income": 10}, {"move_cost": 2}, {"rental_income": 10, "move_cost": 2}])
def prices_hard_coded(jack, tol=1e-6, *, prices):
    """You use the book's $10 or $2. Read both prices from jack."""
    return solve(replace(jack, **prices), tol)


@mistake(prices=[{"rental_income": 1}, {"move_cost": 1}])
def price_omitted(jack, tol=1e-6, *, prices):
    """You count cars where you should count dollars. Rentals and moves each have their price."""
    return solve(replace(jack, **prices), tol)


@mistake(sign=[1, -1])
def move_cost_signed(jack, tol=1e-6, *, sign):
    """Moving cars in one direction earns money. The cost goes by the size of the move."""
    return solve(jack, tol, cost=sign * jack.move_cost * grid(jack)[2])


@mistake
def move_cost_omitted(jack, tol=1e-6):
    """Moving is free. Take its cost off the worth of the morning."""
    return solve(jack, tol, cost=0)


@mistake
def move_cost_flat(jack, tol=1e-6):
    """You charge once for a move of any size. move_cost is the price of each car."""
    return solve(jack, tol, cost=jack.move_cost * (grid(jack)[2] != 0))


@mistake(wraps=[False, True])
def illegal_moves_allowed(jack, tol=1e-6, *, wraps):
    """You move cars that are not there. Clipping at 0 makes them out of nothing, and a negative
    index reads a full lot. Leave those moves out of the maximum."""
    i, j, move = grid(jack)
    m, n = (cars.clip(None if wraps else 0, jack.capacity) for cars in (i - move, j + move))
    return solve(jack, tol, m=m, n=n, legal=True)


@mistake
def overflow_forbidden(jack, tol=1e-6):
    """You leave out moves that overfill the other lot. They are legal: the extra cars leave."""
    i, j, move = grid(jack)
    fits = np.maximum(i - move, j + move) <= jack.capacity
    return solve(jack, tol, legal=truth.mornings(jack)[2] & fits)


@mistake
def best_starts_at_zero(jack, tol=1e-6):
    """Your values never go below 0. A search for the best move must start from minus infinity,
    and an illegal move must not count as 0."""
    return solve(replace(jack, rental_income=max(jack.rental_income, 0)), tol)


@mistake
def delta_no_abs(jack, tol=1e-6):
    """You stop while values are still falling, because the change keeps its sign. A fall is as
    much a change as a rise."""
    return solve(jack, settled=lambda change: change.max() <= 1e-8 * (1 - jack.gamma))


@mistake(extra=[-1, 1, 99])
def max_move_not_kept(jack, tol=1e-6, *, extra):
    """Your largest move is not jack.max_move. Try every move up to that size, and none beyond."""
    return solve(replace(jack, max_move=int(np.clip(jack.max_move + extra, 0, 5))), tol)


@mistake
def range_end_missing(jack, tol=1e-6):
    """The move of exactly max_move is never tried. A range stops before its upper end."""
    return solve(jack, tol, legal=truth.mornings(jack)[2] & (grid(jack)[2] < max(jack.max_move, 1)))


@mistake(sign=[1, -1])
def one_direction_only(jack, tol=1e-6, *, sign):
    """Cars only ever go one way. Try the negative moves as well as the positive ones."""
    return solve(jack, tol, legal=truth.mornings(jack)[2] & (sign * grid(jack)[2] >= 0))


@mistake
def never_moves(jack, tol=1e-6):
    """This is the value of never moving a car. Take the best move in every sweep."""
    return solve(replace(jack, max_move=0), tol)


@mistake(cut=[10, 11, 20, 21])
def poisson_tail_dropped(jack, tol=1e-6, *, cut):
    """The chance of large counts is thrown away, so value leaks out every day. lot_transitions
    keeps all of it."""
    lots = zip(jack.request_rates, jack.return_rates)
    return solve(jack, tol, lots=[cut_table(*lot, jack.capacity, cut) for lot in lots])


@mistake
def full_state_skipped(jack, tol=1e-6):
    """Full lots are never updated. A lot holds from 0 to capacity cars, both included."""
    sweep, V = sweeper(jack), np.zeros((jack.capacity + 1,) * 2)
    for _ in range(int(30 / (1 - jack.gamma))):
        V[:-1, :-1] = sweep(V).max(axis=2)[:-1, :-1]
    return V, sweep(V).argmax(axis=2) - jack.max_move


@mistake
def worth_of_mornings_returned(jack, tol=1e-6):
    """You return W, the worth of each morning. V is the value of an evening, before the move."""
    return truth.optimal_q(jack)[..., jack.max_move], optimum(jack)[1]


@mistake
def flattened(jack, tol=1e-6):
    """Your values are right, but in one long row. Keep them as [cars at lot 1, cars at lot 2]."""
    return tuple(part.ravel() for part in optimum(jack))


@mistake
def pair_swapped(jack, tol=1e-6):
    """The two parts of your result have changed places. V comes first."""
    return optimum(jack)[::-1]
