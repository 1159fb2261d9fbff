"""Known mistakes in inventory_mdp."""

from typing import Any

import numpy as np

from checker.mistakes import Catalogue, always, step
from checker.mistakes.catalogues import building
from checker.mistakes.catalogues.building import Outcomes, given_legal, given_R, mean_reward, row
from checker.models import MDP, Array
from checker.oracle.stories import Numbers, inventory
from checker.stories.situations import shop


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
    legal = allowed(np.arange(size)[:, None], np.tile(np.arange(size), (size, 1)), capacity)
    P, R = np.zeros((size, size, size)), np.zeros((size, size))
    for stock, action in np.argwhere(legal).tolist():
        order = min(ordered(stock, action), capacity - stock)
        customers = np.arange(len(demand))
        sold = np.minimum(customers, on_sale(stock, order))
        left = stock + order - sold
        paying, kept = counted(np.array(demand), stock + order, sold, left)
        bikes, stored = bought(stock, order, sold), nights(stock, order, kept)
        costs = total_cost(unit_cost * bikes, fee * vans(order), storage * stored)
        outcomes = list(zip(left.tolist(), demand, (price * paying + costs).tolist()))
        P[stock, action] = row(size, listed(outcomes, stock + order))
        bill = unit_cost * order + fee * (order > 0)
        R[stock, action] = mean_reward(outcomes) - paid_again(bill, len(demand))
    return MDP(P, given_R(R, gamma), gamma, legal=given_legal(legal))


@step
def allowed(stock: Array, order: Array, capacity: int) -> Array:
    return stock + order <= capacity


allowed.mistakes(
    order_does_not_fit=lambda stock, order, capacity: order >= 0,
    shop_never_full=lambda stock, order, capacity: (stock + order < capacity) | (order == 0),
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


on_sale.mistakes(order_arrives_late=lambda stock, order: stock)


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
def vans(order: int) -> int:
    return min(order, 1)


vans.mistakes(
    fee_left_out=always(0), fee_without_order=always(1), fee_for_each_bike=lambda order: order
)


@step
def nights(stock: int, order: int, left: Array) -> Any:
    return left


nights.mistakes(
    storage_left_out=always(0),
    storage_on_wrong_stock=[
        lambda stock, order, left: stock,
        lambda stock, order, left: stock + order,
    ],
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
def paid_again(bill: float, outcomes: int) -> float:
    return 0.0


paid_again.mistakes(order_paid_many_times=lambda bill, outcomes: bill * (outcomes - 1))

inventory_mdp = Catalogue(
    inventory,
    [
        (2, (0.2, 0.45, 0.35), 11, 4.25, 2.5, 0.7, 0.8),
        (1, (0.3, 0.7), 9, 2, 0, 1.5, 0.9),
        (2, (0.0, 1.0), 10, 3, 5, 0, 0.9),
        (2, (0.1, 0.2, 0.3, 0.4), 21, 1, 0, 0, 0.6),
        (3, (0.6, 0.4), 13, 5, 3, 1, 0.7),
        (3, (0.15, 0.25, 0.6), 17, 2, 7, 0.3, 0.9),
    ],
    view=lambda mdp, *story: shop(*story).values(mdp),
    model=bike_shop,
    without=[*building.NOT_IN_STORIES, row, "legal-inverted"],
    signs=building.BAD_ROWS,
)
