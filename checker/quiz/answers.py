"""Reads an answer as a person typed it, and says what there is to say about it."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from checker.quiz.questions import Problem, Version

DECIMAL = r"[0-9]{1,12}\.?[0-9]{0,15}|\.[0-9]{1,15}"
NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<whole>[0-9]{{1,12}}) (?=.*/))?"
    rf"(?P<top>{DECIMAL})(?: ?/ ?(?P<bottom>{DECIMAL}))?"
)
EXACT = 1e-9


class Typed(NamedTuple):
    value: float
    slack: float = EXACT  # How far rounding may have moved it.


class Reply(NamedTuple):
    is_right: bool
    text: str


def read(text: str, problem: Problem) -> Typed | None:
    """A number, or the index of an action. None if it is neither."""
    text = re.sub(r"(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", text[:200])  # 2½ is not 21/2.
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if problem.choices:
        names, word = [choice.casefold() for choice in problem.choices], text.strip("\"'. ")
        fits = [n for n in names if n == word] or [n for n in names if word and n.startswith(word)]
        return Typed(names.index(fits[0])) if len(fits) == 1 else None

    marks = {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{FRACTION SLASH}": "/", ",": "."}
    text = text.translate(str.maketrans(marks | {"$": ""})).strip("= ").removesuffix(".")
    if not (found := NUMBER.fullmatch(text)) or not (bottom := Fraction(found["bottom"] or 1)):
        return None
    size = int(found["whole"] or 0) + Fraction(found["top"]) / bottom
    value = float(-size if found["sign"] == "-" else size)
    # A decimal may have been rounded, if it keeps two digits or more that are not leading zeros.
    decimals, digits = found["top"].partition(".")[2], found["top"].replace(".", "").lstrip("0")
    if decimals and len(digits) >= 2 and not found["bottom"]:
        return Typed(value, 0.5 * 10 ** -len(decimals) + EXACT)
    return Typed(value)


def how_to_answer(problem: Problem) -> str:
    if problem.choices:
        return f"Type one of these: {', '.join(problem.choices)}."
    return "Type one number, such as 2.5 or -5/2."


def reply(typed: Typed, version: Version) -> Reply:
    """A wrong answer is explained only if a known mistake gives it."""
    spelled = version.problem.spelled
    if abs(typed.value - version.answer) <= typed.slack:
        return Reply(True, f"Right. The answer is {spelled(version.answer)}.")
    for wrong in version.wrong:
        if abs(typed.value - wrong.value) <= typed.slack:
            cause = f"{spelled(wrong.value)} is what you get {wrong.phrase}"
            return Reply(False, f"No: {cause}. The answer is {spelled(version.answer)}.")
    return Reply(False, f"No. The answer is {spelled(version.answer)}.")
