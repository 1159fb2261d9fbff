"""Edits of calls and lists: items change places, go or are added."""

import ast
import itertools
from collections.abc import Iterator, Sequence

from checker.engine.locate.scope import Scope
from checker.engine.locate.source import Edit, Placed, Source

KEYWORDS = {
    "max min sum mean argmax argmin any all": ["axis=1", "axis=0", "keepdims=True"],
    "zeros_like ones_like full_like full array asarray": ["dtype=float"],
    "allclose isclose": ["rtol=0", "rtol=0, atol={}"],
}


def call_edits(scope: Scope) -> Iterator[Edit]:
    for node in ast.walk(scope.part):
        if isinstance(node, ast.Tuple | ast.List):
            yield from _swaps(scope.source, node.elts)
        elif isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            yield from _swaps(scope.source, node.args)
            yield from _other_arguments(scope, node, name)


def _other_arguments(scope: Scope, call: ast.Call, name: str) -> Iterator[Edit]:
    source = scope.source
    items: list[Placed] = [*call.args, *call.keywords]
    items.sort(key=source.span)
    for index, item in enumerate(items):  # Leave one out, with its comma.
        start, end = source.span(item)
        if index:
            start = source.span(items[index - 1])[1]
        elif len(items) > 1:
            end = source.span(items[1])[0]
        yield Edit(1.5, start, end, "", item.lineno)
    end = source.span(call)[1] - 1
    comma = ", " if items and not source.text[:end].rstrip().endswith(",") else ""
    keywords = [k for names, ks in KEYWORDS.items() if name in names.split() for k in ks]
    for keyword, value in itertools.product(keywords, [*scope.variables(call, "f0"), "1e-10"]):
        yield Edit(1.5, end, end, comma + keyword.format(value), call.lineno)
    for unused in sorted(scope.unused()) if name in source.definitions else ():
        for argument in (unused, f"{unused}={unused}"):
            yield Edit(2, end, end, comma + argument, call.lineno)


def _swaps(source: Source, items: Sequence[ast.expr]) -> Iterator[Edit]:
    if len(items) > 6:
        return
    for one, other in itertools.combinations(items, 2):
        (start, stop), (resume, end) = source.span(one), source.span(other)
        text = source.of(other) + source.text[stop:resume] + source.of(one)
        yield Edit(1, start, end, text, one.lineno)
