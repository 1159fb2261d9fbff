"""Which edits to try first, and which of those that pass is the best to show."""

import ast
import keyword
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from checker.engine.locate.additions import additions, repeated
from checker.engine.locate.borrowing import borrowed
from checker.engine.locate.calls import call_edits
from checker.engine.locate.rewrites import rewrites
from checker.engine.locate.scope import Scope
from checker.engine.locate.source import CLOSE, OPEN, Edit, is_docstring
from checker.engine.locate.statements import statement_edits

TOKEN = re.compile(r"\d[\d.]*(?:e-?\d+)?|\.?\w+|[^\w\s()\x01\x02]+")
IDLE = re.compile(r"(.+) = \1|.*\w\[:\].*")  # Such as `V = V`, or `V[:]`.
MAX_ALTERNATIVES = 2500


def ranked_edits(
    scopes: Sequence[Scope], versions: Sequence[list[ast.stmt]], error_line: int | None
) -> list[Edit]:
    """Every edit once. Those at an error's line come sooner, and those that add what is lacking.

    `versions` has the parts of each right version.
    """
    text, donors = scopes[0].source.text, [part for version in versions for part in version]
    counts = Counter(word for version in versions for word in _vocabulary(version))
    lacking = {word for word, count in counts.items() if 2 * count >= len(versions)}
    lacking -= _vocabulary(scope.part for scope in scopes)
    best: dict[tuple[int, int, str], Edit] = {}
    for scope in scopes:
        wanted = lacking | scope.unused()
        results = scope.results()
        small = [*rewrites(scope), *call_edits(scope), *additions(scope)]
        large = [*repeated(scope, small), *statement_edits(scope), *borrowed(scope, donors)]
        for edit in small + large:
            old, new = text[edit.start : edit.end], edit.text.strip(OPEN + CLOSE)
            words = re.findall(r"\w+", new)
            if any(edit.start <= a and b <= edit.end and n not in words for n, a, b in results):
                continue  # It goes round the learner's work, which says nothing about the mistake.
            is_wanted = not wanted.isdisjoint(re.findall(r"\w+", new.replace(old, "", 1)))
            rank = edit.rank - 1.25 * is_wanted - (edit.line == error_line)
            key = edit.start, edit.end, edit.text
            if new != old and (key not in best or rank < best[key].rank):
                best[key] = edit._replace(rank=rank)
    return sorted(best.values())


def plainer(
    found: Edit, edits: Sequence[Edit], scopes: Sequence[Scope], versions: Sequence[list[ast.stmt]]
) -> list[Edit]:
    """The edits that would read better than one that passes, ranked by how well they read.

    Many edits pass by undoing a mistake somewhere else. They tend to make the code longer, to
    write what no right version does, or to leave a variable unused.
    """
    text = scopes[0].source.text
    own = "\n".join(_code(scope.part) for scope in scopes)
    familiar = _phrases("\n".join([own, *(_code(part) for parts in versions for part in parts)]))
    uses = Counter(TOKEN.findall(own))
    variables = {name for scope in scopes for name in scope.first_lines}

    def oddness(edit: Edit) -> float:
        start, end = text.rfind("\n", 0, edit.start) + 1, text.find("\n", max(edit.end - 1, 0))
        old, new = TOKEN.findall(text[edit.start : edit.end]), TOKEN.findall(edit.text)
        lines = text[start : edit.start] + edit.text + text[edit.end : end]
        strange = _phrases(lines) - familiar
        is_idle = bool(IDLE.fullmatch("".join(filter(str.isprintable, lines)).strip()))
        lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
        unused = sum(uses[name] - count == 1 for name, count in lost.items() if name in variables)
        size = 0.15 * gained.total() + 0.02 * lost.total() if edit.text else -0.4
        return 0.4 * edit.rank + 0.3 * len(strange) + size + 1.5 * (unused + is_idle)

    limit = oddness(found) - 0.1
    alternatives = [edit._replace(rank=oddness(edit)) for edit in edits[:MAX_ALTERNATIVES]]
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
        words = TOKEN.findall(line.partition("#")[0])
        words = ["x" if w.isidentifier() and not keyword.iskeyword(w) else w for w in words]
        words = ["0" if word[0].isdigit() else word for word in words]
        phrases.update(zip(words, words[1:], words[2:]))
    return phrases
