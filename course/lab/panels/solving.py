"""Policy iteration and value iteration on the second page, one step for each question."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from checker.course import CourseError
from checker.demos import solvers
from checker.demos.learner import Learner
from checker.demos.solvers import TIE, SolverStep
from checker.demos.versions import Broken
from course.common.jack_demo import moves, staying
from course.lab.panels.rules import Model, Rules, S
from course.lab.settings import Settings

MARKED = 15  # How many of the cells that changed most are marked.
MAX_SWEEPS = 10_000


def policy_iteration(learner: Learner, settings: Settings) -> dict[str, Any]:
    """One action: "reset", "look", "sweep", "improve", or whichever the full loop takes "next"."""
    model, threshold = Rules.of(settings).model(learner), settings["threshold"]
    action, step = _resume(settings, model, "look", "sweep", "improve", "next")
    if action == "next":
        loop = solvers.policy_iteration(learner, model.mdp, step, threshold, settings["sweeps"])
        step = next(loop, step)
    elif action == "sweep":
        step = solvers.evaluate(learner, model.mdp, step)
    elif action == "improve":
        step = solvers.improve(learner, model.mdp, step)
    Q = solvers.q_values(learner, model.mdp, step.V)
    target = learner.array("V_from_Q", Q, step.policy, shape=(S,))
    return _frame(step, model, threshold) | {
        "cycle": step.improvements + (step.since > 0),
        "stable": step.stable,
        "finished": step.stable and step.settled(threshold),
        "target": target,
        "residual": target - step.V,
        "Q": np.where(model.mdp.legal, Q.round(6), np.array(None)),
    }


def value_iteration(learner: Learner, settings: Settings) -> dict[str, Any]:
    """One action: "reset", "look" or "sweep". The greedy policy is worked out only to be shown."""
    model, threshold = Rules.of(settings).model(learner), settings["threshold"]
    action, step = _resume(settings, model, "look", "sweep")
    if action == "sweep":
        step = next(solvers.value_iteration(learner, model.mdp, step, 0))
    if action != "look":
        greedy = solvers.improve(learner, model.mdp, step)
        step = replace(step, policy=greedy.policy, switched=greedy.switched & step.current)
    return _frame(step, model, threshold) | {"finished": step.settled(threshold)}


def _resume(settings: Settings, model: Model, *actions: str) -> tuple[str, SolverStep]:
    """The page keeps the last step of a run, and sends it back with the next action."""
    action, sent = settings.values.get("action", "reset"), settings.values.get("step")
    start = staying(model.mdp)
    if action == "reset":
        return action, start
    if action not in actions:
        raise CourseError(f"The action must be reset, {' or '.join(actions)}.")
    if not isinstance(sent, dict) or set(sent) != {field.name for field in fields(SolverStep)}:
        raise CourseError("An action needs the step that the last one gave.")
    parts = {name: Settings(sent).like(name, part) for name, part in vars(start).items()}
    return action, within_limit(SolverStep(**parts))


def within_limit(step: SolverStep) -> SolverStep:
    if step.sweeps >= MAX_SWEEPS:
        raise Broken(f"The run has not ended after {MAX_SWEEPS:,} sweeps, which is the limit.")
    return step


def _frame(step: SolverStep, model: Model, threshold: float) -> dict[str, Any]:
    sizes = abs(step.change)
    largest = np.argsort(-sizes, kind="stable")[:MARKED]
    return accuracy(step, model) | {
        "step": vars(step),
        "moves": moves(step.policy),
        "marked": largest[sizes[largest] > 0],
        "switched": np.flatnonzero(step.switched),
        "cells": (sizes >= threshold).sum(),
        "largest": sizes.max(),
        "settled": step.settled(threshold),
        "optimal": model.optimal,
    }


def accuracy(step: SolverStep, model: Model) -> dict[str, Any]:
    """At the end of a run, right code is never `astray`: further from V* than the bound."""
    gamma, error = model.mdp.gamma, distance(step, model)
    bound = gamma * abs(step.change).max() / (1 - gamma)
    slack = 20 * (TIE + 1e-12 * abs(model.optimal).max()) / (1 - gamma)  # For ties and rounding.
    if error > bound + slack:
        return {"distance": error, "bound": bound, "astray": True}
    return {"distance": error, "bound": max(bound, error), "astray": False}


def distance(step: SolverStep, model: Model) -> float:
    return float(abs(step.V - model.optimal).max())
