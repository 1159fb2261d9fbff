"""Edits that take a piece of a right version, and put it in the learner's own names.

A variable is matched with those that are used in the most similar way. A piece is then tried in
the places that it most resembles.
"""

import ast
import builtins
import heapq
import itertools
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from checker.engine.locate.scope import Scope, expressions_in, first_lines
from checker.engine.locate.source import Edit, bracketed, height, is_docstring, names_in, nodes_in
from checker.engine.locate.statements import EXITS, gaps, inserted, statements_in

MAX_LINES, MAX_LENGTH = 3, 110  # Of a piece.
NAMINGS = 3  # How many ways to rename a piece are tried.
MAX_REPLACEMENTS, MAX_INSERTIONS = 900, 300
WHOLE_VALUE, SAME_NAME = 0.1, 0.4  # What each adds to a likeness, which is from 0 to 1.
NAME = re.compile(r"(?<![\w.'])[^\W\d]\w*(?!\w|=[^=]|')")  # Not an attribute, nor a keyword.
# Another seed passes only by luck, and few learners would write `map` or `lambda`.
UNWANTED = re.compile(r"\b(seed|map|lambda)\b")
TOKEN = re.compile(r"\w+|[^\w\s(),.\x01\x02]+")  # Brackets, added or not, are no tokens.

# For each variable of a right version, the likeliest of the learner's, each after its score.
Matches = dict[str, list[tuple[float, str]]]


class Piece(NamedTuple):
    text: str
    is_statement: bool
    fit: float  # From 0 to 1: how well the names were matched.
    position: float  # From 0 to 1: how far down its function it was.

    @property
    def is_exit(self) -> bool:
        """In the middle of the learner's code, this would skip the rest."""
        return self.text.split()[0] in ("return", "break", "continue")


def borrowed(scope: Scope, donors: Sequence[ast.stmt]) -> Iterator[Edit]:
    """`donors` are the functions of the right versions."""
    if not isinstance(scope.part, ast.FunctionDef):
        return
    pieces: dict[str, Piece] = {}
    for donor in (donor for donor in donors if isinstance(donor, ast.FunctionDef)):
        for piece in _pieces(scope, donor, _matches(scope.part, donor)):
            if piece.text not in pieces or piece.fit > pieces[piece.text].fit:
                pieces[piece.text] = piece
    own = ast.unparse(scope.part)
    different = [p for p in pieces.values() if p.is_statement or p.text not in own]
    missing = [p for p in different if p.is_statement and p.text not in own and not p.is_exit]
    yield from heapq.nsmallest(MAX_REPLACEMENTS, _replacements(scope, different))
    yield from heapq.nsmallest(MAX_INSERTIONS, _insertions(scope, missing))


def _replacements(scope: Scope, pieces: Sequence[Piece]) -> Iterator[Edit]:
    source = scope.source
    nodes: list[ast.stmt | ast.expr] = [*statements_in(scope), *scope.expressions]
    sites = [(node, _tokens(ast.unparse(node))) for node in nodes if _is_plain(node)]
    for piece in pieces:
        tokens = _tokens(piece.text)
        for node, others in sites:
            if isinstance(node, ast.stmt) != piece.is_statement:
                continue
            if piece.is_exit != isinstance(node, EXITS):
                continue
            # All of a value or a test may be wrong, but a piece that goes inside must resemble it.
            is_whole = isinstance(source.parents[node], ast.stmt | ast.comprehension)
            likeness = _likeness(tokens, others) + (WHOLE_VALUE if is_whole else 0)
            if likeness >= 0.2:
                text = piece.text if piece.is_statement else bracketed(piece.text)
                rank = 7.5 - 4 * likeness - 2 * piece.fit
                yield source.replace(rank, node, text)


def _insertions(scope: Scope, pieces: Sequence[Piece]) -> Iterator[Edit]:
    places = gaps(scope)
    for piece in pieces:
        names = [name for name in NAME.findall(piece.text) if name in scope.first_lines]
        ready = max((scope.first_lines[name] for name in names), default=0)
        is_update = not re.match(r"[\w, ]+ = ", piece.text) or len(set(names)) < len(names)
        for gap in places:
            if gap.line >= ready:
                distance = abs(piece.position - _position(scope.part, gap.line))
                rank = 5.5 - 2 * piece.fit + 2 * distance + (0 if is_update else 1.5)
                yield inserted(scope.source, rank, gap, piece.text)


def _pieces(scope: Scope, donor: ast.FunctionDef, matches: Matches) -> Iterator[Piece]:
    formulas = _formulas(donor)
    known = {*keyword.kwlist, *vars(builtins), *matches, *scope.source.definitions}
    values = [n for n in expressions_in(donor) if not isinstance(n, ast.Name | ast.Constant)]
    nodes: list[ast.stmt | ast.expr] = [*nodes_in(donor, ast.stmt)[1:], *values]
    for node in nodes:
        if not _is_plain(node):
            continue
        loops = nodes_in(node, ast.comprehension)
        bound = {name for loop in loops for name in names_in(loop.target)}
        is_statement, position = isinstance(node, ast.stmt), _position(donor, node.lineno)
        for text in _spelled_out(node, formulas):
            free = [name for name in dict.fromkeys(NAME.findall(text)) if name not in bound]
            if len(text) <= MAX_LENGTH and known.issuperset(free) and not UNWANTED.search(text):
                for fit, names in _namings([name for name in free if name in matches], matches):
                    yield Piece(_replaced(text, names), is_statement, fit, position)


def _is_plain(node: ast.stmt | ast.expr) -> bool:
    """Whether a node does one thing. A whole loop or branch would hide a mistake, not fix it."""
    match node:
        case ast.AnnAssign() | ast.Assign([ast.Tuple()], ast.Tuple()):
            return False
    return height(node) <= MAX_LINES and not isinstance(getattr(node, "body", None), list)


