"""Known mistakes in machine_mdp."""

import itertools

import numpy as np

from checker.mistakes import Catalogue, Identity, always, step
from checker.mistakes.catalogues import building
from checker.mistakes.catalogues.building import given_R, row
from checker.models import MDP
from checker.oracle.stories import CHORES, Numbers, machine
from course.common.m01_signs import SIGNS
from course.common.stories.plans import plan_values

Counts = tuple[int, int]  # The weeks run in all, and since the machine was clean.


def workshop(
    profits: Numbers, risks: Numbers, service_cost: float, price: float, rush: float, gamma: float
) -> MDP:
    last = limits((len(profits) - 1, len(risks) - 1))
    states = list(itertools.product(range(last[0] + 1), range(last[1] + 1)))
    P, R = [], []
    for state in states:
        for_profit, for_risk = looked_up(state)
        profit = profits[min(profit_count(for_profit, for_risk), len(profits) - 1)]
        risk, paid_risk = chances(risks[min(for_risk, len(risks) - 1)])
        moves = [
            [(worn(state, last), 1 - risk), (broken(state, last), risk)],
            [(serviced(state, last), 1.0)],
            [(replaced(state), 1.0)],
        ]
        P.append([row(len(states), [(states.index(t), p, 0) for t, p in m]) for m in moves])
        earned = running(paid_risk, profit, rushed(price, rush, service_cost))
        R.append([earned, *idle(profit, profits[0], *bills(service_cost, price, rush))])
    rewards, labels = given_R(np.array(R, float), gamma), ["new", *states[1:]]
    return MDP(P, rewards, gamma, states=labels, actions=chores(CHORES))


chores = Identity[tuple[str, ...]]()
chores.mistakes(actions_mislabelled=always(*list(itertools.permutations(CHORES))[1:]))


limits = Identity[Counts]()
limits.mistakes(
    count_stops_early=[
        lambda last: (min(last), min(last)),
        lambda last: (last[0], min(last)),
        lambda last: (min(last), last[1]),
        lambda last: (max(last[0] - 1, 0), max(last[1] - 1, 0)),
        lambda last: (max(last[0] - 1, 0), last[1]),
        lambda last: (last[0], max(last[1] - 1, 0)),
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
    last_weeks_entry_used=[
        lambda state: (state[0] - 1, state[1]),
        lambda state: (state[0], state[1] - 1),
        lambda state: (state[0] - 1, state[1] - 1),
    ],
    state_forgets_service=lambda state: (state[0], state[0]),
)
limits.style(lambda last: (max(last), max(last)), matters_to=[looked_up])


@step
def profit_count(age: int, dirt: int) -> int:
    return age


profit_count.mistakes(profit_goes_by_dirt=lambda age, dirt: dirt)


@step
def chances(risk: float) -> tuple[float, float]:
    """That of a breakdown, as P has it and as R has it."""
    return risk, risk


chances.mistakes(
    risk_reversed=[
        lambda risk: (1 - risk, 1 - risk),
        lambda risk: (1 - risk, risk),
        lambda risk: (risk, 1 - risk),
    ],
    breakdown_not_in_reward=lambda risk: (risk, 0),
    risk_ignored=always((0, 0)),
)


@step
def worn(state: Counts, last: Counts) -> Counts:
    return min(state[0] + 1, last[0]), min(state[1] + 1, last[1])


worn.mistakes(
    count_starts_again=[
        lambda state, last: tuple((n + 1) % (m + 1) for n, m in zip(state, last)),
        lambda state, last: ((state[0] + 1) % (last[0] + 1), worn(state, last)[1]),
        lambda state, last: (worn(state, last)[0], (state[1] + 1) % (last[1] + 1)),
    ],
    counts_tied_together=[
        lambda state, last: worn((state[0], state[0]), last),
        lambda state, last: worn((state[1], state[1]), last),
        lambda state, last: state if np.equal(state, last).any() else worn(state, last),
    ],
    count_never_grows=[
        lambda state, last: (state[0], worn(state, last)[1]),
        lambda state, last: (worn(state, last)[0], state[1]),
        lambda state, last: state,
    ],
)


@step
def broken(state: Counts, last: Counts) -> Counts:
    return 0, 0


broken.mistakes(
    breakdown_keeps_machine=[
        lambda state, last: state,
        lambda state, last: (state[0], 0),
        lambda state, last: (worn(state, last)[0], 0),
        worn,
    ],
    new_machine_dirty=lambda state, last: (0, state[1]),
)


@step
def serviced(state: Counts, last: Counts) -> Counts:
    return state[0], 0


serviced.mistakes(
    index_miscounted=lambda state, last: divmod(state[0], last[1] + 1),
    service_makes_new=always((0, 0)),
    service_makes_younger=lambda state, last: (max(state[0] - 1, 0), 0),
    service_ages_machine=lambda state, last: (min(state[0] + 1, last[0]), 0),
    service_does_not_clean=lambda state, last: (state[0], max(state[1] - 1, 0)),
    state_forgets_service=lambda state, last: state,
)


@step
def replaced(state: Counts) -> Counts:
    return 0, 0


replaced.mistakes(
    new_machine_dirty=lambda state: (0, state[1]),
    replacing_keeps_machine=[lambda state: state, lambda state: (state[0], 0)],
)


@step
def rushed(price: float, rush: float, service: float) -> float:
    return rush


rushed.mistakes(
    breakdown_at_list_price=lambda price, rush, service: price,
    breakdown_pays_both_prices=lambda price, rush, service: price + rush,
    breakdown_unpaid=always(0),
    prices_mixed_up=lambda price, rush, service: service,
    cost_as_reward=lambda price, rush, service: -rush,
)


@step
def running(risk: float, profit: float, cost: float) -> float:
    return (1 - risk) * profit - risk * cost


running.mistakes(
    breakdown_still_earns=lambda risk, profit, cost: profit - risk * cost,
    rush_price_not_weighted=lambda risk, profit, cost: (1 - risk) * profit - cost,
    reward_not_weighted=[
        lambda risk, profit, cost: profit - cost,
        lambda risk, profit, cost: (profit - cost) / 2,
    ],
    profit_left_out=[lambda risk, profit, cost: -risk * cost, lambda risk, profit, cost: -cost],
    one_chance_for_both=[
        lambda risk, profit, cost: risk * (profit - cost),
        lambda risk, profit, cost: (1 - risk) * (profit - cost),
    ],
)


@step
def bills(service: float, price: float, rush: float) -> tuple[float, float]:
    """What a service and a replacement cost."""
    return service, price


bills.mistakes(
    prices_mixed_up=[
        lambda service, price, rush: (price, service),
        lambda service, price, rush: (price, price),
        lambda service, price, rush: (service, service),
        lambda service, price, rush: (service, rush),
    ],
    idle_week_is_free=[
        lambda service, price, rush: (0, price),
        lambda service, price, rush: (service, 0),
        *always((0, 0)),
    ],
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
        lambda profit, first, service, price: (-service, profit - price),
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
    without=[*building.NOT_IN_STORIES, "last-outcome-only"],
    signs=SIGNS,
)
