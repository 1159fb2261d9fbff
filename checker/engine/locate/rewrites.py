"""Edits that rearrange an expression: another operator, name or number, or brackets elsewhere."""

import ast
import itertools
from collections.abc import Iterator

from checker.engine.locate.scope import COMPREHENSIONS, Scope
from checker.engine.locate.source import Edit, Proposal, Source, bracketed

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Mod: "%", ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
    **{ast.And: "and", ast.Or: "or", ast.LShift: "<<", ast.RShift: ">>", ast.BitXor: "^"},
}
# Each word of a group may have been written for any other.
CONFUSED = [
    *("+ - *", "* /", "* **", "/ // %", "* @", "** ^", "& |", "and or", "< <= > >= == !="),
    *(
        "max min sum mean",
        "argmax argmin max",
        "any all max",
        "zeros ones empty",
        "maximum minimum",
    ),
    *("zeros_like ones_like empty_like", "floor ceil", "int float", "float32 float64"),
    *("array asarray", "outer dot kron", "pmf cdf sf", "append extend", "range arange"),
]
MAX_COUNT = 25  # A larger number is a limit, and is not wrong by one.


def rewrites(scope: Scope) -> Iterator[Edit]:
    source = scope.source
    for node in scope.expressions:
        for rank, text in _rewritten(scope, node):
            yield source.replace(rank, node, bracketed(text))
    for each in ast.walk(scope.part):
        if isinstance(each, ast.Slice):
            for bound in filter(None, [each.lower, each.upper, each.step]):
                yield source.replace(1, bound, "")
        elif isinstance(each, ast.Attribute):
            end = source.span(each)[1]
            rank, line = 0 if each.attr == "float32" else 1, each.end_lineno or 0
            for word in confused_with(each.attr):
                yield Edit(rank, end - len(each.attr), end, word, line)
        elif isinstance(each, ast.Name):
            yield from (source.replace(1, each, word) for word in confused_with(each.id))


def confused_with(word: str) -> list[str]:
    groups = [group.split() for group in CONFUSED] + [["in", "not in"], ["is", "is not"]]
    return [other for group in groups if word in group for other in group if other != word]


def _rewritten(scope: Scope, node: ast.expr) -> Iterator[Proposal]:
    of, text = scope.source.of, scope.source.operand
    yield from _other_values(scope, node)
    match node:
        case ast.BinOp(left, op, right):
            symbol = SYMBOLS[type(op)]
            for new in confused_with(symbol):
                yield 1, f"{text(left)} {new} {text(right)}"
                yield 1.2, f"{of(left)} {new} {of(right)}"  # This may regroup.
            yield from [(1, text(left)), (1, text(right))]
            yield from _regrouped(scope.source, node)
            if symbol not in ("+", "*"):
                yield 1, f"{text(right)} {symbol} {text(left)}"
        case ast.Compare(first, ops, others):
            symbols = [SYMBOLS[type(each)] for each in ops]
            for index, symbol in enumerate(symbols):
                for new in confused_with(symbol):
                    changed = [*symbols[:index], new, *symbols[index + 1 :]]
                    steps = (f" {sign} {text(other)}" for sign, other in zip(changed, others))
                    yield 1, text(first) + "".join(steps)
        case ast.BoolOp(op, values):
            word = SYMBOLS[type(op)]
            yield 1, f" {confused_with(word)[0]} ".join(map(text, values))
            for dropped in values:
                is_cap = isinstance(dropped, ast.Compare) and scope.kind(dropped.left) == "i0"
                kept = [text(value) for value in values if value is not dropped]
                yield -1 if is_cap else 1, f" {word} ".join(kept)
        case ast.IfExp(test, body, other):
            yield from [(1, text(body)), (1, text(other))]
            yield 1, f"{text(other)} if {text(test)} else {text(body)}"
        case ast.Subscript(ast.Subscript(array, row), column):
            yield 1, f"{text(array)}[{of(column)}][{of(row)}]"
            yield 2, text(node.value)
        case ast.UnaryOp(_, inner) | ast.Subscript(inner) | ast.Attribute(inner, "T"):
            yield 1, text(inner)
        case ast.Call(function, arguments):
            yield from ((1, text(argument)) for argument in arguments[:3])
            if isinstance(function, ast.Attribute) and scope.kind(function.value) != "other":
                yield 1, text(function.value)
        case _ if isinstance(node, COMPREHENSIONS):
            whole, last = of(node), node.generators[-1]
            inside = last.ifs[-1] if last.ifs else last.iter
            for condition in scope.conditions(inside):
                yield 2, f"{whole[:-1].rstrip()} if {condition}{whole[-1]}"
            for test in last.ifs:
                yield 1, whole.replace(f" if {of(test)}", "")


