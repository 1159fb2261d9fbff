"""Known mistakes in compute_Q and V_from_Q."""

from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Catalogue
from checker.mistakes.catalogues.backup import average, filled, q_values, stored
from checker.mistakes.catalogues.worlds import UNDISCOUNTED, WORLDS, some_policy, some_values
from checker.models import MDP, Array


def legal_part(Q: Any, mdp: MDP, V: Array) -> Array:
    assert np.shape(Q) == mdp.legal.shape
    return np.where(mdp.legal, Q, 0)


compute_Q = Catalogue(
    q_values, [(mdp, some_values(mdp)) for mdp in [*WORLDS, UNDISCOUNTED]], view=legal_part
)
TABLES = [(oracle.q_values(mdp, some_values(mdp)), some_policy(mdp)) for mdp in WORLDS]
V_from_Q = Catalogue(lambda Q, policy: stored(average(filled(Q), policy)), TABLES)
