"""Edits of whole statements: one is changed, deleted, moved or added."""

import ast
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from checker.engine.locate.rewrites import SYMBOLS, confused_with
from checker.engine.locate.scope import Scope, repeats
from checker.engine.locate.source import (
    Edit,
    Proposal,
    Source,
    bracketed,
    height,
    indented,
    is_docstring,
    names_in,
    nodes_in,
    tokens,
)

MAX_MOVED, MAX_DISTANCE = 4, 10  # Lines.
EXITS = (ast.Return, ast.Break, ast.Continue)


class Gap(NamedTuple):
    """A place for a new statement: just before or just after `beside`, in the same block."""

    offset: int
    beside: ast.stmt
    line: int  # The line above it.


def statement_edits(scope: Scope) -> Iterator[Edit]:
    source, places = scope.source, gaps(scope)
    for node in statements_in(scope):
        for rank, text in _changes(scope, node):
            yield source.replace(rank, node, text)
        yield from _header_changes(scope, node)
        yield from _moves(source, node, places)
    for gap in places:
        for rank, text in _new_statements(scope, gap):
            yield inserted(source, rank, gap, text)


def statements_in(scope: Scope) -> list[ast.stmt]:
    """Those that start a line of their own, in order."""
    nodes = [node for node in nodes_in(scope.part, ast.stmt) if scope.source.indent(node).isspace()]
    return sorted(nodes, key=lambda node: node.lineno)


def gaps(scope: Scope) -> list[Gap]:
    found = []
    for node in statements_in(scope):
        start, end = scope.source.line_span(node)
        if not scope.source.of(node).startswith("elif"):
            found.append(Gap(start, node, node.lineno - 1))
            is_last = _block_of(scope.source, node)[-1] is node
            if is_last and not isinstance(node, EXITS):
                found.append(Gap(end, node, node.end_lineno or 0))
    return found


def inserted(source: Source, rank: float, gap: Gap, text: str) -> Edit:
    text = textwrap.indent(text.rstrip("\n") + "\n", source.indent(gap.beside))
    line = min(gap.line + 1, gap.beside.end_lineno or 0)
    return Edit(rank, gap.offset, gap.offset, text, line)


def _changes(scope: Scope, node: ast.stmt) -> Iterator[Proposal]:
    of, indent = scope.source.of, scope.source.indent(node)
    tests = scope.conditions(node) + [f"{index} > 0" for index in scope.indices(node)[-2:]]
    for test in tests if height(node) == 1 else ():
        yield 3, f"if {test}:\n{indent}{_one_level(indent)}{of(node)}"
    match node:
        case ast.Assign([target], value):
            left, right = of(target), of(value)
            if scope.kind(value) == "b0":
                for word in ("and", "or"):
                    yield 1.5, f"{left} = {left} {word} {bracketed(right)}"
            else:
                yield from ((1, f"{left} {symbol}= {right}") for symbol in "+-*")
                yield from ((1.5, f"{left} = {best}({left}, {right})") for best in ("max", "min"))
        case ast.AugAssign(target, op, value):
            left, symbol, right = of(target), SYMBOLS[type(op)], of(value)
            yield from ((1, f"{left} {new}= {right}") for new in ["", *confused_with(symbol)])
            yield 1, f"{left} = {left} {symbol} {bracketed(right)}"
            yield 1.5, f"{left} = max({left}, {right})"
        case ast.Expr(value):
            yield 1, f"return {of(value)}"
            for name in dict.fromkeys(names_in(value)):
                yield 2, f"{name} = {of(value)}"
        case ast.Break():
            yield 1, "continue"
        case ast.Continue() | ast.Return() | ast.Pass():
            yield from [(2, "break"), (2, "continue")]


