"""The arithmetic behind one expected number, written out with the inputs that it needs."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from checker import oracle
from checker.models import MDP, Array, CarRental, State
from checker.models.tables import labels
from checker.oracle import jack as truth

MAX_TERMS = 4  # Of a longer sum, the rest is shown as "...".


def discounted_return(rewards: Sequence[float], gamma: float) -> str:
    weights = gamma ** np.arange(len(rewards))
    figures = _products(weights, rewards)
    return f"G = sum of gamma**t * rewards[t] = {figures} = {weights @ rewards:g}"


def q_value(mdp: MDP, V: Array, s: int, a: int) -> str:
    states, actions = labels(mdp)
    entry = f"Q[{states[s]}, {actions[a]}]"
    if mdp.terminal[s]:
        return f"{entry} = 0, because {states[s]} is terminal"
    targets = np.flatnonzero(mdp.P[s, a])
    formula = _added(f"P * V[{states[t]}]" for t in targets)
    figures = _products(mdp.P[s, a, targets], V[targets])
    Q = oracle.q_values(mdp, V)[s, a]
    return (
        f"{entry} = R + gamma * ({formula}) = {mdp.R[s, a]:g} + {mdp.gamma:g} * ({figures}) = {Q:g}"
    )


def sweep(mdp: MDP, V: Array, s: int, policy: Array | None = None) -> str:
    """One state's new value: the policy's mean of Q or, with no policy, the best legal Q."""
    state, Q = labels(mdp)[0][s], oracle.q_values(mdp, V)[s]
    if mdp.terminal[s]:
        return f"new V[{state}] = 0, because {state} is terminal"
    taken = np.flatnonzero(mdp.legal[s] if policy is None else policy[s])
    if policy is None:
        total = f"the best legal Q = {Q[taken].max():g}"
    else:
        total = weighted_mean("Q", Q[taken], policy[s, taken])
    lines = [q_value(mdp, V, s, int(a)) for a in taken[:MAX_TERMS]]
    return "\n".join([*lines, f"new V[{state}] = {total}"])


def weighted_mean(name: str, row: Array, weights: Array) -> str:
    return f"sum of policy * {name} = {_products(weights, row)} = {weights @ row:g}"


def advantage(Q: Array, policy: Array, a: int) -> str:
    """From one state's rows of Q and of the policy."""
    V = policy @ Q
    return f"V = {weighted_mean('Q', Q, policy)}\nA = Q - V = {Q[a]:g} - {V:g} = {Q[a] - V:g}"


def greedy_action(mdp: MDP, V: Array, s: int) -> str:
    best = oracle.greedy(mdp, oracle.q_values(mdp, V))[s].argmax()
    lines = [q_value(mdp, V, s, int(a)) for a in np.flatnonzero(mdp.legal[s])]
    return "\n".join([*lines, f"The legal action with the largest Q is {labels(mdp)[1][best]}."])


def bucket(rate: float, n: int, k: int) -> str:
    chances = truth.buckets(rate, n)
    if k < n:
        return f"P(X = {k}) = exp(-{rate:g}) * {rate:g} ** {k} / {k}! = {chances[k]:g}"
    others = _added(f"{chance:g}" for chance in chances[:n])
    return f"P(X >= {n}) = 1 - the other buckets = 1 - ({others}) = {chances[n]:g}"


def rentals(rate: float, cars: int) -> str:
    terms = _products(range(cars + 1), truth.buckets(rate, cars))
    return f"sum of k * buckets[k] = {terms} = {truth.rentals(rate, cars):g}"


def lot_day(jack: CarRental, morning: int, requests: int, returns: int) -> str:
    evening, rented = truth.lot_day(morning, requests, returns, jack.capacity)
    figures = f"min({morning} - {rented} + {returns}, {jack.capacity})"
    return f"min(morning - rented + returns, capacity) = {figures} = {evening}"


def lot_transition(
    request_rate: float, return_rate: float, capacity: int, cars: int, evening: int
) -> str:
    counts = range(max(cars - evening, 0), cars + 1)
    rented = truth.buckets(request_rate, cars)[counts]
    arrived = [truth.buckets(return_rate, capacity - cars + k)[evening - cars + k] for k in counts]
    days = _added(f"P({k} rented) * P({evening - cars + k} arrive)" for k in counts)
    return f"{days} = {_products(rented, arrived)} = {rented @ arrived:g}"


def jack_transition(jack: CarRental, state: State, move: int, i: int, j: int) -> str:
    (P1, P2), (m, n) = truth.lots(jack), truth.morning(jack, state, move)
    figures = f"{P1[m, i]:g} * {P2[n, j]:g} = {P1[m, i] * P2[n, j]:g}"
    return f"The morning is ({m}, {n}), and P1[{m}, {i}] * P2[{n}, {j}] = {figures}"


def jack_reward(
    jack: CarRental,
    state: State,
    move: int,
    free_moves: int = 0,
    parking_limit: int = 0,
    parking_fee: float = 0.0,
) -> str:
    morning = truth.morning(jack, state, move)
    first, second = map(truth.rentals, jack.request_rates, morning)
    paid_for = max(move - free_moves, 0) if move > 0 else -move
    fees = parking_fee * sum(cars > parking_limit for cars in morning)
    reward = jack.rental_income * (first + second) - jack.move_cost * paid_for - fees
    formula = "rental_income * (expected rentals) - move_cost * (cars paid for)"
    figures = f"{jack.rental_income:g} * ({first:g} + {second:g}) - {jack.move_cost:g} * {paid_for}"
    if parking_fee:
        formula, figures = f"{formula} - fees", f"{figures} - {fees:g}"
    return f"The morning is {morning}.\n{formula} = {figures} = {reward:g}"


def jack_mdp_reward(jack: CarRental, s: int, a: int, **terms: Any) -> str:
    return jack_reward(jack, divmod(s, jack.capacity + 1), a - jack.max_move, **terms)


def _products(left: Iterable[float], right: Iterable[float]) -> str:
    return _added(f"{x:g} * {y + 0.0:g}" for x, y in zip(left, right))


def _added(terms: Iterable[str]) -> str:
    listed = list(terms)
    return " + ".join(listed[:MAX_TERMS] + ["..."] * (len(listed) > MAX_TERMS)) or "0"
