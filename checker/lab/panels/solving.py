"""The rest of the second page: policy iteration, value iteration, and the two side by side."""

from typing import Any

import numpy as np

from checker.course import CourseError
from checker.lab.calls import Calls
from checker.lab.panels.rules import MOVES, Model, Rules, S
from checker.lab.panels.run import Run
from checker.lab.settings import SETTINGS, Settings

MARKED = 15  # How many of the cells that changed most are marked.
TIGHT = SETTINGS["threshold"].low


def policy_iteration(calls: Calls, settings: Settings) -> dict[str, Any]:
    """One step: "reset", "look", "sweep", "improve", or whichever the full loop takes "next"."""
    model, threshold = Rules.of(settings).model(calls), settings["threshold"]
    step, run = _resume(calls, settings, model, "look", "sweep", "improve", "next")
    if step == "next":
        step = "improve" if run.should_improve(threshold, settings["sweeps"]) else "sweep"
    if step == "sweep":
        run.evaluate(calls, model.mdp)
    Q = run.improve(calls, model.mdp) if step == "improve" else run.q_values(calls, model.mdp)
    target = calls.array("V_from_Q", Q, run.policy, shape=(S,))
    return _frame(run, model, threshold) | {
        "step": step,
        "cycle": run.improvements + (run.since > 0),
        "stable": run.stable,
        "finished": run.finished(threshold),
        "target": target,
        "residual": target - run.V,
        "Q": np.where(model.mdp.legal, Q.round(6), np.array(None)),
    }


def value_iteration(calls: Calls, settings: Settings) -> dict[str, Any]:
    """One step: "reset", "look" or "sweep". The greedy policy is worked out only to be shown."""
    model, threshold = Rules.of(settings).model(calls), settings["threshold"]
    step, run = _resume(calls, settings, model, "look", "sweep")
    if step == "sweep":
        run.maximise(calls, model.mdp)
    if step != "look":
        run.improve(calls, model.mdp)
    run.current = run.sweeps > 0  # These sweeps don't depend on the policy.
    run.switched = run.switched * run.current
    gamma = model.mdp.gamma
    return _frame(run, model, threshold) | {
        "step": step,
        "finished": run.settled(threshold),
        "bound": abs(run.change).max() * gamma / (1 - gamma),
    }


def compare(calls: Calls, settings: Settings) -> dict[str, Any]:
    """Run each method to the reader's threshold, and then on to a very small one."""
    model = Rules.of(settings).model(calls)
    policy, value = (_race(calls, settings, model, method) for method in ("Policy", "Value"))
    return {
        "policy": policy,
        "value": value,
        "pairs": model.mdp.legal.sum(),
        "gap": abs(policy["V"] - value["V"]).max(),
        "disagreements": (policy["moves"] != value["moves"]).sum(),
    }


def _race(calls: Calls, settings: Settings, model: Model, method: str) -> dict[str, Any]:
    """Work is counted in backups: one for each pair of a state and a move that is looked at."""
    mdp, run, pairs = model.mdp, Run.start(calls, model.mdp), int(model.mdp.legal.sum())
    work, distances, stops = [0], [_distance(run, model)], []
    is_over = run.finished if method == "Policy" else run.settled
    for threshold in (settings["threshold"], TIGHT):
        while not is_over(threshold):
            calls.stage = f"{method} iteration, sweep {run.sweeps + 1}. "
            cost = pairs
            if method == "Value":
                run.maximise(calls, mdp)
            elif run.should_improve(threshold, settings["sweeps"]):
                run.improve(calls, mdp)
            else:
                run.evaluate(calls, mdp)
                cost = S
            work.append(work[-1] + cost)
            distances.append(_distance(run, model))
        counts = {"sweeps": run.sweeps, "improvements": run.improvements}
        stops.append(counts | {"work": work[-1], "distance": distances[-1]})
    if method == "Value":
        run.improve(calls, mdp)
    return {"V": run.V, "moves": _moves(run), "work": work, "distances": distances, "stops": stops}


def _resume(calls: Calls, settings: Settings, model: Model, *steps: str) -> tuple[str, Run]:
    step = settings.values.get("step", "reset")
    if step == "reset":
        return step, Run.start(calls, model.mdp)
    if step not in steps:
        raise CourseError(f"The step must be reset, {' or '.join(steps)}.")
    return step, Run.read(settings.values.get("run"))


def _frame(run: Run, model: Model, threshold: float) -> dict[str, Any]:
    sizes = abs(run.change)
    largest = np.argsort(-sizes, kind="stable")[:MARKED]
    return {
        "run": vars(run),
        "moves": _moves(run),
        "marked": largest[sizes[largest] > 0],
        "switched": np.flatnonzero(run.switched),
        "cells": (sizes >= threshold).sum(),
        "largest": sizes.max(),
        "settled": run.settled(threshold),
        "optimal": model.optimal,
        "distance": _distance(run, model),
    }


def _moves(run: Run) -> Any:
    return run.policy.argmax(axis=1) + MOVES[0]


def _distance(run: Run, model: Model) -> float:
    return float(abs(run.V - model.optimal).max())
