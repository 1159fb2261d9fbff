"""The two methods side by side. A comparison that is stopped can carry on later."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from checker.demos import solvers
from checker.demos.learner import Learner
from checker.demos.solvers import SolverStep
from course.common.jack_demo import moves, staying
from course.lab.panels.rules import Rules, S
from course.lab.panels.solving import accuracy, distance, within_limit
from course.lab.settings import SETTINGS, Settings

TIGHT = SETTINGS["threshold"].low
CALLED = ("compute_Q", "greedy_policy", "evaluation_sweep", "optimality_sweep")


class Run(NamedTuple):
    """How far one method has got. It is never changed, so two tabs can carry on from the same."""

    step: SolverStep
    work: list[int]  # After each step, in backups: one for each move that is looked at in a state.
    distances: list[float]  # From V*, after each step.
    stops: list[dict[str, Any]]  # One for each threshold that it has reached.


def compare(learner: Learner, settings: Settings) -> dict[str, Any]:
    """Run each method to the reader's threshold, and then on to a very small one."""
    rules, most = Rules.of(settings), settings["sweeps"]
    model, thresholds = rules.model(learner), (settings["threshold"], TIGHT)
    mdp, pairs = model.mdp, int(model.mdp.legal.sum())
    stamps = tuple(learner.versions(function).stamp for function in (rules.builder, *CALLED))
    unfinished = _unfinished(rules, thresholds, most, stamps)

    def finish(name: str, cost: int, solve: Callable[..., Iterator[SolverStep]]) -> dict[str, Any]:
        start = staying(mdp)
        first = Run(start, [0], [distance(start, model)], [])
        step, work, distances, stops = unfinished.get(name, first)
        for threshold in thresholds[len(stops) :]:
            for step in solve(learner, mdp, step, threshold):  # noqa: B020
                learner.stage = f"{name}, sweep {within_limit(step).sweeps}"
                work = [*work, work[-1] + (cost if step.since else pairs)]
                distances = [*distances, distance(step, model)]
                unfinished[name] = Run(step, work, distances, stops)
                learner.checkpoint()
            counts = {"sweeps": step.sweeps, "improvements": step.improvements, "work": work[-1]}
            stops = [*stops, counts | accuracy(step, model)]
        best = moves((step if step.stable else solvers.improve(learner, mdp, step)).policy)
        return {"V": step.V, "moves": best, "work": work, "distances": distances, "stops": stops}

    sweeps = solvers.sweeps_needed(mdp.gamma, abs(mdp.R).max() / TIGHT)
    policy_iteration = functools.partial(solvers.policy_iteration, sweeps=most)
    with learner.forecast(sweeps, "optimality_sweep", mdp, np.zeros(S)):
        policy = finish("Policy iteration", S, policy_iteration)
        value = finish("Value iteration", pairs, solvers.value_iteration)
    unfinished.clear()
    return {
        "policy": policy,
        "value": value,
        "pairs": pairs,
        "astray": any(method["stops"][-1]["astray"] for method in (policy, value)),
        "gap": abs(policy["V"] - value["V"]).max(),
        "disagreements": (policy["moves"] != value["moves"]).sum(),
    }


@functools.lru_cache(maxsize=16)
def _unfinished(*inputs: object) -> dict[str, Run]:
    """Where the runs with these settings and this code are kept, by the name of the method."""
    return {}
