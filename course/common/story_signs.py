"""Signs that every story shares. The states are the learner's own, so there is less to compare."""

from collections.abc import Callable

from checker.mistakes import Trial
from checker.mistakes.trials import error_sign
from checker.models import MDP
from course.common.stories.situations import Story, WrongSteps

# MDP refuses the model, and its objection is all that there is to see.
REFUSALS = [
    error_sign("outcome-lost", r"sum to 0\.\d+, not 1"),
    error_sign("outcome-counted-twice", r"sum to [1-9][\d.]*, not 1"),
    error_sign("labels-miscounted", r"(states|actions) must have \d+ labels"),
    error_sign("axes-out-of-order", r"P must have shape .* has shape \(\d+, \d+, \d+\)"),
    error_sign("reward-not-for-each-pair", r"R must have shape"),
]
# These two are for stories that have no end.
passed_by_position = error_sign("passed-by-position", r"ValueError: (terminal|legal) must ")
action_leads_nowhere = error_sign("action-leads-nowhere", "sum to 0, not 1")


def are_models(trials: list[Trial]) -> bool:
    return all(trial.shaped and isinstance(trial.result, MDP) for trial in trials)


def whole_numbers_only(trials: list[Trial]) -> bool:
    """The amounts that are given have fractions, and no reward has."""
    rewards = [trial.result.R for trial in trials] if are_models(trials) else []
    return any(R.any() for R in rewards) and not any((R % 1).any() for R in rewards)


def wrong_steps(story: Callable[..., Story], trials: list[Trial]) -> list[WrongSteps]:
    """Where each trial's model departs from its story. Empty unless all of them can be read."""
    if not are_models(trials):
        return []
    found = [story(*trial.args).wrong_steps(trial.result) for trial in trials]
    return [wrong for wrong in found if wrong] if all(found) else []
