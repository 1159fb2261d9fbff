"""Edits that add what was left out of an expression: a factor, a bound, a mask or a copy."""

import ast
from collections.abc import Iterator

from checker.engine.locate.scope import Scope
from checker.engine.locate.source import Edit, Proposal, bracketed


def additions(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        if penalty := _penalty(scope, node):
            for rank, text in _additions_to(scope, node, scope.source.operand(node)):
                yield scope.source.replace(rank + penalty - 1, node, bracketed(text))


def _penalty(scope: Scope, node: ast.expr) -> float:
    """1 where something is often left out, more where it seldom is, and 0 where it can't be."""
    match scope.source.parents[node]:
        case ast.Attribute() if scope.kind(node) == "other":
            return 0
        case ast.Subscript(array) if array is node:
            return 0 if scope.kind(node) in ("b1", "i1", "f1", "other") else 3
        case ast.Subscript() | ast.Slice():
            return 2
        case ast.Tuple() as index if isinstance(scope.source.parents[index], ast.Subscript):
            return 2
        case ast.BinOp() | ast.UnaryOp() | ast.AugAssign(value=ast.Constant()):
            return 1.5
        case ast.keyword() if isinstance(node, ast.Constant):
            return 0
    return 3 if isinstance(node, ast.Constant) else 1


def _additions_to(scope: Scope, node: ast.expr, x: str) -> Iterator[Proposal]:
    """Here and below, `x` is the text of the node."""
    kind, parent = scope.kind(node), scope.source.parents[node]
    if getattr(parent, "test", None) is node or node in getattr(parent, "ifs", []):
        yield 1, f"not {x}"
        for condition in scope.conditions(node):
            yield from [(2, f"{condition} and {x}"), (3, f"{condition} or {x}")]
    elif getattr(parent, "iter", None) is node:
        yield from [(2, f"reversed({x})"), (3, f"sorted({x})")]
    elif kind == "i0":
        yield from _for_counts(scope, node, x)
    elif kind == "f0":
        yield from _for_numbers(scope, node, x)
    elif kind == "b0":
        yield 2, f"not {x}"
    elif kind != "other":
        yield from _for_arrays(scope, node, x, kind)


def _for_counts(scope: Scope, node: ast.expr, x: str) -> Iterator[Proposal]:
    parent = scope.source.parents[node]
    is_range_end = isinstance(parent, ast.Call) and ast.unparse(parent.func) == "range"
    yield from [(1 if is_range_end else 1.5, f"{x} {sign} 1") for sign in "+-"]
    yield from [(2, f"abs({x})"), (2, f"-{x}"), (2, f"max({x}, 0)")]
    for count in scope.variables(node, "i0") + scope.entries(node, "i")[:4]:
        yield from [(3, f"min({x}, {count})"), (3.5, f"{x} + {count}"), (3.5, f"{x} - {count}")]
        yield 5, f"min({x}, {count} - 1)"
    yield from ((4, f"{factor} * {x}") for factor in scope.variables(node, "f0"))
    yield from ((3, f"{table}[{x}]") for table in scope.variables(node, "i1"))
    yield from ((4, f"{x} if {test} else 0") for test in scope.conditions(node))


def _for_numbers(scope: Scope, node: ast.expr, x: str) -> Iterator[Proposal]:
    yield from [(1.5, f"abs({x})"), (2, f"-{x}"), (3, f"1 - {x}"), (3, f"{x} / 2")]
    if isinstance(scope.source.parents[node], ast.Compare):  # A margin for ties.
        yield from [(4, f"{x} + 1e-9"), (4, f"{x} - 1e-9")]
    for other in scope.variables(node, "f0") + scope.entries(node, "f"):
        rank = 2 if "[" not in other else 3
        yield from [(rank, f"{other} * {x}"), (rank + 1.5, f"{other} + {x}")]
        yield rank + 2.5, f"{x} - {other}"
    for share in scope.variables(node, "f0") if isinstance(node, ast.Name) else ():
        yield 3, f"{x} * (1 - {share})"
    yield from ((5, f"{x} / {count}") for count in scope.variables(node, "i0"))
    yield from ((3, f"{x} if {test} else 0.0") for test in scope.conditions(node))


def _for_arrays(scope: Scope, node: ast.expr, x: str, kind: str) -> Iterator[Proposal]:
    ndim = int(kind[1:] or 2)
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        is_stored = isinstance(scope.source.parents[node], ast.Assign | ast.Tuple)
        yield 0.5 if is_stored else 3, f"{x}.copy()"
    if kind[:1] == "b":
        yield from [(2, f"~{x}"), (2, f"{x}.astype(int)")]
    else:
        yield from [(1.5, f"abs({x})"), (2, f"-{x}")]
    yield from [(2, f"{x}[:, None]"), (3, f"{x}[::-1]")] if ndim == 1 else [(0.5, f"{x}.T")]
    yield from [(4, f"{x}.sum()"), (4, f"{x}.max()")]
    yield 1 if kind[:1] == "i" and isinstance(node, ast.Name) else 4, f"{x}.astype(float)"
    if ndim == 2:
        yield from [(4, f"{x}.ravel()"), (4, f"{x}.sum(axis=1)"), (4, f"{x}.max(axis=1)")]
        yield 3, f"{x} / {x}.sum(axis=1, keepdims=True)"
    if kind[:1] == "i" and scope.has_numpy:
        yield from ((3, f"np.minimum({x}, {count})") for count in scope.variables(node, "i0"))
    yield from ((2, f"{factor} * {x}") for factor in scope.variables(node, "f0"))
    others = scope.variables(node, f"f{ndim}") + scope.entries(node, "f", ndim)
    for other in others if kind[:1] != "b" else ():
        yield from [(3.5, f"{other} * {x}"), (4, f"{other} + {x}"), (5, f"{x} - {other}")]
    for mask in _masks(scope, node, ndim):
        if kind[:1] == "b":
            yield from [(2, f"{x} & {mask}"), (2, f"{x} & ~{mask}")]
        elif scope.has_numpy:
            yield 2, f"np.where({mask}, {x}, -np.inf)"
            yield 2, f"np.where({mask}, 0.0, {x})"
            yield 4, f"np.where({mask}, {x}, 0.0)"
        if ndim == 1:
            yield 3.5, f"{x}[{mask}]"


def _masks(scope: Scope, node: ast.expr, ndim: int) -> list[str]:
    """Arrays of True and False that may fit an array with this many dimensions."""
    rows = [f"{mask}[:, None]" for mask in scope.variables(node, "b1") if ndim == 2]
    return scope.variables(node, f"b{ndim}") + scope.entries(node, "b", ndim) + rows
