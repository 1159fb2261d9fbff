"""A student's code without what a copier changes: names, comments, layout and order.

The code is parsed and never run.
"""

import ast
import contextlib
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from checker.course.source import UNPARSABLE, parse, tree_of

MAX_TOKENS = 3000  # For one function. Comparing two takes the product of their lengths.
IGNORED = (ast.expr_context, ast.Import, ast.ImportFrom, ast.Pass, ast.Assert)
Definition = ast.FunctionDef | ast.ClassDef


class Structure(NamedTuple):
    """A function's syntax tree, and then those of the helpers that it uses."""

    tokens: list[str]
    lines: list[int]


def structures(
    source: bytes, functions: Sequence[str], graded: Collection[str]
) -> dict[str, Structure]:
    """No `graded` function is a helper, so one file for everything reads as separate files do."""
    defined = _definitions(source)
    helpers = {name: node for name, node in defined.items() if name not in graded}
    found = {}
    for name in filter(defined.__contains__, functions):
        tokens, reached = [], [defined[name]]
        for definition in reached:
            tokens += _tokens(definition.body, helpers, reached)
        lines = {n for node in reached for n in range(node.lineno, (node.end_lineno or 0) + 1)}
        found[name] = Structure(tokens[:MAX_TOKENS], sorted(lines))
    return found


def each_definition(source: bytes) -> Iterator[tuple[str, list[str]]]:
    """The text and the tokens of each function of a module, without those of its helpers."""
    defined, lines = _definitions(source), source.decode().splitlines()
    for node in defined.values():
        yield "\n".join(lines[node.lineno - 1 : node.end_lineno]), _tokens(node.body, defined, [])


def code_in(prose: str) -> Iterator[list[str]]:
    """The tokens of the code in a hint or a lesson: the longest end of each clause that parses."""
    for clause in re.split(r"\n|[.;:] |, (?=then|and|or) *|\.$", prose):
        words = clause.split()
        for start in range(len(words)):
            with contextlib.suppress(*UNPARSABLE):
                yield _tokens(parse(" ".join(words[start:])).body, {}, [])
                break


def _definitions(source: bytes) -> dict[str, Definition]:
    return {node.name: node for node in tree_of(source).body if isinstance(node, Definition)}


def _tokens(
    body: list[ast.stmt], helpers: dict[str, Definition], reached: list[Definition]
) -> list[str]:
    """The helpers that this code uses are added to `reached`."""
    tokens, nodes = [], list(_in_order(body))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.name for n in nodes if isinstance(n, Definition)}
    called = {n.func for n in nodes if isinstance(n, ast.Call)}
    for node in nodes:
        match node:
            case ast.Name(name) if name in helpers:
                if helpers[name] not in reached:
                    reached.append(helpers[name])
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
    return tokens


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