def _formulas(function: ast.FunctionDef) -> dict[str, str]:
    """The value of each variable that gets only one, and is never changed."""
    written = [n for n in ast.walk(function) if isinstance(getattr(n, "ctx", None), ast.Store)]
    counts = Counter(ast.unparse(getattr(node, "value", node)) for node in written)
    formulas = {}
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = list(zip(targets, values))
            case ast.Assign([target], value):
                pairs = [(target, value)]
            case _:
                continue
        for target, value in pairs:
            is_short = not nodes_in(value, ast.comprehension)
            if isinstance(target, ast.Name) and counts[target.id] == 1 and is_short:
                formulas[target.id] = bracketed(_text(value))
    return formulas


def _spelled_out(node: ast.AST, formulas: dict[str, str]) -> list[str]:
    """A piece, and the same with formulas in place of variables that the learner may not have."""
    text = _text(node)
    read = [name.id for name in nodes_in(node, ast.Name) if isinstance(name.ctx, ast.Load)]
    used = {name: formulas[name] for name in read if name in formulas}
    deeper = {name: formulas[name] for name in formulas.keys() - NAME.findall(text)}
    singly = [_replaced(text, {name: formula}) for name, formula in used.items()]
    together = _replaced(text, used)
    return list(dict.fromkeys([text, *singly, together, _replaced(together, deeper)]))


def _matches(function: ast.FunctionDef, donor: ast.FunctionDef) -> Matches:
    own, theirs = _uses(function), _uses(donor)
    matches = {}
    for name, uses in theirs.items():
        scores = []
        for mine, other in own.items():
            bonus = SAME_NAME if name.lower() == mine.lower() else 0
            scores.append((min(_likeness(uses, other) + bonus, 1.0), mine))
        matches[name] = [match for match in heapq.nlargest(3, scores) if match[0] > 0.05]
    matches["_"] = [(1.0, "_")]
    if function.name == donor.name:
        for parameter, twin in zip(function.args.args, donor.args.args):
            matches[twin.arg] = [(1.0, parameter.arg)]
    return matches


def _uses(function: ast.FunctionDef) -> dict[str, set[str]]:
    """What each variable is made from, and the places that it is used in."""
    uses: defaultdict[str, set[str]] = defaultdict(set)
    blanks = dict.fromkeys(sorted(first_lines(function)), "_")

    def outline(node: ast.AST) -> str:
        return _replaced(ast.unparse(node), blanks)

    for node in ast.walk(function):
        match node:
            case (
                ast.Assign([target], value)
                | ast.For(target, value)
                | ast.comprehension(target, value)
            ):
                how = "=" if isinstance(node, ast.Assign) else "in"
                items = target.elts if isinstance(target, ast.Tuple) else [target]
                origins = value.elts if isinstance(value, ast.Tuple) and len(items) > 1 else [value]
                for index, (item, origin) in enumerate(zip(items, itertools.cycle(origins))):
                    words = {how, *(f"{how} {word}" for word in _tokens(outline(origin)))}
                    uses[ast.unparse(item)] |= words | {f"{index} of {len(items)}"}
            case ast.Subscript(array, index):
                items = index.elts if isinstance(index, ast.Tuple) else [index]
                uses[ast.unparse(array)].add(f"{len(items)} indices, {type(node.ctx).__name__}")
                for place, item in enumerate(items):
                    uses[ast.unparse(item)].add(f"{outline(array)}[{place}]")
            case ast.Call(called, items):
                for place, item in enumerate(items):
                    uses[ast.unparse(item)].add(f"{outline(called)}({place})")
            case ast.Attribute(value, attribute):
                uses[ast.unparse(value)].add(f".{attribute}")
            case ast.Return(ast.expr() as value):
                for place, item in enumerate(getattr(value, "elts", [value])):
                    uses[ast.unparse(item)].add(f"return {place}")
            case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
                for item in (left, right):
                    uses[ast.unparse(item)].add(type(op).__name__)
    return {name: uses[name] for name in blanks}


def _namings(names: list[str], matches: Matches) -> list[tuple[float, dict[str, str]]]:
    """The best few ways to give these variables the learner's names, each a different one."""
    ways: list[tuple[float, list[str]]] = [(0.0, [])]
    for name in names:
        longer = [
            (total + score, [*chosen, mine])
            for (total, chosen), (score, mine) in itertools.product(ways, matches[name])
            if mine not in chosen
        ]
        ways = heapq.nlargest(2 * NAMINGS, longer)
    return [
        (total / len(names) if names else 1.0, dict(zip(names, chosen)))
        for total, chosen in ways[:NAMINGS]
    ]


def _replaced(text: str, names: Mapping[str, str]) -> str:
    return NAME.sub(lambda word: names.get(word[0], word[0]), text)


def _text(node: ast.AST) -> str:
    """A node as source, without the extra brackets of `(x, y)` and `sum((x for x in xs))`."""
    text = ast.unparse(node)
    if isinstance(pair := node.value if isinstance(node, ast.Return) else node, ast.Tuple):
        text = text.replace(ast.unparse(pair), bracketed(ast.unparse(pair)[1:-1]))
    for inner in map(ast.unparse, nodes_in(node, ast.GeneratorExp)):
        text = text.replace(f"({inner})", inner)
    return text


def _position(function: ast.stmt, line: int) -> float:
    first = next((n.lineno for n in getattr(function, "body", []) if not is_docstring(n)), line)
    return (line - first) / max((function.end_lineno or 0) - first, 1)


def _tokens(text: str) -> set[str]:
    return set(TOKEN.findall(text))


def _likeness(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared or 1)
