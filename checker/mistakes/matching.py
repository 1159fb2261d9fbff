"""Finds the catalogued mistakes that behave as the learner's code did.

Work is counted in steps and never in time, so that the same code always gets the same names.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from checker.mistakes.catalogue import Catalogue, Mistake, combined
from checker.mistakes.table import Entry, table
from checker.mistakes.trials import HANGS, Outcome, Trial, close, distinctive, finite, same

RUN_LIMIT = 5_000  # For one run, since the case that is shown may be large.
SURVEY_WORK = 30_000  # For seeing what every mistake makes of every call.
PAIR_WORK = 12_000  # For trying them two at a time. A failure that no name fits waits for it all.
RUN_WORK = 30  # What a run costs besides its steps.
ROUNDING = 2e-4  # The share of an error that may be left over when it counts as explained.

# A partial fit matches wherever it can be compared, but on some calls it can't be.
Fit = IntEnum("Fit", ["NONE", "PARTIAL", "EXACT"], start=0)


@dataclass
class Finding:
    entries: list[Entry]  # The one that the shown case shows comes first.
    more: bool = False  # Something else is wrong too.
    shown: bool = True  # The first of them makes a difference to the shown case.


@dataclass
class Candidate:
    """A mistake that is wrong only on calls where the learner's code is. The sets are of trials."""

    mistake: Mistake
    shows: set[int] = field(default_factory=set)  # It gets these wrong.
    explains: set[int] = field(default_factory=set)  # It gets these wrong just as the learner does.
    misses: set[int] = field(default_factory=set)  # Its error is unlike the learner's.
    fractions: set[float | str] = field(default_factory=set)  # Wrong ones that the two share.
    overlap: float = 0.0  # How much of its error the learner shares, added up over the trials.


