"""Known mistakes in inventory_mdp."""

from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Identity, always, step
from checker.mistakes.catalogues import building
from checker.mistakes.catalogues.building import Outcomes, given_legal, given_R, mean_reward, row
from checker.models import MDP, Array
from checker.oracle.stories import Numbers, inventory
from course.common.m02_signs import SIGNS
from course.common.stories.situations import shop


def bike_shop(
    capacity: int,
    demand: Numbers,
    price: float,
    unit_cost: float,
    fee: float,
    storage: float,
    gamma: float,
) -> MDP:
    size = capacity + 1
    price, unit_cost, fee, storage = amounts((price, unit_cost, fee, storage))
    legal = allowed(np.arange(size)[:, None], np.tile(np.arange(size), (size, 1)), capacity)
    P, R = np.zeros((size, size, size)), np.zeros((size, size))
    for stock, action in np.argwhere(legal).tolist():
        order = min(ordered(stock, action), capacity - stock)
        sold = sales(customers(np.arange(len(demand))), on_sale(stock, order))
        left = left_over(stock, order, sold)
        paying, kept = counted(np.array(demand), stock + order, sold, left)
        bikes, stored = bought(stock, order, sold), nights(stock, order, kept)
        costs = total_cost(unit_cost * bikes, fee * vans(stock, order), storage * stored)
        morning = np.arange(size)[tomorrow(stock, order, sold, left)].tolist()
        bill = unit_cost * order + fee * (order > 0)
        apart = paid_apart(bill)
        outcomes = list(zip(morning, demand, (takings(price * paying) + costs + apart).tolist()))
        P[stock, action] = row(size, listed(outcomes, stock + order))
        R[stock, action] = mean_reward(outcomes) - apart - paid_again(bill, len(demand))
    return MDP(P, given_R(by_stock(R), gamma), gamma, legal=given_legal(legal))


amounts = Identity[Numbers]()  # The price, unit_cost, fee and storage.
amounts.mistakes(
    prices_mixed_up=[
        lambda given: (given[1], given[0], *given[2:]),
        lambda given: (given[0], given[0], *given[2:]),
        lambda given: (given[1], given[1], *given[2:]),
        lambda given: (given[0], given[2], given[1], given[3]),
        lambda given: (*given[:2], given[3], given[2]),
    ],
    bikes_paid_twice=lambda given: (given[0] - given[1], *given[1:]),
)


by_stock = Identity[Array]()
by_stock.mistakes(reward_axes_swapped=np.transpose)


customers = Identity[Array]()
customers.mistakes(customers_off_by_one=lambda counts: counts + 1)


@step
def sales(customers: Array, bikes: int) -> Array:
    return np.minimum(customers, bikes)


sales.mistakes(
    everything_sold=lambda customers, bikes: np.full(len(customers), bikes),
    busy_days_dropped=lambda customers, bikes: customers * (customers <= bikes),
    last_bike_never_sold=lambda customers, bikes: sales(customers, max(bikes - 1, 0)),
)


@step
def left_over(stock: int, order: int, sold: Array) -> Array:
    return stock + order - sold


left_over.mistakes(
    leftover_wrong=[
        lambda stock, order, sold: stock + order + 0 * sold,
        lambda stock, order, sold: (stock - sold).clip(0),
        lambda stock, order, sold: (order - sold).clip(0),
    ],
    stock_below_zero=lambda stock, order, sold: stock + order - np.arange(len(sold)),
)


@step
def tomorrow(stock: int, order: int, sold: Array, left: Array) -> Array:
    """The next morning's stock. As in NumPy, one below 0 counts from the end."""
    return left


tomorrow.mistakes(
    stock_below_zero=lambda stock, order, sold, left: stock + order - np.arange(len(sold))
)


takings = Identity[Array]()
takings.mistakes(sales_unpaid=np.zeros_like)


@step
def allowed(stock: Array, order: Array, capacity: int) -> Array:
    return stock + order <= capacity


allowed.mistakes(
    order_does_not_fit=lambda stock, order, capacity: order >= 0,
    shop_never_full=[
        lambda stock, order, capacity: (stock + order < capacity) | (order == 0),
        lambda stock, order, capacity: (stock + order <= capacity) & (order < capacity),
    ],
)


@step
def ordered(stock: int, action: int) -> int:
    return action


ordered.mistakes(order_as_target=lambda stock, action: max(action - stock, 0))
allowed.style(lambda stock, order, capacity: order >= stock, matters_to=[ordered])
allowed.style(lambda stock, order, capacity: order >= 0, matters_to=[ordered])


@step
def on_sale(stock: int, order: int) -> int:
    return stock + order


on_sale.mistakes(
    order_arrives_late=lambda stock, order: stock, old_stock_not_sold=lambda stock, order: order
)


@step
def counted(chances: Array, bikes: int, sold: Array, left: Array) -> tuple[Array, Array]:
    """For each number of customers, the bikes that are paid for, and those that are stored."""
    return sold, left


