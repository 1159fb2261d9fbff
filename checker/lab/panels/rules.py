"""Jack's problem with the reader's numbers, and its MDP."""

import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any, NamedTuple

from checker import oracle
from checker.expect import Mismatch, expect_type
from checker.lab.calls import Calls, drawable
from checker.lab.settings import BOOK, SETTINGS, Settings
from checker.models import MDP, Array, CarRental, State

SIDE = BOOK.capacity + 1
MOVES = range(-BOOK.max_move, BOOK.max_move + 1)
S, A = SIDE * SIDE, len(MOVES)
BUILD_SECONDS = 240.0
SHORTCUT = "Plain loops can take minutes: to skip the wait, run on “my code, reference MDP”. "
KEPT = 4  # Models, of 17 MB each.


class Shuttle(NamedTuple):
    """The arguments of shuttle_mdp."""

    free_moves: int
    parking_limit: int
    parking_fee: float


class Model(NamedTuple):
    mdp: MDP
    optimal: Array  # V*, by linear algebra: the yardstick for both methods.


_models: OrderedDict[object, Model] = OrderedDict()  # The one used last is at the end.
_lock = threading.Lock()


@dataclass(frozen=True)
class Rules:
    jack: CarRental
    shuttle: Shuttle | None

    @classmethod
    def of(cls, settings: Settings) -> "Rules":
        jack = CarRental(
            request_rates=(settings["requests1"], settings["requests2"]),
            return_rates=(settings["returns1"], settings["returns2"]),
            rental_income=settings["income"],
            move_cost=settings["cost"],
            gamma=settings["gamma"],
        )
        shuttle = Shuttle(settings["free"], settings["limit"], settings["fee"])
        return cls(jack, shuttle if settings["shuttle"] else None)

    def extras(self, move: int, parked: State) -> float:
        """What exercise 4.7 adds to a day's reward: the shuttle's saving, less the parking fees."""
        free, limit, fee = self.shuttle or (0, 0, 0.0)
        saving = self.jack.move_cost * min(max(move, 0), free)
        return saving - fee * sum(cars > limit for cars in parked)

    def model(self, calls: Calls) -> Model:
        """Plain loops take long to build it, so it lasts until the rules or their code change."""
        builder = "shuttle_mdp" if self.shuttle else "jack_mdp"
        key = self, calls.choice.stamp([builder])

        def build(calls: Calls) -> Model:
            calls.stage = "Building the MDP. " + SHORTCUT * calls.choice.is_own(builder)
            [mdp] = calls.each(builder, [self.jack], [self.shuttle or ()], _solvable, BUILD_SECONDS)
            return Model(mdp, oracle.optimal_value(mdp))

        model = _models.get(key) or calls.shared(key, build)
        with _lock:
            _models[key] = model
            _models.move_to_end(key)
            if len(_models) > KEPT:
                _models.popitem(last=False)
        calls.held = model.mdp
        return model


def _solvable(got: Any) -> MDP:
    mdp: MDP = expect_type(got, MDP, "an MDP")
    if (mdp.n_states, mdp.n_actions) != (S, A) or mdp.gamma > SETTINGS["gamma"].high:
        raise Mismatch(f"It should have {S} states, {A} actions and Jack's gamma, but is {mdp}.")
    drawable(mdp.R, (S, A))
    return mdp