class Matcher:
    """`trials` are the case that is shown, and then the panel's, as far as it was run."""

    def __init__(self, catalogue: Catalogue, trials: list[Trial]) -> None:
        self.catalogue, self.trials = catalogue, trials
        self.wrong = [trial.wrong for trial in trials]
        self.order = [*range(1, len(trials)), 0]  # The shown case can be slow.
        self.evidence = sum(trial.wrong and distinctive(trial.got) for trial in trials)
        self.may_be_slow = not all(trial.got is HANGS or trial.is_zeros for trial in trials)
        self.work, self.best_fit = 0.0, Fit.NONE
        self.candidates: list[Candidate] = []
        self._outcomes: dict[tuple[Mistake, int], Outcome | None] = {}

    def single(self) -> Finding | None:
        """The one mistake that accounts for every trial."""
        # Many steps can hang or crash alike, but a whole wrong version was written to hang so.
        usable = [m for m in self.catalogue.mistakes if self.evidence or not m.changes]
        fits = {mistake: self._fit(mistake) for mistake in usable}
        self.best_fit = max(fits.values(), default=Fit.NONE)
        entry = self._one_name(m for m, fit in fits.items() if fit and fit == self.best_fit)
        return Finding([entry], shown=self.trials[0].error > 0) if entry else None

    def pair(self) -> Finding | None:
        """After `single`: two that do. The likeliest candidate is paired first."""
        if self.best_fit or self.evidence < 2:
            return None
        self._survey()
        cheap, self.work = self.work <= SURVEY_WORK, 0
        fitting: list[tuple[Candidate, ...]] = []
        for rank, one in enumerate(self.candidates):
            if fitting and one.overlap < self.candidates[rank - 1].overlap:
                break
            if one.overlap <= 0 and not cheap:
                break  # With nothing to go on, the search would not get far.
            first = next((i for i in self.order if self.wrong[i] and i not in one.explains), 1)
            # Its partner should make no difference where it does the explaining alone.
            others = sorted(self.candidates[rank + 1 :], key=lambda c: len(c.shows & one.explains))
            for other in others:
                if self.work > PAIR_WORK:
                    return self._both_names(fitting)
                if fitting and other.shows != fitting[0][1].shows:
                    continue  # From here, the search is only for look-alikes.
                both = combined(one.mistake, other.mistake)
                fit = self._fit(both, is_pair=True, first=first) if both else Fit.NONE
                if fit == Fit.EXACT:
                    fitting.append((one, other))
                elif fit and one.explains:  # Too little is seen of the partner to name it.
                    fitting += [(one, other), (one,)]
        return self._both_names(fitting)

    def part(self) -> Finding | None:
        """After `pair`: a known mistake beside an unknown one, seen on the calls that hide that.

        On a plain call many mistakes look alike, so it must share several wrong fractions with the
        learner's code, seldom miss, and explain two calls more than any mistake of another name.
        """
        if not self.candidates:
            return None
        best = max(self.candidates, key=lambda c: (len(c.explains), -len(c.misses)))
        explains = best.explains - {0}  # The shown case may be on the panel too.
        if len(best.fractions) < 4 or len(explains) < max(2, 3 * len(best.misses - {0})):
            return None
        if self._contradicted(best.mistake):
            return None
        rivals = [c.mistake for c in self.candidates if len(explains - c.explains) < 2]
        if not (entry := self._one_name(rivals)):
            return None
        rest = [i for i in self.order if self.wrong[i] and i not in best.explains]
        outcomes = (self._outcome(best.mistake, index) for index in rest)
        more = any(outcome is not None and not _no_answer(outcome) for outcome in outcomes)
        return Finding([entry], more, shown=self._changes_shown(best.mistake))

    def sign(self) -> Finding | None:
        """The first sign that holds. Signs may count on the first few calls of the panel."""
        enough = len(self.trials) > min(3, len(self.catalogue.panel))
        signs = self.catalogue.signs if enough and self.trials[0].error > 0 else []
        return next((Finding([entry]) for entry, test in signs if test(self.trials)), None)

    def _contradicted(self, mistake: Mistake) -> bool:
        """Whether the learner has a number exactly right that the mistake would have spoiled.

        Whole numbers don't count, since a second mistake can give those by luck.
        """
        for index, trial in enumerate(self.trials):
            outcome = self._outcome(mistake, index)
            if (
                trial.shaped
                and isinstance(outcome, np.ndarray)
                and outcome.shape == trial.got.shape
            ):
                right = close(trial.got, trial.want, 1e-11) & (trial.want.round(6) % 1 != 0)
                if (right & ~close(outcome, trial.want, 1e-5)).any():
                    return True
        return False

    def _outcome(self, mistake: Mistake, index: int, is_pair: bool = False) -> Outcome | None:
        """None if it would take too long. What an earlier diagnosis left is charged for too."""
        if (mistake, index) not in self._outcomes:
            if index == 0:
                shown = self.trials[0]
                outcome, work = self.catalogue.run(mistake, shown.args, shown.kwargs, RUN_LIMIT)
            elif is_pair:
                outcome, work = self.catalogue.on_panel(mistake, index - 1, RUN_LIMIT)
            else:
                outcome, work = self.catalogue.on_panel(mistake, index - 1)
            self._outcomes[mistake, index] = outcome
            self.work += work + RUN_WORK
        return self._outcomes[mistake, index]

    def _fit(self, mistake: Mistake, is_pair: bool = False, first: int = 1) -> Fit:
        """Whether a mistake behaves as the learner's code did, in a way that is distinctive.

        Where it has no answer, as when its values grow without end, any wrong answer agrees with
        it, provided that it matches twice elsewhere. Code that was merely slow is treated alike,
        unless all that it gave in time was zeros, as a loop that gets nowhere does.
        """
        matches, hangs, partial = 0, False, False
        for index in sorted(self.order, key=lambda index: index != first):
            got, outcome = self.trials[index].got, self._outcome(mistake, index, is_pair)
            is_late = got is HANGS and index > 0 and self.may_be_slow
            if outcome is None:  # The shown case may be too large to run, but the panel is not.
                partial |= index > 0
            elif same(outcome, got):
                matches += self.wrong[index] and distinctive(got)
                hangs |= got is HANGS and not mistake.changes
            elif self.wrong[index] and (_no_answer(outcome) or is_late):
                partial = True
            else:
                return Fit.NONE
        if partial:
            return Fit.PARTIAL if matches >= 2 else Fit.NONE
        return Fit.EXACT if matches or hangs else Fit.NONE

    def _survey(self) -> None:
        """Rule out what is wrong where the learner is right, and weigh up the rest."""
        self.work = 0
        candidates = [Candidate(mistake) for mistake in self.catalogue.mistakes]
        for index in self.order:
            if self.work > SURVEY_WORK:  # From here, only those that have something to show.
                candidates, rest = [c for c in candidates if c.explains], candidates
                self.candidates += [c for c in rest if not c.explains]
            candidates = [c for c in candidates if self._weigh(c, index)]
        self.candidates = sorted(candidates + self.candidates, key=lambda c: -c.overlap)

    def _weigh(self, candidate: Candidate, index: int) -> bool:
        """Add one trial to the evidence. False if it rules the candidate out."""
        if index == 0 and not candidate.explains:
            return True
        trial, outcome = self.trials[index], self._outcome(candidate.mistake, index)
        if outcome is None or same(outcome, trial.want):
            return True
        if not self.wrong[index]:
            candidate.overlap -= 1
            return trial.want.tolist() in (0, 1)  # Two wrongs often make a right yes or no.
        candidate.shows.add(index)
        if isinstance(outcome, str) or not trial.shaped or outcome.shape != trial.want.shape:
            alike = distinctive(outcome) and same(outcome, trial.got)
            shared, left, fractions = 0.0, 0.0 if alike else np.inf, [str(outcome)]
        else:
            errors = ~close(outcome, trial.want)
            shared = close(outcome, trial.got)[errors].mean()
            left = abs(outcome - trial.got).max() / trial.error  # Of the learner's error.
            fractions = [number for number in outcome[errors][:99].round(6) if number % 1]
        if left <= ROUNDING:
            candidate.explains.add(index)
            candidate.fractions.update(fractions)
        elif shared < 1 and left > 0.3 and not _no_answer(outcome):
            candidate.misses.add(index)
        candidate.overlap += 1 if left <= ROUNDING else shared / 2
        return True

    def _both_names(self, pairs: list[tuple[Candidate, ...]]) -> Finding | None:
        """Only what all the pairs that fit agree on is said."""
        if not pairs:
            return None
        named: dict[Entry, Mistake] = {}
        for member in pairs[0]:
            family = _family(member.mistake.entry)
            alike = [[c.mistake for c in p if _family(c.mistake.entry) == family] for p in pairs]
            if all(alike) and (entry := self._one_name(some[0] for some in alike)):
                named[entry] = member.mistake
        shown = {entry: self._changes_shown(mistake) for entry, mistake in named.items()}
        entries = sorted(shown, key=lambda entry: not shown[entry])
        return Finding(entries, more=True, shown=shown[entries[0]]) if entries else None

    def _changes_shown(self, mistake: Mistake) -> bool:
        outcome = self._outcome(mistake, 0)
        return outcome is None or not same(outcome, self.trials[0].want, tol=1e-9)

    def _one_name(self, mistakes: Iterable[Mistake]) -> Entry | None:
        """The name that they all have, or else the family that they are all of."""
        entries = {mistake.entry.name: mistake.entry for mistake in mistakes}
        if len(entries) < 2:
            return next(iter(entries.values()), None)
        family, *others = set(map(_family, entries.values()))
        known = table() | {entry.name: entry for entry, _ in self.catalogue.signs}
        return None if others else known.get(family)


def _family(entry: Entry) -> str:
    return entry.family or entry.name


def _no_answer(outcome: Outcome) -> bool:
    return not (distinctive(outcome) if isinstance(outcome, str) else finite(outcome))
