"""The panels: what works out each one's numbers, and which of the exercises' functions it calls."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from checker.demos.learner import Learner
from course.lab.settings import Settings


class Panel(NamedTuple):
    answer: Callable[[Learner, Settings], dict[str, Any]]
    functions: tuple[str, ...]


VALUES = ("policy_evaluation", "compute_Q", "advantages")
MOVE = ("legal_moves", "after_move", "jack_reward")
SOLVER = ("jack_mdp", "shuttle_mdp", "compute_Q", "greedy_policy")

# A hand-out has only the pages that its exercises reach: see pages.toml.
PAGES = [name for name in ("chain", "jack") if Path(__file__).with_name(f"{name}.py").is_file()]
PANELS: dict[str, Panel] = {}

if "chain" in PAGES:
    from course.lab.panels import chain

    PANELS |= {
        "values": Panel(chain.values, VALUES),
        "zero": Panel(chain.zero, (*VALUES, "V_from_Q", "check_zero_advantage")),
        "predict": Panel(chain.predict, VALUES),
    }

if "jack" in PAGES:
    from course.lab.panels import compare, jack, solving

    PANELS |= {
        "grid": Panel(jack.grid, ("jack_reward",)),
        "poisson": Panel(jack.poisson, ("poisson_buckets",)),
        "day": Panel(jack.day, (*MOVE, "run_day")),
        "backup": Panel(jack.backup, (*MOVE, "expected_rentals", "jack_transitions")),
        "policy": Panel(solving.policy_iteration, (*SOLVER, "evaluation_sweep", "V_from_Q")),
        "value": Panel(solving.value_iteration, (*SOLVER, "optimality_sweep")),
        "compare": Panel(compare.compare, (*SOLVER, "evaluation_sweep", "optimality_sweep")),
    }
