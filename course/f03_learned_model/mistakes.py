"""Known mistakes in count_steps, estimated_mdp, optimistic_mdp and explore."""

from typing import Any

import numpy as np

from checker.mistakes import Catalogue
from checker.mistakes.trials import error_sign
from checker.models import MDP, Array
from course.f03_learned_model import agent
from course.f03_learned_model.model import (
    Steps,
    counted,
    estimated,
    optimistic,
    shares,
    tried,
    untried,
)

GOING_ON: Steps = [(0, 1, 1.5, 1, False), (1, 0, -2.25, 2, False), (2, 1, 4.5, 0, False)]
REPEATS: Steps = [(0, 0, 2.0, 1, False), (0, 0, 5.0, 1, False), (0, 0, -3.0, 0, False)]
ENDINGS: Steps = [(1, 1, 3.5, 0, True), (1, 1, 0.75, 1, False), (0, 1, 6.5, 1, True)]
ALL_TRIED: Steps = [(0, 0, 1.5, 0, False), (0, 0, 2.0, 0, True), (0, 1, -4.5, 0, False)] * 2
RECORDS = [
    (GOING_ON, 3, 2),
    (REPEATS, 2, 2),
    (ENDINGS, 2, 3),
    (ALL_TRIED, 1, 2),
    (GOING_ON + REPEATS + ENDINGS + GOING_ON[:2], 3, 2),
]
TABLES = [counted(*record) for record in RECORDS]
SIGNS = [
    error_sign("untried-pair-divided", "not a finite number|sum to nan|division by zero"),
    error_sign("end-has-no-row", r"[PR] must have shape"),
    error_sign("terminal-as-indices", "terminal must"),
    error_sign("row-left-empty", "sum to 0,"),
]


def both_tables(result: Any, *_: Any) -> Array:
    counts, totals = result
    return np.concatenate([np.ravel(counts), np.ravel(totals)])


def all_but_the_end(mdp: MDP, *_: Any) -> Array:
    """The end's own row may hold anything."""
    return np.concatenate([mdp.P[:-1].ravel(), mdp.R[:-1].ravel(), mdp.terminal, [mdp.gamma]])


count_steps = Catalogue(counted, RECORDS, both_tables)
estimated_mdp = Catalogue(
    estimated,
    [(*tables, gamma) for tables, gamma in zip(TABLES, (0.6, 0.9, 0.3, 0.8, 0.7))],
    all_but_the_end,
    signs=SIGNS,
)
optimistic_mdp = Catalogue(
    optimistic,
    [
        (*TABLES[0], 0.6, 1, 7.0),
        (*TABLES[1], 0.9, 4, 5.5),
        (*TABLES[2], 0.3, 2, 9.0),
        (*TABLES[3], 0.8, 3, 2.5),
        (*TABLES[3], 0.4, 1, 3.0),
        (*TABLES[4], 0.7, 2, 8.0),
    ],
    all_but_the_end,
    without=[tried, untried, shares],
    signs=SIGNS,
)
explore = agent.explore
