"""Mistakes that give no numbers to compare, because MDP refuses what they build."""

import functools
import re

from checker.mistakes import same


def complaint(error):
    """What MDP objected to, without the labels that a learner is free to choose."""
    found = re.search(r"sum to \S+,|has no legal action", str(error))
    return found[0] if found and isinstance(error, Exception) else ""


def refused(catalogue, **grid):
    """Like `catalogue.mistake`, but a version also fits where it draws the same complaint."""

    def agrees(version, trial):
        try:
            return same(catalogue.seen(version(*trial.args), trial.args), trial.got)
        except ValueError as error:
            return complaint(error) == complaint(trial.result)

    def add(wrong):
        versions = [functools.partial(wrong, **{key: v}) for key in grid for v in grid[key]]
        for version in versions or [wrong]:
            catalogue.example(wrong.__name__.replace("_", "-"))(version)

        @catalogue.sign
        @functools.wraps(wrong)
        def fits(trials):
            return any(all(agrees(v, trial) for trial in trials) for v in versions or [wrong])

        return wrong

    return add


def graded(mdp, rows):
    """An MDP's fields as one list of numbers, without the rows that are not graded."""
    parts = mdp.P[rows], mdp.R[rows], mdp.legal[rows], mdp.terminal
    return [mdp.gamma, *(number for part in parts for number in part.flat)]


def default_changed(trials):
    """Your function is right when it is given every argument, but not when it is given none. Keep
    the stub's default values."""
    return not trials[0].args
