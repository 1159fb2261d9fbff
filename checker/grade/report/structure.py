"""A student's code without what a copier changes: names, comments, layout and order.

The code is parsed and never run.
"""

import ast
from collections.abc import Iterator, Sequence

from checker.course.source import UNPARSABLE, parse

MAX_TOKENS = 3000  # For one function. Comparing two takes the product of their lengths.
IGNORED = (ast.expr_context, ast.Import, ast.ImportFrom, ast.Pass, ast.Assert)
Definition = ast.FunctionDef | ast.ClassDef


def tokens_of(source: bytes, functions: Sequence[str]) -> dict[str, list[str]]:
    """The syntax tree of each of these functions, and then of the helpers that it uses."""
    try:
        defined = {node.name: node for node in parse(source).body if isinstance(node, Definition)}
    except UNPARSABLE:
        return {}
    helpers = {name: node for name, node in defined.items() if name not in functions}
    return {name: _tokens(defined[name], helpers) for name in functions if name in defined}


def _tokens(function: Definition, helpers: dict[str, Definition]) -> list[str]:
    tokens, reached = [], [function]
    for definition in reached:
        nodes = list(_in_order(definition.body))
        own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        own |= {n.name for n in nodes if isinstance(n, Definition)}
        called = {n.func for n in nodes if isinstance(n, ast.Call)}
        for node in nodes:
            match node:
                case ast.Name(name) if name in helpers:
                    reached += [helpers[name]] * (helpers[name] not in reached)
                    tokens.append("helper")
                case ast.Name(name) if node in called and name not in own:
                    tokens.append(f"{name}()")
                case ast.Attribute(attr=name):
                    tokens.append(f".{name}")
                case ast.Constant(bool() | None as value):
                    tokens.append(str(value))
                case ast.Expr():
                    pass
                case _:
                    tokens.append(type(node).__name__)
    return tokens[:MAX_TOKENS]


def _in_order(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """Depth first, without docstrings, annotations and prints."""
    stack: list[ast.AST] = [*reversed(body)]
    while stack:
        match node := stack.pop():
            case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
                pass
            case ast.AnnAssign(target, _, ast.expr() as value):
                stack.append(ast.Assign([target], value))
            case ast.FunctionDef():
                yield node
                stack += reversed(node.body)
            case _ if not isinstance(node, IGNORED):
                yield node
                stack += reversed([*ast.iter_child_nodes(node)])
