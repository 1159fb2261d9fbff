"""Jack's problem with the reader's numbers, and its MDP."""

import functools
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

from checker import oracle
from checker.demos.learner import Learner
from checker.models import MDP, Array, CarRental, State
from course.common.jack_demo import build
from course.lab.settings import BOOK, Settings

SIDE = BOOK.capacity + 1
MOVES = range(-BOOK.max_move, BOOK.max_move + 1)
S = SIDE * SIDE


class Model(NamedTuple):
    mdp: MDP
    optimal: Array  # V*, by linear algebra: both methods are measured against it.


@dataclass
class Slot:
    """A place for one model. The first panel that needs it builds it, and the others wait."""

    model: Model | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True)
class Rules:
    jack: CarRental
    shuttle: tuple[float, ...]  # The other arguments of shuttle_mdp, or none without exercise 4.7.

    @classmethod
    def of(cls, settings: Settings) -> "Rules":
        jack = CarRental(
            request_rates=(settings["requests1"], settings["requests2"]),
            return_rates=(settings["returns1"], settings["returns2"]),
            rental_income=settings["income"],
            move_cost=settings["cost"],
            gamma=settings["gamma"],
        )
        shuttle = settings["free"], settings["limit"], settings["fee"]
        return cls(jack, shuttle if settings["shuttle"] else ())

    @property
    def builder(self) -> str:
        """The function that builds the MDP."""
        return "shuttle_mdp" if self.shuttle else "jack_mdp"

    def extras(self, move: int, parked: State) -> float:
        """What exercise 4.7 adds to a day's reward: the shuttle's saving, less the parking fees."""
        free, limit, fee = self.shuttle or (0, 0, 0.0)
        saving = self.jack.move_cost * min(max(move, 0), free)
        return saving - fee * sum(cars > limit for cars in parked)

    def model(self, learner: Learner) -> Model:
        """It lasts until the rules or their code change."""
        builder = learner.versions(self.builder)
        slot = _slot(self, builder.stamp)
        learner.activity = f"{builder.name} is running"
        with slot.lock:
            if not slot.model:
                mdp = build(learner, self.jack, *self.shuttle)
                slot.model = Model(mdp, oracle.optimal_value(mdp))
        learner.stage = ""
        return slot.model


@functools.lru_cache(maxsize=4)  # Each model takes 17 MB.
def _slot(rules: Rules, stamp: str) -> Slot:
    return Slot()
