"""Policy iteration on a learner's own model of Jack's Car Rental."""

from typing import Any

import numpy as np

from checker import oracle
from checker.models import MDP, Array, CarRental
from checker.show.learner import Broken, Learner
from checker.show.lots import Lots

IMPROVING = ("compute_Q", "greedy_policy")
MAX_DENSE_MB = 100  # P has to pass through the worker's pipe.
MAX_ROUNDS = 30


def dense_megabytes(jack: CarRental) -> float:
    return 8 * (jack.capacity + 1) ** 4 * (2 * jack.max_move + 1) / 1e6


def iterated(learner: Learner, jack: CarRental, builder: str, title: str, *rules: Any) -> Lots:
    """Build the MDP with the learner's `builder`, and improve it from "move nothing"."""
    side = jack.capacity + 1
    learner.working(f"Building {side**2:,} states with {builder}")
    mdp = learner.mdp(builder, (side**2, 2 * jack.max_move + 1), jack.gamma, jack, *rules)
    history, V = _improve(learner, mdp, np.full(side**2, jack.max_move))
    policies = [choices.reshape(side, side) - jack.max_move for choices in history]
    return Lots(title, policies, V.reshape(side, side))


def factored(learner: Learner, jack: CarRental, title: str) -> Lots:
    """Only the answer, from the solver that never builds P."""
    side = jack.capacity + 1
    learner.working(f"Solving {side**2:,} states with solve_jack")
    V, moves = learner.arrays("solve_jack", (side, side), jack)
    if (moves != moves.round()).any() or abs(moves).max() > jack.max_move:
        raise Broken("solve_jack", "Its moves are not all whole numbers within max_move of 0.")
    return Lots(title, [moves.astype(int)], V)


def _improve(learner: Learner, mdp: MDP, choices: Array) -> tuple[list[Array], Array]:
    """Each round's choices, and the last one's value.

    Evaluation is by a linear solve: in plain loops, the sweeps would take a quarter of an hour.
    """
    history, states = [], np.arange(mdp.n_states)
    for done in range(MAX_ROUNDS):
        learner.working(f"Improving policy {done}")
        history.append(choices)
        V = oracle.policy_value(mdp, np.eye(mdp.n_actions)[choices])
        Q = learner.array("compute_Q", mdp.R.shape, mdp, V, where=mdp.legal)
        greedy = learner.policy("greedy_policy", mdp, Q).argmax(axis=1)
        gains = Q[states, greedy] > Q[states, choices] + 1e-12 * (1 + abs(V))
        if not gains.any():
            return history, V
        choices = np.where(gains, greedy, choices)
    raise Broken("compute_Q", f"With it, policy iteration has not settled in {MAX_ROUNDS} rounds.")
