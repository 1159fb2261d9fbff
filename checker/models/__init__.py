"""The code that every exercise is given: the models and the example worlds."""

import sys

from checker.models.blackjack import Blackjack
from checker.models.car_rental import CarRental, State
from checker.models.env import Env
from checker.models.mdp import MDP, Array
from checker.models.rules import mdp_from_rules
from checker.models.script import Models
from checker.models.walks import cliff, random_walk
from checker.models.worlds import chain, chain_policy

__all__ = [
    "MDP",
    "Array",
    "Blackjack",
    "CarRental",
    "Env",
    "State",
    "chain",
    "chain_policy",
    "cliff",
    "mdp_from_rules",
    "random_walk",
]

sys.modules[__name__].__class__ = Models
