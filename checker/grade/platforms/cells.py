"""What each cell of a sheet becomes. Nothing here reads a file, and gradebook.md has the rules."""

import hashlib
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from checker.grade.tables import parse_number

EXCUSED = ("EX", "EXCUSED", "N/A")  # Canvas writes the last where it takes no mark.


@dataclass(frozen=True)
class Past:
    """What is remembered of a cell from the last run."""

    filled: str = ""  # Its text in the filled sheet.
    typed: bool = False  # A person typed that text there, and the gradebook does not have it yet.
    typed_over: Sequence[str] = ()  # The fingerprints of what the sheet had before that.
    exported: str = ""  # The fingerprint of its text in the export.
    written: str = ""  # The fingerprint of what a run last wrote, until a person replaces that.
    override: float | None = None
    had_mark: bool = False  # Some run had a mark for this student.
    missing: bool = False  # They had handed in nothing.


@dataclass(frozen=True)
class Cell:
    """A cell as it stands before this run."""

    text: str
    past: Past
    exported: str
    typed: bool = False

    @property
    def is_ours(self) -> bool:
        return not self.typed and fingerprint(self.text) == self.past.written

    def left(self) -> Past:
        """What to remember if it stays as it is."""
        return replace(
            self.past,
            filled=self.text,
            typed=self.typed,
            typed_over=self.past.typed_over if self.typed else (),
            exported=fingerprint(self.exported),
            written=self.past.written if self.is_ours or self.typed else "",
        )

    def holding(self, text: str) -> Past:
        """What to remember if this run writes `text` there."""
        return replace(self.left(), filled=text, typed=False, written=fingerprint(text))


@dataclass(frozen=True)
class Offer:
    """What this run has for a student."""

    mark: str = ""  # As the sheet would spell it. Empty if there is none.
    override: float | None = None  # The total in overrides.csv, if the mark comes from there.
    missing: bool = False  # They have handed in nothing.
    late: bool = False


@dataclass(frozen=True)
class Policy:
    lower: bool = False  # --lower
    replace: bool = False  # --replace
    individually: bool = False  # --individually
    zero_for_missing: bool = False  # The platform may enter a 0 by itself, as Canvas does.


class Rule(Enum):
    """The rules of `decide`, each with the reason that the instructor is given."""

    NO_MARK = "this run has no mark"
    EMPTY = "the cell was empty"
    SAME = "the mark is the same"
    EXCUSED = "an excusal is always kept"
    OVERRIDE = "there is an override"
    RAISED = "the new mark is higher"
    LOWERED = "you gave --lower"
    NOT_LOWERED = "a mark is lowered only with --lower"
    MISSING_ZERO = "the 0 seems to be Canvas's own, for missing work"
    REPLACED = "you gave --replace"
    PERSONS = "a person may have entered it, so it is replaced only with --replace"

    @property
    def keeps(self) -> bool:
        return self in (Rule.NO_MARK, Rule.SAME, Rule.EXCUSED, Rule.NOT_LOWERED, Rule.PERSONS)


def standing(exported: str, past: Past, is_old_export: bool) -> Cell:
    """The export's cell, unless the last filled sheet has something newer."""
    known = [past.exported, past.written, *past.typed_over]
    is_news = not is_empty(exported) and fingerprint(exported) not in known
    is_waiting = past.typed and not same(exported, past.filled)
    if (is_old_export or is_waiting) and not is_news and not is_empty(past.filled):
        return Cell(past.filled, past, exported, past.typed)
    return Cell(exported, past, exported)


def decide(cell: Cell, offer: Offer, policy: Policy) -> Rule:
    """The first rule that fits a student's mark."""
    if not offer.mark:
        return Rule.NO_MARK
    if is_empty(cell.text):
        return Rule.EMPTY
    if same(cell.text, offer.mark):
        return Rule.SAME
    if is_excused(cell.text):
        return Rule.EXCUSED

    if cell.is_ours:
        if offer.override is not None:
            return Rule.OVERRIDE
        if (parse_number(offer.mark) or 0) > (parse_number(cell.text) or 0):
            return Rule.RAISED
        return Rule.LOWERED if policy.lower else Rule.NOT_LOWERED

    was_there = same(cell.text, cell.past.filled)
    if was_there and offer.override not in (None, cell.past.override):
        return Rule.OVERRIDE
    was_missing = offer.late or offer.override is not None or (was_there and cell.past.missing)
    is_first_zero = same(cell.text, "0") and not cell.typed and not cell.past.had_mark
    if policy.zero_for_missing and was_missing and is_first_zero:
        return Rule.MISSING_ZERO
    return Rule.REPLACED if policy.replace else Rule.PERSONS


def after(cell: Cell, offer: Offer, rule: Rule) -> Past:
    """What to remember of a mark. Its `filled` goes into the sheet."""
    past = replace(cell.left() if rule.keeps else cell.holding(offer.mark), missing=offer.missing)
    return replace(past, override=offer.override, had_mark=True) if offer.mark else past


def is_empty(text: str) -> bool:
    return text.strip() in ("", "-")


def is_excused(text: str) -> bool:
    return text.strip().upper() in EXCUSED


def same(text: str, other: str) -> bool:
    return fingerprint(text) == fingerprint(other)


def fingerprint(text: str) -> str:
    """The same for a cell after a trip through the platform, which may respell it."""
    if (value := parse_number(text)) is not None:
        return f"{value:.2f}"
    words = "".join(html.unescape(re.sub(r"<[^<>]*>", "", text)).split())
    return hashlib.sha256(words.encode()).hexdigest()[:16]
