"""An order that does not fit is ruled out by its cost. The labels are the indices."""

from checker.models import MDP


def inventory_mdp(capacity, demand, price, unit_cost, fee, storage, gamma):
    counts = range(capacity + 1)

    def chance(bikes, left):
        return sum(p for k, p in enumerate(demand) if max(bikes - k, 0) == left)

    def profit(stock, order):
        if (bikes := stock + order) > capacity:
            return -1e9
        sold = sum(p * min(k, bikes) for k, p in enumerate(demand))
        return price * sold - storage * (bikes - sold) - (order and fee + unit_cost * order)

    P = [[[chance(min(s + a, capacity), t) for t in counts] for a in counts] for s in counts]
    return MDP(P, [[profit(s, a) for a in counts] for s in counts], gamma)
