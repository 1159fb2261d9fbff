"""What can be said of a machine_mdp that no known mistake fits."""

import re
from collections.abc import Callable

from checker.mistakes import Trial
from checker.mistakes.trials import error_sign
from course.common import story_signs
from course.common.stories.plans import Plan, wrong_plans

RUN, SERVICE, REPLACE = range(3)


def count_not_capped(trials: list[Trial]) -> bool:
    """On every call, a state can't be found, and it has a count just past the end of its list."""

    def overruns(trial: Trial) -> bool:
        found = re.search(r"(?:KeyError|ValueError): \((\d+), (\d+)\)", str(trial.result))
        ends = {len(entries) for entries in trial.args[:2]}
        return bool(found and ends & {int(count) for count in found.groups()})

    return all(map(overruns, trials))


def index_past_last_state(trials: list[Trial]) -> bool:
    profits, risks = trials[0].args[:2]
    size = len(profits) * len(risks)
    return size > 3 and trials[0].says(rf"index \d+ is out of bounds .* size {size}$")


def mispaid(trials: list[Trial]) -> list[Plan]:
    """The plans whose last week brings the wrong amount on any of these calls."""
    if not story_signs.are_models(trials):
        return []
    return [plan for trial in trials for plan in wrong_plans(trial.result, *trial.args)]


def only_plans(trials: list[Trial], condition: Callable[[Plan], bool]) -> bool:
    plans = mispaid(trials)
    return bool(plans and mispaid(trials[:1])) and all(map(condition, plans))


def service_leads_elsewhere(trials: list[Trial]) -> bool:
    return only_plans(trials, lambda plan: SERVICE in plan and plan[-1] == RUN)


def replacing_leads_elsewhere(trials: list[Trial]) -> bool:
    return only_plans(trials, lambda plan: REPLACE in plan and plan[-1] == RUN)


def idle_week_mispriced(trials: list[Trial]) -> bool:
    return only_plans(trials, lambda plan: plan[-1] != RUN)


def running_reward_wrong(trials: list[Trial]) -> bool:
    """With one profit and one risk, no wrong entry can be looked up."""
    plain = [trial for trial in trials if len(trial.args[0]) == len(trial.args[1]) == 1]
    return only_plans(trials, lambda plan: plan[-1] == RUN) and (RUN,) in mispaid(plain)


def first_week_wrong(trials: list[Trial]) -> bool:
    return only_plans(trials, lambda plan: plan[-1] == RUN) and (RUN,) in mispaid(trials[:1])


def later_runs_wrong(trials: list[Trial]) -> bool:
    only_runs = any(set(plan) == {RUN} for plan in mispaid(trials))
    return only_runs and only_plans(trials, lambda plan: plan[-1] == RUN and len(plan) > 1)


SIGNS = [
    *story_signs.REFUSALS,
    story_signs.passed_by_position,
    story_signs.action_leads_nowhere,
    error_sign("new-state-renamed", r"(KeyError|ValueError): \(0, 0\)"),
    count_not_capped,
    index_past_last_state,
    error_sign("entry-past-end-of-list", "tuple index out of range"),
    story_signs.whole_numbers_only,
    service_leads_elsewhere,
    replacing_leads_elsewhere,
    idle_week_mispriced,
    running_reward_wrong,
    first_week_wrong,
    later_runs_wrong,
]
