"""Which edits to try first, and which of those that pass is the best to show."""

import ast
import keyword
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from checker.engine.locate.additions import additions
from checker.engine.locate.borrowing import borrowed
from checker.engine.locate.calls import call_edits
from checker.engine.locate.rewrites import rewrites
from checker.engine.locate.scope import Scope
from checker.engine.locate.source import CLOSE, OPEN, Edit, is_docstring, tokens
from checker.engine.locate.statements import statement_edits

MAX_ALTERNATIVES = 2500
# How much sooner an edit is tried.
BRINGS_WHAT_IS_MISSING = 1.25  # An unused variable, or a function that most right versions call.
IS_AT_THE_ERROR = 1.0
# What an edit costs its reader.
PER_RANK = 0.4  # A rare kind of slip is less likely to be the one that was made.
PER_UNFAMILIAR_PHRASE = 0.3  # Neither the learner nor a right version writes like this.
PER_ADDED_TOKEN = 0.15  # An edit that undoes the mistake elsewhere tends to add code.
PER_REMOVED_TOKEN = 0.02  # The rest of the learner's line should stay.
DELETION = -0.4  # Nothing is easier to read.
MARGIN = 0.1  # A smaller gain is not worth another run of every check.


def ranked_edits(
    scopes: Sequence[Scope], versions: Sequence[list[ast.stmt]], error_line: int | None
) -> list[Edit]:
    """Every edit once, likeliest first. `versions` has the parts of each right version."""
    text, donors = scopes[0].source.text, [part for version in versions for part in version]
    counts = Counter(word for version in versions for word in _vocabulary(version))
    lacking = {word for word, count in counts.items() if 2 * count >= len(versions)}
    lacking -= _vocabulary(scope.part for scope in scopes)
    best: dict[tuple[int, int, str], Edit] = {}
    for scope in scopes:
        missing = lacking | scope.unused()
        small = [*rewrites(scope), *call_edits(scope), *additions(scope)]
        for edit in [*small, *statement_edits(scope), *borrowed(scope, donors)]:
            old, new = text[edit.start : edit.end], edit.text.strip(OPEN + CLOSE)
            rank = edit.rank
            if missing.intersection(re.findall(r"\w+", new.replace(old, "", 1))):
                rank -= BRINGS_WHAT_IS_MISSING
            if edit.line == error_line:
                rank -= IS_AT_THE_ERROR
            key = edit.start, edit.end, edit.text
            if new != old and (key not in best or rank < best[key].rank):
                best[key] = edit._replace(rank=rank)
    return sorted(best.values())


def plainer(
    found: Edit, edits: Sequence[Edit], scopes: Sequence[Scope], versions: Sequence[list[ast.stmt]]
) -> list[Edit]:
    """The edits that would read better than one that passes, ranked by how well they read."""
    text = scopes[0].source.text
    parts = [*(scope.part for scope in scopes), *(part for each in versions for part in each)]
    familiar = _phrases("\n".join(map(_code, parts)))

    def cost(edit: Edit) -> float:
        start, end = text.rfind("\n", 0, edit.start) + 1, text.find("\n", max(edit.end - 1, 0))
        lines = text[start : edit.start] + edit.text + text[edit.end : end]
        old, new = Counter(tokens(text[edit.start : edit.end])), Counter(tokens(edit.text))
        size = PER_ADDED_TOKEN * (new - old).total() + PER_REMOVED_TOKEN * (old - new).total()
        style = PER_UNFAMILIAR_PHRASE * len(_phrases(lines) - familiar)
        return PER_RANK * edit.rank + style + (size if edit.text else DELETION)

    limit = cost(found) - MARGIN
    alternatives = [edit._replace(rank=cost(edit)) for edit in edits[:MAX_ALTERNATIVES]]
    return [edit for edit in alternatives if edit.rank < limit]


def _vocabulary(parts: Iterable[ast.stmt]) -> set[str]:
    """The attributes that some code uses, and the functions that it calls."""
    nodes = [node for part in parts for node in ast.walk(part)]
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return attributes | {node.id for node in called if isinstance(node, ast.Name)}


def _code(part: ast.stmt) -> str:
    statements = getattr(part, "body", [part])
    return "\n".join(ast.unparse(node) for node in statements if not is_docstring(node))


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Each run of three tokens in a line, whatever its variables and numbers are."""
    phrases: set[tuple[str, ...]] = set()
    for line in text.splitlines():
        words = tokens(line.partition("#")[0])
        words = ["x" if w.isidentifier() and not keyword.iskeyword(w) else w for w in words]
        words = ["0" if word[0].isdigit() else word for word in words]
        phrases.update(zip(words, words[1:], words[2:]))
    return phrases