def _header_changes(scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    source = scope.source
    start, end = source.line_span(node)
    if isinstance(node, ast.For) and (repeats(node) or isinstance(node.iter, ast.Call)):
        header = source.span(node)[0], source.span(node.iter)[1]
        yield Edit(0 if repeats(node) else 3, *header, "while True", node.lineno)
    if isinstance(node, ast.If | ast.While):
        first = source.span(node)[0]
        word = re.split(r"\W", source.of(node))[0]
        for new in {"if": ["elif", "while"], "elif": ["if"], "while": []}[word]:
            yield Edit(2, first, first + len(word), new, node.lineno)
    if isinstance(node, ast.If) and height(node) <= 2 * MAX_MOVED:  # Do it whatever the test says.
        for block in filter(None, [node.body, node.orelse]):
            text = indented(source.text_of(block), source.indent(node))
            yield Edit(2, start, end, text, node.lineno)
    if isinstance(node, ast.If) and node.orelse and height(node.orelse[0]) == 1:
        yield Edit(2.5, source.line_span(node.body[-1])[1], end, "", node.orelse[0].lineno)
    if height(node) <= MAX_MOVED and len(_block_of(source, node)) > 1:
        yield Edit(2, start, end, "", node.lineno)


def _moves(source: Source, node: ast.stmt, places: list[Gap]) -> Iterator[Edit]:
    """To another depth, or a few lines up or down."""
    start, end = source.line_span(node)
    for gap in places if height(node) <= MAX_MOVED else ():
        if start < gap.offset < end or node in [gap.beside, *source.ancestors(gap.beside)]:
            continue
        if isinstance(node, EXITS) and gap.line < gap.beside.lineno:
            continue  # It would skip the rest of that block.
        moved = indented(source.text[start:end], source.indent(gap.beside))
        between = source.text[gap.offset : start] + source.text[end : gap.offset]  # One is empty.
        text = moved + between if gap.offset <= start else between + moved
        if (distance := between.count("\n")) <= MAX_DISTANCE:
            rank = 1 if distance == 0 else 2.5 + distance / 5
            yield Edit(rank, min(start, gap.offset), max(end, gap.offset), text, node.lineno)


def _new_statements(scope: Scope, gap: Gap) -> Iterator[Proposal]:
    node, outer = gap.beside, list(scope.source.ancestors(gap.beside))
    is_in_loop = any(isinstance(each, ast.For | ast.While) for each in outer)
    is_first = gap.line < node.lineno and _block_of(scope.source, node)[0] is node
    is_last = gap.line >= node.lineno
    own = [n for n in scope.variables(node) if scope.first_lines.get(n, gap.line + 1) <= gap.line]
    step = _one_level(scope.source.indent(node))
    counters = set(names_in(outer[0].target)) if isinstance(outer[0], ast.For) else set()
    for test in scope.conditions(node):
        if is_in_loop:  # The test belongs at the top of the loop over what it tests.
            is_about_loop = not counters.isdisjoint(tokens(test))
            yield 1.5 if is_first and is_about_loop else 4, f"if {test}:\n{step}continue"
        if is_first and outer[0] is scope.part:
            yield 2, f"if {test}:\n{step}return 0.0"
    if is_last and outer[0] is scope.part:
        yield from ((1, f"return {name}") for name in own)
    penalty = 0 if is_last or is_first or isinstance(node, ast.Return) else 1.5
    parameters = {each.arg for each in nodes_in(scope.part, ast.arg)}
    for name in own:
        kind = scope.kinds[name]
        if kind[1:] in ("1", "2", "3"):
            yield 3 + penalty, f"{name} = {name}.copy()"
            for mask in scope.variables(node, "b1", f"b{kind[1]}") if kind[0] == "f" else ():
                yield 2 + penalty, f"{name}[{mask}] = 0.0"
                yield 3.5 + penalty, f"{name}[~{mask}] = -{scope.infinity}"
        elif is_in_loop and kind == "b0":
            yield from [(2 + penalty, f"{name} = False"), (2 + penalty, f"{name} = True")]
        elif is_in_loop and kind in ("f0", "i0") and name not in parameters:
            yield from [(3 + penalty, f"{name} = 0"), (4 + penalty, f"{name} += 1")]
            yield from ((4 + penalty, f"{name} *= {x}") for x in scope.variables(node, "f0"))
        for other in own if is_in_loop and kind != "other" else ():
            if other != name and scope.kinds[other] == kind:
                yield (2.5 if kind[1:] != "0" else 4) + penalty, f"{name} = {other}"


def _block_of(source: Source, node: ast.stmt) -> list[ast.stmt]:
    blocks = (value for _, value in ast.iter_fields(source.parents[node]))
    block = next(value for value in blocks if isinstance(value, list) and node in value)
    return [each for each in block if not is_docstring(each)]


def _one_level(indent: str) -> str:
    return "\t" if "\t" in indent else "    "
