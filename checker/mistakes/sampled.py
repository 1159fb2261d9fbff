"""A catalogue for a function that draws random numbers, and so has no one right outcome.

Its model is in two halves. What it makes of its steps is matched exactly, by giving the model the
learner's own steps. How it chose them is matched by how likely each mistake makes those choices.
"""

import contextlib
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from checker.mistakes.catalogue import Catalogue, Excluded, Mistake, Test
from checker.mistakes.matching import Finding, Matcher
from checker.mistakes.steps import AnyStep, Function
from checker.mistakes.table import Entry, table
from checker.mistakes.trials import Trial
from checker.models import Array
from checker.oracle.choices import Tally
from checker.runtime.child.sampling import Sample, Transition, taking_recipes

SIGNIFICANCE = 1e-4  # Choices that are less likely than this rule an account of them out.
MAX_REPLAYED = 60  # Steps. A longer run is for counting choices.


class Choices(NamedTuple):
    actions: Array
    arguments: tuple[Any, ...]  # For the step that gives each action's chance in each choice.
    first: Array  # True for a choice that starts an episode.
    kinds: Array  # Choices of one kind are alike for right code.


class CannotReplay(Exception):
    """The steps don't say all that a replay needs."""


class Sampled(Catalogue):
    """Its panel has recipes in place of `env` and `rng`.

    model     a right version that plays for itself
    chances   the step that gives the chance of each action, for many choices at once
    choices   `choices(sample, *args)` gives the Choices that a call made
    replayed  the model again, given a Sample's steps after the other arguments
    faults    signs that are tried before the model, since they explain the shown call outright
    drifts    signs that the chances change during a call, which rules out any fixed way to choose
    """

    def __init__(
        self,
        model: Function,
        panel: Sequence[tuple[Any, ...]],
        chances: AnyStep,
        choices: Callable[..., Choices],
        replayed: Function | None = None,
        *,
        without: Collection[Excluded] = (),
        faults: Sequence[Test] = (),
        drifts: Sequence[Test] = (),
        signs: Sequence[Test] = (),
    ) -> None:
        model, signs = taking_recipes(model), [*faults, *drifts, *signs]
        super().__init__(_nothing, panel, _nothing, model=model, without=without, signs=signs)
        self.seconds = 0.5  # Some calls on the panel play hundreds of episodes.
        self.faults = [sign for sign in self.signs if sign[1] in faults]
        self.drifts = [sign for sign in self.signs if sign[1] in drifts]
        self.signs = self.signs[len(self.faults) + len(self.drifts) :]
        self.chances, self.choices, self.replayed = chances, choices, replayed

    def shows(self, mistake: Mistake) -> bool:
        return True

    def finding(
        self, trials: list[Trial], patterns: Callable[..., Iterable[tuple[str, float]]]
    ) -> Finding | None:
        """`patterns` gives the ways in which results follow from the right ones."""
        if (finding := _by_sign(self.faults, trials)) or not sample_in(trials[0]):
            return finding
        answered = [trial for trial in trials if sample_in(trial)]
        if not (matcher := self._matcher(answered)):
            finding = _by_sign(self.drifts, trials) or self._chosen(answered)
            return finding or _by_sign(self.signs, trials)
        if finding := matcher.single():
            return finding
        for name, number in patterns(matcher.trials):
            return Finding([Entry(name, table()[name].advice.format(number))])
        return matcher.pair() or _by_sign(self.signs, trials) or matcher.part()

    def _matcher(self, trials: list[Trial]) -> Matcher | None:
        """For the results, against the model's on the same steps. None if they are all right."""
        if not (replayed := self.replayed):
            return None

        def model(*args: Any) -> Any:  # A catalogue's copy of a step is a plain tuple.
            return replayed(*args[:-1], list(map(Transition._make, args[-1])))

        plain, shown, panel = Catalogue(model, []), None, []
        for trial in trials:
            sample = Sample(*trial.result)
            args, result = (*trial.args, sample.steps), sample.results[0]
            is_short = len(args[-1]) <= MAX_REPLAYED
            if shown and not is_short:
                continue
            with contextlib.suppress(CannotReplay):
                case = Trial(args, {}, plain.seen(result, args), np.array(replayed(*args)), result)
                if not shown and case.wrong:
                    shown = case
                if is_short:
                    panel.append(case)
        if not shown:
            return None
        catalogue = Catalogue(model, [case.args for case in panel], without=self.without)
        return Matcher(catalogue, [shown, *panel])

    def _chosen(self, trials: list[Trial]) -> Finding | None:
        """The one likeliest wrong way to choose, if it fits and the right way does not."""
        made = [self.choices(Sample(*trial.result), *trial.args) for trial in trials]
        if fits(self.chances.right, made):
            return None
        fitting = [
            (sum(_log_likelihood(version, choices) for choices in made), name)
            for name, version in self.chances.wrong
            if name not in self.without and fits(version, made)
        ]
        most = max((likelihood for likelihood, _ in fitting), default=0)
        names = {name for likelihood, name in fitting if math.isclose(likelihood, most)}
        return Finding([table()[names.pop()]]) if len(names) == 1 else None


def sample_in(trial: Trial) -> Sample | None:
    """None if the call ended in an error."""
    return None if isinstance(trial.result, Exception) else Sample(*trial.result)


def fits(chances: Function, made: Sequence[Choices]) -> bool:
    """Whether no action's count is far out, in all or among the choices that are alike."""
    for actions, arguments, first, kinds in made:
        groups = 2 * kinds + first
        parts = [True, *(groups == group for group in np.unique(groups))]
        for action, column in enumerate(chances(*arguments).round(9).T):
            for chance in np.unique(column):
                for part in parts:
                    chosen = actions[part & (column == chance)] == action
                    if Tally("", chosen.sum(), len(chosen), chance).is_unlikely(SIGNIFICANCE):
                        return False
    return True


def chance_of_so_many(hits: Array, group: Array) -> float:
    """The chance that the group would get this many of the hits or more, if they fell at random."""
    inside, outside, total = int(group.sum()), int(len(group) - group.sum()), int(hits.sum())
    counts = range(int((hits * group).sum()), total + 1)
    ways = sum(math.comb(inside, k) * math.comb(outside, total - k) for k in counts)
    return ways / math.comb(inside + outside, total)


def _log_likelihood(chances: Function, choices: Choices) -> float:
    rows = chances(*choices.arguments)
    return math.fsum(np.log(rows[np.arange(len(rows)), choices.actions]))


def _by_sign(signs: Sequence[tuple[Entry, Test]], trials: list[Trial]) -> Finding | None:
    return next((Finding([entry]) for entry, test in signs if test(trials)), None)


def _nothing(*_: Any) -> int:
    """No numbers are wanted of a call until its steps are known."""
    return 0