def _other_values(scope: Scope, node: ast.expr) -> Iterator[Proposal]:
    """Another number, variable or expression of the same kind."""
    kind = scope.kind(node)
    try:
        number = ast.literal_eval(node)
    except (ValueError, TypeError):
        number = None
    if isinstance(number, bool):
        yield 1, str(not number)
    elif isinstance(number, int | float):
        yield from _other_numbers(scope, node, number)
        kind = "number"
    if kind == "other" and not isinstance(node, ast.Name | ast.Attribute):
        return
    is_simple = number is not None or isinstance(node, ast.Name | ast.Attribute)
    kinds = {"number": ["i0", "f0"], "": []}.get(kind, [kind, ""])
    if isinstance(scope.source.parents[node], ast.Attribute) and kind == "other":
        return  # Such as the `np` of `np.zeros`.
    yield from ((1.5 if is_simple else 3, name) for name in scope.variables(node, *kinds))
    is_start = isinstance(scope.source.parents[node], ast.Assign)
    if kind == "b0" and is_start:
        yield from ((3, condition) for condition in scope.conditions(node))
    if kind == "f0" and (is_start or not is_simple):
        yield from ((3, constant) for constant in ["0.0", "1.0", f"-{scope.infinity}"])


def _other_numbers(scope: Scope, node: ast.expr, number: float) -> Iterator[Proposal]:
    """A large number is never made larger: a limit that is too low is fixed by removing it."""
    parent = scope.source.parents[node]
    if 0 < abs(number) < 0.1 and not isinstance(parent, ast.AugAssign):  # A tolerance.
        yield from ((0, name) for name in scope.variables(node, "f0"))
        yield from [(0.5, "1e-10"), (0.5, "1e-12")]
    if isinstance(number, int) and abs(number) <= MAX_COUNT:
        yield from [(1, repr(number + 1)), (1, repr(number - 1)), (1, repr(float(number)))]
    yield from ((1, repr(type(number)(new))) for new in (0, 1))
    yield from [(1.5, "-1"), (1.5, "2"), (0.5 if number < 0 else 1, f"-{scope.infinity}")]
    if number == 0 and isinstance(parent, ast.Assign):
        yield 1.5, scope.infinity


def _regrouped(source: Source, node: ast.BinOp) -> Iterator[Proposal]:
    """The same three operands and two operators, in another arrangement."""
    for inner, outer in [(node.left, node.right), (node.right, node.left)]:
        if isinstance(inner, ast.BinOp):
            trio = [inner.left, inner.right]
            trio = [*trio, outer] if inner is node.left else [outer, *trio]
            texts = [source.operand(each) for each in trio]
            symbols = SYMBOLS[type(inner.op)], SYMBOLS[type(node.op)]
            in_order = symbols if inner is node.left else symbols[::-1]
            orders = [in_order, in_order[::-1]]
            for (x, y, z), (p, q) in itertools.product(itertools.permutations(texts), orders):
                rank = 1.5 if [x, y, z] == texts else 3.5
                yield rank, f"{bracketed(f'{x} {p} {y}')} {q} {z}"
                yield rank, f"{x} {p} {bracketed(f'{y} {q} {z}')}"
