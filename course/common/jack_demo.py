"""Jack's MDP, as the exercises build it."""

import numpy as np

from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.demos.solvers import SolverStep
from checker.models import MDP, Array, CarRental

BOOK, GOAL = CarRental(), 200  # The goal is the largest capacity.
OPTIONS = {
    "capacity": Option("Cars that a lot holds", BOOK.capacity, 1, GOAL),
    "max_move": Option("Cars that may be moved in a night", BOOK.max_move, 0, 50),
    "request_rates": Option("Mean requests a day, at each lot", BOOK.request_rates, 0.01, 100),
    "return_rates": Option("Mean returns a day, at each lot", BOOK.return_rates, 0.01, 100),
    "rental_income": Option("Earned for each rental", BOOK.rental_income, 0, 1000),
    "move_cost": Option("Paid for each car moved", BOOK.move_cost, 0, 1000),
    "gamma": Option("The discount", BOOK.gamma, 0, 0.999),
}


def size(jack: CarRental) -> tuple[int, int]:
    """The numbers of states and of actions."""
    return (jack.capacity + 1) ** 2, 2 * jack.max_move + 1


def build(learner: Learner, jack: CarRental, *shuttle: float) -> MDP:
    """From jack_mdp, or from shuttle_mdp if its other arguments are given."""
    builder = "shuttle_mdp" if shuttle else "jack_mdp"
    S, A = size(jack)
    learner.stage = f"Building {S:,} states"
    with learner.forecast(S * A, "jack_transitions", jack, (jack.capacity // 2,) * 2, 0):
        return learner.mdp(builder, jack, *shuttle, size=(S, A), gamma=jack.gamma)


def staying(mdp: MDP) -> SolverStep:
    """The start of a run: values of 0, and the policy "move nothing"."""
    return SolverStep.start(np.eye(mdp.n_actions)[np.full(mdp.n_states, mdp.n_actions // 2)])


def moves(policy: Array) -> Array:
    """The cars that a policy moves in each state."""
    return np.asarray(policy.argmax(axis=1) - policy.shape[1] // 2)
