"""People's names: comparing them as platforms and folders spell them, and listing them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable


def listed(things: Iterable[object]) -> str:
    """The first few, for a sentence."""
    names = list(map(str, things))
    rest = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return ", ".join(names[:5]) + rest


def key(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def spellings(name: str) -> set[str]:
    """The keys of a name in either order, or of an address with and without its domain."""
    family, comma, first = name.partition(",")
    if not comma:
        first, _, family = name.strip().rpartition(" ")
    return set(map(key, [name, first + family, family + first, name.partition("@")[0]])) - {""}


def agrees(label: str, name: str) -> bool:
    """Whether a file's label is this name, in any order, give or take a middle name."""
    unaccented = "".join(filter(str.isascii, unicodedata.normalize("NFC", name)))
    is_dropped = label.isascii() and len(_words(unaccented)) == len(_words(name))
    # Some downloads drop the letters that have accents.
    return _agrees(label, _words(name)) or (is_dropped and _agrees(label, _words(unaccented)))


def _agrees(label: str, words: list[str]) -> bool:
    rest, unused = key(label), sorted(words, key=len, reverse=True)
    while word := next((w for w in unused if rest.startswith(w) or rest.endswith(w)), ""):
        rest = rest.removeprefix(word) if rest.startswith(word) else rest.removesuffix(word)
        unused.remove(word)
    if not rest:
        return len(words) - len(unused) >= 2 or (bool(words) and not unused)
    if len(words) < 2:
        return False
    if len(_words(label)) > 1:
        return Counter(words) <= Counter(_words(label))
    # Canvas runs the words together. What is left over may be a middle name, unless it is too
    # short to be one, or the rest is short enough to fit by chance.
    is_long = len(rest) >= 3 and len("".join(words)) >= 7
    return is_long and not unused and key(label).startswith(tuple(words))


def _words(name: str) -> list[str]:
    return [word for word in map(key, re.split(r"[\s,_-]+", name)) if word]
