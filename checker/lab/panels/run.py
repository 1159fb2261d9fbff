"""A run of policy iteration or value iteration, a step at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from checker.course import CourseError
from checker.expect import expect_policy
from checker.lab.calls import Calls, Trouble
from checker.lab.panels.rules import MOVES, A, S
from checker.lab.settings import Settings
from checker.models import MDP, Array

TIE = 1e-8
MAX_SWEEPS = 10_000


@dataclass
class Run:
    """All that there is to remember. The page keeps it, and sends it back with the next step."""

    V: Array
    policy: Array
    change: Array  # Of each value, in the last sweep.
    switched: Array  # 1 where the last improvement changed the action.
    sweeps: int = 0
    improvements: int = 0
    since: int = 0  # Sweeps since the last improvement.
    current: bool = False  # Whether the last sweep was made with the policy as it is now.

    @classmethod
    def start(cls, calls: Calls, mdp: MDP) -> "Run":
        """Zeros, and "move nothing"."""
        choices = np.full(S, MOVES.index(0))
        policy = calls.array("deterministic_policy", mdp, choices, shape=(S, A))
        return cls(np.zeros(S), policy, np.zeros(S), np.zeros(S))

    @classmethod
    def read(cls, values: Any) -> "Run":
        if not isinstance(values, Mapping) or set(values) != {f.name for f in fields(cls)}:
            raise CourseError("A step needs the run that the last step gave.")
        shapes = {"V": (S,), "policy": (S, A), "change": (S,), "switched": (S,)}
        parts: dict[str, Any] = {}
        for name in values:
            array = Settings(values).array(name, shapes.get(name, ()), np.zeros(0))
            parts[name] = array if name in shapes else int(array)
        return cls(**parts)

    @property
    def stable(self) -> bool:
        return self.improvements > 0 and not self.switched.any()

    def settled(self, threshold: float) -> bool:
        return bool(self.current and abs(self.change).max() < threshold)

    def finished(self, threshold: float) -> bool:
        """Policy iteration is over once settled values give no reason to change the policy."""
        return self.settled(threshold) and self.stable and self.since == 0

    def should_improve(self, threshold: float, allowed: int) -> bool:
        return self.since >= allowed or (self.since > 0 and self.settled(threshold))

    def evaluate(self, calls: Calls, mdp: MDP) -> None:
        self._sweep(calls.array("evaluation_sweep", mdp, self.policy, self.V, shape=(S,)))

    def maximise(self, calls: Calls, mdp: MDP) -> None:
        self._sweep(calls.array("optimality_sweep", mdp, self.V, shape=(S,)))

    def q_values(self, calls: Calls, mdp: MDP) -> Array:
        return calls.array("compute_Q", mdp, self.V, shape=(S, A), where=mdp.legal)

    def improve(self, calls: Calls, mdp: MDP) -> Array:
        """Take the greedy action wherever it does not just tie with the old one. Gives Q."""
        Q = self.q_values(calls, mdp)
        greedy = calls.one("greedy_policy", mdp, Q, check=lambda got: expect_policy(mdp, got))
        self.switched = abs(((greedy - self.policy) * Q).sum(axis=1)) > TIE
        self.policy = np.where(self.switched[:, None], greedy, self.policy)
        self.improvements, self.since = self.improvements + 1, 0
        self.current = self.current and self.stable
        return Q

    def _sweep(self, V: Array) -> None:
        if self.sweeps >= MAX_SWEEPS:
            raise Trouble(f"The run has not ended after {MAX_SWEEPS:,} sweeps, which is the limit.")
        self.V, self.change, self.current = V, V - self.V, True
        self.sweeps, self.since = self.sweeps + 1, self.since + 1
