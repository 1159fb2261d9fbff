"""What can be said of an inventory_mdp that no known mistake fits."""

import re
from collections.abc import Callable

import numpy as np

from checker.mistakes import Trial
from checker.mistakes.trials import error_sign, only_when
from course.common import story_signs
from course.common.stories.situations import shop
from course.common.story_signs import wrong_steps


def refused_order(trial: Trial) -> int | None:
    """The stock plus the order, if MDP refused a legal pair for having no probabilities."""
    found = re.search(r"state (\d+), action (\d+) sum to 0, ", str(trial.result))
    return int(found[1]) + int(found[2]) if found else None


def full_shop_has_no_choice(trials: list[Trial]) -> bool:
    return all(trial.says(f"state {trial.args[0]} has no legal action") for trial in trials)


def shop_never_full(trials: list[Trial]) -> bool:
    return all(refused_order(trial) == trial.args[0] for trial in trials)


def overruns(trial: Trial, size: int) -> bool:
    """Whether a call looked for the stock `size`, just past the last one that it has."""
    return trial.says(rf"index {size} is out .* size {size}$|: {size} is not in|KeyError: {size}$")


def arrays_one_short(trials: list[Trial]) -> bool:
    return all(overruns(trial, trial.args[0]) for trial in trials)


def order_does_not_fit(trials: list[Trial]) -> bool:
    """An order that is too large overruns P, or has an empty row, or is all that is wrong."""
    shown = trials[0]
    if all(overruns(trial, trial.args[0] + 1) for trial in trials if trial.args[1][0] > 0):
        return overruns(shown, shown.args[0] + 1)
    if (bikes := refused_order(shown)) is not None:
        return bool(bikes > shown.args[0])
    if not (steps := wrong_steps(shop, [shown])) or steps[0].P.any() or steps[0].R.any():
        return False
    story = shop(*shown.args)
    return bool((shown.result.legal[np.ix_(*story.place(shown.result))] > story.truth.legal).any())


def next_stock_wrong(trials: list[Trial]) -> bool:
    steps = wrong_steps(shop, trials)
    return bool(steps and steps[0].P.any()) and not any(wrong.R.any() for wrong in steps)


def demand_read_past_its_end(trials: list[Trial]) -> bool:
    """Only a demand that is shorter than the list of stocks is overrun."""
    overrun = [trial for trial in trials if trial.says("tuple index out of range")]
    return trials[0].says("tuple index") and all(len(t.args[1]) <= t.args[0] for t in overrun)


def ordering_days_wrong(trials: list[Trial]) -> bool:
    steps = wrong_steps(shop, trials)
    if not steps or any(wrong.P[:, 0].any() or wrong.R[:, 0].any() for wrong in steps):
        return False
    return bool(steps[0].R.any())


def rounded(trials: list[Trial]) -> bool:
    """The values are nearly right, and no reward has a fraction of a cent."""
    if not story_signs.are_models(trials):
        return False
    return all(t.error < 0.2 and np.array_equal(t.result.R, t.result.R.round(2)) for t in trials)


def rare_days_dropped(trials: list[Trial]) -> bool:
    return trials[0].shaped and only_when(trials, lambda capacity, demand, *_: len(demand) > 20)


def amount_sign(name: str, argument: int) -> Callable[[list[Trial]], bool]:
    """P is right, and so is R whenever one amount of money is 0."""

    def sign(trials: list[Trial]) -> bool:
        steps = wrong_steps(shop, trials)
        if not steps or any(wrong.P.any() for wrong in steps) or not steps[0].R.any():
            return False
        free = [wrong for trial, wrong in zip(trials, steps) if trial.args[argument] == 0]
        return bool(free) and not any(wrong.R.any() for wrong in free)

    sign.__name__ = name
    return sign


SIGNS = [
    *story_signs.REFUSALS,
    story_signs.passed_by_position,
    full_shop_has_no_choice,
    shop_never_full,
    arrays_one_short,
    order_does_not_fit,
    story_signs.action_leads_nowhere,
    error_sign("stock-below-zero", r"(KeyError|ValueError): -\d+( is not in|$)"),
    demand_read_past_its_end,
    story_signs.whole_numbers_only,
    rounded,
    rare_days_dropped,
    next_stock_wrong,
    amount_sign("sales-wrong", 2),
    amount_sign("cost-of-bikes-wrong", 3),
    amount_sign("fee-wrong", 4),
    amount_sign("storage-wrong", 5),
    ordering_days_wrong,
]
