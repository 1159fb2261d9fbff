"""Policy iteration and value iteration a step at a time, around the exercises' own functions.

The exercises' solvers return only their last answer, and a picture needs the steps on the way.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from checker import oracle
from checker.demos.learner import Learner
from checker.models import MDP, Array

TIE = 1e-9  # An action is switched only for a larger gain.


@dataclass(frozen=True)
class SolverStep:
    """Where a solver has got to. It can carry on from any step."""

    V: Array
    policy: Array
    change: Array  # Of each value, in the last sweep.
    switched: Array  # True where the last improvement changed the action.
    sweeps: int = 0
    improvements: int = 0
    since: int = 0  # Sweeps since the last improvement.
    current: bool = False  # The last sweep was made with the policy as it is now.

    @classmethod
    def start(cls, policy: Array) -> "SolverStep":
        zeros = np.zeros(len(policy))
        return cls(zeros, policy, zeros, zeros > 0)

    @property
    def stable(self) -> bool:
        """The policy is greedy for these values, and they came from sweeps of this policy."""
        return self.current and self.since == 0

    def settled(self, threshold: float) -> bool:
        return bool(self.current and abs(self.change).max() < threshold)

    def swept(self, V: Array) -> "SolverStep":
        sweeps, since = self.sweeps + 1, self.since + 1
        return replace(self, V=V, change=V - self.V, sweeps=sweeps, since=since, current=True)


def evaluate(learner: Learner, mdp: MDP, step: SolverStep) -> SolverStep:
    return step.swept(learner.values("evaluation_sweep", mdp, step.policy, step.V))


def q_values(learner: Learner, mdp: MDP, V: Array) -> Array:
    return learner.array("compute_Q", mdp, V, shape=mdp.R.shape, where=mdp.legal)


def advantages(
    learner: Learner, mdp: MDP, policy: Array, *tol: float
) -> tuple[Array, Array, Array]:
    """A policy's V, Q and A. If a `tol` is given, it goes to policy_evaluation."""
    V = learner.values("policy_evaluation", mdp, policy, *tol)
    Q = q_values(learner, mdp, V)
    return V, Q, learner.array("advantages", Q, V, shape=Q.shape)


def improve(learner: Learner, mdp: MDP, step: SolverStep) -> SolverStep:
    """Take the greedy action wherever it does not just tie with the old one."""
    Q = q_values(learner, mdp, step.V)
    greedy = learner.policy("greedy_policy", mdp, Q)
    switched = abs(((greedy - step.policy) * Q).sum(axis=1)) > TIE + 1e-12 * abs(step.V)
    return replace(
        step,
        policy=np.where(switched[:, None], greedy, step.policy),
        switched=switched,
        improvements=step.improvements + 1,
        since=0,
        current=step.current and not switched.any(),
    )


def policy_iteration(
    learner: Learner,
    mdp: MDP,
    step: SolverStep,
    threshold: float = math.inf,
    sweeps: float = math.inf,
    exact: bool = False,
) -> Iterator[SolverStep]:
    """Each sweep and improvement, until the values have settled and the policy is stable.

    It improves once the values settle, or after so many `sweeps`. With `exact`, one linear solve
    takes the place of the sweeps.
    """
    while not (step.stable and step.settled(threshold)):
        if step.since >= sweeps or (step.since and step.settled(threshold)):
            step = improve(learner, mdp, step)
        elif exact:
            step = step.swept(oracle.policy_value(mdp, step.policy))
        else:
            step = evaluate(learner, mdp, step)
        yield step


def value_iteration(
    learner: Learner, mdp: MDP, step: SolverStep, threshold: float
) -> Iterator[SolverStep]:
    """Each sweep, until the values have settled. The policy plays no part."""
    while not step.settled(threshold):
        step = step.swept(learner.values("optimality_sweep", mdp, step.V))
        yield step


def sweeps_needed(gamma: float, shrink: float) -> float:
    """How many sweeps make an error so many times smaller."""
    return 1 + (math.log(max(shrink, 1)) / -math.log(gamma) if gamma else 0)