def average_day(chances: Array, bikes: int, sold: Array, left: Array) -> tuple[Array, Array]:
    sales = min(chances @ np.arange(len(chances)), bikes) + 0 * sold
    return sales, bikes - sales


counted.mistakes(
    sales_beyond_stock=[
        lambda chances, bikes, sold, left: (np.arange(len(sold)), left),
        lambda chances, bikes, sold, left: (np.arange(len(sold)), bikes - np.arange(len(sold))),
        lambda chances, bikes, sold, left: (np.arange(len(sold)).clip(bikes), left),
    ],
    stock_below_zero=lambda chances, bikes, sold, left: (sold, bikes - np.arange(len(sold))),
    unsold_bikes_earn=[
        lambda chances, bikes, sold, left: (sold + left, left),
        lambda chances, bikes, sold, left: (left, left),
    ],
    busy_days_dropped=lambda chances, bikes, sold, left: (
        sold * (np.arange(len(sold)) <= bikes),
        left,
    ),
    profit_of_average_day=[average_day, lambda *day: (average_day(*day)[0], day[-1])],
)


@step
def bought(stock: int, order: int, sold: Array) -> Any:
    return order


bought.mistakes(
    bikes_unpaid=[*always(0), lambda stock, order, sold: min(order, 1)],
    bikes_paid_when_sold=lambda stock, order, sold: sold,
    stock_paid_again=lambda stock, order, sold: stock + order,
)


@step
def vans(stock: int, order: int) -> int:
    return min(order, 1)


vans.mistakes(
    fee_left_out=always(0),
    fee_without_order=[*always(1), lambda stock, order: stock + order > 0],
    fee_for_each_bike=lambda stock, order: order,
    fee_on_wrong_days=[
        lambda stock, order: order > 1,
        lambda stock, order: order == 0,
        lambda stock, order: stock > 0,
    ],
)


@step
def nights(stock: int, order: int, left: Array) -> Any:
    return left


nights.mistakes(
    storage_left_out=always(0),
    storage_on_wrong_stock=[
        lambda stock, order, left: stock,
        lambda stock, order, left: stock + order,
        lambda stock, order, left: order,
        lambda stock, order, left: stock + order - left,
    ],
    storage_paid_once=[*always(1), lambda stock, order, left: left.clip(0, 1)],
)


@step
def total_cost(bikes: Any, van: float, storage: Any) -> Any:
    return -bikes - van - storage


total_cost.mistakes(
    cost_as_reward=[
        lambda bikes, van, storage: bikes + van + storage,
        lambda bikes, van, storage: bikes + van - storage,
        lambda bikes, van, storage: -bikes + van - storage,
        lambda bikes, van, storage: -bikes - van + storage,
        lambda bikes, van, storage: -bikes + van + storage,
    ]
)


@step
def listed(outcomes: Outcomes, bikes: int) -> Outcomes:
    """Those that go into P."""
    return outcomes


listed.mistakes(
    busy_days_dropped=lambda outcomes, bikes: outcomes[: bikes + 1],
    repeats_overwritten=lambda outcomes, bikes: list({o[0]: o for o in outcomes}.values()),
)


@step
def paid_apart(bill: float) -> float:
    """The order may be paid for within each outcome, or apart from them all."""
    return 0.0


paid_apart.style(lambda bill: bill, matters_to=[mean_reward])


@step
def paid_again(bill: float, outcomes: int) -> float:
    return 0.0


paid_again.mistakes(
    order_paid_many_times=[
        lambda bill, outcomes: bill * (outcomes - 1),
        lambda bill, outcomes: bill,
    ],
    order_unpaid=lambda bill, outcomes: -bill,
)

inventory_mdp = Catalogue(
    inventory,
    [
        (2, (0.2, 0.45, 0.35), 11, 4.25, 2.5, 0.7, 0.8),
        (1, (0.3, 0.7), 9, 2, 0, 1.5, 0.9),
        (2, (0.0, 1.0), 10, 3, 5, 0, 0.9),
        (2, (0.1, 0.2, 0.3, 0.4), 21, 1, 0, 0, 0.6),
        (3, (0.6, 0.4), 13, 5, 3, 1, 0.7),
        (3, (0.15, 0.25, 0.6), 17, 2, 7, 0.3, 0.9),
        # Each of these leaves out one amount, to see if the mistake goes with it.
        (2, (0.3, 0.25, 0.35, 0.1), 12, 0, 3.5, 0.6, 0.8),
        (2, (0.3, 0.25, 0.35, 0.1), 0, 2.75, 3.5, 0.6, 0.8),
        (2, (0.3, 0.25, 0.35, 0.1), 12, 2.75, 0, 0.6, 0.8),
        (2, (0.3, 0.25, 0.35, 0.1), 12, 2.75, 3.5, 0, 0.8),
    ],
    view=lambda mdp, *story: shop(*story).values(mdp),
    model=bike_shop,
    without=[*building.NOT_IN_STORIES, row, "legal-inverted"],
    signs=SIGNS,
)
