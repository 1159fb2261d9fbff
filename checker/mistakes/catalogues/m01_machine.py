"""Known mistakes in machine_mdp."""

import itertools

import numpy as np

from checker.mistakes import Catalogue, Identity, always, step
from checker.mistakes.catalogues.building import BAD_ROWS, NOT_IN_STORIES, given_R, row
from checker.models import MDP
from checker.oracle.stories import CHORES, Numbers, machine
from checker.stories.plans import plan_values

Counts = tuple[int, int]  # The weeks run in all, and since the machine was clean.


def workshop(
    profits: Numbers, risks: Numbers, service_cost: float, price: float, rush: float, gamma: float
) -> MDP:
    last = limits((len(profits) - 1, len(risks) - 1))
    states = list(itertools.product(range(last[0] + 1), range(last[1] + 1)))
    P, R = [], []
    for state in states:
        for_profit, for_risk = looked_up(state)
        profit = profits[min(for_profit, len(profits) - 1)]
        risk = chance(risks[min(for_risk, len(risks) - 1)])
        moves = [
            [(worn(state, last), 1 - risk), (broken(state), risk)],
            [(serviced(state, last), 1.0)],
            [(replaced(state), 1.0)],
        ]
        P.append([row(len(states), [(states.index(t), p, 0) for t, p in m]) for m in moves])
        running = (1 - risk) * profit + breakdown(risk, profit, rushed(price, rush))
        R.append([running, *idle(profit, profits[0], service_cost, price)])
    rewards, labels = given_R(np.array(R, float), gamma), ["new", *states[1:]]
    return MDP(P, rewards, gamma, states=labels, actions=CHORES)


limits = Identity[Counts]()
limits.mistakes(
    count_stops_early=[
        lambda last: (min(last), min(last)),
        lambda last: (last[0], min(last)),
        lambda last: (min(last), last[1]),
        lambda last: (max(last[0] - 1, 0), max(last[1] - 1, 0)),
    ]
)


looked_up = Identity[Counts]()  # The indices of this week's profit and risk.
looked_up.mistakes(
    counts_crossed=lambda state: state[::-1],
    next_weeks_entry_used=[
        lambda state: (state[0] + 1, state[1]),
        lambda state: (state[0], state[1] + 1),
        lambda state: (state[0] + 1, state[1] + 1),
    ],
    state_forgets_service=lambda state: (state[0], state[0]),
)
limits.style(lambda last: (max(last), max(last)), matters_to=[looked_up])


chance = Identity[float]()
chance.mistakes(risk_reversed=lambda risk: 1 - risk)


@step
def worn(state: Counts, last: Counts) -> Counts:
    return min(state[0] + 1, last[0]), min(state[1] + 1, last[1])


worn.mistakes(
    count_starts_again=lambda state, last: tuple((n + 1) % (m + 1) for n, m in zip(state, last)),
    count_never_grows=[
        lambda state, last: (state[0], worn(state, last)[1]),
        lambda state, last: (worn(state, last)[0], state[1]),
    ],
)


@step
def broken(state: Counts) -> Counts:
    return 0, 0


broken.mistakes(breakdown_keeps_machine=[lambda state: state, lambda state: (state[0], 0)])


@step
def serviced(state: Counts, last: Counts) -> Counts:
    return state[0], 0


serviced.mistakes(
    index_miscounted=lambda state, last: divmod(state[0], last[1] + 1),
    service_makes_new=always((0, 0)),
    service_ages_machine=lambda state, last: (min(state[0] + 1, last[0]), 0),
    service_does_not_clean=lambda state, last: (state[0], max(state[1] - 1, 0)),
    state_forgets_service=lambda state, last: state,
)


@step
def replaced(state: Counts) -> Counts:
    return 0, 0


replaced.mistakes(new_machine_dirty=lambda state: (0, state[1]))


@step
def rushed(price: float, rush: float) -> float:
    return rush


rushed.mistakes(
    breakdown_at_list_price=lambda price, rush: price,
    breakdown_pays_both_prices=lambda price, rush: price + rush,
    breakdown_unpaid=always(0),
    cost_as_reward=lambda price, rush: -rush,
)


@step
def breakdown(risk: float, profit: float, cost: float) -> float:
    """Its part of the mean reward."""
    return -risk * cost


breakdown.mistakes(
    breakdown_still_earns=lambda risk, profit, cost: risk * (profit - cost),
    rush_price_not_weighted=lambda risk, profit, cost: -cost,
)


@step
def idle(profit: float, first: float, service_cost: float, price: float) -> tuple[float, float]:
    """The rewards for a service and for a replacement."""
    return -service_cost, -price


idle.mistakes(
    cost_as_reward=[
        lambda profit, first, service, price: (service, price),
        lambda profit, first, service, price: (service, -price),
        lambda profit, first, service, price: (-service, price),
    ],
    idle_week_earns=[
        lambda profit, first, service, price: (profit - service, -price),
        lambda profit, first, service, price: (-service, first - price),
        lambda profit, first, service, price: (profit - service, first - price),
    ],
)

machine_mdp = Catalogue(
    machine,
    [
        ((100, 70, 45), (0.1, 0.25), 20, 150, 310, 0.9),
        ((90.5, 60), (0.05, 0.2, 0.45), 7.5, 42, 73, 0.8),
        ((100, 80, 35), (0.0,), 11, 30, 200, 0.9),
        ((100,), (0.0, 0.3), 13, 90, 250, 0.7),
        ((95, 75), (0.15, 0.35), 6, 55, 130, 0.6),
        ((64,), (0.2,), 9, 40, 110, 0.9),
    ],
    view=plan_values,
    model=workshop,
    without=[*NOT_IN_STORIES, "last-outcome-only"],
    signs=BAD_ROWS,
)
