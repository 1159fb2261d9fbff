"""Random problems that are too large to check on every save, for holes.py."""

from dataclasses import replace
from typing import Any

import numpy as np

from checker.models import MDP, Array, CarRental
from checker.oracle import jack as truth
from checker.strategies.episodes import as_maze


def random_mdp(rng: np.random.Generator, gamma: float) -> MDP:
    """Up to 16 states and 6 actions. In half of these, an action only leads to nearby states."""
    S, A = rng.integers(5, 17), rng.integers(2, 7)
    states, reach = np.arange(S)[:, None, None], rng.choice([1, S])
    targets = (states + rng.integers(-reach, reach + 1, (S, A, rng.integers(1, 4)))) % S
    P = (np.eye(S)[targets] * rng.random((*targets.shape, 1))).sum(axis=2)
    P /= P.sum(axis=2, keepdims=True)
    # Whole rewards make ties.
    R = rng.normal(rng.choice([-3, 0, 3]), 2, (S, A)).round(rng.choice([0, 6]))
    terminal, legal = rng.random(S) < rng.choice([0, 0.2]), rng.random((S, A)) < 0.8
    legal[np.arange(S), rng.integers(A, size=S)] = True
    if gamma == 1:  # Every step may end the episode, so every policy does end.
        terminal[end := rng.integers(S)] = True
        P = 0.9 * P + 0.1 * np.eye(S)[end]
    return MDP(P, R * rng.choice([0.01, 1, 30]), gamma, terminal, legal)


def random_road(rng: np.random.Generator) -> MDP:
    """Each state can step back, stay or step on, in its own order. One state pays a prize.

    Good news travels a state at a time, so a solver needs many rounds.
    """
    S = rng.integers(10, 25)
    steps = rng.permuted(np.tile([-1, 0, 1], (S, 1)), axis=1)
    R = -abs(steps) * rng.random((S, 3))
    R[rng.integers(S)] += 30
    return MDP(np.eye(S)[(np.arange(S)[:, None] + steps).clip(0, S - 1)], R, 0.9)


def random_maze(rng: np.random.Generator) -> MDP:
    """A step that is left to chance may end the episode, so no proper policy takes very long."""
    mdp = random_mdp(rng, 0.5)
    end = np.arange(mdp.n_states) == rng.integers(mdp.n_states)
    P = np.where(mdp.P.max(axis=2, keepdims=True) < 1, 0.9 * mdp.P + 0.1 * end, mdp.P)
    return as_maze(MDP(P, mdp.R, 0.5, mdp.terminal | end, mdp.legal))


def random_policy(rng: np.random.Generator, mdp: MDP) -> Array:
    weights = rng.random(mdp.legal.shape) ** 3 * mdp.legal
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def random_jack(rng: np.random.Generator, jack: CarRental) -> CarRental:
    a, b, c, d = rng.uniform(0.1, 8, 4).tolist()
    capacity, max_move = rng.integers([4, 0], [8, 6]).tolist()
    return replace(
        jack, capacity=capacity, max_move=max_move, request_rates=(a, b), return_rates=(c, d)
    )


def enlarged(case: dict[str, Any], rng: np.random.Generator, exercise: str) -> dict[str, Any]:
    """A check's case, with larger arguments of the same names. Any other argument is kept."""
    gamma = case["mdp"].gamma if "mdp" in case else 0.5
    if exercise == "e15_gridworld":
        mdp = random_maze(rng)
    else:
        mdp = random_road(rng) if rng.random() < 0.2 else random_mdp(rng, gamma)
    jack = random_jack(rng, case.get("jack", CarRental()))
    pairs = truth.pairs(jack)
    live = ~mdp.terminal
    larger = {
        "mdp": mdp,
        "jack": jack,
        "evening": (jack, *pairs[rng.integers(len(pairs))]),
        "goal": int(rng.integers(10, 25)),
        "heads": float(rng.random()),
        "rate": float(rng.uniform(0, 20)),
        "slip": float(rng.random()),
        "rewards": rng.normal(0, 5, rng.integers(7, 60)).tolist(),
    }
    larger |= {name: int(rng.integers(1, 9)) for name in ("rows", "columns")}
    larger |= {name: random_policy(rng, mdp) for name in ("policy", "old", "other")}
    larger |= {name: rng.normal(0, 10, mdp.n_states) * live for name in ("V", "W")}
    larger |= {
        name: rng.normal(0, 3, mdp.R.shape).round(1) * live[:, None] for name in ("Q", "scores")
    }
    if exercise == "e03_tables":  # Its check has labels for only a few states.
        return case
    return {name: larger.get(name, value) for name, value in case.items()}
