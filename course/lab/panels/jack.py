"""The second page, up to the Bellman backup. None of this waits for the whole MDP."""

from typing import Any

import numpy as np

from checker.demos.learner import Learner, drawable
from checker.expect import Mismatch, brief, pair
from checker.models import State
from course.lab.panels.rules import MOVES, SIDE, Rules, S
from course.lab.settings import Settings

HALF_A_CENT = 0.005


def grid(learner: Learner, settings: Settings) -> dict[str, Any]:
    """Each state's expected reward if nothing is moved."""
    rules = Rules.of(settings)
    states = [(i, j) for i in range(SIDE) for j in range(SIDE)]
    rewards = learner.each("jack_reward", [(rules.jack, s, 0) for s in states], drawable)
    return {"rewards": np.add(rewards, [rules.extras(0, state) for state in states])}


def poisson(learner: Learner, settings: Settings) -> dict[str, Any]:
    """The four distributions, cut where the largest has little left, or at the capacity."""
    rates = {name: settings[name] for name in ("requests1", "requests2", "returns1", "returns2")}
    largest = max(rates.values())
    last = min(2 * int((largest + 3 * largest**0.5) / 2 + 1), SIDE - 1)  # Even, to get a label.
    return {
        name: learner.array("poisson_buckets", rate, last, shape=(last + 1,))
        for name, rate in rates.items()
    }


def day(learner: Learner, settings: Settings) -> dict[str, Any]:
    """The same day, lived many times over. More days with the same seed carry the series on."""
    jack, night = Rules.of(settings).jack, _night(learner, settings)
    rng = np.random.default_rng(settings["seed"])
    draws = rng.poisson([jack.request_rates, jack.return_rates], (settings["days"], 2, 2)).tolist()
    cases = [(jack, night["state"], night["move"], *map(tuple, draw)) for draw in draws]
    outcomes = learner.each("run_day", cases, _outcome)
    rewards = np.array([reward for _, reward in outcomes]) + night["extras"]
    requests, returns = draws[-1]
    rentals = np.minimum(requests, night["parked"])
    return night | {
        "requests": requests,
        "rentals": rentals,
        "returns": returns,
        "income": jack.rental_income * rentals.sum(),
        "next": outcomes[-1][0],
        "reward": rewards[-1],
        "rewards": rewards,
        "means": rewards.cumsum() / np.arange(1, len(rewards) + 1),
    }


def backup(learner: Learner, settings: Settings) -> dict[str, Any]:
    """One Q value, term by term, under the V that the page sends."""
    jack, night = Rules.of(settings).jack, _night(learner, settings)
    V = settings.like("V", np.zeros(S))
    lots = list(zip(jack.request_rates, night["parked"]))
    rentals = learner.each("expected_rentals", lots, drawable)
    arguments = jack, night["state"], night["move"]
    chances = learner.array("jack_transitions", *arguments, shape=(SIDE, SIDE)).ravel()
    ahead, income = chances @ V, jack.rental_income * sum(rentals)
    net = income - night["cost"] + night["extras"]
    return night | {
        "rentals": rentals,
        "income": income,
        "net": net,
        "agrees": abs(net - night["expected"]) < HALF_A_CENT,
        "chances": chances,
        "total": chances.sum(),
        "likeliest": divmod(int(chances.argmax()), SIDE),
        "ahead": ahead,
        "future": jack.gamma * ahead,
        "Q": night["expected"] + jack.gamma * ahead,
    }


def _night(learner: Learner, settings: Settings) -> dict[str, Any]:
    """The chosen move, or the nearest legal one, and what follows from it before any luck."""
    rules, state = Rules.of(settings), (settings["cars1"], settings["cars2"])
    legal = learner.call("legal_moves", rules.jack, state, check=_moves)
    move = min(legal, key=lambda move: abs(move - settings["move"]))
    parked = learner.call("after_move", rules.jack, state, move, check=_state)
    extras = rules.extras(move, parked)
    return {
        "state": state,
        "move": move,
        "parked": parked,
        "lost": sum(state) - sum(parked),
        "cost": rules.jack.move_cost * abs(move),
        "extras": extras,
        "expected": learner.array("jack_reward", rules.jack, state, move, shape=()) + extras,
    }


def _moves(got: Any) -> list[int]:
    moves = got.tolist() if isinstance(got, np.ndarray) else got
    is_list = isinstance(moves, list | tuple | set | frozenset)
    if not (is_list and moves and all(np.isscalar(move) and move in MOVES for move in moves)):
        raise Mismatch(f"It should list moves from {MOVES[0]} to {MOVES[-1]}, but is {brief(got)}.")
    return [int(move) for move in moves]


def _state(got: Any) -> State:
    first, second = drawable(got, (2,))
    if max(abs(first), abs(second)) > 10 * SIDE:  # A near miss is worth seeing.
        raise Mismatch(f"{brief(got)} is nothing like the cars at two lots.")
    return int(first), int(second)


def _outcome(got: Any) -> tuple[State, float]:
    state, reward = pair(got, "(next_state, reward)")
    return _state(state), float(drawable(reward))
